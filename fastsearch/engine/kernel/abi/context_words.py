"""What Python and the kernels agree on: the words of a thread's context, and result codes."""

from . import attack_words, network_words
from .features import PLACE
from .prover_parameters import BoundedParameters, DeepParameters, DrawParameters

FEATURES = 2 * len(PLACE)  # of the evaluation: the mover's, then its opponent's

MAX_MOVES = 40  # beyond any game

CONTEXT_WORDS = 0


def _words(count: int = 1) -> int:
    """The index of the next free word or words."""
    global CONTEXT_WORDS
    CONTEXT_WORDS += count
    return CONTEXT_WORDS - count


# Set by Python before a call.
TABLE = _words()  # address of the shared table
BUCKETS = _words()
AGE = _words()  # stamped on new entries
OLDEST_AGE = _words()  # older entries count as empty, so clearing the table takes no time
CLOCK = _words()  # address of the C function that fills CLOCK_READING
CLOCK_ARGUMENT = _words()  # its first argument; the second is the address of CLOCK_READING
DEADLINE = _words()  # in that clock's ticks
NODE_LIMIT = _words()
USER_STOP = _words()  # address of a flag
TEAM_STOP = _words()  # address of a flag, raised by the first thread to finish
BUSY = _words()  # address of the positions that threads are inside; 0 with one thread
STEPS = _words()  # address of the shared block of steps
ATTACK_MODEL = _words()  # address of its weights
ROOT_MOVES = _words()
SYMMETRY_COUNT = _words()
COST_MODEL = _words()  # address of its weights

# Written by the kernels.
NODES = _words()
NEXT_POLL = _words()
STOPPED = _words()  # once set, whatever the call returns is meaningless
BEST = _words()  # the cell that goes with the result
BEST_SCORE = _words()
UNKNOWN_WIN = _words(2)  # the attacker's and defender's stones, where a strategy got stuck
OLD_STONES = _words()  # the attacker's, from before a connected attack
MOST_STONES = _words()  # that the attacker may have at the end of a deep win
CLOCK_READING = _words(2)  # billions of ticks, and ticks
DIFFICULTY = _words()  # of the defence that just failed
STYLE_ODDS = _words(network_words.STYLES)

# Arrays set by Python.
WEIGHTS = _words(FEATURES)
SYMMETRIES = _words(7 * 64)  # maps from cell to cell
BIASES = _words(64)  # added to each root move's unproven score
# Each field holds the index of that parameter's word.
BOUNDED = BoundedParameters(*(_words() for _ in BoundedParameters._fields))
DEEP = DeepParameters(*(_words() for _ in DeepParameters._fields))
DRAW = DrawParameters(*(_words() for _ in DrawParameters._fields))

# The kernels' working space.
SCRATCH = _words(64)
NETWORK_SPACE = _words(network_words.SPACE_WORDS + 7)
WATCH_COUNT = _words()
WATCHES = _words(2 * 64)  # for `teamwork`
ANSWERS = _words(128 * 66)  # the steps that answer replies so far, by the attacker's stones
MOVE_LISTS = _words((attack_words.CACHED_LISTS + 2 * 66) * attack_words.LIST_WORDS)
REPLY_LISTS = _words((4096 + 66) * 32)  # for `replies`

# Move-ordering memory: a new game clears every word from LEARNED on.
HISTORY = LEARNED = _words(16)  # 2 sides of 64 bytes
KILLERS = _words(72)  # by ply
WINNERS = _words(72)  # the attacker's last winning cell, by stones on the board
REFUTERS = _words(72)  # the defender's last saving cell, likewise
USUAL_WORK = _words(MAX_MOVES + 1)  # for a defence in a long search, by the moves left
DRAW_WORDS = _words(9 * 1024)  # laid out by `draw_words`

BUCKET_BYTES = 64
BUSY_WORDS = 8192
OUTRUN = 2  # STOPPED is this or more while a thread leaves work that another has ended
LAST_AGE = (1 << 28) - 1

NO_CELL = 64

# The win prover returns the winner's moves, or one of these.
NOT_YET = 0  # no win within the moves allowed
NEVER = -1  # no win of this breadth, however long
ANY_LENGTH = 99  # of a strategy
# Breadth is the number of quiet moves that the attacker may make, or:
FULL_WIDTH = 4
CONNECTED = -1  # as 0, but each move must share a window with an earlier one

NO_DEFENCE = 1  # in place of the cells of a pairing
DOUBLING = 32  # what twice the nodes add to a defence's difficulty
HOPELESS = 1 << 20  # a defence with a difficulty above this loses, within so many moves more
