"""The cost model in PyTorch, and its loss."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastsearch.engine.kernel.abi import cost_words as net
from fastsearch.engine.runtime.model_file import COSTS, Weights

from ..learning import Model
from .layout import LABEL_STEPS, LABELS, NO_LABEL, SHAPES, USEFUL

_STEP = 1 / (1 << net.EMBEDDING_BITS)
_HUBER = 2.0  # in doublings, as is the next
_WORST_MATTERING = 10.0  # a reply this much worse than the best counts as no worse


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


def random_costs(k: int) -> Weights:
    keys, rng = line_keys(k), np.random.default_rng(1)
    dense = rng.uniform(-0.25, 0.25, (net.DENSE_VECTORS, net.CHANNELS)).astype("<f4")
    dense[net.CELL_HEAD :] /= 4
    embeddings = rng.integers(-6, 7, (len(keys) // 2 + 1, 8, 2 * net.CHANNELS), np.int8)
    for shape, blanks in enumerate(keys[::2], 1):
        # Cells that no position reads stay 0, and take no room in the file.
        embeddings[shape, [not blanks >> cell & 1 for cell in range(8)]] = 0
    return Weights(keys, dense.tobytes(), embeddings.tobytes())


class CostModel(Model):
    """What `kernel.provers.cost` computes, without its rounding."""

    kind = COSTS

    def __init__(self, start: Weights, directions: int) -> None:
        super().__init__()
        self._keys = start.keys
        dense = torch.tensor(np.frombuffer(start.dense, "<f4"))
        embeddings = torch.tensor(np.frombuffer(start.shapes, np.int8)) * _STEP
        self.dense = nn.Parameter(dense.reshape(-1, net.CHANNELS))
        self.embeddings = nn.Parameter(embeddings.reshape(-1, 2, net.CHANNELS))
        row, column = torch.arange(64) // 8, torch.arange(64) % 8
        lines = row, 8 + column, 16 + (row - column) % 8, 24 + (row + column) % 8
        self._lines = torch.stack(lines[:directions])
        self._places = torch.stack((column, row, column, column)[:directions])
        self._through = functional.one_hot(self._lines).sum(0).float()  # by cell and line

    def forward(self, rows: Tensor, heads: Tensor, layers: int) -> tuple[Tensor, Tensor]:
        """Each position's cost at its head; and with 2 `layers`, each cell's as a reply."""

        def layer(vectors: Tensor, matrix: int, bias: int) -> Tensor:
            return vectors @ self.dense[matrix : matrix + net.CHANNELS] + self.dense[bias]

        def embedded(number: int) -> Tensor:
            table = self.embeddings[:, number].contiguous()
            first, *others = (table.index_select(0, each) for each in indices)
            return sum(others, first).view(64, -1, net.CHANNELS)

        # Cells come first, so that all positions share each product with `_through`.
        shapes = rows[:, SHAPES:].T.long()
        indices = (shapes[self._lines] ^ self._places[..., None]).flatten(1)
        cells = embedded(0).relu() * rows[:, USEFUL:SHAPES].T[..., None]
        sums = torch.tensordot(self._through.T * net.SUM_SCALE, cells, 1)
        messages = layer(sums, net.LINE_MATRIX, net.LINE_BIAS).relu()
        pooled = messages.sum(0) * net.POOL_SCALE
        summary = layer(pooled, net.SUMMARY_MATRIX, net.SUMMARY_BIAS).relu()
        costs = net.USUAL_COST + net.COST_SCALE * (summary * self.dense[heads]).sum(1)
        if layers == 1:
            return costs, costs
        informed = embedded(1) + layer(pooled, net.BOARD_MATRIX, net.BOARD_BIAS)
        informed = (informed + torch.tensordot(self._through, messages, 1)).relu()
        return costs, (costs + net.COST_SCALE * informed @ self.dense[net.CELL_HEAD]).T

    def groups(self) -> list[dict[str, Any]]:
        return [
            {"params": self.dense, "share": 0.4, "weight_decay": 0.003},
            {"params": self.embeddings, "share": 1, "weight_decay": 0.003},
        ]

    def stored(self) -> Weights:
        with torch.no_grad():
            rounded = (self.embeddings.clamp_(-127 * _STEP, 127 * _STEP) / _STEP).round()
            dense = self.dense.detach().numpy().astype("<f4").tobytes()
        return Weights(self._keys, dense, rounded.to(torch.int8).numpy().tobytes())


def cost_loss(guesses: Tensor, labels: Tensor) -> Tensor:
    return functional.huber_loss(guesses, labels, reduction="none", delta=_HUBER)


def reply_loss(guesses: Tensor, rows: Tensor) -> Tensor:
    """Only the contenders need to be told apart, and their order matters more than their level."""
    absent, labels = rows[:, LABELS:USEFUL] == NO_LABEL, rows[:, LABELS:USEFUL] / LABEL_STEPS

    def from_best(costs: Tensor) -> Tensor:
        return costs - costs.masked_fill(absent, torch.inf).amin(1, keepdim=True)

    with torch.no_grad():
        labels = labels - (from_best(labels) - _WORST_MATTERING).relu()
        distance = torch.minimum(from_best(guesses), from_best(labels)) / 2
        shares = functional.normalize((0.03 + 1 / (1 + distance**3)).masked_fill(absent, 0), p=1)
        level = (shares * (guesses - labels).clamp(-_HUBER, _HUBER)).sum(1, keepdim=True)
    return (shares * (2 * cost_loss(guesses - level, labels) + cost_loss(guesses, labels))).sum(1)
