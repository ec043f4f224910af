"""The names of the built-in players, and the one parser of them."""

from enum import StrEnum

from ..core.errors import FastsearchError, quoted


class PlayerName(StrEnum):
    ENGINE = "engine"
    BEGINNER = "beginner"
    ADVANCED = "advanced"
    MASTER = "master"
    RANDOM = "random"
    LEVEL1 = "level1"
    LEVEL2 = "level2"
    LEVEL3 = "level3"
    LEVEL4 = "level4"
    LEVEL5 = "level5"
    PERFECT = "perfect"

    @staticmethod
    def lookup(text: str) -> "PlayerName | None":
        """The name that `text` spells, in either case; None if it names no built-in player."""
        try:
            return PlayerName(text.strip().lower())
        except ValueError:
            return None

    @staticmethod
    def parse(text: str, *other_forms: str) -> "PlayerName":
        """As `lookup`, but with an error, which also offers the caller's `other_forms`."""
        if name := PlayerName.lookup(text):
            return name
        *known, last = [*map(str, PlayerName), *other_forms]
        raise FastsearchError(f"unknown player {quoted(text)}: use {', '.join(known)} or {last}")

    @property
    def uses_engine(self) -> bool:
        """Only these players heed `EngineSettings`, and think for as long as they are allowed."""
        return self in (PlayerName.ENGINE, PlayerName.PERFECT)

    @property
    def level(self) -> int | None:
        return LEVELS.index(self) + 1 if self in LEVELS else None


LEVELS = tuple(name for name in PlayerName if name.startswith("level"))
