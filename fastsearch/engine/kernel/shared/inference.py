"""The network: live windows and empty cells pass vectors back and forth for a few rounds.

It knows only which cells lie in which windows, so it treats mirrored positions alike. It serves
lines of four without diagonals, where nobody has a three.
"""

from ...compiler.bits import first_cell
from ...compiler.dialect import Memory, inline, kernel
from ...compiler.memory import aligned_part
from ..abi.context_words import NETWORK_SPACE
from ..abi.network_words import (
    CELL_BIASES,
    CELL_MATRICES,
    CELL_ODDS,
    CELL_PEAK,
    CELL_SUM,
    CELLS,
    CHANNELS,
    COLUMNS,
    CROSSING_GATES,
    HINTS,
    INPUTS,
    LAYER,
    LAYER_VECTORS,
    ODDS_MATRIX,
    ODDS_SUM,
    OUTLOOK,
    OUTLOOK_MATRIX,
    PEAK_MATRIX,
    POINTS,
    POINTS_BIAS,
    POINTS_MATRIX,
    ROUNDS,
    ROWS,
    SPACE_WORDS,
    SUM_MATRIX,
    SUMMARY,
    SUMMARY_BIAS,
    WINDOW_BIASES,
    WINDOW_KINDS,
    WINDOW_MATRICES,
)
from ..board.lines import lacking, live
from ..board.threats import useful_cells, winning_cells
from ..llvm.lanes import Lanes, lane
from ..llvm.vectors import (
    Vector,
    exponential,
    filled,
    larger,
    number_at,
    put_vector,
    rectified,
    transformed,
    vector_at,
)

MESSAGE_SCALE, SUM_SCALE = 0.25, 1 / 16  # keep sums of many vectors near 1


@inline
def network_space(context: Memory) -> Memory:
    return aligned_part(context, NETWORK_SPACE, SPACE_WORDS)


@kernel
def run_network(
    weights: Memory, space: Memory, own: int, other: int, hint: int, moves: int
) -> None:
    """Write POINTS, and CELL_ODDS for `moves`, which are useful cells.

    `hint` is 0 or a `win_hint`.
    """
    cells = useful_cells(own, other)
    assert not winning_cells(own, other) | winning_cells(other, own) | moves & ~cells
    _start(weights, space, own, other, hint)
    for stage in range(ROUNDS):
        _update_cells(weights, space, cells, stage)
        if stage + 1 < ROUNDS:
            _update_windows(weights, space, own, other, stage)
    last = LAYER + CELLS
    _summarise(weights, space, cells, last)
    _rate_moves(weights, space, moves, last)


@inline
def odds_of(space: Memory, cell: int, head: int) -> float:
    return number_at(space, CELL_ODDS + cell, head) / number_at(space, ODDS_SUM, head)


@kernel
def windows_of_kind(own: int, other: int, kind: int) -> Lanes:
    if kind == 0:
        return live(own) & live(other)
    if kind > 2:
        own, other = other, own
    return lacking(own, other, 3) if kind & 1 else lacking(own, other, 2)


@inline
def win_hint(length: int, cell: int) -> int:
    """A short win by threats, and its first move."""
    return length << 8 | cell


@inline
def hinted_length(hint: int) -> int:
    return hint >> 8


@inline
def _hinted_cell(hint: int) -> int:
    return hint & 255


@inline
def hint_kind(hint: int, cell: int) -> int:
    return 2 * hinted_length(hint) - 5 + int(cell == _hinted_cell(hint)) if hint else 0


@inline
def sum_of_four(space: Memory, first: int, step: int) -> Vector:
    near = vector_at(space, first) + vector_at(space, first + step)
    return near + (vector_at(space, first + 2 * step) + vector_at(space, first + 3 * step))


@inline
def cell_input(weights: Memory, space: Memory, stage: int, place: int) -> Vector:
    """From the windows through a cell. The gate tells two lines from one that is twice as good."""
    row, column = sum_of_four(space, place + ROWS, -1), sum_of_four(space, place + COLUMNS, -8)
    crossing = vector_at(weights, CROSSING_GATES + stage) * larger(row, column)
    return (row + column + crossing) * filled(MESSAGE_SCALE)


@inline
def window_input(space: Memory, first: int, direction: int) -> Vector:
    return sum_of_four(space, first, 8 if direction else 1) * filled(MESSAGE_SCALE)


