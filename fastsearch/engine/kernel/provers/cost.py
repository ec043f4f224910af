"""A small network's guess at how many nodes a defence takes to prove. It only orders the work.

Each empty cell adds up learned vectors for the lines through it. Each line gathers its cells, the
board gathers its lines, and both report back to the cells. Nobody has a three.
"""

from typing import Protocol

from ...compiler.bits import first_cell
from ...compiler.dialect import Memory, inline, kernel
from ...compiler.memory import aligned_part, byte_at, memory_at, part_of, uint16_at
from ..abi import cost_words as net
from ..abi.context_words import COST_MODEL, NODES
from ..abi.draw_words import COST_SPACE
from ..abi.variant import K
from ..board.lines import cells_by_lane, live
from ..llvm.lanes import WIDTH, Lanes, merged, put_lanes, spread
from ..llvm.line_pairings import row_starts, to_rows
from ..llvm.short_vectors import Arithmetic, Shorts

LINES = 8 * WIDTH
# A head's output is in these parts of a doubling.
_PARTS = (1 << net.WEIGHT_BITS + net.VALUE_BITS) // net.COST_SCALE
_NODES_AS_LONG = 10


class Short(Shorts, Protocol):
    """A number for each channel. Sums saturate."""


_SHORT = Arithmetic(Short, net.CHANNELS, wrap=False)  # type: ignore[type-abstract]
short_at, put_short, bytes_at, filled = _SHORT.at, _SHORT.put, _SHORT.bytes_at, _SHORT.filled
larger, transformed, dot = _SHORT.larger, _SHORT.transformed, _SHORT.dot


@inline
def model_of(context: Memory) -> Memory:
    return memory_at(context[COST_MODEL], net.MODEL_WORDS)


@inline
def space_of(context: Memory) -> Memory:
    return aligned_part(context, COST_SPACE, net.SPACE_WORDS)


@inline
def line_through(cell: int, direction: int) -> int:
    """Lines are numbered as `to_rows` lays them out, eight to a direction."""
    row, column = cell >> 3, cell & 7
    if direction < 2:
        return 8 + column if direction else row
    return 16 + (row - column & 7) if direction == 2 else 24 + (row + column & 7)


@inline
def embedding_index(space: Memory, cell: int, direction: int, layer: int) -> int:
    place = cell >> 3 if direction == 1 else cell & 7
    return 2 * (space[net.SHAPES + line_through(cell, direction)] ^ place) + layer


@inline
def embedded(model: Memory, space: Memory, cell: int, layer: int) -> Short:
    table = part_of(model, net.EMBEDDINGS, net.SHAPE_INDEX - net.EMBEDDINGS)
    vector = bytes_at(table, embedding_index(space, cell, 0, layer))
    for direction in range(1, WIDTH):
        vector = vector + bytes_at(table, embedding_index(space, cell, direction, layer))
    return vector


@inline
def rectified(vector: Short) -> Short:
    return larger(vector, filled(0))


@kernel
def read_position(context: Memory, attacker: int, defender: int) -> None:
    """Fill the working space, which the costs below are read from."""
    model, space = model_of(context), space_of(context)
    context[NODES] += _NODES_AS_LONG
    open_cells = cells_by_lane(live(defender) | live(attacker)) & ~spread(attacker | defender)
    _find_shapes(model, space, attacker, defender, open_cells)
    _gather_cells(model, space, merged(open_cells))
    pooled = filled(0)
    for line in range(LINES):
        message = transformed(model, net.LINE_MATRIX, space, net.SUMS + line)
        message = rectified(message + short_at(model, net.LINE_BIAS))
        put_short(space, net.MESSAGES + line, message)
        pooled = pooled + message
    put_short(space, net.POOLED, pooled)
    board = transformed(model, net.BOARD_MATRIX, space, net.POOLED)
    put_short(space, net.BOARD, board + short_at(model, net.BOARD_BIAS))
    summary = transformed(model, net.SUMMARY_MATRIX, space, net.POOLED)
    put_short(space, net.SUMMARY, rectified(summary + short_at(model, net.SUMMARY_BIAS)))


@inline
def _find_shapes(
    model: Memory, space: Memory, attacker: int, defender: int, open_cells: Lanes
) -> None:
    # Through memory, or LLVM would turn the lines into rows anew for each of them.
    put_lanes(space, net.ATTACKS, row_starts(live(defender)))
    put_lanes(space, net.COUNTERS, row_starts(live(attacker)))
    put_lanes(space, net.BLANKS, to_rows(open_cells))
    for line in range(LINES):
        key = byte_at(space, 8 * net.ATTACKS + line) << 9 - K
        key = (key | byte_at(space, 8 * net.COUNTERS + line)) << 8
        key |= byte_at(space, 8 * net.BLANKS + line)
        space[net.SHAPES + line] = uint16_at(model, 4 * net.SHAPE_INDEX + key)


@inline
def _gather_cells(model: Memory, space: Memory, cells: int) -> None:
    for line in range(LINES):
        put_short(space, net.SUMS + line, filled(0))
    # A row's cells would each wait for the last one's sum. So it gets the running total instead.
    total = filled(0)
    while cells:
        cell = first_cell(cells) & 63
        cells &= cells - 1
        vector = rectified(embedded(model, space, cell, 0))
        total = total + vector
        put_short(space, net.SUMS + line_through(cell, 0), total)
        for direction in range(1, WIDTH):
            index = net.SUMS + line_through(cell, direction)
            put_short(space, index, short_at(space, index) + vector)
    above = filled(0)
    for row in range(8):
        total = larger(short_at(space, net.SUMS + row), above)
        put_short(space, net.SUMS + row, total - above)
        above = total


@inline
def position_cost(context: Memory, head: int, doubling: int) -> int:
    """In units of which so many make a doubling of the nodes."""
    output = dot(short_at(space_of(context), net.SUMMARY), short_at(model_of(context), head))
    return doubling * net.USUAL_COST + doubling * output // _PARTS


@inline
def informed_cell(model: Memory, space: Memory, cell: int) -> Short:
    vector = embedded(model, space, cell, 1) + short_at(space, net.BOARD)
    for direction in range(WIDTH):
        vector = vector + short_at(space, net.MESSAGES + line_through(cell, direction))
    return rectified(vector)


@inline
def extra_cost(model: Memory, space: Memory, cell: int, doubling: int) -> int:
    """The cost once the defender has taken the cell, less that of REPLY_HEAD."""
    output = dot(informed_cell(model, space, cell), short_at(model, net.CELL_HEAD))
    return doubling * output // _PARTS
