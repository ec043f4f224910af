"""What alpha-beta stores in the table:  | score 40 | bound 8 | depth 8 | cell 8 |"""

from ...compiler.bits import byte
from ...compiler.dialect import inline

LOWER, UPPER = 1, 2  # an exact score is both bounds


@inline
def stored_score(score: int, bound: int, depth: int, cell: int) -> int:
    assert 0 <= depth < 256
    return score << 24 | bound << 16 | depth << 8 | cell


@inline
def score_of(word: int) -> int:
    return word >> 24


@inline
def bound_of(word: int) -> int:
    return byte(word, 2)


@inline
def depth_of(word: int) -> int:
    return byte(word, 1)


@inline
def cell_of(word: int) -> int:
    return byte(word, 0)
