"""What the best-first provers keep in the table about a failure."""

from ...compiler.dialect import inline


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
