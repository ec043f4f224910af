"""Back-propagation through `kernel.shared.inference`, as a kernel. The loss is cross-entropy."""

from fastsearch.compiler.bits import byte, first_cell
from fastsearch.compiler.dialect import Memory, export, inline, kernel
from fastsearch.kernel.abi import network_words as net
from fastsearch.kernel.board.threats import useful_cells
from fastsearch.kernel.llvm.lanes import lane
from fastsearch.kernel.llvm.vectors import (
    Vector,
    filled,
    larger,
    number_at,
    put_vector,
    transformed,
    vector_at,
    where_greater,
)
from fastsearch.kernel.shared.inference import (
    MESSAGE_SCALE,
    SUM_SCALE,
    cell_input,
    hint_kind,
    run_network,
    sum_of_four,
    window_input,
    windows_of_kind,
)

# A sample's words. Its odds are a byte for each cell, and its points are out of WHOLE_POINT.
OWN, OTHER, HINT, MOVES, HEAD, TARGET, ODDS = range(7)
SAMPLE_WORDS = ODDS + 8
POINTS_WEIGHT = 4.0  # against the odds

# The working space goes on past the layers, by vector. Slopes are the loss's derivatives.
_SLOPES = net.LAYER + (net.ROUNDS + 1) * net.LAYER_VECTORS
_INPUT = _SLOPES + net.LAYER_VECTORS
_OUTPUT = _INPUT + 1
ERRORS = _OUTPUT + 1  # by head, summed: the points' squared errors, the odds of the target, samples
IDENTITY = ERRORS + 3  # a matrix, set by Python
SPACE_VECTORS = IDENTITY + net.CHANNELS
# The model is the weights, then the same with each matrix transposed, then their gradient.
_TRANSPOSED, _GRADIENT = net.WEIGHT_VECTORS, 2 * net.WEIGHT_VECTORS


@export
def add_gradients(model: Memory, space: Memory, samples: Memory, number: int) -> None:
    for sample in range(0, number * SAMPLE_WORDS, SAMPLE_WORDS):
        own, other, hint = samples[sample + OWN], samples[sample + OTHER], samples[sample + HINT]
        run_network(model, space, own, other, hint, samples[sample + MOVES], net.LAYER_VECTORS)
        for index in range(_SLOPES, _SLOPES + net.LAYER_VECTORS):
            put_vector(space, index, filled(0.0))
        _back_through_heads(model, space, samples, sample)
        for stage in range(net.ROUNDS - 1, -1, -1):
            if stage + 1 < net.ROUNDS:
                _back_through_windows(model, space, own, other, stage)
            _back_through_cells(model, space, useful_cells(own, other), stage)
        _back_to_start(model, space, own, other, hint)


@inline
def _add(memory: Memory, index: int, vector: Vector) -> None:
    put_vector(memory, index, vector_at(memory, index) + vector)


@inline
def _if_positive(gate: Vector, slope: Vector) -> Vector:
    return where_greater(gate, filled(0.0), slope, filled(0.0))


@inline
def _back_through(model: Memory, matrix: int, space: Memory, given: int, slope: Vector) -> Vector:
    """Add to a matrix's gradient, and return the slope at the vector that it was `given`."""
    put_vector(space, _OUTPUT, slope)
    for channel in range(net.CHANNELS):
        _add(model, _GRADIENT + matrix + channel, filled(number_at(space, given, channel)) * slope)
    return transformed(model, _TRANSPOSED + matrix, space, _OUTPUT)


