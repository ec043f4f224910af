"""Back-propagation through `kernel.provers.cost`, as a kernel. The loss is Huber's."""

from fastsearch.kernel.abi import cost_words as net
from fastsearch.kernel.abi.context_words import CANDIDATES, SCRATCH
from fastsearch.kernel.abi.dialect import Memory, export, inline, kernel
from fastsearch.kernel.board.threats import useful_cells
from fastsearch.kernel.llvm.bits import first_cell
from fastsearch.kernel.llvm.lanes import WIDTH
from fastsearch.kernel.llvm.memory import part_of
from fastsearch.kernel.llvm.short_vectors import (
    Short,
    channel_at,
    put_short,
    repeated,
    short_at,
    transformed,
    where_positive,
)
from fastsearch.kernel.provers.cost import (
    LINES,
    POOL_SCALE,
    SUM_SCALE,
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

from .layout import ATTACKER, DEFENDER, HEAD, LABEL_STEPS, SAMPLE_WORDS, TARGET

# Slopes are the loss's derivatives, by vector: one for each line, and then these.
_BOARD, _OUTPUT, _SLOPES_END = LINES, LINES + 1, LINES + 2
_FINE = 1024  # steps to a doubling, for costs that are kept in words
_WORST_MATTERING = 10.0  # a reply this much worse than the best counts as no worse


@export
def add_gradients(
    context: Memory,
    transposed: Memory,
    gradient: Memory,
    samples: Memory,
    labels: Memory,
    number: int,
) -> int:
    """`gradient` is laid out as the weights are. Returns the summed errors, in LABEL_STEPS."""
    model, space, errors = model_of(context), space_of(context), 0.0
    slopes = part_of(context, CANDIDATES, _SLOPES_END * net.VECTOR_WORDS)
    for index in range(number):
        sample = part_of(samples, index * SAMPLE_WORDS, SAMPLE_WORDS)
        attacker, defender, head = sample[ATTACKER], sample[DEFENDER], sample[HEAD]
        read_position(context, attacker, defender)
        for vector in range(_SLOPES_END):
            put_short(slopes, vector, repeated(0.0))
        if head == net.REPLY_HEAD:
            costs = part_of(labels, 64 * index, 64)
            slope = _back_through_replies(context, gradient, slopes, sample[TARGET], costs)
        else:
            error = position_cost(context, head) - sample[TARGET] / LABEL_STEPS
            slope, errors = _clipped(error), errors + max(error, -error)
        summary = short_at(space, net.SUMMARY)
        _add(gradient, head, summary * repeated(slope))
        summary = where_positive(summary, short_at(model, head) * repeated(slope))
        _add(gradient, net.SUMMARY_BIAS, summary)
        board = short_at(slopes, _BOARD)
        _add(gradient, net.BOARD_BIAS, board)
        pooled = _back(transposed, gradient, net.SUMMARY_MATRIX, space, net.POOLED, slopes, summary)
        board = _back(transposed, gradient, net.BOARD_MATRIX, space, net.POOLED, slopes, board)
        pooled = pooled + board
        for line in range(LINES):
            message = short_at(slopes, line) + pooled * repeated(POOL_SCALE)
            message = where_positive(short_at(space, net.MESSAGES + line), message)
            _add(gradient, net.LINE_BIAS, message)
            given, message = net.SUMS + line, message * repeated(SUM_SCALE)
            message = _back(transposed, gradient, net.LINE_MATRIX, space, given, slopes, message)
            put_short(slopes, line, message * repeated(1 / net.EMBEDDING_STEP))
        _back_to_cells(context, gradient, slopes, useful_cells(attacker, defender))
    return int(LABEL_STEPS * errors)


@inline
def _clipped(error: float) -> float:
    return max(-2.0, min(error, 2.0))


@inline
def _add(memory: Memory, index: int, vector: Short) -> None:
    put_short(memory, index, short_at(memory, index) + vector)


@kernel
def _back(
    transposed: Memory,
    gradient: Memory,
    matrix: int,
    space: Memory,
    given: int,
    slopes: Memory,
    slope: Short,
) -> Short:
    """Add to a matrix's gradient, and return the slope at the vector that it was `given`."""
    put_short(slopes, _OUTPUT, slope)
    for channel in range(net.CHANNELS):
        _add(gradient, matrix + channel, channel_at(space, given, channel) * slope)
    return transformed(transposed, matrix, slopes, _OUTPUT)


@inline
def _attention(guess: float, label: float) -> float:
    """Both are a reply's distance from the best. Only the contenders need to be told apart."""
    distance = min(guess, label) / 2
    return 0.03 + 1 / (1 + distance * distance * distance)


@kernel
def _back_through_replies(
    context: Memory, gradient: Memory, slopes: Memory, moves: int, labels: Memory
) -> float:
    """Returns the slope at the cost that all replies share."""
    model, space, guesses = model_of(context), space_of(context), part_of(context, SCRATCH, 64)
    shared, least_guess, least_label = position_cost(context, net.REPLY_HEAD), 1e9, 1e9
    for cell in range(64):
        if moves >> cell & 1:
            guesses[cell] = int(_FINE * (shared + extra_cost(model, space, cell, 1.0)))
            least_guess = min(least_guess, guesses[cell] / _FINE)
            least_label = min(least_label, labels[cell] / LABEL_STEPS)
    weight, mean, total = 0.0, 0.0, 0.0
    for second_pass in range(2):
        rest = moves
        while rest:
            cell = first_cell(rest)
            rest &= rest - 1
            guess = guesses[cell] / _FINE
            label = min(labels[cell] / LABEL_STEPS, least_label + _WORST_MATTERING)
            share = _attention(guess - least_guess, label - least_label)
            if not second_pass:
                weight, mean = weight + share, mean + share * _clipped(guess - label)
                continue
            # The order of the replies matters more than their level.
            slope = 2 * _clipped(guess - label - mean / weight) + _clipped(guess - label)
            slope *= share / weight
            total, vector = total + slope, informed_cell(model, space, cell)
            _add(gradient, net.CELL_HEAD, vector * repeated(slope))
            vector = where_positive(vector, short_at(model, net.CELL_HEAD) * repeated(slope))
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
            slope = slope + short_at(slopes, line_through(cell, direction))
        slope = where_positive(embedded(model, space, cell, 0), slope)
        for direction in range(WIDTH):
            _add(gradient, net.DENSE_VECTORS + embedding_index(space, cell, direction, 0), slope)
