"""Iterative deepening of the alpha-beta search, one ply a call."""

from collections.abc import Sequence

from ...core.move import moves_in
from ...core.position import Position
from ...core.values import Result, Value
from ..kernel.abi.scores import PROVEN, WIN, moves_to_end
from ..runtime.budget import Budget
from ..runtime.memory import Root
from ..runtime.workers import Workers, boards

DOOMED = -1000  # the estimate of a position that looks lost but is not proven so
_ASPIRATION = 30
_DECISIVE_BIAS = 100  # outweighs the last ply, in case there is no time for another
_SOLO_DEPTH = 4


def _value_of(score: int) -> Value:
    if score > PROVEN:
        return Value(Result.WIN, moves_to_end(score))
    if score < -PROVEN:
        return Value(Result.LOSS, moves_to_end(score))
    return Value(estimate=score)


class Deepening:
    """The best of `moves`, a bitboard, in a position without a win in one.

    `best` follows an unfinished ply too; `depth` counts finished ones. `score` includes the
    best move's bias, and `value` does not.
    """

    def __init__(self, workers: Workers, position: Position, moves: int) -> None:
        self.moves = moves
        self._biases: Sequence[int] = Root(moves).biases
        self.depth = 0
        self.score = 0
        self.best = moves_in(moves)[0]
        self._workers = workers
        self._position = position

    def deepen(self, budget: Budget | None = None) -> bool:
        """Search one ply deeper. False if the budget ran out first."""
        below = above = _ASPIRATION if self.depth >= _SOLO_DEPTH else 2 * WIN
        centre = self.score
        while True:
            alpha, beta = max(centre - below, -WIN), min(centre + above, WIN)
            score, best, best_score = self._workers.search_root(
                *boards(self._position),
                Root(self.moves, self._biases),
                self.depth + 1,
                (alpha, beta),
                self.best if self.depth else None,
                budget=budget,
                brief=self.depth < _SOLO_DEPTH,
            )
            if best is not None:
                self.best, self.score = best, best_score
            if score is None:
                # A loss holds only once every move is tried.
                self.score = max(self.score, DOOMED + self._biases[self.best])
                return False
            if alpha < score < beta:
                self.depth += 1
                return True
            below, above = (4 * below, above) if score <= alpha else (below, 4 * above)

    @property
    def value(self) -> Value:
        proven = abs(self.score) > PROVEN
        return _value_of(self.score if proven else self.score - self._biases[self.best])

    def bias(self, biases: Sequence[int]) -> None:
        """Add these to each cell's estimate from now on."""
        if abs(self.score) <= PROVEN:
            estimate = self.score - self._biases[self.best]
            favourite = max(moves_in(self.moves), key=biases.__getitem__)
            if biases[favourite] - biases[self.best] > _DECISIVE_BIAS:
                self.best = favourite
            self.score = estimate + biases[self.best]
        self._biases = biases

    def take_back_best(self) -> None:
        """Drop the best move, which is not the only one, and with it the last ply."""
        self.moves &= ~(1 << self.best)
        self.best, self.score = moves_in(self.moves)[0], 0
        self.depth -= 1

    def exclude_best(self) -> None:
        """Drop the best move, which is not the only one, and quickly find the next best."""
        self.take_back_best()
        depth, self.depth = max(self.depth - 1, 1), 0
        while self.deepen() and self.depth < depth:
            pass
