"""Back-propagation through `kernel.provers.cost`, as a kernel. The loss is Huber's."""

from fastsearch.compiler.bits import first_cell
from fastsearch.compiler.dialect import Memory, export, inline, kernel
from fastsearch.compiler.memory import part_of
from fastsearch.kernel.abi import cost_words as net
from fastsearch.kernel.abi.context_words import CANDIDATES, SCRATCH
from fastsearch.kernel.board.threats import useful_cells
from fastsearch.kernel.llvm.lanes import WIDTH
from fastsearch.kernel.llvm.short_vectors import Short, short_at
from fastsearch.kernel.provers.cost import (
    LINES,
    embedded,
    embedding_index,
    extra_cost,
    informed_cell,
    line_through,
    model_of,
    position_cost,
    read_position,
    space_of,
)

from .floats import (
    FLOAT_WORDS,
    Floats,
    as_floats,
    channel_of,
    floats_at,
    put_floats,
    repeated,
    transformed,
    where_positive,
)
from .layout import ATTACKER, COST_STEPS, DEFENDER, HEAD, LABEL_STEPS, SAMPLE_WORDS, TARGET

# Slopes are the loss's derivatives, by vector: one for each line, and then the board's.
_BOARD, _SLOPES_END = LINES, LINES + 1
_WORST_MATTERING = 10.0  # a reply this much worse than the best counts as no worse


@export
def add_gradients(
    context: Memory,
    dense: Memory,
    gradient: Memory,
    samples: Memory,
    labels: Memory,
    number: int,
) -> int:
    """Returns the summed errors, in LABEL_STEPS.

    `dense` has those weights unrounded, with the matrices transposed. `gradient` is laid out as the
    file's weights are.
    """
    space, errors = space_of(context), 0.0
    slopes = part_of(context, CANDIDATES, _SLOPES_END * FLOAT_WORDS)
    for index in range(number):
        sample = part_of(samples, index * SAMPLE_WORDS, SAMPLE_WORDS)
        attacker, defender, head = sample[ATTACKER], sample[DEFENDER], sample[HEAD]
        read_position(context, attacker, defender)
        for vector in range(_SLOPES_END):
            put_floats(slopes, vector, repeated(0.0))
        if head == net.REPLY_HEAD:
            costs = part_of(labels, 64 * index, 64)
            slope = _back_through_replies(context, dense, gradient, slopes, sample[TARGET], costs)
        else:
            error = (
                position_cost(context, head, COST_STEPS) / COST_STEPS - sample[TARGET] / LABEL_STEPS
            )
            slope, errors = _clipped(error), errors + max(error, -error)
        output = short_at(space, net.SUMMARY)
        _add(gradient, head, as_floats(output) * repeated(slope))
        summary = where_positive(output, floats_at(dense, head) * repeated(slope))
        _add(gradient, net.SUMMARY_BIAS, summary)
        board, given = floats_at(slopes, _BOARD), short_at(space, net.POOLED)
        _add(gradient, net.BOARD_BIAS, board)
        pooled = _back(dense, gradient, net.SUMMARY_MATRIX, given, net.POOL_SCALE, summary)
        pooled = pooled + _back(dense, gradient, net.BOARD_MATRIX, given, net.POOL_SCALE, board)
        for line in range(LINES):
            message = floats_at(slopes, line) + pooled
            message = where_positive(short_at(space, net.MESSAGES + line), message)
            _add(gradient, net.LINE_BIAS, message)
            given = short_at(space, net.SUMS + line)
            message = _back(dense, gradient, net.LINE_MATRIX, given, net.SUM_SCALE, message)
            put_floats(slopes, line, message)
        _back_to_cells(context, gradient, slopes, useful_cells(attacker, defender))
    return int(LABEL_STEPS * errors)


@inline
def _clipped(error: float) -> float:
    return max(-2.0, min(error, 2.0))


@inline
def _add(memory: Memory, index: int, vector: Floats) -> None:
    put_floats(memory, index, floats_at(memory, index) + vector)


@kernel
def _back(
    dense: Memory, gradient: Memory, matrix: int, given: Short, scale: float, slope: Floats
) -> Floats:
    """Add to a matrix's gradient, and return the slope at the vector that it was `given`."""
    slope = slope * repeated(scale)
    for channel in range(net.CHANNELS):
        _add(gradient, matrix + channel, channel_of(as_floats(given), channel) * slope)
    return transformed(dense, matrix, slope)


@inline
def _attention(guess: float, label: float) -> float:
    """Both are a reply's distance from the best. Only the contenders need to be told apart."""
    distance = min(guess, label) / 2
    return 0.03 + 1 / (1 + distance * distance * distance)


@kernel
def _back_through_replies(
    context: Memory, dense: Memory, gradient: Memory, slopes: Memory, moves: int, labels: Memory
) -> float:
    """Returns the slope at the cost that all replies share."""
    model, space, guesses = model_of(context), space_of(context), part_of(context, SCRATCH, 64)
    shared, least_guess, least_label = position_cost(context, net.REPLY_HEAD, COST_STEPS), 1e9, 1e9
    for cell in range(64):
        if moves >> cell & 1:
            guesses[cell] = shared + extra_cost(model, space, cell, COST_STEPS)
            least_guess = min(least_guess, guesses[cell] / COST_STEPS)
            least_label = min(least_label, labels[cell] / LABEL_STEPS)
    weight, mean, total = 0.0, 0.0, 0.0
    for second_pass in range(2):
        rest = moves
        while rest:
            cell = first_cell(rest)
            rest &= rest - 1
            guess = guesses[cell] / COST_STEPS
            label = min(labels[cell] / LABEL_STEPS, least_label + _WORST_MATTERING)
            share = _attention(guess - least_guess, label - least_label)
            if not second_pass:
                weight, mean = weight + share, mean + share * _clipped(guess - label)
                continue
            # The order of the replies matters more than their level.
            slope = 2 * _clipped(guess - label - mean / weight) + _clipped(guess - label)
            slope *= share / weight
            total, informed = total + slope, informed_cell(model, space, cell)
            _add(gradient, net.CELL_HEAD, as_floats(informed) * repeated(slope))
            vector = where_positive(informed, floats_at(dense, net.CELL_HEAD) * repeated(slope))
            _add(slopes, _BOARD, vector)
            for direction in range(WIDTH):
                _add(slopes, line_through(cell, direction), vector)
                _add(
                    gradient, net.DENSE_VECTORS + embedding_index(space, cell, direction, 1), vector
                )
    return total


@inline
def _back_to_cells(context: Memory, gradient: Memory, slopes: Memory, cells: int) -> None:
    model, space = model_of(context), space_of(context)
    while cells:
        cell, slope = first_cell(cells), repeated(0.0)
        cells &= cells - 1
        for direction in range(WIDTH):
            slope = slope + floats_at(slopes, line_through(cell, direction))
        slope = where_positive(embedded(model, space, cell, 0), slope)
        for direction in range(WIDTH):
            _add(gradient, net.DENSE_VECTORS + embedding_index(space, cell, direction, 0), slope)
