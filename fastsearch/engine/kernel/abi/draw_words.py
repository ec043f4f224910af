"""The draw prover's words of a thread's context. A new game clears them."""

from . import cost_words
from .context_words import CONTEXT_WORDS, DRAW_WORDS

_free = DRAW_WORDS


def _words(count: int = 1) -> int:
    global _free
    _free += count
    assert _free <= CONTEXT_WORDS
    return _free - count


PAIRING_STEPS = _words()
ZONE = _words()  # of the defence that just held
PAIRS = _words(4)  # in that zone, by direction
COST_SPACE = _words(cost_words.SPACE_WORDS + 7)
HOLDERS = _words(72)  # the stone of the last defence that held, by stones on the board
LAST_PAIRING = _words(4)  # its cells by direction, in rows
PAIRERS = _words(2)  # the last two stones that left a pairing
CULPRITS = _words(4)  # the lines that kept a pairing from being found, in rows
CACHED_LISTS, LIST_WORDS = 4096, 32
ANY_KEY = _words()  # until this is set, a new game need not clear the words after it
LIST_KEYS = _words(2 * CACHED_LISTS)
