"""The built-in players by name."""

from collections.abc import Iterable

from ..core.errors import FastsearchError, quoted
from ..core.player import Player
from ..core.rules import FOUR, Rules
from .random import RandomPlayer

LEVELS = {f"level{level}": level for level in range(1, 6)}
WITHOUT_CLOCK = ("beginner", "advanced", "master", "random", *LEVELS)
PLAYER_NAMES = ("engine", *WITHOUT_CLOCK, "perfect")


def player_name(text: str) -> str:
    """The name in `PLAYER_NAMES` that `text` spells."""
    if (name := text.strip().lower()) not in PLAYER_NAMES:
        raise FastsearchError(f"unknown player {quoted(text)}: use {', '.join(PLAYER_NAMES)}")
    return name


def compile_players(names: Iterable[str], rules: Rules) -> None:
    """Load what these built-in players need, ahead of any clock and of any worker process."""
    from ..engine.kernel.abi.units import ALPHA_BETA_UNITS, BoardKernel
    from ..engine.kernel.loader import engine_units, load_units

    needs = {
        **dict.fromkeys(["engine", "perfect"], engine_units(rules)),
        **dict.fromkeys(["advanced", "master"], (BoardKernel,)),
        **dict.fromkeys(LEVELS, ALPHA_BETA_UNITS),
    }
    load_units({unit: 0 for name in names for unit in needs.get(name, ())}, rules)


def make_player(
    name: str,
    rules: Rules = FOUR,
    *,
    seed: int | None = None,
    gaps: bool = False,
    threads: int = 1,
    hash_mb: int = 128,
    book: bool = True,
) -> Player:
    """A built-in player, compiled and ready to move. Each takes the settings that apply to it."""
    name = player_name(name)
    if name == "random":
        return RandomPlayer(seed)

    compile_players([name], rules)  # the imports come late, so that naming a player costs nothing
    if name in LEVELS:
        from .levels import LevelPlayer

        return LevelPlayer(LEVELS[name], rules, seed)
    if name in WITHOUT_CLOCK:
        from .classic import Advanced, Beginner, Master

        if name == "beginner":
            return Beginner(gaps=gaps)
        return (Advanced if name == "advanced" else Master)(gaps=gaps, seed=seed)
    from ..engine.engine import Engine
    from .perfect import PerfectPlayer

    engine = Engine(rules, threads=threads, hash_mb=hash_mb, book=book, seed=seed)
    return engine if name == "engine" else PerfectPlayer(engine, seed)
