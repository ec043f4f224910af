"""A model of a casual player. It looks at the lines through each cell, and never ahead."""

import math
from functools import lru_cache
from random import Random

from ..core.move import Move, moves_in
from ..core.position import Position
from .threats import forks, gaps, threats

# Chosen for games that look natural, and not fitted to people's games.
_PULL = {2: 3.5, 3: 2.0}  # of a line that lacks so many stones
_PULL_OF_OTHER_LINES = 0.75
_DEFENCE = 0.9  # of closing a line, beside building the same line
_cells_of = lru_cache(maxsize=4096)(moves_in)  # the same few gaps come up again and again


def casual_moves(position: Position, rng: Random, alertness: float) -> list[Move]:
    """The moves that it considers, its choice first.

    It takes a win and blocks a threat. It sees a fork, for either side, with the probability
    `alertness`. Otherwise it leans to cells where the lines with most stones cross.
    """
    rules, own, other = position.rules, position.mover, position.opponent
    cells = threats(rules, own, other) or threats(rules, other, own)
    if not cells and rng.random() < alertness:
        cells = forks(rules, own, other) or forks(rules, other, own)
    # With this noise a move comes first with a probability in proportion to exp(pull).
    noisy = {m: pull - math.log(rng.expovariate(1) or 1) for m, pull in pulls(position).items()}
    return sorted(moves_in(cells or position.empty), key=lambda move: -noisy[move])


def pulls(position: Position, building: float = 1.0) -> dict[Move, float]:
    """How much each empty cell catches the eye. `building` is the weight of one's own lines."""
    own, other = position.mover, position.opponent
    pull = dict.fromkeys(moves_in(position.empty), 0.0)
    for side, blockers, share in ((own, other, building), (other, own, _DEFENCE)):
        for gap in gaps(position.rules, side, blockers):
            weight = share * _PULL.get(gap.bit_count(), _PULL_OF_OTHER_LINES)
            for cell in _cells_of(gap):
                pull[cell] += weight
    return pull
