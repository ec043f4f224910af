"""The weights of the model that guides the search for deep wins."""

import struct
from functools import cache
from pathlib import Path

from ..kernel.abi import attack_words as net
from ..kernel.abi.cost_words import WEIGHT_BITS
from ..kernel.abi.network_words import CHANNELS, VECTOR_BYTES
from .blocks import Block
from .fixed_point import whole_numbers

MODEL_FILE = Path(__file__).parents[1] / "data" / "attacks.bin"
_HEADER = b"fastsearch attacks 1\n"
_DENSE_BYTES = net.DENSE_VECTORS * VECTOR_BYTES
# The scale of a sum moves into the matrix that follows it.
_UNITS = (
    [2**WEIGHT_BITS * net.LINE_SCALE] * net.SUM_MATRIX
    + [2 ** (WEIGHT_BITS + net.SUM_SHIFT) * net.SUM_SCALE] * CHANNELS
    + [2**WEIGHT_BITS] * (2 * CHANNELS)
    + [2**net.VALUE_BITS / net.LINE_SCALE] * net.ROUNDS
    + [2**net.VALUE_BITS] * (net.POSITION_HEADS - net.CELL_BIASES)
    + [2**WEIGHT_BITS] * (net.DENSE_VECTORS - net.POSITION_HEADS)
)


def format_model(keys: list[int], dense: bytes, shapes: bytes) -> bytes:
    """`keys` has two for each shape of line: its own, and its reverse's."""
    return _HEADER + struct.pack(f"<{1 + len(keys)}I", len(keys), *keys) + dense + shapes


def parse_model(stored: bytes) -> tuple[tuple[int, ...], bytes, bytes]:
    (count,) = struct.unpack_from("<I", stored, len(_HEADER))
    keys = struct.unpack_from(f"<{count}I", stored, len(_HEADER) + 4)
    weights = stored[len(_HEADER) + 4 + 4 * count :]
    return keys, weights[:_DENSE_BYTES], weights[_DENSE_BYTES:]


def write_model(block: Block, stored: bytes) -> None:
    keys, dense, shapes = parse_model(stored)
    weights = whole_numbers(dense, CHANNELS, net.LINE_BIASES // CHANNELS, _UNITS) + shapes
    block.memory[: len(weights)] = weights
    index = memoryview(block.memory)[8 * net.SHAPE_INDEX :].cast("H")
    for number, key in enumerate(keys):
        index[key] = 8 * (number // 2) + 7 * (number % 2)


@cache
def attack_model() -> Block:
    block = Block(8 * net.MODEL_WORDS)
    write_model(block, MODEL_FILE.read_bytes())
    return block
