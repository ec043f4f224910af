"""The weights of the draw prover's cost model, one file for each kind of line."""

import struct
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...core.rules import Rules
from ..kernel.abi import cost_words as net
from .blocks import Block
from .fixed_point import whole_numbers

_HEADER = b"fastsearch costs 1\n"
_DENSE_BYTES = 4 * net.DENSE_VECTORS * net.CHANNELS
_UNITS = (
    [2**net.WEIGHT_BITS * net.SUM_SCALE] * net.CHANNELS
    + [2**net.WEIGHT_BITS * net.POOL_SCALE] * (2 * net.CHANNELS)
    + [2**net.VALUE_BITS] * (net.CELL_HEAD - net.LINE_BIAS)
    + [2**net.WEIGHT_BITS] * (net.DENSE_VECTORS - net.CELL_HEAD)
)


class CostWeights(NamedTuple):
    """`keys` has two for each shape of line after the dead one: its own, and its reverse's."""

    keys: tuple[int, ...]
    dense: bytes
    embeddings: bytes


def cost_file(rules: Rules) -> Path:
    return Path(__file__).parents[1] / "data" / "costs" / f"{rules.k}{'d' * rules.diagonals}.bin"


def format_costs(weights: CostWeights) -> bytes:
    keys = struct.pack(f"<{1 + len(weights.keys)}I", len(weights.keys), *weights.keys)
    return _HEADER + zlib.compress(keys + weights.dense + weights.embeddings, 9)


def parse_costs(stored: bytes) -> CostWeights:
    data = zlib.decompress(stored.removeprefix(_HEADER))
    (count,) = struct.unpack_from("<I", data)
    dense = data[4 + 4 * count :]
    keys = struct.unpack_from(f"<{count}I", data, 4)
    return CostWeights(keys, dense[:_DENSE_BYTES], dense[_DENSE_BYTES:])


def write_weights(block: Block, weights: CostWeights) -> None:
    block.memory[: _DENSE_BYTES // 2] = whole_numbers(weights.dense, net.CHANNELS, 3, _UNITS)
    start = 8 * net.EMBEDDINGS
    block.memory[start : start + len(weights.embeddings)] = weights.embeddings
    index = memoryview(block.memory)[8 * net.SHAPE_INDEX :].cast("H")
    for number, key in enumerate(weights.keys, 2):
        index[key] = 8 * (number // 2) + 7 * (number % 2)


def cost_model(rules: Rules) -> Block:
    return _loaded(rules.k, rules.diagonals)


@cache
def _loaded(k: int, diagonals: bool) -> Block:
    block = Block(8 * net.MODEL_WORDS)
    write_weights(block, parse_costs(cost_file(Rules(8, 8, k, diagonals)).read_bytes()))
    return block