@kernel
def _back_through_heads(model: Memory, space: Memory, samples: Memory, sample: int) -> None:
    head = vector_at(space, IDENTITY + samples[sample + HEAD])
    moves, outlook, total = samples[sample + MOVES], filled(0.0), 0
    for cell in range(64):
        total += byte(samples[sample + ODDS + (cell >> 3)], cell & 7)
    while moves and total:
        cell = first_cell(moves)
        moves &= moves - 1
        wanted = filled(byte(samples[sample + ODDS + (cell >> 3)], cell & 7) / total)
        odds = vector_at(space, net.CELL_ODDS + cell) / vector_at(space, net.ODDS_SUM)
        _add(space, ERRORS + 1, odds * wanted * head)
        given = net.INPUTS + cell
        slope = _back_through(model, net.ODDS_MATRIX, space, given, (odds - wanted) * head)
        slope = _if_positive(vector_at(space, given), slope)
        put_vector(space, _SLOPES + net.CELLS + cell, slope)
        outlook = outlook + slope
    error = head * (
        vector_at(space, net.POINTS) - filled(samples[sample + TARGET] / net.WHOLE_POINT)
    )
    _add(space, ERRORS, error * error)
    _add(space, ERRORS + 2, head)
    error = error * filled(POINTS_WEIGHT)
    _add(model, _GRADIENT + net.POINTS_BIAS, error)
    summary = _back_through(model, net.POINTS_MATRIX, space, net.SUMMARY, error)
    summary = summary + _back_through(model, net.OUTLOOK_MATRIX, space, net.SUMMARY, outlook)
    summary = _if_positive(vector_at(space, net.SUMMARY), summary)
    _add(model, _GRADIENT + net.SUMMARY_BIAS, summary)
    to_all = _back_through(model, net.SUM_MATRIX, space, net.CELL_SUM, summary) * filled(SUM_SCALE)
    to_peak = _back_through(model, net.PEAK_MATRIX, space, net.CELL_PEAK, summary)
    cells = useful_cells(samples[sample + OWN], samples[sample + OTHER])
    while cells:
        cell = first_cell(cells)
        cells &= cells - 1
        height = vector_at(space, net.LAYER + net.ROUNDS * net.LAYER_VECTORS + net.CELLS + cell)
        taken = where_greater(vector_at(space, net.CELL_PEAK), height, filled(0.0), to_peak)
        _add(space, _SLOPES + net.CELLS + cell, to_all + taken)
        to_peak = to_peak - taken


@inline
def _slope_of_change(space: Memory, stage: int, place: int) -> Vector:
    old = net.LAYER + stage * net.LAYER_VECTORS + place
    change = vector_at(space, old + net.LAYER_VECTORS) - vector_at(space, old)
    return _if_positive(change, vector_at(space, _SLOPES + place))


@kernel
def _back_through_windows(model: Memory, space: Memory, own: int, other: int, stage: int) -> None:
    cells = net.LAYER + (stage + 1) * net.LAYER_VECTORS + net.CELLS
    for kind in range(net.WINDOW_KINDS):
        variant = stage * net.WINDOW_KINDS + kind
        matrix = net.WINDOW_MATRICES + variant * net.CHANNELS
        for direction in range(2):
            starts = lane(windows_of_kind(own, other, kind), direction)
            base, step = (net.COLUMNS, 8) if direction else (net.ROWS, 1)
            while starts:
                start = first_cell(starts)
                starts &= starts - 1
                put_vector(space, _INPUT, window_input(space, cells + start, direction))
                slope = _slope_of_change(space, stage, base + start)
                _add(model, _GRADIENT + net.WINDOW_BIASES + net.WINDOW_KINDS + variant, slope)
                slope = _back_through(model, matrix, space, _INPUT, slope) * filled(MESSAGE_SCALE)
                for offset in range(4):
                    _add(space, _SLOPES + net.CELLS + start + offset * step, slope)


@kernel
def _back_through_cells(model: Memory, space: Memory, cells: int, stage: int) -> None:
    matrix, layer = net.CELL_MATRICES + stage * net.CHANNELS, net.LAYER + stage * net.LAYER_VECTORS
    while cells:
        cell = first_cell(cells)
        cells &= cells - 1
        put_vector(space, _INPUT, cell_input(model, space, stage, layer + cell))
        slope = _slope_of_change(space, stage, net.CELLS + cell)
        _add(model, _GRADIENT + net.CELL_BIASES + stage, slope)
        slope = _back_through(model, matrix, space, _INPUT, slope) * filled(MESSAGE_SCALE)
        row = sum_of_four(space, layer + cell + net.ROWS, -1)
        column = sum_of_four(space, layer + cell + net.COLUMNS, -8)
        _add(model, _GRADIENT + net.CROSSING_GATES + stage, slope * larger(row, column))
        gated = slope + slope * vector_at(model, net.CROSSING_GATES + stage)
        for offset in range(4):
            place = _SLOPES + cell
            _add(space, place + net.ROWS - offset, where_greater(row, column, gated, slope))
            _add(space, place + net.COLUMNS - 8 * offset, where_greater(row, column, slope, gated))


@kernel
def _back_to_start(model: Memory, space: Memory, own: int, other: int, hint: int) -> None:
    for kind in range(net.WINDOW_KINDS):
        for direction in range(2):
            starts = lane(windows_of_kind(own, other, kind), direction)
            while starts:
                place = _SLOPES + (net.COLUMNS if direction else net.ROWS) + first_cell(starts)
                starts &= starts - 1
                _add(model, _GRADIENT + net.WINDOW_BIASES + kind, vector_at(space, place))
    cells = useful_cells(own, other)
    while cells:
        cell = first_cell(cells)
        cells &= cells - 1
        slope = vector_at(space, _SLOPES + net.CELLS + cell)
        _add(model, _GRADIENT + net.HINTS + hint_kind(hint, cell), slope)
