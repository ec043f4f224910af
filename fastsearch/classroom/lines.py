"""The assignment's lines of four, and the diagonals that some programs count as well."""

from dataclasses import replace
from itertools import combinations

from ..core.move import moves_in
from ..core.rules import FOUR, GRID

Lines = frozenset[int]  # bitboards of four cells


def _step(line: int) -> int:
    one, other, *_ = moves_in(line)
    return other - one


_ALL = replace(FOUR, diagonals=True).windows
ROWS, COLUMNS, FALLING, RISING = (
    frozenset(line for line in _ALL if _step(line) == step)
    for step in (1, GRID, GRID + 1, GRID - 1)
)
STRAIGHT, DIAGONAL = ROWS | COLUMNS, FALLING | RISING
# Those that end at the far edge, which a loop that stops one short never looks at.
LAST_IN_ROW = frozenset(line for line in ROWS if moves_in(line)[-1].column == GRID - 1)
LAST_IN_COLUMN = frozenset(line for line in COLUMNS if moves_in(line)[-1].row == GRID - 1)
THROUGH = [frozenset(line for line in _ALL if line >> cell & 1) for cell in range(GRID * GRID)]


def threats(stones: int, others: int, lines: Lines = STRAIGHT) -> int:
    """The empty cells on which the owner of `stones` would complete one of `lines`."""
    gaps = {line & ~stones for line in lines if not line & others}
    return sum(gap for gap in gaps if gap.bit_count() == 1)


def can_fork(stones: int, others: int) -> bool:
    """Whether the owner of `stones` has a move that threatens four on two cells at once."""
    gaps = {line & ~stones for line in STRAIGHT if not line & others}
    pairs = [gap for gap in gaps if gap.bit_count() == 2]
    return any(one & other for one, other in combinations(pairs, 2))


def completed(stones: int, lines: Lines) -> Lines:
    return frozenset(line for line in lines if stones & line == line)


def promise(cell: int, stones: int, others: int, lines: Lines = STRAIGHT) -> int:
    """How far the owner of `stones` has come with those of `lines` that run through `cell`."""
    open_lines = (line for line in THROUGH[cell] & lines if not line & others)
    return sum(1 << 3 * (line & stones).bit_count() for line in open_lines)
