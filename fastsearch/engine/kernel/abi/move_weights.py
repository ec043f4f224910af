"""What each window through a cell adds to its score as a move. `bench.ordering` fits these."""

from typing import NamedTuple


class MoveWeights(NamedTuple):
    twos: int
    ones: int
    blanks: int
    their_twos: int
    their_ones: int


SEARCH = MoveWeights(8, 10, 3, 12, 8)  # alpha-beta
ATTACK = MoveWeights(20, 14, 1, 8, 2)  # the win prover's two sides
DEFENCE = MoveWeights(26, 13, 1, 7, 2)
DRAWS = MoveWeights(24, 8, 2, 9, 2)  # the draw prover's attacker
