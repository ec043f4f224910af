"""Searches fresh positions for deep wins, and labels what they meet."""

import ctypes
import random
from collections import deque

import numpy as np
from numpy.typing import NDArray

from fastsearch import FOUR, Limits
from fastsearch.core.move import empty_cells, moves_in
from fastsearch.engine.kernel.abi.prover_parameters import DeepParameters
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.parameters import Parameters
from fastsearch.engine.runtime.workers import Workers, boards

from ..fresh import fresh_positions
from . import layout

# Labels count moves at less than the search does, which also pays for the model's errors.
_LABELLING = DeepParameters(move_cost=3, replies_cost=12, work_cost=0)
# With low costs a search finds long wins. With the usual ones it meets what real searches meet.
_COSTS_AND_LIMITS = [
    *((_LABELLING, limit) for limit in (460, 540, 620)),
    *((DeepParameters(), limit) for limit in (750, 900, 1050)),
]
_VARIED_SHARE = 0.4
_MOST_SAMPLES = 4000


class AttackSearcher:
    """Most searches take fewer than `hard_nodes`, and only some of those are learned from."""

    def __init__(self, hard_nodes: int, chance: random.Random) -> None:
        self.workers = Workers(FOUR, 4, units=())
        self._hard_nodes, self._chance = hard_nodes, chance
        self._positions = fresh_positions(self._chance)
        self._hard_wins: deque[tuple[int, int, bool]] = deque(maxlen=1000)
        self._samples = np.zeros((_MOST_SAMPLES, layout.SAMPLE_WORDS), np.int64)

    def search(self) -> NDArray[np.int64]:
        workers, chance = self.workers, self._chance
        own, other, winning = task = self._task()
        costs, limit = chance.choice(_COSTS_AND_LIMITS)
        workers.parameters = Parameters(deep=costs)
        workers.clear()
        workers.begin(FOUR, Budget.start(Limits()))
        nodes = int(self._hard_nodes * min(2.5 / (1 - chance.random()), 20))
        attack = workers.prove_deeply(own, other, winning, limit, nodes=nodes)
        if attack and attack.strategy and workers.nodes > 0.75 * self._hard_nodes:
            self._hard_wins.append(task)
        if chance.random() > workers.nodes / self._hard_nodes:
            return self._samples[:0]
        kernel, seed = workers.unit(layout.SampleKernel), chance.getrandbits(60)
        words = (ctypes.c_int64 * self._samples.size).from_buffer(self._samples.data)
        found = workers.call_plainly(kernel.list_samples, words, _MOST_SAMPLES, seed)
        workers.parameters = Parameters(deep=_LABELLING)
        workers.begin(FOUR, Budget.start(Limits()))
        workers.call(kernel.label_samples, words, found, seed, brief=True)
        return self._samples[:found].copy()

    def _task(self) -> tuple[int, int, bool]:
        """Hard wins are rare in fresh positions, but common one stone's move from another."""
        chance, has_line = self._chance, self.workers.kernel.has_line
        while len(self._hard_wins) > 20 and chance.random() < _VARIED_SHARE:
            own, other, winning = chance.choice(self._hard_wins)
            stone, empty = chance.choice(moves_in(own | other)), moves_in(empty_cells(own, other))
            near = stone + chance.choice((-9, -8, -7, -1, 1, 7, 8, 9))
            change = 1 << stone | 1 << (near if near in empty else chance.choice(empty))
            own, other = (own ^ change, other) if own & change else (own, other ^ change)
            if not (has_line(own, other) or has_line(other, own)):
                return own, other, winning
        return *boards(next(self._positions)), chance.random() < 0.65
