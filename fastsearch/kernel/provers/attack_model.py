"""A small network's guess at how hard a win is to prove. It only orders the work.

Each empty cell starts from the shapes of its row and its column. For a few rounds, lines gather
from their cells and report back. It serves lines of four without diagonals, and nobody has a three.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from ...compiler.bits import first_cell
from ...compiler.dialect import Memory, export, inline, kernel
from ...compiler.memory import byte_at, memory_at, uint16_at, vector_pointer
from ...compiler.primitives import primitive
from ..abi import attack_words as net
from ..abi.context_words import ATTACK_MODEL, DOUBLING, NODES
from ..abi.network_words import CHANNELS
from ..board.lines import cells_by_lane, live
from ..llvm.lanes import merged, put_lanes, shuffle, spread
from ..llvm.line_pairings import row_starts, to_rows
from ..llvm.vectors import Vector, filled, larger, put_vector, rectified, transformed, vector_at
from ..shared.inference import network_space

_NODES_AS_LONG = 80
_FLOATS = ir.VectorType(ir.FloatType(), CHANNELS)


def _dot(builder: Any, first: Any, second: Any) -> Any:
    terms, width = builder.fmul(first, second), CHANNELS
    while width := width // 2:
        low, high = (
            builder.shuffle_vector(terms, terms, ir.VectorType(ir.IntType(32), width)(list(part)))
            for part in (range(width), range(width, 2 * width))
        )
        terms = builder.fadd(low, high)
    return builder.fpext(builder.extract_element(terms, ir.IntType(32)(0)), ir.DoubleType())


def _bytes_at(builder: Any, memory: Any, index: Any) -> Any:
    pointer = vector_pointer(
        builder, memory, index, ir.VectorType(ir.IntType(8), CHANNELS), CHANNELS // 8
    )
    return builder.sitofp(builder.load(pointer, align=1), _FLOATS)


dot: Callable[[Vector, Vector], float] = primitive(float, [Vector, Vector], _dot)
# With its halves swapped: a column sees a cell as its row does, with the two in each other's place.
turned: Callable[[Vector], Vector] = primitive(
    Vector,
    [Vector],
    lambda b, vector: shuffle(b, vector, vector, [n ^ CHANNELS // 2 for n in range(CHANNELS)]),
)
bytes_at: Callable[[Memory, int], Vector] = primitive(Vector, [Memory, int], _bytes_at)


@export
def unpack_shapes(model: Memory, stored: Memory, vectors: int) -> None:
    for index in range(vectors):
        put_vector(model, net.DENSE_VECTORS + index, bytes_at(stored, index) * filled(net.STEP))


@inline
def _model(context: Memory) -> Memory:
    return memory_at(context[ATTACK_MODEL], net.MODEL_WORDS)


@inline
def _both_ways(vector: Vector) -> Vector:
    return vector + turned(vector)


@inline
def _start(model: Memory, space: Memory, cell: int) -> Vector:
    row, column = cell >> 3, cell & 7
    across = vector_at(model, net.DENSE_VECTORS + (space[net.SHAPES + row] ^ column))
    return across + turned(
        vector_at(model, net.DENSE_VECTORS + (space[net.SHAPES + 8 + column] ^ row))
    )


@inline
def _tell(space: Memory, cell: int, state: Vector) -> None:
    row, column = net.SUMS + (cell >> 3), net.SUMS + 8 + (cell & 7)
    put_vector(space, net.CELLS + cell, state)
    put_vector(space, row, vector_at(space, row) + rectified(state))
    put_vector(space, column, vector_at(space, column) + turned(rectified(state)))


@inline
def _heard(space: Memory, cell: int) -> Vector:
    down = turned(vector_at(space, net.MESSAGES + 8 + (cell & 7)))
    return vector_at(space, net.CELLS + cell) + vector_at(space, net.MESSAGES + (cell >> 3)) + down


@inline
def _report(model: Memory, space: Memory, stage: int) -> None:
    for line in range(16):
        gathered = vector_at(space, net.SUMS + line) * filled(net.LINE_SCALE)
        put_vector(
            space, net.SUMS + line, rectified(gathered + vector_at(model, net.LINE_BIASES + stage))
        )
    for line in range(16):
        message = transformed(model, net.LINE_MATRICES + stage * CHANNELS, space, net.SUMS + line)
        put_vector(space, net.MESSAGES + line, message)
        put_vector(space, net.SUMS + line, filled(0.0))


@inline
def find_shapes(context: Memory, attacker: int, defender: int) -> int:
    """Write each line's shape, and return the empty cells that are in a live window."""
    model, space = _model(context), network_space(context)
    blanks = cells_by_lane(live(defender) | live(attacker)) & ~spread(attacker | defender)
    put_lanes(space, net.KEYS, row_starts(live(defender)))
    put_lanes(space, net.KEYS + 2, row_starts(live(attacker)))
    put_lanes(space, net.KEYS + 4, to_rows(blanks))
    for line in range(16):
        first = 8 * net.KEYS + line
        key = (byte_at(space, first) << 5 | byte_at(space, first + 16)) << 8
        key |= byte_at(space, first + 32)
        space[net.SHAPES + line] = uint16_at(model, 4 * net.SHAPE_INDEX + key)
    return merged(blanks)


