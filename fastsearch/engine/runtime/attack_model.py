"""The weights of the model that guides the search for deep wins."""

from functools import cache

from ..kernel.abi import attack_words as net
from ..kernel.abi.cost_words import WEIGHT_BITS
from ..kernel.abi.network_words import CHANNELS
from .blocks import Block
from .fixed_point import FixedPointLayout
from .model_file import ATTACKS, DATA_FOLDER, read_model

ATTACK_FILE = DATA_FOLDER / "attacks.bin"
# The scale of a sum moves into the matrix that follows it.
_UNITS = (
    [2**WEIGHT_BITS * net.LINE_SCALE] * net.SUM_MATRIX
    + [2 ** (WEIGHT_BITS + net.SUM_SHIFT) * net.SUM_SCALE] * CHANNELS
    + [2**WEIGHT_BITS] * (2 * CHANNELS)
    + [2**net.VALUE_BITS / net.LINE_SCALE] * net.ROUNDS
    + [2**net.VALUE_BITS] * (net.POSITION_HEADS - net.CELL_BIASES)
    + [2**WEIGHT_BITS] * (net.DENSE_VECTORS - net.POSITION_HEADS)
)
ATTACK_LAYOUT = FixedPointLayout(
    ATTACKS, CHANNELS, net.LINE_BIASES, _UNITS, net.EMBEDDINGS, net.SHAPE_INDEX
)


@cache
def attack_model() -> Block:
    block = Block(8 * net.MODEL_WORDS)
    ATTACK_LAYOUT.write(block, read_model(ATTACKS, ATTACK_FILE))
    return block
