"""What Python and the kernels agree on about the model of a draw proof's cost."""

CHANNELS = 16
VECTOR_WORDS = CHANNELS // 4

# The dense weights, by vector. A matrix has one for each input channel in the file; in memory, each
# two of them are interleaved.
LINE_MATRIX, BOARD_MATRIX, SUMMARY_MATRIX, MATRICES_END = range(0, 4 * CHANNELS, CHANNELS)
LINE_BIAS, BOARD_BIAS, SUMMARY_BIAS, CELL_HEAD = range(MATRICES_END, MATRICES_END + 4)
# The cost with the attacker to move, with the defender to move, and what all replies share.
ATTACKER_HEAD, DEFENDER_HEAD, REPLY_HEAD, DENSE_VECTORS = range(CELL_HEAD + 1, CELL_HEAD + 5)
# In memory all is whole numbers, with so many bits after the point.
WEIGHT_BITS, EMBEDDING_BITS, VALUE_BITS = 11, 6, 8
# What each matrix's input is scaled by, to keep sums of many vectors near 1.
SUM_SCALE, POOL_SCALE = 0.5, 0.125

# Then come two vectors of signed bytes for each of the 8 cells of each shape of line.
EMBEDDINGS = 64 * VECTOR_WORDS
MOST_SHAPES = 1024
# Then 16 bits for each line's key: 8 times its shape, plus 7 if it is that shape reversed.
SHAPE_INDEX = EMBEDDINGS + MOST_SHAPES * 8 * 2 * CHANNELS // 8
MODEL_WORDS = SHAPE_INDEX + (1 << 20) // 4

# A cost is the binary logarithm of the nodes. A head's output is scaled and centred to give it.
USUAL_COST, COST_SCALE = 12, 4

# The working space, by vector; and after it a word and then three bytes for each line.
MOST_LINES = 32
SUMS, MESSAGES, POOLED = 0, MOST_LINES, 2 * MOST_LINES
BOARD, SUMMARY = POOLED + 1, POOLED + 2
SHAPES = (SUMMARY + 1) * VECTOR_WORDS
ATTACKS, COUNTERS, BLANKS, SPACE_WORDS = (
    SHAPES + MOST_LINES + n * MOST_LINES // 8 for n in range(4)
)
