"""The weights of the provers' models, as the whole numbers that kernels take."""

import struct
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from .blocks import Block
from .model_file import ModelKind, Weights

_LARGEST = 2**15 - 1


class FixedPointLayout(NamedTuple):
    """Where a kernel wants its model: the dense weights first, in 16 bits each."""

    kind: ModelKind
    channels: int
    matrix_rows: int  # the first vectors; each two of them are interleaved
    units: Sequence[float]  # what each vector is multiplied by
    shapes_word: int
    index_word: int

    def write(self, block: Block, weights: Weights) -> None:
        dense, start = self._whole_numbers(weights.dense), 8 * self.shapes_word
        block.memory[: len(dense)] = dense
        block.memory[start : start + len(weights.shapes)] = weights.shapes
        # A key leads to 8 times its shape, plus 7 if it is that shape reversed.
        index = memoryview(block.memory)[8 * self.index_word :].cast("H")
        for number, key in enumerate(weights.keys, 2 * self.kind.keyless_shapes):
            index[key] = 8 * (number // 2) + 7 * (number % 2)

    def _whole_numbers(self, dense: bytes) -> bytes:
        floats = struct.iter_unpack(f"<{self.channels}f", dense)
        vectors = [
            [round(unit * weight) for weight in vector]
            for unit, vector in zip(self.units, floats, strict=True)
        ]
        numbers: list[int] = []
        for row in range(0, self.matrix_rows, 2):
            numbers += chain(*zip(vectors[row], vectors[row + 1], strict=True))
        numbers += chain(*vectors[self.matrix_rows :])
        if max(map(abs, numbers)) > _LARGEST:  # seldom, and clamping would take most of the time
            numbers = [max(-_LARGEST, min(number, _LARGEST)) for number in numbers]
        return struct.pack(f"{len(numbers)}h", *numbers)
