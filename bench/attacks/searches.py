"""Searches fresh positions for deep wins, and labels what they meet."""

import ctypes
import random

import numpy as np
from numpy.typing import NDArray

from fastsearch import FOUR, Limits
from fastsearch.runtime.budget import Budget
from fastsearch.runtime.parameters import DeepParameters, Parameters
from fastsearch.runtime.workers import Workers, boards

from ..fresh import fresh_positions
from . import layout

# Labels count moves at less than the search does, which also pays for the model's errors.
_LABELLING = Parameters(DeepParameters(move_cost=3, replies_cost=12, work_cost=0))
_LIMITS = 300, 380, 460, 560
_EASY_NODES = 20_000  # most searches take fewer, and only some of those are learned from
_MOST_SAMPLES = 4000


class AttackSearcher:
    def __init__(self, most_nodes: int, chance: random.Random) -> None:
        self.workers = Workers(FOUR, 2, units=(), parameters=_LABELLING)
        self._most_nodes, self._chance = most_nodes, chance
        self._positions = fresh_positions(self._chance)
        self._samples = np.zeros((_MOST_SAMPLES, layout.SAMPLE_WORDS), np.int64)

    def search(self) -> NDArray[np.int64]:
        workers, chance = self.workers, self._chance
        workers.clear()
        workers.begin(FOUR, Budget.start(Limits()))
        winning, limit = chance.random() < 0.65, chance.choice(_LIMITS)
        workers.prove_deeply(*boards(next(self._positions)), winning, limit, nodes=self._most_nodes)
        if chance.random() > workers.nodes / _EASY_NODES:
            return self._samples[:0]
        kernel, seed = workers.unit(layout.SampleKernel), chance.getrandbits(60)
        words = (ctypes.c_int64 * self._samples.size).from_buffer(self._samples.data)
        found = (
            workers.call(kernel.list_samples, words, _MOST_SAMPLES, seed, brief=True).result or 0
        )
        workers.call(kernel.label_samples, words, found, seed, brief=True)
        return self._samples[:found].copy()
