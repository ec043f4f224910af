"""What Python and the kernels agree on about the model of an attack's difficulty."""

from .network_words import CHANNELS

ROUNDS = 3
ATTACKER, DEFENDER = range(2)  # whose turn it is

# The weights, by vector. A matrix has a vector for each input channel in the file; in memory, each
# two of them are interleaved.
LINE_MATRICES = 0  # by round
SUM_MATRIX = LINE_MATRICES + ROUNDS * CHANNELS
PEAK_MATRIX = SUM_MATRIX + CHANNELS
OUTLOOK_MATRIX = PEAK_MATRIX + CHANNELS
LINE_BIASES = OUTLOOK_MATRIX + CHANNELS  # by round
# By turn. The heads give the position's difficulty, what all its moves share, and each move's part.
CELL_BIASES, SUMMARY_BIASES, POSITION_HEADS, SHARED_HEADS, CELL_HEADS, DENSE_VECTORS = range(
    LINE_BIASES + ROUNDS, LINE_BIASES + ROUNDS + 12, 2
)
# Then, for each of the 8 cells of each shape of line, what the cell starts from.
MOST_SHAPES = 649
STEP = 1 / 32  # a shape's weights are signed bytes, in these units
EMBEDDINGS = DENSE_VECTORS * CHANNELS // 4  # in words; the other weights take 16 bits
# Then 16 bits for each line's key: 8 times its shape, plus 7 if it is that shape reversed.
SHAPE_INDEX = EMBEDDINGS + MOST_SHAPES * CHANNELS
MODEL_WORDS = SHAPE_INDEX + (1 << 18) // 4
VALUE_BITS = 7  # after the point

USUAL = 4  # doublings, which a head's output is added to
LINE_SCALE, SUM_SCALE = 1 / 4, 1 / 32  # keep sums of many vectors near 1
SUM_SHIFT = 3  # the board's sum drops so many bits, to fit in 16

# The working space, by vector; and after it, by word.
STARTS, CELLS, SUMS, MESSAGES, CELL_SUM = 0, 64, 128, 144, 160
CELL_PEAK, SUMMARY, OUTLOOK, CELL_HEAD = range(CELL_SUM + 1, CELL_SUM + 5)
SHAPES = (CELL_HEAD + 1) * CHANNELS // 4
SHARED, KEYS = SHAPES + 16, SHAPES + 17

# Lists of moves: 32 bits for each cell, and then the position that they are for.
CACHED_LISTS, LIST_WORDS = 2048, 35
