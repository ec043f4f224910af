"""Draw searches on fresh positions, whose real costs are what the model learns."""

import random
from collections import deque
from ctypes import c_int64

import numpy as np
from numpy.typing import NDArray

from fastsearch import Limits, Position, Rules
from fastsearch.core.move import moves_in
from fastsearch.engine.compiler.unit import Words
from fastsearch.engine.kernel.abi.cost_words import ATTACKER_HEAD
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.deepening import Deepening

from .layout import HEAD, LABEL_STEPS, ROW_WORDS, SAMPLE_WORDS, TARGET, CostKernel

Samples = NDArray[np.int64]
_ROOM = 20_000
_LONGEST = 16  # a search gets up to so many times the fewest nodes
_ALWAYS_FROM = 14  # the cost from which every search becomes a sample
_LEVEL_NODES = 10_000


def as_words(array: NDArray[np.generic]) -> Words:
    return (c_int64 * (array.nbytes // 8)).from_buffer(array.data)


class Searcher:
    """One thread's. A search gets `nodes` or more, on a new position of at most so many `stones`.

    Or it starts a move from a hard position that an earlier search met.
    """

    def __init__(self, rules: Rules, seed: int, nodes: int, stones: int) -> None:
        self.workers = Workers(rules, max(2, _LONGEST * nodes >> 21))
        self.kernel = self.workers.unit(CostKernel)
        self._small = Workers(rules, 1)  # a small table is quicker to harvest
        self._rules, self._rng = rules, random.Random(seed)
        self._nodes, self._stones = nodes, stones
        self._hard: deque[tuple[int, int]] = deque(maxlen=5000)

    def search(self) -> Samples:
        rng = self._rng
        known = len(self._hard) > 200 and rng.random() < 0.6
        own, other = rng.choice(self._hard) if known else self._level_position()
        nodes = int(self._nodes * min(1 / (1 - rng.random()), _LONGEST))
        workers = self.workers if nodes > 1 << 20 else self._small
        workers.clear()
        workers.begin(self._rules, Budget.start(Limits(nodes=nodes)))
        if known or rng.random() < 0.3:
            move = rng.choice(moves_in(~(own | other) % (1 << 64)))
            own, other = other, own | 1 << move
        if workers.kernel.has_line(other, own):
            return np.zeros((0, SAMPLE_WORDS), np.int64)
        prove = workers.prove_no_loss if known or rng.random() < 0.6 else workers.prove_no_win
        prove(own, other)
        samples = np.empty((_ROOM, SAMPLE_WORDS), np.int64)
        arguments = as_words(samples), _ROOM, rng.getrandbits(63), _ALWAYS_FROM
        samples = samples[: workers.call_plainly(self.kernel.harvest, *arguments)].copy()
        least = LABEL_STEPS * (self._nodes // 8).bit_length()
        hard = samples[(samples[:, HEAD] == ATTACKER_HEAD) & (samples[:, TARGET] > least)]
        self._hard += [(int(row[0]), int(row[1])) for row in hard[:3]]
        return samples

    def rows(self, samples: Samples) -> NDArray[np.int16]:
        rows = np.zeros((len(samples), ROW_WORDS), np.int64)
        arguments = as_words(samples), len(samples), as_words(rows)
        self.workers.begin(self._rules, Budget.start(Limits()))
        self.workers.call_plainly(self.kernel.describe, *arguments)
        return rows.astype(np.int16)

    def _level_position(self) -> tuple[int, int]:
        """From noisy self-play, with no quick win."""
        rng, workers, rules = self._rng, self._small, self._rules
        if rng.random() < (0.1 if rules.k > 3 else 0.8):
            rules = Rules(rng.randint(3, 8), rng.randint(3, 8), rules.k, rules.diagonals)
        workers.begin(self._rules, Budget.start(Limits()))
        position, wildness = Position(rules), rng.random()
        for ply in range(rng.randint(1, min(self._stones, position.empty.bit_count() - 3))):
            own, other = boards(position)
            moves = workers.kernel.find_forced(own, other) & position.empty or position.empty
            if workers.kernel.find_wins(own, other):
                break
            for _ in range(5):
                move = rng.choice(moves_in(moves))
                if ply and rng.random() > wildness:
                    search = Deepening(workers, position, moves)
                    search.bias([rng.randrange(40) for _ in range(64)])
                    search.deepen()
                    move = search.best
                win = workers.prove_win(other, own | 1 << move, 7, 1, nodes=_LEVEL_NODES)
                if not (win and win.moves):
                    break
            position = position.play(move)
        return boards(position)
