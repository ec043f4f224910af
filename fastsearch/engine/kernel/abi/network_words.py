"""What Python and the kernels agree on about the network and the trees that it grows."""

CHANNELS = 32
VECTOR_BYTES = 4 * CHANNELS
ROUNDS = 4
WINDOW_KINDS = 5  # blank; one or two of the mover's stones; one or two of the opponent's
# A win by threats of 3 to so many moves is given to the network, as a hint on every cell.
HINTED_WIN = 5
HINT_KINDS = 1 + 2 * (HINTED_WIN - 2)  # none; each length, on the winning cell and elsewhere

# An output channel is a head: the mover's expected points, and its odds of playing each cell.
STYLES = 4  # of fallible players
SOUND = 0  # both sides play well
AGAINST_STYLE = 1  # the mover plays well, and the opponent in one of the styles
AS_STYLE = AGAINST_STYLE + STYLES  # the reverse
HEADS = AS_STYLE + STYLES

# The weights, by vector. A matrix has a vector for each input channel.
CELL_MATRICES = 0  # by round
WINDOW_MATRICES = CELL_MATRICES + ROUNDS * CHANNELS  # by round after the first, and kind
SUM_MATRIX = WINDOW_MATRICES + (ROUNDS - 1) * WINDOW_KINDS * CHANNELS
PEAK_MATRIX = SUM_MATRIX + CHANNELS
POINTS_MATRIX = PEAK_MATRIX + CHANNELS
OUTLOOK_MATRIX = POINTS_MATRIX + CHANNELS
ODDS_MATRIX = OUTLOOK_MATRIX + CHANNELS
WINDOW_BIASES = MATRICES_END = ODDS_MATRIX + CHANNELS  # by round and kind
HINTS = WINDOW_BIASES + ROUNDS * WINDOW_KINDS
CELL_BIASES = HINTS + HINT_KINDS  # by round
CROSSING_GATES = CELL_BIASES + ROUNDS  # by round
SUMMARY_BIAS = CROSSING_GATES + ROUNDS
POINTS_BIAS = SUMMARY_BIAS + 1
WEIGHT_VECTORS = POINTS_BIAS + 1

# The network's working space, by vector.
POINTS, CELL_SUM, CELL_PEAK, SUMMARY, OUTLOOK, ODDS_SUM = range(6)
CELL_ODDS = 6  # over ODDS_SUM
INPUTS = CELL_ODDS + 64  # to a matrix, by cell
LAYER = INPUTS + 64
# Within a layer. Zeros stand where a window would start off the board.
COLUMNS, ROWS, CELLS, LAYER_VECTORS = 24, 88, 152, 216
SPACE_WORDS = (LAYER + LAYER_VECTORS) * VECTOR_BYTES // 8

SIGHT = 7  # the longest win by threats that a tree looks for after a fallible move

# A tree, by word. Python sets these:
NETWORK = 0  # the weights' address
END = NETWORK + 1
OPPONENT = END + 1  # the head for our turns
SHARE = OPPONENT + 1  # in a move's points, against the other trees'
GAMBLING = SHARE + 1  # whether a fallible opponent may have a win by threats, and miss it
FORESIGHT = GAMBLING + 1  # the longest such win that it is sure to see all the same
GENERATION = FORESIGHT + 1  # goes up for each new search
# The kernels keep these:
TAKEN = GENERATION + 1  # by a thread
GROWN_FOR = TAKEN + 1  # the generation that the words below belong to
TURNS = GROWN_FOR + 1
WIN_LENGTH = TURNS + 1  # of our win that the current visit found
FREE = WIN_LENGTH + 1
ROOT = FREE + 1  # an edge
FIRST_NODE = ROOT + 2

# The scales of the fields in `tree_fields`.
WHOLE_POINT = 1 << 20
WHOLE_PRIOR = (1 << 16) - 1
# Points are for the side that makes the move. In place of a node, an edge may hold:
UNTRIED, LOST, DRAWN, WON = range(4)
