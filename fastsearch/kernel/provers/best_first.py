"""What the best-first provers share: a node's candidate moves, and the record of a failure.

A candidate is a word in the context, and the least is the easiest.
"""

from ...compiler.bits import count
from ...compiler.dialect import Memory, inline
from ..abi.context_words import CANDIDATES

NO_CANDIDATE = 1 << 40


@inline
def first_candidate(attacker: int, defender: int) -> int:
    """Where this position's candidates begin, clear of those of the positions above it."""
    return CANDIDATES + 64 * count(attacker ^ defender)


@inline
def candidate(difficulty: int, cell: int) -> int:
    return difficulty << 6 | cell


@inline
def difficulty_of(word: int) -> int:
    return word >> 6


@inline
def cell_of(word: int) -> int:
    return word & 63


@inline
def bring_forward(context: Memory, start: int, end: int) -> int:
    """Swap the easiest candidate to `start`, and return the next easiest."""
    easiest, best, second = start, context[start], NO_CANDIDATE
    for index in range(start + 1, end):
        second = min(second, max(best, context[index]))
        if context[index] < best:
            easiest, best = index, context[index]
    context[easiest], context[start] = context[start], best
    return second


@inline
def failure(difficulty: int, cell: int, work: int) -> int:
    """For the table: with the opponent's move that made it hard, and the nodes spent so far."""
    return min(work, (1 << 31) - 1) << 32 | cell << 24 | difficulty


@inline
def difficulty_in(word: int) -> int:
    return word & (1 << 24) - 1


@inline
def cell_in(word: int) -> int:
    return word >> 24 & 255


@inline
def work_in(word: int) -> int:
    return word >> 32
