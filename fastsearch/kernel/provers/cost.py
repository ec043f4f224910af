"""A small network's guess at how many nodes a defence takes to prove. It only orders the work.

Each empty cell adds up learned vectors for the lines through it. Each line gathers its cells, the
board gathers its lines, and both report back to the cells. Nobody has a three.
"""

from ..abi import cost_words as net
from ..abi.context_words import COST_MODEL, COST_SPACE, NODES
from ..abi.dialect import Memory, inline, kernel
from ..abi.variant import K
from ..board.lines import cells_by_lane, live
from ..llvm.bits import byte, first_cell
from ..llvm.lanes import WIDTH, Lanes, merged, put_lanes, spread
from ..llvm.line_pairings import row_starts, to_rows
from ..llvm.memory import aligned_part, byte_at, memory_at, part_of
from ..llvm.short_vectors import (
    Short,
    bytes_at,
    channel_sum,
    put_short,
    repeated,
    short_at,
    transformed,
    where_positive,
)

LINES = 8 * WIDTH
SUM_SCALE, POOL_SCALE = 0.5 * net.EMBEDDING_STEP, 0.125  # keep sums of many vectors near 1
_NODES_AS_LONG = 10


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
    """In units of EMBEDDING_STEP."""
    table = part_of(model, net.EMBEDDINGS, net.SHAPE_INDEX - net.EMBEDDINGS)
    vector = bytes_at(table, embedding_index(space, cell, 0, layer))
    for direction in range(1, WIDTH):
        vector = vector + bytes_at(table, embedding_index(space, cell, direction, layer))
    return vector


@inline
def rectified(vector: Short) -> Short:
    return where_positive(vector, vector)


@kernel
def read_position(context: Memory, attacker: int, defender: int) -> None:
    """Fill the working space, which the costs below are read from."""
    model, space = model_of(context), space_of(context)
    context[NODES] += _NODES_AS_LONG
    open_cells = cells_by_lane(live(defender) | live(attacker)) & ~spread(attacker | defender)
    _find_shapes(model, space, attacker, defender, open_cells)
    _gather_cells(model, space, merged(open_cells))
    pooled = repeated(0.0)
    for line in range(LINES):
        product = transformed(model, net.LINE_MATRIX, space, net.SUMS + line)
        message = rectified(product * repeated(SUM_SCALE) + short_at(model, net.LINE_BIAS))
        put_short(space, net.MESSAGES + line, message)
        pooled = pooled + message
    put_short(space, net.POOLED, pooled * repeated(POOL_SCALE))
    board = transformed(model, net.BOARD_MATRIX, space, net.POOLED)
    put_short(space, net.BOARD, board + short_at(model, net.BOARD_BIAS))
    summary = transformed(model, net.SUMMARY_MATRIX, space, net.POOLED)
    put_short(space, net.SUMMARY, rectified(summary + short_at(model, net.SUMMARY_BIAS)))


@inline
def _find_shapes(
    model: Memory, space: Memory, attacker: int, defender: int, open_cells: Lanes
) -> None:
    # Through memory, or LLVM would turn the lines into rows anew for each of them.
    put_lanes(space, net.KEYS, row_starts(live(defender)))
    put_lanes(space, net.KEYS + 4, row_starts(live(attacker)))
    put_lanes(space, net.KEYS + 8, to_rows(open_cells))
    for line in range(LINES):
        key = byte_at(space, 8 * net.KEYS + line) << 9 - K | byte_at(
            space, 8 * net.KEYS + 32 + line
        )
        key = key << 8 | byte_at(space, 8 * net.KEYS + 64 + line)
        space[net.SHAPES + line] = model[net.SHAPE_INDEX + (key >> 2)] >> 16 * (key & 3) & 0xFFFF


@inline
def _gather_cells(model: Memory, space: Memory, cells: int) -> None:
    for line in range(8, LINES):
        put_short(space, net.SUMS + line, repeated(0.0))
    for row in range(8):
        # A row's sum stays in a register, since every next cell would wait for it.
        columns, total = byte(cells, row), repeated(0.0)
        while columns:
            cell = 8 * row | first_cell(columns) & 7
            columns &= columns - 1
            vector = rectified(embedded(model, space, cell, 0))
            total = total + vector
            for direction in range(1, WIDTH):
                index = net.SUMS + line_through(cell, direction)
                put_short(space, index, short_at(space, index) + vector)
        put_short(space, net.SUMS + row, total)


@inline
def position_cost(context: Memory, head: int) -> float:
    summary = short_at(space_of(context), net.SUMMARY)
    return net.USUAL_COST + net.COST_SCALE * channel_sum(
        summary * short_at(model_of(context), head)
    )


@inline
def informed_cell(model: Memory, space: Memory, cell: int) -> Short:
    vector = embedded(model, space, cell, 1) * repeated(net.EMBEDDING_STEP)
    vector = vector + short_at(space, net.BOARD)
    for direction in range(WIDTH):
        vector = vector + short_at(space, net.MESSAGES + line_through(cell, direction))
    return rectified(vector)


@inline
def extra_cost(model: Memory, space: Memory, cell: int, doubling: float) -> float:
    """The cost once the defender has taken the cell, less that of REPLY_HEAD, times `doubling`."""
    head = short_at(model, net.CELL_HEAD) * repeated(net.COST_SCALE * doubling)
    return channel_sum(informed_cell(model, space, cell) * head)
