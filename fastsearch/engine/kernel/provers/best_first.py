"""What the best-first provers keep in the table about a failure.

| work 31 | moves left 4 | cell 7 | difficulty 21 |
"""

from ...compiler.dialect import inline

_MOST_MOVES = 15  # any more count as so many


@inline
def failure(difficulty: int, cell: int, work: int) -> int:
    """For the table: with the opponent's move that made it hard, and the nodes spent so far."""
    return min(work, (1 << 31) - 1) << 32 | cell << 21 | difficulty


@inline
def difficulty_in(word: int) -> int:
    return word & (1 << 21) - 1


@inline
def cell_in(word: int) -> int:
    return word >> 21 & 127


@inline
def work_in(word: int) -> int:
    return word >> 32


@inline
def with_moves_left(word: int, moves: int) -> int:
    return word | min(moves, _MOST_MOVES) << 28


@inline
def failure_within(word: int, moves: int) -> int:
    """The word if it is the failure of an attack with so many moves left, or else 0."""
    return word if word > 0 and word >> 28 & 15 == min(moves, _MOST_MOVES) else 0
