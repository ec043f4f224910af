"""The weights of the draw prover's cost model, one file for each kind of line."""

from functools import cache
from pathlib import Path

from ...core.rules import Rules
from ..kernel.abi import cost_words as net
from .blocks import Block
from .fixed_point import FixedPointLayout
from .model_file import COSTS, DATA_FOLDER, read_model

_UNITS = (
    [2**net.WEIGHT_BITS * net.SUM_SCALE] * net.CHANNELS
    + [2**net.WEIGHT_BITS * net.POOL_SCALE] * (2 * net.CHANNELS)
    + [2**net.VALUE_BITS] * (net.CELL_HEAD - net.LINE_BIAS)
    + [2**net.WEIGHT_BITS] * (net.DENSE_VECTORS - net.CELL_HEAD)
)
COST_LAYOUT = FixedPointLayout(
    COSTS, net.CHANNELS, net.MATRICES_END, _UNITS, net.EMBEDDINGS, net.SHAPE_INDEX
)


def cost_file(rules: Rules) -> Path:
    return DATA_FOLDER / "costs" / (f"{rules.k}d.bin" if rules.diagonals else f"{rules.k}.bin")


def cost_model(rules: Rules) -> Block:
    return _loaded(rules.k, rules.diagonals)


@cache
def _loaded(k: int, diagonals: bool) -> Block:
    block = Block(8 * net.MODEL_WORDS)
    COST_LAYOUT.write(block, read_model(COSTS, cost_file(Rules(8, 8, k, diagonals))))
    return block
