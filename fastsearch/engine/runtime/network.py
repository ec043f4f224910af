"""The network's weights."""

import struct
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ..kernel.abi.network_words import CHANNELS, VECTOR_BYTES, WEIGHT_VECTORS
from .blocks import Block

WEIGHTS_FILE = Path(__file__).parents[1] / "data" / "network.bin"
_HEADER = b"fastsearch network 1\n"
_WEIGHTS = struct.Struct(f"<{WEIGHT_VECTORS * CHANNELS}e")


def format_weights(weights: Sequence[float]) -> bytes:
    return _HEADER + _WEIGHTS.pack(*weights)


def parse_weights(stored: bytes) -> tuple[float, ...]:
    return _WEIGHTS.unpack(stored.removeprefix(_HEADER))


@cache
def shipped_network() -> Block:
    block = Block(WEIGHT_VECTORS * VECTOR_BYTES)
    weights = parse_weights(WEIGHTS_FILE.read_bytes())
    struct.pack_into(f"{len(weights)}f", block.memory, 0, *weights)
    return block
