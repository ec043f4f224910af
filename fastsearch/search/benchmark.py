"""The speed of alpha-beta and of the solver on fixed positions, without the book."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from ..position import Position
from ..rules import FOUR, Rules
from ..runtime.budget import Budget
from ..runtime.workers import Workers, boards
from ..values import Limits, Solution
from .deepening import Deepening
from .solver import Solver

# Level positions, from the opening to the middle game.
_POSITIONS = (
    "b4 d5",
    "c4 e5 e4",
    "d6 c6 d4 d5 e4",
    "g8 b5 e8 d8 d5 d4",
    "c8 d7 c1 b2 d4 c7 e7 b5",
    "h5 d3 c2 e1 h4 h3 e4 c3 b3 d1",
)
# Two wins and four draws.
_TO_SOLVE = "-", "a1", "e6 e4 d5", "f6 d5 d4", "c2 e4 d3 e3", "b2 d4"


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


def time_solves(workers: Workers) -> Iterator[tuple[Position, Solution]]:
    """The first proof of each of some positions of the main game, from an empty table."""
    for position in map(Position.parse, _TO_SOLVE):
        workers.clear()
        workers.begin(FOUR, Budget.start(Limits()))
        solver = Solver(workers, position)
        value = solver.advance(weak=True)
        yield position, Solution(value, solver.best, workers.nodes, workers.budget.seconds)