@inline
def _start(weights: Memory, space: Memory, own: int, other: int, hint: int) -> None:
    for index in range(LAYER + COLUMNS, LAYER + LAYER_VECTORS):
        put_vector(space, index, filled(0.0))
    for kind in range(WINDOW_KINDS):
        windows = windows_of_kind(own, other, kind)
        for direction in range(2):
            starts, base = lane(windows, direction), LAYER + (COLUMNS if direction else ROWS)
            while starts:
                put_vector(
                    space, base + first_cell(starts), vector_at(weights, WINDOW_BIASES + kind)
                )
                starts &= starts - 1
    cells = useful_cells(own, other)
    while cells:
        cell = first_cell(cells)
        cells &= cells - 1
        put_vector(space, LAYER + CELLS + cell, vector_at(weights, HINTS + hint_kind(hint, cell)))


@kernel
def _update_cells(weights: Memory, space: Memory, cells: int, stage: int) -> None:
    # The inputs come first, so that no product waits for its own input to reach memory.
    rest = cells
    while rest:
        cell = first_cell(rest)
        rest &= rest - 1
        put_vector(space, INPUTS + cell, cell_input(weights, space, stage, LAYER + cell))
    while cells:
        cell = first_cell(cells)
        cells &= cells - 1
        product = transformed(weights, CELL_MATRICES + stage * CHANNELS, space, INPUTS + cell)
        change = rectified(product + vector_at(weights, CELL_BIASES + stage))
        put_vector(space, LAYER + CELLS + cell, vector_at(space, LAYER + CELLS + cell) + change)


@kernel
def _update_windows(weights: Memory, space: Memory, own: int, other: int, stage: int) -> None:
    for direction in range(2):
        base = COLUMNS if direction else ROWS
        starts = lane(live(own) | live(other), direction)
        while starts:
            start = first_cell(starts)
            starts &= starts - 1
            put_vector(space, INPUTS + start, window_input(space, LAYER + CELLS + start, direction))
        for kind in range(WINDOW_KINDS):
            starts, variant = (
                lane(windows_of_kind(own, other, kind), direction),
                stage * WINDOW_KINDS + kind,
            )
            matrix = WINDOW_MATRICES + variant * CHANNELS
            bias = vector_at(weights, WINDOW_BIASES + WINDOW_KINDS + variant)
            while starts:
                start = first_cell(starts)
                starts &= starts - 1
                change = rectified(transformed(weights, matrix, space, INPUTS + start) + bias)
                put_vector(
                    space, LAYER + base + start, vector_at(space, LAYER + base + start) + change
                )


@inline
def _summarise(weights: Memory, space: Memory, cells: int, last: int) -> None:
    total = peak = filled(0.0)
    while cells:
        vector = vector_at(space, last + first_cell(cells))
        cells &= cells - 1
        total, peak = total + vector, larger(peak, vector)
    put_vector(space, CELL_SUM, total * filled(SUM_SCALE))
    put_vector(space, CELL_PEAK, peak)
    summary = transformed(weights, SUM_MATRIX, space, CELL_SUM) + vector_at(weights, SUMMARY_BIAS)
    summary = summary + transformed(weights, PEAK_MATRIX, space, CELL_PEAK)
    put_vector(space, SUMMARY, rectified(summary))
    logits = transformed(weights, POINTS_MATRIX, space, SUMMARY) + vector_at(weights, POINTS_BIAS)
    odds = exponential(logits)
    put_vector(space, POINTS, odds / (odds + filled(1.0)))
    put_vector(space, OUTLOOK, transformed(weights, OUTLOOK_MATRIX, space, SUMMARY))


@inline
def _rate_moves(weights: Memory, space: Memory, moves: int, last: int) -> None:
    rest, total = moves, filled(0.0)
    while rest:
        cell = first_cell(rest)
        rest &= rest - 1
        informed = vector_at(space, last + cell) + vector_at(space, OUTLOOK)
        put_vector(space, INPUTS + cell, rectified(informed))
    while moves:
        cell = first_cell(moves)
        moves &= moves - 1
        odds = exponential(transformed(weights, ODDS_MATRIX, space, INPUTS + cell))
        put_vector(space, CELL_ODDS + cell, odds)
        total = total + odds
    put_vector(space, ODDS_SUM, total)
