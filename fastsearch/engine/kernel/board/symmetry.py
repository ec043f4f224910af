"""Dropping moves that mirror one another. Only positions with few stones are worth testing."""

from ...compiler.bits import count, first_cell
from ...compiler.dialect import Memory, inline, kernel
from ..abi.context_words import SYMMETRIES, SYMMETRY_COUNT

_MOST_STONES = 5


@inline
def distinct_moves(context: Memory, own: int, other: int, moves: int) -> int:
    return moves if count(own ^ other) > _MOST_STONES else _distinct(context, own, other, moves)


@kernel
def _distinct(context: Memory, own: int, other: int, moves: int) -> int:
    for images in range(SYMMETRIES, SYMMETRIES + 64 * context[SYMMETRY_COUNT], 64):
        if keeps_stones(context, images, own, other):
            for cell in range(64):
                image = context[images + cell]
                if image < cell and moves >> image & 1:
                    moves &= ~(1 << cell)
    return moves


@inline
def keeps_stones(context: Memory, images: int, own: int, other: int) -> bool:
    mine, theirs, walls = own & ~other, other & ~own, own & other
    return (
        image_of(context, images, mine) == mine
        and image_of(context, images, theirs) == theirs
        and image_of(context, images, walls) == walls  # a fixed pair leaves one on the board
    )


@inline
def image_of(context: Memory, images: int, cells: int) -> int:
    image = 0
    while cells:
        image |= 1 << context[images + first_cell(cells)]
        cells &= cells - 1
    return image
