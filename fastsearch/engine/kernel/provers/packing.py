"""A strategy outside its block: packed for keeping, unpacked again, and consulted in play.

A packed step is the word `cell | answers << 8`, and then for each answer its replies and the number
of an earlier step. One without answers makes a line, and is followed by its other stones.
Unpacking works out anew where each step wins, so damaged words cannot give a false win.
"""

from ...compiler.bits import bit, byte, count
from ...compiler.dialect import Memory, export, kernel
from ...compiler.memory import address_of, part_of
from ..abi.context_words import BEST, NO_CELL, SCRATCH, STEPS, STOPPED, SYMMETRIES, SYMMETRY_COUNT
from ..abi.step_words import FIRST_STEP, FREE, NUMBER, PACKINGS, STONES
from ..abi.variant import K
from ..board.lines import has_line
from ..board.symmetry import image_of
from .steps import add_step, end_of, first_answer, fits, length_of, move_of


@export
def pack_steps(steps: Memory, first: int, packed: Memory) -> int:
    """Write the steps that `first` leads to, itself last, from word 2 on. Returns their end."""
    steps[PACKINGS] += 1
    packed[0], packed[1] = 2, 0
    _pack(steps, first, packed)
    return packed[0]


@kernel
def _pack(steps: Memory, step: int, packed: Memory) -> int:
    if steps[step + NUMBER] >> 32 == steps[PACKINGS]:
        return steps[step + NUMBER] & (1 << 32) - 1
    start, end = first_answer(step), end_of(steps, step)
    for answer in range(start, end, 2):
        _pack(steps, steps[answer + 1], packed)
    word, number = packed[0], packed[1]
    packed[word], packed[word + 1] = move_of(steps, step) | (end - start) << 7, steps[step + STONES]
    for index in range(0, end - start, 2):
        packed[word + 1 + index] = steps[start + index]
        packed[word + 2 + index] = _pack(steps, steps[start + index + 1], packed)
    packed[0], packed[1] = word + 1 + max(end - start, 1), number + 1
    steps[step + NUMBER] = steps[PACKINGS] << 32 | number
    return number


@export
def unpack_steps(context: Memory, steps: Memory, packed: Memory, words: int) -> int:
    """Returns the last step, or 0 if the words are damaged. It writes over them."""
    context[STEPS], context[STOPPED], word, number, step = address_of(steps, 0), 0, 0, 0, 0
    while word < words:
        cell, size = byte(packed[word], 0), 2 * byte(packed[word], 1)
        if cell > NO_CELL - int(not size) or word + 1 + max(size, 1) > words:
            return 0
        stones = 0 if size else packed[word + 1]
        if not (size or (count(stones) == K - 1 and has_line(stones | 1 << cell, 0))):
            return 0
        for index in range(word + 2, word + 2 + size, 2):
            if not 0 <= packed[index] < number or move_of(steps, packed[packed[index]]) == NO_CELL:
                return 0
            packed[index] = packed[packed[index]]
        step = add_step(context, steps, cell, stones, part_of(packed, word + 1, size), size)
        if not step or length_of(steps, step) > 64:
            return 0
        packed[number], number, word = step, number + 1, word + 1 + max(size, 1)
    return step


@export
def quickest_step(
    context: Memory, steps: Memory, attacker: int, defender: int, attacking: int
) -> int:
    """The quickest step that wins the position or a mirror image of it, or 0. BEST is the symmetry.

    With the defender to move, that is a step whose own move has been played.
    """
    images = context[SYMMETRY_COUNT] + 1
    context[SCRATCH], context[SCRATCH + 8] = attacker, defender
    for index in range(1, images):
        mirror = SYMMETRIES + 64 * (index - 1)
        context[SCRATCH + index] = image_of(context, mirror, attacker)
        context[SCRATCH + 8 + index] = image_of(context, mirror, defender)
    # One pass serves all the images, since a great strategy does not fit in the processor's cache.
    found, shortest, step = 0, 99, FIRST_STEP
    while step < steps[FREE]:
        move, stones = bit(move_of(steps, step)), steps[step + STONES]
        length = length_of(steps, step) - int(move != 0 and not attacking)
        for index in range(images):
            mine, theirs = context[SCRATCH + index], context[SCRATCH + 8 + index]
            if (
                not stones & (~mine | theirs)
                and not move & theirs
                and length < shortest
                and (move != 0 if attacking else not move & ~mine)
                and fits(steps, step, mine, theirs)
            ):
                found, shortest, context[BEST] = step, length, index
        step = end_of(steps, step)
    return found


@export
def slowest_replies(steps: Memory, step: int, empty: int) -> int:
    """The `empty` cells to which the step has its longest answer."""
    replies, longest = 0, 0
    for answer in range(first_answer(step), end_of(steps, step), 2):
        length = length_of(steps, steps[answer + 1])
        if steps[answer] & empty and length > longest:
            replies, longest = steps[answer] & empty, length
    return replies
