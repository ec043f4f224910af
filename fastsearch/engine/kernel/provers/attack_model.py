"""A small network's guess at how hard a win is to prove. It only orders the work.

Each empty cell starts from the shapes of its row and its column. For a few rounds, lines gather
from their cells and report back. It serves lines of four without diagonals, and nobody has a three.
"""

from typing import Protocol

from ...compiler.bits import first_cell
from ...compiler.dialect import Memory, inline, kernel
from ...compiler.memory import byte_at, memory_at, part_of, uint16_at
from ..abi import attack_words as net
from ..abi.context_words import ATTACK_MODEL, DOUBLING, NODES
from ..abi.cost_words import WEIGHT_BITS
from ..abi.network_words import CHANNELS
from ..board.lines import cells_by_lane, live
from ..llvm.lanes import merged, put_lanes, spread
from ..llvm.line_pairings import row_starts, to_rows
from ..llvm.short_vectors import Arithmetic, Shorts
from ..shared.inference import network_space

_NODES_AS_LONG = 40
_USELESS = -(1 << 14)  # such a cell starts so far below 0 that it stays there
_OUTPUT_BITS = WEIGHT_BITS + net.VALUE_BITS


class State(Shorts, Protocol):
    """A number for each channel. A column sees a cell as its row does, but `turned`."""


_STATE = Arithmetic(State, CHANNELS, wrap=True)  # type: ignore[type-abstract]
state_at, put_state, bytes_at, filled = _STATE.at, _STATE.put, _STATE.bytes_at, _STATE.filled
larger, turned, transformed, dot = _STATE.larger, _STATE.turned, _STATE.transformed, _STATE.dot


@inline
def _model(context: Memory) -> Memory:
    return memory_at(context[ATTACK_MODEL], net.MODEL_WORDS)


@inline
def _rectified(state: State) -> State:
    return larger(state, filled(0))


@inline
def _both_ways(state: State) -> State:
    return state + turned(state)


@inline
def _start(model: Memory, space: Memory, cells: int, turn: int) -> None:
    shapes = part_of(model, net.EMBEDDINGS, net.SHAPE_INDEX - net.EMBEDDINGS)
    for cell in range(64):
        put_state(space, net.STARTS + cell, filled(_USELESS))
    while cells:
        cell, cells = first_cell(cells) & 63, cells & cells - 1
        row, column = cell >> 3, cell & 7
        across = bytes_at(shapes, space[net.SHAPES + row] ^ column)
        down = bytes_at(shapes, space[net.SHAPES + 8 + column] ^ row)
        put_state(space, net.STARTS + cell, across + turned(down))
    bias = _both_ways(state_at(model, net.CELL_BIASES + turn))
    for line in range(8):
        put_state(space, net.MESSAGES + line, bias)
        put_state(space, net.MESSAGES + 8 + line, filled(0))


@inline
def _gather(space: Memory) -> None:
    """Visiting every cell is quicker than branching on the useful ones."""
    for row in range(8):
        told, total = state_at(space, net.MESSAGES + row), filled(0)
        for column in range(8):
            heard = told + state_at(space, net.MESSAGES + 8 + column)
            state = _rectified(state_at(space, net.STARTS + 8 * row + column) + heard)
            put_state(space, net.CELLS + 8 * row + column, state)
            total = total + state
        put_state(space, net.SUMS + row, total)
    for column in range(8):
        total = filled(0)
        for row in range(8):
            total = total + state_at(space, net.CELLS + 8 * row + column)
        put_state(space, net.SUMS + 8 + column, turned(total))


@kernel  # inlined, it would make a stack frame too big for Windows on Arm
def _report(model: Memory, space: Memory, stage: int) -> None:
    """A line's message is the sum of all that it has said so far."""
    bias = state_at(model, net.LINE_BIASES + stage)
    for line in range(16):
        put_state(space, net.SUMS + line, _rectified(state_at(space, net.SUMS + line) + bias))
    for line in range(16):
        news = transformed(model, net.LINE_MATRICES + stage * CHANNELS, space, net.SUMS + line)
        told = state_at(space, net.MESSAGES + line)
        put_state(space, net.MESSAGES + line, told + (news if line < 8 else turned(news)))


@kernel
def _layer(model: Memory, matrix: int, space: Memory, given: int, result: int) -> None:
    put_state(space, result, transformed(model, matrix, space, given))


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
    """Its difficulty."""
    model, space = _model(context), network_space(context)
    context[NODES] += _NODES_AS_LONG
    _start(model, space, find_shapes(context, attacker, defender), turn)
    for stage in range(net.ROUNDS + 1):
        _gather(space)
        if stage < net.ROUNDS:
            _report(model, space, stage)
    total = peak = filled(0)
    for line in range(16):
        rounded = state_at(space, net.SUMS + line) + filled(1 << net.SUM_SHIFT - 1)
        total = total + (rounded >> net.SUM_SHIFT)
    for cell in range(64):
        peak = larger(peak, state_at(space, net.CELLS + cell))
    put_state(space, net.CELL_SUM, total)
    put_state(space, net.CELL_PEAK, _both_ways(peak))
    _layer(model, net.SUM_MATRIX, space, net.CELL_SUM, net.SUMMARY)
    _layer(model, net.PEAK_MATRIX, space, net.CELL_PEAK, net.OUTLOOK)
    summary = state_at(space, net.SUMMARY) + state_at(space, net.OUTLOOK)
    summary = _rectified(summary + state_at(model, net.SUMMARY_BIASES + turn))
    put_state(space, net.SUMMARY, summary)
    return _difficulty(dot(summary, state_at(model, net.POSITION_HEADS + turn)))


@kernel
def rate_moves(context: Memory, turn: int) -> None:
    """Prepares `move_difficulty` for the position last rated."""
    model, space = _model(context), network_space(context)
    _layer(model, net.OUTLOOK_MATRIX, space, net.SUMMARY, net.OUTLOOK)
    put_state(space, net.OUTLOOK, _both_ways(state_at(space, net.OUTLOOK)))
    put_state(space, net.CELL_HEAD, _both_ways(state_at(model, net.CELL_HEADS + turn)))
    shared = state_at(model, net.SHARED_HEADS + turn)
    space[net.SHARED] = dot(state_at(space, net.SUMMARY), shared)


@inline
def move_difficulty(context: Memory, cell: int) -> int:
    """Once this useful cell is played."""
    space = network_space(context)
    informed = _rectified(state_at(space, net.CELLS + cell) + state_at(space, net.OUTLOOK))
    return _difficulty(dot(informed, state_at(space, net.CELL_HEAD)) + space[net.SHARED])


@inline
def _difficulty(output: int) -> int:
    return max(min(DOUBLING * output >> _OUTPUT_BITS, 100 * DOUBLING) + DOUBLING * net.USUAL, 1)
