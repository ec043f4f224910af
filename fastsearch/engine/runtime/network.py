"""The network's weights."""

from functools import cache

from .blocks import Block
from .model_file import DATA_FOLDER, NETWORK, Weights, read_model

NETWORK_FILE = DATA_FOLDER / "network.bin"


def network_block(weights: Weights) -> Block:
    """Its kernel takes floats as they are stored: every supported processor is little-endian."""
    block = Block(len(weights.dense))
    block.memory[:] = weights.dense
    return block


@cache
def shipped_network() -> Block:
    return network_block(read_model(NETWORK, NETWORK_FILE))
