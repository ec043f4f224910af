"""The speed of alpha-beta on fixed positions."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from ...core.position import Position
from ...core.rules import FOUR, Rules
from ...core.values import Limits
from ..runtime.budget import Budget
from ..runtime.workers import Workers, boards
from .deepening import Deepening

# Level positions, from the opening to the middle game.
_POSITIONS = (
    "b4 d5",
    "c4 e5 e4",
    "d6 c6 d4 d5 e4",
    "g8 b5 e8 d8 d5 d4",
    "c8 d7 c1 b2 d4 c7 e7 b5",
    "h5 d3 c2 e1 h4 h3 e4 c3 b3 d1",
)


@dataclass(frozen=True)
class Timing:
    """One position's search. `depths` holds the nodes and seconds at the end of each ply."""

    position: Position
    nodes: int
    seconds: float
    depths: list[tuple[int, float]]


def fixed_positions(rules: Rules) -> list[Position]:
    if rules == FOUR:
        return [Position.parse(moves) for moves in _POSITIONS]
    chance, empty = random.Random(1), Position(rules)
    return [empty, *map(empty.play, chance.sample(empty.legal_moves(), 5))]


def time_searches(workers: Workers, positions: list[Position], limits: Limits) -> Iterator[Timing]:
    """Each search starts afresh, so with one thread and no time limit its nodes repeat."""
    for position in positions:
        workers.clear()
        workers.begin(position.rules, Budget.start(limits))
        own, other = boards(position)
        moves = workers.kernel.find_wins(other, own) & position.empty or position.empty
        search, depths = Deepening(workers, position, moves), []
        last = min(position.empty.bit_count(), 64 if limits.depth is None else limits.depth)
        while search.depth < last and not search.value.proven and search.deepen():
            depths.append((workers.nodes, workers.budget.seconds))
        yield Timing(position, workers.nodes, workers.budget.seconds, depths)
