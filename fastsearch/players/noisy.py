"""A shallow searcher that misjudges each move a little. It uses none of the provers."""

import random

from ..core.move import Move, moves_in
from ..core.position import Position
from ..core.rules import FOUR, Rules
from ..core.values import Limits
from ..engine.kernel.abi.units import ALPHA_BETA_UNITS
from ..engine.runtime.budget import Budget
from ..engine.runtime.weights import PLAIN
from ..engine.runtime.workers import Workers, boards
from ..engine.search.deepening import Deepening

_MOST_NOISE = 1000


class NoisyPlayer:
    """`noise` is the standard deviation of its error, where 100 is about an open two.

    Forced replies do not count among its `plies`.
    """

    def __init__(
        self, plies: int, rules: Rules = FOUR, seed: int | None = None, noise: float = 30
    ) -> None:
        self._plies = plies
        self._noise = min(noise, _MOST_NOISE)
        self._random = random.Random(seed)
        self._workers = Workers(rules, hash_mb=1, units=ALPHA_BETA_UNITS)

    def choose(self, position: Position, limits: Limits) -> Move:
        position.require_unfinished()
        with self._workers.exclusive():
            return self._search(position, limits)

    def _search(self, position: Position, limits: Limits) -> Move:
        workers = self._workers
        workers.clear()
        workers.begin(position.rules, Budget.start(limits), PLAIN)
        if forced := workers.kernel.find_forced(*boards(position)):
            return moves_in(forced & position.empty)[0]
        search = Deepening(workers, position, position.empty)
        search.bias([round(self._random.gauss(0, self._noise)) for _ in range(64)])
        while search.deepen() and search.depth < self._plies and not workers.is_spent():
            pass
        return search.best
