"""The weights under training, and their optimiser (Adam)."""

import numpy as np
from numpy.typing import NDArray

from fastsearch.kernel.abi import cost_words as net
from fastsearch.runtime.cost_model import CostWeights

Floats = NDArray[np.float32]
_DENSE_RATE = 0.4  # beside the embeddings'
_DECAY = 0.003
_STEP = 1 / (1 << net.EMBEDDING_BITS)
_LARGEST = 127 * _STEP


def _line_key(attacker: int, defender: int, k: int) -> int:
    """As `read_position` forms it, from one line's stones; 0 if it is dead or has a three."""
    key = cells = 0
    for own, other in (attacker, defender), (defender, attacker):
        key <<= 9 - k
        for start in range(9 - k):
            if not (window := (1 << k) - 1 << start) & other:
                if (window & ~own).bit_count() < 2:
                    return 0
                key, cells = key | 1 << start, cells | window & ~own
    return key << 8 | cells


def line_keys(k: int) -> tuple[int, ...]:
    """Each shape's key and its reverse's. A cell off the board holds a stone of both sides."""
    reverse = [int(f"{cells:08b}"[::-1], 2) for cells in range(256)]
    shapes = {
        tuple(sorted((_line_key(a, d, k), _line_key(reverse[a], reverse[d], k))))
        for a in range(256)
        for d in range(256)
    }
    assert len(shapes) <= net.MOST_SHAPES
    return tuple(key for shape in sorted(shapes)[1:] for key in shape)


def random_costs(k: int) -> CostWeights:
    keys, rng = line_keys(k), np.random.default_rng(1)
    dense = rng.uniform(-0.25, 0.25, (net.DENSE_VECTORS, net.CHANNELS)).astype("<f4")
    dense[net.CELL_HEAD :] /= 4
    embeddings = rng.integers(-6, 7, (len(keys) // 2 + 1, 8, 2 * net.CHANNELS), np.int8)
    for shape, blanks in enumerate(keys[::2], 1):
        # Cells that no position reads stay 0, and take no room in the file.
        embeddings[shape, [not blanks >> cell & 1 for cell in range(8)]] = 0
    return CostWeights(keys, dense.tobytes(), embeddings.tobytes())


class Model:
    """`weights` has a row for each dense vector, and then one for each embedding."""

    def __init__(self, start: CostWeights) -> None:
        self._keys = start.keys
        embeddings = np.frombuffer(start.embeddings, np.int8) * np.float32(_STEP)
        flat = np.concatenate([np.frombuffer(start.dense, "<f4"), embeddings])
        self.weights: Floats = flat.reshape(-1, net.CHANNELS)
        self._mean, self._square = np.zeros_like(self.weights), np.zeros_like(self.weights)

    def stored(self) -> CostWeights:
        dense, embeddings = np.split(self.weights, [net.DENSE_VECTORS])
        rounded = np.rint(embeddings / _STEP).astype(np.int8)
        return CostWeights(self._keys, dense.astype("<f4").tobytes(), rounded.tobytes())

    def transposed(self) -> Floats:
        """The dense weights, with each matrix transposed."""
        dense = self.weights[: net.DENSE_VECTORS].copy()
        for start in range(0, net.MATRICES_END, net.CHANNELS):
            dense[start : start + net.CHANNELS] = self.weights[start : start + net.CHANNELS].T
        return dense

    def step(self, gradient: Floats, rate: float) -> None:
        self._mean += 0.2 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient + 1e-12 - self._square)
        self._mean[abs(self._mean) < 1e-12] = 0  # subnormal numbers are slow
        change = self._mean / (np.sqrt(self._square) + 0.05) + _DECAY * self.weights
        change[: net.DENSE_VECTORS] *= _DENSE_RATE
        self.weights -= rate * change
        embeddings = self.weights[net.DENSE_VECTORS :]
        embeddings.clip(-_LARGEST, _LARGEST, out=embeddings)
