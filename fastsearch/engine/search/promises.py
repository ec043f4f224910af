"""The wins and draws that play has announced. No search in between makes it forget one."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.move import Move, moves_in
from ...core.position import Position
from ...core.rules import Rules
from ...core.values import Result

_MOST_PROMISES = 20_000  # two or more for each announcement; beyond that, the oldest go


class Promise(NamedTuple):
    """`packed` keeps the result: the steps of a win, or the outline of a draw."""

    result: Result
    packed: bytes


class Promises:
    """They are found by the stones alone, since a position may come without its moves."""

    def __init__(self) -> None:
        self._made: dict[Rules, dict[tuple[int, int], Promise]] = {}

    def clear(self) -> None:
        self._made.clear()

    def make(self, position: Position, move: Move, promise: Promise) -> None:
        """For the position itself, and after the move or a mirror image, which play may prefer."""
        made = self._made.setdefault(position.rules, {})
        for played in 0, *(1 << mirror[move] for mirror in position.mirrors):
            stones = position.mover | played, position.opponent
            made.pop(stones, None)
            made[stones] = promise
        while len(made) > _MOST_PROMISES:
            del made[next(iter(made))]

    def due(self, position: Position, result: Result) -> Iterator[bytes]:
        """What keeps those that the side to move made here or with its last move."""
        if not (made := self._made.get(position.rules)):
            return
        own, other = position.mover, position.opponent
        for reply in 0, *(1 << cell for cell in moves_in(other)):
            if (promise := made.get((own, other ^ reply))) and promise.result is result:
                yield promise.packed
