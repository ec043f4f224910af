"""The model of `kernel/provers/attack_model.py`, in PyTorch."""

import math
from itertools import product
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from fastsearch.engine.kernel.abi import attack_words as net
from fastsearch.engine.kernel.abi.network_words import CHANNELS
from fastsearch.engine.runtime.model_file import ATTACKS, Weights

from ..learning import Model

_LARGEST = 127 * net.STEP


def _key(line: str) -> int | None:
    """Of a line of `x` for the attacker, `o` for the defender, `#` off the board and `.`."""
    attacks = counters = blanks = 0
    for start in range(5):
        window = line[start : start + 4]
        attack, counter = not {"o", "#"} & set(window), not {"x", "#"} & set(window)
        if attack or counter:
            if window.count(".") < 2:
                return None
            attacks, counters = attacks | attack << start, counters | counter << start
            blanks |= sum(1 << cell for cell in range(start, start + 4) if line[cell] == ".")
    return (attacks << 5 | counters) << 8 | blanks


def shape_keys() -> list[int]:
    """Each shape of line without a three, and then its reverse."""
    shapes: dict[int, int] = {}
    for length in range(4, 9):
        for cells in product(".xo", repeat=length):
            line = "".join(cells).ljust(8, "#")
            key, reverse = _key(line), _key(line[::-1])
            if key is not None and reverse is not None:
                shapes[min(key, reverse)] = max(key, reverse)
    return [key for pair in sorted(shapes.items()) for key in pair]


def _turned(vectors: Tensor) -> Tensor:
    return vectors.roll(CHANNELS // 2, -1)


def _both_ways(vectors: Tensor) -> Tensor:
    return vectors + _turned(vectors)


class AttackModel(Model):
    kind = ATTACKS

    def __init__(self, start: Weights | None = None) -> None:
        super().__init__()
        self.keys = start.keys if start else tuple(shape_keys())
        dense = torch.randn(net.DENSE_VECTORS, CHANNELS) / math.sqrt(CHANNELS) / 2
        shapes = torch.randn(len(self.keys) * 4, CHANNELS) / 8
        if start:
            dense = torch.tensor(np.frombuffer(start.dense, "<f4")).view_as(dense)
            shapes = torch.tensor(np.frombuffer(start.shapes, np.int8)).view_as(shapes) * net.STEP
        self.dense = nn.Parameter(dense)
        self.shapes = nn.Parameter(shapes)

    def stored(self) -> Weights:
        shapes = self.shapes.data.clamp_(-_LARGEST, _LARGEST)
        numbers = (shapes / net.STEP).round().to(torch.int8).numpy()
        return Weights(
            self.keys, self.dense.data.numpy().astype("<f4").tobytes(), numbers.tobytes()
        )

    def groups(self) -> list[dict[str, Any]]:
        both = {"betas": (0.9, 0.99), "weight_decay": 0.003}
        return [
            {"params": self.dense, "share": 1, **both},
            {"params": self.shapes, "share": 3, **both},
        ]

    def forward(self, lines: Tensor, useful: Tensor, turn: Tensor) -> tuple[Tensor, Tensor]:
        """The doublings of each position and of each move, from the shapes of its 16 lines."""
        # Tensors run by row, column, sample and channel, which is several times as fast.
        dense, places = self.dense, lines.T[:, None] ^ torch.arange(8)[:, None]
        # A cell that is of no use starts so far below 0 that it stays there.
        useful, spare = useful.T.reshape(8, 8, -1), len(self.shapes)
        table = nn.functional.pad(self.shapes, (0, 0, 0, 1), value=-9999.0)
        by_row = places[:8].where(useful, spare).contiguous()
        by_column = places[8:].transpose(0, 1).contiguous()
        states = nn.functional.embedding(by_row, table, padding_idx=spare)
        states = states.add_(nn.functional.embedding(by_column, _turned(self.shapes)))
        states = states.add_(_both_ways(dense[net.CELL_BIASES + turn]))
        for stage in range(net.ROUNDS):
            cells = states.relu()
            sums = torch.cat([cells.sum(1), _turned(cells.sum(0))])
            matrix = self._matrix(net.LINE_MATRICES + stage * CHANNELS)
            rows, columns = torch.split(
                (sums * net.LINE_SCALE + dense[net.LINE_BIASES + stage]).relu_() @ matrix, 8
            )
            states = states.add_(rows[:, None]).add_(_turned(columns))
        cells = states.relu().flatten(0, 1)
        summary = _both_ways(cells.sum(0)) * net.SUM_SCALE @ self._matrix(net.SUM_MATRIX)
        summary = summary + _both_ways(cells.max(0).values) @ self._matrix(net.PEAK_MATRIX)
        summary = (summary + dense[net.SUMMARY_BIASES + turn]).relu_()
        informed = (cells + _both_ways(summary @ self._matrix(net.OUTLOOK_MATRIX))).relu_()
        position = (summary * dense[net.POSITION_HEADS + turn]).sum(1)
        shared = (summary * dense[net.SHARED_HEADS + turn]).sum(1)
        moves = (informed @ _both_ways(dense[net.CELL_HEADS :]).T).gather(
            2, turn.expand(64, -1)[:, :, None]
        )[:, :, 0] + shared
        return position + net.USUAL, moves.T + net.USUAL

    def _matrix(self, first: int) -> Tensor:
        return self.dense[first : first + CHANNELS]
