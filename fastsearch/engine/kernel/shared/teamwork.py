"""How threads that run the same search keep from repeating one another.

A thread *claims* a move, and the others put it off. Several may still be inside one position, each
in a different move. They *watch* it, and once one has its result the others leave what they are
doing. Positions are told apart by hash alone here: a collision costs time, and never a result.
"""

from ...compiler.bits import shift_down
from ...compiler.dialect import Memory, inline
from ...compiler.memory import load_shared, memory_at, store_shared
from ..abi.context_words import BUSY, BUSY_WORDS, OUTRUN, STOPPED, WATCH_COUNT, WATCHES
from .table import position_hash

_CLAIMS = BUSY_WORDS // 2  # the other words count the times that a watched position has ended


@inline
def _shared_words(context: Memory) -> Memory:
    return memory_at(context[BUSY], BUSY_WORDS)


@inline
def _slot(own: int, other: int) -> int:
    return shift_down(position_hash(own, other), 40) & _CLAIMS - 1


@inline
def claim(context: Memory, own: int, other: int) -> bool:
    """Mark a position as being searched. False if another thread is there: come back later."""
    if load_shared(_shared_words(context), _slot(own, other)) == position_hash(own, other):
        return False
    store_shared(_shared_words(context), _slot(own, other), position_hash(own, other))
    return True


@inline
def release(context: Memory, own: int, other: int) -> None:
    store_shared(_shared_words(context), _slot(own, other), 0)


@inline
def watch(context: Memory, own: int, other: int) -> None:
    word, slot = WATCHES + 2 * context[WATCH_COUNT], _CLAIMS + _slot(own, other)
    context[word], context[word + 1] = slot, load_shared(_shared_words(context), slot)
    context[WATCH_COUNT] += 1


@inline
def is_outrun(context: Memory) -> bool:
    """Whether a watched position has ended. If so, the search stops as far up as that one."""
    for level in range(context[WATCH_COUNT]):
        word = WATCHES + 2 * level
        if load_shared(_shared_words(context), context[word]) != context[word + 1]:
            context[STOPPED] = OUTRUN + level
            return True
    return False


@inline
def end_watch(context: Memory) -> bool:
    """True if this is the position that ended: the search goes on, by looking it up again."""
    context[WATCH_COUNT] -= 1
    if context[STOPPED] != OUTRUN + context[WATCH_COUNT]:
        return False
    context[STOPPED] = 0
    return True


@inline
def call_off(context: Memory, own: int, other: int) -> None:
    """Tell the position's watchers that its result is in the table."""
    words, slot = _shared_words(context), _CLAIMS + _slot(own, other)
    store_shared(words, slot, load_shared(words, slot) + 1)
