"""Checks a winning strategy by playing it against every legal reply.

It trusts no search and no theorem: it knows only what a line is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from ..core.errors import FastsearchError
from ..core.move import Move, moves_in
from ..core.rules import Rules

MAX_POSITIONS = 5_000_000


class RefutationError(FastsearchError):
    """The strategy fails after the moves in `line`."""

    def __init__(self, reason: str) -> None:
        self.reason = reason
        self.line: list[Move] = []

    def __str__(self) -> str:
        where = f"after {' '.join(map(str, self.line))}" if self.line else "at the start"
        return f"the proof fails {where}: {self.reason}"


@dataclass(frozen=True)
class Step:
    """The winner's move, then the number of the step that answers each reply.

    Replies that are not listed get `default`. One that leaves the winner a line to finish needs
    no answer. `move` is None only in a first step that starts with the loser to move.
    """

    move: Move | None
    answers: dict[Move, int]
    default: int | None = None


class Checker:
    """`mine` is the winner's bitboard, `theirs` the loser's, and `moves` what the winner has left.

    Each method returns if the winner makes a line in time, and raises RefutationError otherwise.
    """

    def __init__(
        self, rules: Rules, steps: Callable[[int], Step], progress: Callable[[int], None]
    ) -> None:
        self.positions = 0
        self._board, self._windows = rules.board, rules.windows
        self._cells = [(cell, 1 << cell) for cell in moves_in(rules.board)]
        self._steps, self._progress = steps, progress
        self._won: set[tuple[int, int, int, int]] = set()
        self.finishing_cells = lru_cache(1 << 18)(self._finishing_cells)

    def _finishing_cells(self, stones: int) -> int:
        others = ~stones
        return sum({gap for window in self._windows if not (gap := window & others) & gap - 1})

    def winner_to_move(self, number: int, mine: int, theirs: int, moves: int) -> None:
        if (key := (number, mine, theirs, moves)) in self._won:
            return
        step = self._steps(number)
        if step.move is None or (mine | theirs) >> step.move & 1:
            raise RefutationError(f"step {number} has no legal move")
        if moves < 1:
            raise RefutationError("the claimed moves are used up")
        if self.finishing_cells(mine) >> step.move & 1:
            return
        try:
            self.loser_to_move(step, mine | 1 << step.move, theirs, moves - 1)
        except RefutationError as refutation:
            refutation.line.insert(0, step.move)
            raise
        self._won.add(key)

    def loser_to_move(self, step: Step, mine: int, theirs: int, moves: int) -> None:
        self._count_position()
        empty = self._board & ~(mine | theirs)
        if not empty:
            raise RefutationError("the board is full")
        if moves < 1:
            raise RefutationError("the claimed moves are used up")
        my_wins, their_wins = self.finishing_cells(mine) & empty, self.finishing_cells(theirs)
        try:
            for reply, stone in self._cells:
                if not stone & empty:
                    continue
                if stone & their_wins:
                    raise RefutationError("the other side has made a line")
                if my_wins and my_wins != stone:
                    continue  # the winner finishes a line with its next move
                if (answer := step.answers.get(reply, step.default)) is None:
                    raise RefutationError("this reply has no answer")
                self.winner_to_move(answer, mine, theirs | stone, moves)
        except RefutationError as refutation:
            refutation.line.insert(0, reply)
            raise

    def _count_position(self) -> None:
        self.positions += 1
        if self.positions > MAX_POSITIONS:
            raise FastsearchError(f"the proof is too large: over {MAX_POSITIONS:,} positions")
        if self.positions % 4096 == 0:
            self._progress(self.positions)
