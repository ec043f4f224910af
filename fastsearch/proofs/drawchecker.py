"""Checks the steps of a proof that an attacker cannot win. docs/proofs.md has the tests.

A fact is the defender's stones, some open cells, and pairs of further cells. It says that the
attacker, who owns every other cell and is to move, makes no line. Slots hold the facts so far.

Why a fact holds. Take a position that fits, and any move of the attacker. The move makes no line:
each window has a stone of the defender or two cells that the attacker lacks, by test 2. If no
window is live and the move is in no pair, the position still fits. Otherwise the move is answered.
The defender takes the partner, and the position fits the same fact. Or it takes r, and by test 3
the position fits the reply. Or it finishes its own line. Where it has that cell already, or needs
none, it plays anywhere, since one more of its stones never spoils a fit. The board fills, so the
game ends without a line for the attacker.

A fact's mirror image holds too, since each symmetry maps the windows onto themselves.

This one function is plain Python on arrays of 64-bit words, and `numba.njit` can compile it as is.
"""

from typing import Any

DEFENCE, COPY = 1, 2
SLOTS, MOST_PAIRS = 1 << 19, 32
SIZE, STONES, OPEN, PAIRS = range(4)  # a slot's words; its size is 0 until it holds a fact
SLOT_WORDS = PAIRS + MOST_PAIRS
FAULTS = (
    "",
    "it is of no known kind, or names a slot or a symmetry that does not exist",
    "it uses a slot that holds no fact",
    "its stones, open cells and pairs overlap or leave the board, or a pair is not two cells",
    "the attacker could finish the line {}",
    "a reply needs more than one new stone: {}",
    "a reply needs cells that are not open: {}",
    "there is no answer to {}",
)
SOUND, MALFORMED, NO_FACT, OVERLAP, EXPOSED, TWO_STONES, NOT_OPEN, UNANSWERED = range(len(FAULTS))


def check_steps(words: Any, slots: Any, rules: Any, images: Any) -> tuple[int, int, int, int]:
    """Check the whole steps in `words`. Returns the words and steps passed, a fault and its cells.

    `rules` is the board, the line length, and for each direction the step from cell to cell and
    its windows. A set of windows has the bit of each one's first cell. `images` has 64 cells for
    each symmetry, every one of which maps the windows onto themselves.
    """
    board, k = rules[0], rules[1]

    def copy(source: int, target: int, symmetry: int) -> None:
        size = slots[source + SIZE]
        for word in range(STONES, size):
            cells = image = slots[source + word]
            if symmetry:
                image = 0
                for cell in range(64):
                    image |= (cells >> cell & 1) << images[64 * symmetry + cell]
            slots[target + word] = image
        slots[target + SIZE] = size

    def holding(cells: int, step: int) -> tuple[int, int]:
        """The windows with at least one of these cells, and with at least two."""
        one, two = cells, 0
        for place in range(1, 5):  # a loop of fixed length compiles to faster code
            here = cells >> place * step if place < k else 0
            one, two = one | here, two | one & here
        return one, two

    def first_window(windows: int, step: int) -> int:
        cells = windows & -windows
        for _ in range(1, k):
            cells |= cells << step
        return cells

    def check_defence(fact: int, replies: int) -> tuple[int, int]:
        stones, open_cells, paired = slots[fact + STONES], slots[fact + OPEN], 0
        pairs = range(fact + PAIRS, fact + slots[fact + SIZE])
        for word in pairs:
            pair = slots[word]
            second = pair & pair - 1
            if not second or second & second - 1 or pair & (paired | open_cells | stones):
                return OVERLAP, 0
            paired |= pair
        if stones & open_cells or (stones | open_cells | paired) & ~board:
            return OVERLAP, 0

        # A move in a pair is answered by its partner. Others matter only while a window is live.
        unanswered, blocks = 0, -1
        for direction in range(2, len(rules), 2):
            step, windows = rules[direction], rules[direction + 1]
            live = windows & ~holding(stones, step)[0]
            for word in pairs:
                live &= ~holding(slots[word], step)[1]
            one_open, two_open = holding(open_cells, step)
            if live & ~two_open:
                return EXPOSED, first_window(live & ~two_open, step)
            if live:
                unanswered = ~paired
            threes = windows & one_open & ~holding(~stones, step)[1]
            while threes:  # the defender's three answers every move but the block
                blocks &= first_window(threes, step) & open_cells
                threes &= threes - 1
        unanswered &= blocks

        for reply in range(fact + SLOT_WORDS, fact + SLOT_WORDS * (replies + 1), SLOT_WORDS):
            if not slots[reply + SIZE]:
                return NO_FACT, 0
            move = slots[reply + STONES] & ~stones
            if move & move - 1:
                return TWO_STONES, move
            used = borrowed = move | slots[reply + OPEN]
            for word in range(reply + PAIRS, reply + slots[reply + SIZE]):
                pair, shared = slots[word], False
                for ours in pairs:
                    shared |= slots[ours] == pair
                used, borrowed = used | pair, borrowed if shared else borrowed | pair
            if borrowed & ~open_cells:
                return NOT_OPEN, borrowed & ~open_cells
            unanswered &= used
        return UNANSWERED if unanswered else SOUND, unanswered

    at = steps = 0
    while at < len(words):
        head = words[at]
        kind, first, replies, slot = head & 255, head >> 8 & 255, head >> 16 & 255, head >> 24
        defence = kind == DEFENCE and first <= MOST_PAIRS
        if not (0 <= slot < SLOTS - replies and (defence or (kind == COPY and not replies))):
            return at, steps, MALFORMED, 0
        length, fact = PAIRS + first if defence else 2, slot * SLOT_WORDS
        if at + length > len(words):
            break
        if defence:
            slots[fact + SIZE] = length
            for word in range(STONES, length):
                slots[fact + word] = words[at + word]
            fault, cells = check_defence(fact, replies)
            if fault:
                return at, steps, fault, cells
        else:
            source = words[at + 1]
            if not (0 <= source < SLOTS and 64 * first < len(images)):
                return at, steps, MALFORMED, 0
            if not slots[source * SLOT_WORDS + SIZE]:
                return at, steps, NO_FACT, 0
            copy(source * SLOT_WORDS, fact, first)
        at, steps = at + length, steps + 1
    return at, steps, SOUND, 0
