"""The one reader of results files: settings, then each game as it ends and each withdrawal.

The last line for a game is the one that stands, unless a later line withdraws it.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from functools import reduce
from typing import Any, BinaryIO

from ..core.errors import FastsearchError, blame, quoted
from ..core.forfeit import ForfeitKind
from ..core.position import Position
from ..core.rules import Rules
from .record import RESULTS, GameResult

FORMAT, VERSION = "fastsearch-results", 3
MAX_LINE_BYTES = 200_000_000  # room to withdraw every game of the longest event
_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class RulingKind(StrEnum):
    OVERRULED = "overruled"  # the moves stay, and the result is new
    ENTERED = "entered"  # the game was played by hand


@dataclass(frozen=True)
class PlayedGame:
    """`moves` is the last position, opening included, and `played` the moves after the opening.

    `slowest` holds each side's longest think in seconds. A game lost by `forfeit` has the loser's
    `transcript`. A person's `ruling` comes with a `note`, and `replaces` the game as it stood
    before, if it had a result: the reader finds that among the earlier lines.
    """

    number: int
    first: str
    second: str
    rules: str
    opening: str
    moves: str
    plies: int
    result: GameResult
    slowest: tuple[float, float]
    forfeit: str | None = None
    transcript: str | None = None
    played: str | None = None
    ruling: RulingKind | None = None
    note: str | None = None
    forfeit_kind: ForfeitKind | None = None  # not in files from before 0.2.0
    replaces: "PlayedGame | None" = field(default=None, compare=False)

    @property
    def start(self) -> Position:
        return Position.parse(self.opening, Rules.parse(self.rules))

    @property
    def position(self) -> Position:
        """The last position, with the moves that are known as its history."""
        if self.played is None:
            return Position.parse(self.moves, Rules.parse(self.rules))
        return reduce(Position.play, self.played.split(), self.start)

    @property
    def played_out(self) -> bool:
        """Whether the stones gave the result."""
        if self.ruling is None:
            return self.forfeit is None
        return self.position.is_over and RESULTS[self.position.winner] == self.result

    @property
    def earlier(self) -> list["PlayedGame"]:
        """What the rulings on this game have replaced, the latest first."""
        games, game = [], self.replaces
        while game:
            games.append(game)
            game = game.replaces
        return games

    @property
    def by_hand(self) -> bool:
        """Whether it was entered by hand, even if its result was then overruled."""
        return any(game.ruling is RulingKind.ENTERED for game in (self, *self.earlier))

    @property
    def cause(self) -> str:
        """Why the result is not the plain one of a refereed game, if it is not."""
        if self.ruling:
            return f"{self.ruling}: {self.note}" if self.note else str(self.ruling)
        return f"{self.loser} forfeits: {self.forfeit}" if self.forfeit else ""

    @property
    def remark(self) -> str:
        """The `cause`, with the result that a ruling has replaced."""
        return f"{self.cause} (was {self.replaces.result})" if self.replaces else self.cause

    @property
    def loser(self) -> str | None:
        return {"1-0": self.second, "0-1": self.first}.get(self.result)

    def points(self, name: str) -> float:
        return _POINTS[self.result] if name == self.first else 1 - _POINTS[self.result]

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "replaces"}

    def __str__(self) -> str:
        return f"{self.first} {self.result} {self.second}"


@dataclass(frozen=True)
class Withdrawal:
    """`games` no longer count, and `settings` take the place of earlier ones."""

    games: list[int]
    note: str
    settings: dict[str, Any] = field(default_factory=dict)


def entry_key(name: str) -> str:
    """The key under which the settings describe an entrant."""
    return f"entrant {name}"


def as_stored(settings: Mapping[str, object]) -> dict[str, Any]:
    """`settings` as they would be read back, so that they compare with those of a file."""
    return dict(json.loads(json.dumps(settings, default=asdict)))


def is_results(data: bytes) -> bool:
    """Whether a file that starts with `data` holds results."""
    return bool(re.match(rb'(\xef\xbb\xbf)?\{\s*"format":\s*"%s"' % FORMAT.encode(), data))


class ResultsReader:
    """The `settings` and games that stand in a file, which a referee may be writing.

    `torn` is where a last line that was cut short begins.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.torn: int | None = None
        self.offsets: dict[int, int] = {}
        self.withdrawn: set[int] = set()
        self._replaced: dict[int, list[int]] = {}  # the offsets of what rulings have replaced
        self.settings = self._header()
        self._body = file.tell()
        for offset, record in self._scan():
            self._note(offset, record)

    def game(self, number: int) -> PlayedGame:
        offsets = [*self._replaced.get(number, ()), self.offsets[number]]
        versions = map(self._game_at, offsets)
        return reduce(lambda earlier, later: replace(later, replaces=earlier), versions)

    def games(self) -> Iterator[PlayedGame]:
        return map(self.game, sorted(self.offsets))

    def history(self) -> list[PlayedGame | Withdrawal]:
        return [record for _, record in self._scan()]

    def _game_at(self, offset: int) -> PlayedGame:
        self._file.seek(offset)
        if not isinstance(game := _record(self._file.readline()), PlayedGame):
            raise FastsearchError("the results file was changed while it was read")
        return game

    def _note(self, offset: int, record: PlayedGame | Withdrawal) -> None:
        if isinstance(record, PlayedGame):
            if record.ruling and record.number in self.offsets:
                self._replaced.setdefault(record.number, []).append(self.offsets[record.number])
            else:
                self._replaced.pop(record.number, None)
            self.offsets[record.number] = offset
        else:
            self.settings |= record.settings
            self.withdrawn.update(record.games)
            for number in record.games:
                self.offsets.pop(number, None)
                self._replaced.pop(number, None)

    def _header(self) -> dict[str, Any]:
        self._file.seek(0)
        if not is_results(self._file.read(100)):
            raise FastsearchError("it is not a results file")
        self._file.seek(0)
        try:
            header: dict[str, Any] = json.loads(self._file.readline(MAX_LINE_BYTES))
        except (ValueError, RecursionError):
            raise FastsearchError("it is not a results file: line 1 is damaged") from None
        if (version := header.get("version")) not in range(1, VERSION + 1):
            raise FastsearchError(
                f"it has results of version {quoted(repr(version))}, "
                f"and this fastsearch reads up to version {VERSION}: upgrade it"
            )
        return header

    def _scan(self) -> Iterator[tuple[int, PlayedGame | Withdrawal]]:
        offset = self._file.seek(self._body)
        for number, line in enumerate(iter(lambda: self._file.readline(MAX_LINE_BYTES), b""), 2):
            if record := _record(line):
                yield offset, record
            elif not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
                self.torn = offset
                return
            elif line.strip():
                raise FastsearchError(
                    f"line {number} is damaged: delete it to play that game again"
                )
            offset += len(line)


@contextmanager
def read_results(path: str | os.PathLike[str]) -> Iterator[ResultsReader]:
    with open(os.path.expanduser(path), "rb") as file, blame(os.fspath(path)):
        yield ResultsReader(file)


def _record(line: bytes) -> PlayedGame | Withdrawal | None:
    import msgspec

    try:
        fields = json.loads(line)  # msgspec's own parser refuses half a surrogate pair
        if "action" in fields:
            return msgspec.convert(fields, Withdrawal)
        return msgspec.convert(fields, PlayedGame)
    except (ValueError, TypeError, RecursionError, msgspec.ValidationError):
        return None
