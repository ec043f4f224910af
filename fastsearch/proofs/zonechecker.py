"""Checks a winning strategy one step at a time, by working out the positions that each step wins.

It trusts no search. It does rest on a theorem, given here in the words of docs/proofs.md.

The claim is that from any position that fits, the winner makes a line within n moves. By
induction, A and E together hold a whole window. The loser has no stone in it, so until the winner
has a line there is an empty cell to play.

In a step that makes a line, `MOVE` is not the loser's and the winner has the rest, so it plays
there and wins.

In a step with answers, the winner plays `MOVE`, or anywhere if it has that cell already. Unless
that wins, the loser replies at some empty cell c. It is not in T, so it is in some R. Each window
through c that is free of the winner had fewer than L'(w) - 1 of the loser's stones, and so now has
fewer than L'(w), which is at most K: the reply makes no line. The other windows are as they were.
The winner has A', since it has A and `MOVE`. The loser has no cell of E', since E holds E' and c
is not in it. The cells of T' are taken, since each is in T, or is `MOVE`, or is c. So the position
fits the answer's zone.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ..core.move import moves_in
from ..core.rules import Rules


class Zone(NamedTuple):
    """The positions that a step wins within `moves`.

    `limits` is k sets of windows side by side: in set j, j of the loser's stones are too many.
    """

    moves: int
    stones: int
    open_cells: int
    taken: int
    limits: int


class ZoneChecker:
    """A move is a bitboard of one cell, or 0 for none. A broken rule raises ValueError."""

    def __init__(self, rules: Rules) -> None:
        self._board, self._windows = rules.board, rules.windows
        self._width = width = len(rules.windows)
        self._full_lines = (1 << width) - 1 << width * rules.k  # as set k, which needs no storing
        every_set = sum(1 << width * stones for stones in range(rules.k))
        self._through = {
            cell: every_set
            * sum(1 << n for n, window in enumerate(rules.windows) if window >> cell & 1)
            for cell in moves_in(rules.board)
        }
        self._touching = cache(self._windows_touching)

    def _windows_touching(self, cells: int) -> int:
        windows = 0
        for cell in moves_in(cells):
            windows |= self._through[cell]
        return windows

    def line(self, move: int, stones: int) -> Zone:
        if not move or move & stones or move | stones not in self._windows:
            raise ValueError("its cells are no line")
        return Zone(1, stones, move, 0, 0)

    def step(self, move: int, answers: Iterable[tuple[int, Zone]]) -> Zone:
        """Each answer is the replies that it meets, and the zone of its step."""
        moves = stones = open_cells = taken = limits = answered = 0
        for replies, zone in answers:
            if replies & zone.open_cells:
                raise ValueError(
                    f"its answer to {moves_in(replies & zone.open_cells)[0]} needs that cell"
                )
            answered |= replies
            moves = max(moves, zone.moves)
            stones |= zone.stones
            open_cells |= zone.open_cells
            # A lone reply fills its cell for its own answer, and for no other.
            taken |= zone.taken & ~replies if replies.bit_count() == 1 else zone.taken
            # The limits fall at each of the loser's turns, or its threats would add up unseen.
            lowered = (zone.limits | self._full_lines) >> self._width
            limits |= zone.limits | lowered & self._touching(replies)
        if not moves:
            raise ValueError("it answers no reply")
        taken |= self._board & ~answered
        limits &= ~self._touching(move)
        if move:
            moves += 1
        return Zone(moves, stones & ~move, open_cells | move, taken & ~move, limits)

    def fit(self, zone: Zone, mine: int, theirs: int) -> None:
        """`mine` is the winner's bitboard, and `theirs` the loser's."""
        for cells, fault in (
            (zone.stones & ~mine, "it needs the winner's stone at {}"),
            (zone.open_cells & theirs, "it needs {}, which the loser has"),
            (zone.taken & ~(mine | theirs), "a stone at {} has no answer"),
        ):
            if cells:
                raise ValueError(fault.format(moves_in(cells)[0]))
        for number, window in enumerate(self._windows):
            stones = (window & theirs).bit_count()
            if not window & mine and zone.limits >> self._width * stones + number & 1:
                raise ValueError(
                    f"the loser may be first, with {' '.join(map(str, moves_in(window)))}"
                )
