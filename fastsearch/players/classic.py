"""Beginner, Advanced and Master: the textbook players, defined to the letter."""

from random import Random
from typing import ClassVar

from ..core.move import Move
from ..core.position import Position
from ..core.values import Limits
from .minimax import Minimax, minimax
from .textbook import open_twos


class Beginner:
    """Completes its own open two, else blocks the opponent's, else takes the first blank cell."""

    def __init__(self, *, gaps: bool = False) -> None:
        self.gaps = gaps

    def choose(self, position: Position, limits: Limits) -> Move:
        position.require_unfinished()
        for side in position.turn, position.turn.other:
            if blanks := [blank for blank, _ in open_twos(position, side, self.gaps)]:
                return min(blanks)  # cells are ordered by row and then column
        return min(position.legal_moves())


class MinimaxPlayer:
    """Plain minimax to a fixed depth, whatever the limits, with ties broken at random.

    `last_search` holds the scores and figures behind its latest move.
    """

    plies: ClassVar[int]

    def __init__(self, *, gaps: bool = False, seed: int | None = None) -> None:
        self.gaps = gaps
        self.last_search: Minimax | None = None
        self._random = Random(seed)

    def choose(self, position: Position, limits: Limits) -> Move:
        position.require_unfinished()
        # The score of each move, as `textbook.minimax` gives it for the position after the move.
        self.last_search = minimax(position, self.plies, self.gaps)
        scores = self.last_search.scores
        best = max(scores.values())
        return self._random.choice(sorted(move for move in scores if scores[move] == best))


class Advanced(MinimaxPlayer):
    plies = 2


class Master(MinimaxPlayer):
    plies = 4
