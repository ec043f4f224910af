"""What goes into a search and what comes out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from .drawing import Mark, board_svg
from .errors import FastsearchError, is_number, whole_number
from .move import Move
from .position import Position


@dataclass(frozen=True)
class Limits:
    """A search ends at the first limit it meets; with none, when stopped or out of work.

    `time` is wall seconds from the call to the answer, and is never passed.
    """

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if limit is not None and not (is_number(limit) and 0 <= limit < math.inf):
                raise FastsearchError(
                    f"the {name} limit must be 0 or more and finite, not {limit!r}"
                )
        if self.depth is not None:
            object.__setattr__(self, "depth", whole_number(self.depth, "the depth limit"))


class Result(StrEnum):
    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Value:
    """The worth of a position to the side to move. A win, loss or draw is proven.

    `moves` counts the winner's own moves, the last included. `exact` says that no faster win
    exists (a draw is always exact); otherwise `moves` is an upper bound. `estimate` is the
    heuristic score of an unknown value, where 100 is about an open two.
    """

    result: Result = Result.UNKNOWN
    moves: int | None = None
    exact: bool = False
    estimate: int = 0

    @property
    def proven(self) -> bool:
        return self.result is not Result.UNKNOWN

    @property
    def plies(self) -> int | None:
        """Plies to the end of the game, negative for a loss; None without a winner."""
        if self.moves is None:
            return None
        return 2 * self.moves - 1 if self.result is Result.WIN else -2 * self.moves

    @property
    def rank(self) -> int:
        """A sort key: the better for the side to move, the higher."""
        plies = self.plies
        if plies is None:
            return self.estimate
        return (1_000_000 if self.result is Result.WIN else -1_000_000) - plies

    @property
    def mark(self) -> Mark:
        """As a cell shows it: `W5`, `L≤8`, `D`, or `≈+35` for an estimate."""
        if not self.proven:
            return Mark(f"≈{self.estimate:+d}" if abs(self.estimate) < 1000 else "?", self.result)
        letter, moves = self.result[0].upper(), self.moves or ""
        if self.exact:
            return Mark(f"{letter}{moves}", self.result)
        return Mark(f"{letter}≤{moves}", f"{self.result} bound")

    def before_move(self) -> "Value":
        """The worth of the move that led here to the side that made it."""
        if self.moves is None:
            return Value(self.result, None, self.exact, -self.estimate)
        if self.result is Result.WIN:
            return Value(Result.LOSS, self.moves, self.exact)
        return Value(Result.WIN, self.moves + 1, self.exact)

    def __str__(self) -> str:
        if self.moves is not None:
            return f"{self.result} in {'' if self.exact else 'at most '}{self.moves}"
        return str(self.result) if self.proven else f"unproven, estimate {self.estimate:+d}"


@dataclass(frozen=True)
class Info:
    """The state of a search. `line` is never empty, and starts with the move to play.

    `depth` counts the plies that were searched, so it is 0 for an answer that was looked up.
    A proof may reach much further. A `safe` move is proven not to lose, even if the value is not
    yet known, and the engine's later moves will keep that.
    """

    depth: int
    value: Value
    line: tuple[Move, ...]
    nodes: int
    seconds: float
    from_book: bool = field(default=False, kw_only=True)
    safe: bool = field(default=False, kw_only=True)

    @property
    def best(self) -> Move:
        return self.line[0]


@dataclass(frozen=True)
class Solution:
    """A position's value, and a move that keeps it (None while the value is unknown)."""

    value: Value
    best: Move | None
    nodes: int
    seconds: float


@dataclass(frozen=True)
class Analysis(Info):
    """A search's state with the worth of every legal move to the side to move, best first.

    A winning move counts itself, so the best move's value is the position's.
    """

    moves: Mapping[Move, Value]
    position: Position

    def marks(self) -> dict[Move, Mark]:
        """The value of each empty cell for `board_svg`, with the best move framed."""
        marks = {move: value.mark for move, value in self.moves.items()}
        return marks | {
            self.best: replace(marks[self.best], style=f"{marks[self.best].style} best")
        }

    def _repr_svg_(self) -> str:
        words = f"{self.position.turn.letter()} to move: {self.value}."
        key = "W5 wins in 5 moves, L≤8 loses in at most 8, and D draws. ≈ is only an estimate."
        return board_svg(
            self.position.rules, self.position.marks() | self.marks(), caption=[words, "", key]
        )
