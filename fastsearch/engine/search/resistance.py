"""Playing on in a lost position: the defence whose refutation is hardest to find."""

import random
from collections.abc import Collection

from ...core.move import Move
from ...core.position import Position
from ...core.values import Value
from ..kernel.loader import has_network
from ..runtime.workers import Workers
from .deepening import DOOMED, Deepening
from .experience import Lessons
from .forecast import Forecast
from .solver import Solver

_DISTANCE_EFFORT = 2_000_000  # nodes in a round, at most, on finding the longest defence
_LONGEST_BONUS = 0.03  # to its chances: where no trap promises more, it gives the most time to err
_MOST_PLIES = 12


class Resistance:
    """Chooses among `moves` in a position without threes, once `solver` finds that all lose.

    With a network, it takes the move that the opponent most likely misplays, and otherwise the
    longest defence. Either way it leaves out the defences that have failed in earlier games.
    """

    def __init__(
        self,
        workers: Workers,
        position: Position,
        solver: Solver,
        moves: Collection[Move],
        lessons: Lessons,
        chance: random.Random,
    ) -> None:
        self._solver, self._moves = solver, lessons.defences(moves)
        self._search = Deepening(workers, position, sum(1 << move for move in self._moves))
        self._traps = None
        if has_network(position.rules):
            self._traps = Forecast(
                workers, position, chance, gambling=True, bonuses=lessons.bonuses
            )
        self.best = self._moves[0]

    def improve(self, effort: int) -> bool:
        """Think for about so many nodes. False once more would change nothing."""
        if self._traps:
            return self._seek_trap(self._traps, effort)
        value = self._solver.advance(min(effort, _DISTANCE_EFFORT))
        if self._solver.best in self._moves:
            self.best = self._solver.best
            return not value.exact
        search = self._search  # for the longest of the defences that are left
        finished = search.deepen()
        self.best = search.best
        return finished and not search.value.proven and search.depth < _MOST_PLIES

    def _seek_trap(self, traps: Forecast, effort: int) -> bool:
        self._solver.advance(min(effort // 8, _DISTANCE_EFFORT))
        growing = traps.explore(self._moves, effort)
        chances, longest = traps.chances(), self._solver.best
        chances[longest] = chances.get(longest, -1) + _LONGEST_BONUS
        self.best = max(self._moves, key=lambda move: chances.get(move, -1))
        return growing

    @property
    def value(self) -> Value:
        """That of `best`, which may lose sooner than the longest defence."""
        value = self._solver.value
        if not value.proven:
            return Value(estimate=DOOMED)
        if self.best != self._solver.best and (value.moves or 0) > 2:
            return Value(value.result, value.moves)
        return value