@kernel
def rate_position(context: Memory, attacker: int, defender: int, turn: int) -> int:
    """Its difficulty. `move_difficulty` then gives that of each move."""
    model, space = _model(context), network_space(context)
    context[NODES] += _NODES_AS_LONG
    rest = cells = find_shapes(context, attacker, defender)
    for line in range(16):
        put_vector(space, net.SUMS + line, filled(0.0))
    bias = _both_ways(vector_at(model, net.CELL_BIASES + turn))
    while rest:
        cell, rest = first_cell(rest) & 63, rest & rest - 1
        _tell(space, cell, _start(model, space, cell) + bias)
    for stage in range(net.ROUNDS):
        _report(model, space, stage)
        rest = cells if stage + 1 < net.ROUNDS else 0
        while rest:
            cell, rest = first_cell(rest) & 63, rest & rest - 1
            _tell(space, cell, _heard(space, cell))
    total = peak = filled(0.0)
    while cells:
        cell, cells = first_cell(cells) & 63, cells & cells - 1
        state = rectified(_heard(space, cell))
        put_vector(space, net.CELLS + cell, state)
        total, peak = total + state, larger(peak, state)
    put_vector(space, net.CELL_SUM, _both_ways(total) * filled(net.SUM_SCALE))
    put_vector(space, net.CELL_PEAK, _both_ways(peak))
    summary = transformed(model, net.SUM_MATRIX, space, net.CELL_SUM)
    summary = summary + transformed(model, net.PEAK_MATRIX, space, net.CELL_PEAK)
    summary = rectified(summary + vector_at(model, net.SUMMARY_BIASES + turn))
    put_vector(space, net.SUMMARY, summary)
    put_vector(
        space, net.OUTLOOK, _both_ways(transformed(model, net.OUTLOOK_MATRIX, space, net.SUMMARY))
    )
    return _difficulty(dot(summary, vector_at(model, net.POSITION_HEADS + turn)))


@inline
def move_difficulty(context: Memory, cell: int, turn: int) -> int:
    """Of the position last rated, once this useful cell is played."""
    model, space = _model(context), network_space(context)
    informed = rectified(vector_at(space, net.CELLS + cell) + vector_at(space, net.OUTLOOK))
    shared = vector_at(space, net.SUMMARY) * vector_at(model, net.SHARED_HEADS + turn)
    return _difficulty(
        dot(informed * _both_ways(vector_at(model, net.CELL_HEADS + turn)) + shared, filled(1.0))
    )


@inline
def _difficulty(output: float) -> int:
    return max(int(DOUBLING * (net.USUAL + min(output, 100.0))), 1)
