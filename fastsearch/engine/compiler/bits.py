"""Single instructions on 64-bit words. Every integer in a kernel is signed, boards included."""

from collections.abc import Callable

from llvmlite import ir

from .dialect import inline
from .primitives import WORD, primitive


def signed(word: int) -> int:
    """A 64-bit constant as kernels hold it. Numba would make a mixed sum a float."""
    return word - (word >> 63 << 64)


count: Callable[[int], int] = primitive(int, [int], lambda b, bits: b.ctpop(bits))
# The number of the lowest set bit; 64 for no bits.
first_cell: Callable[[int], int] = primitive(
    int, [int], lambda b, bits: b.cttz(bits, ir.IntType(1)(0))
)
bit_length: Callable[[int], int] = primitive(
    int, [int], lambda b, bits: b.sub(WORD(64), b.ctlz(bits, ir.IntType(1)(0)))
)
shift_down: Callable[[int, int], int] = primitive(int, [int, int], lambda b, x, n: b.lshr(x, n))


@inline
def lowest(bits: int) -> int:
    return bits & -bits


@inline
def several(bits: int) -> bool:
    return bits & (bits - 1) != 0


@inline
def bit(cell: int) -> int:
    """The bitboard of one cell; empty for NO_CELL."""
    return 1 << cell if cell < 64 else 0


@inline
def byte(word: int, index: int) -> int:
    return word >> 8 * index & 255


@inline
def with_byte(word: int, index: int, value: int) -> int:
    return word & ~(255 << 8 * index) | value << 8 * index
