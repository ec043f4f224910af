"""One bitboard for each direction, side by side in a vector register.

The same code thus serves two directions or four, at one instruction a step.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir

from ...compiler.bits import signed
from ...compiler.dialect import Memory
from ...compiler.memory import element
from ...compiler.primitives import WORD, call, overload, primitive, value_type
from ..abi.variant import DIRECTIONS, K

WIDTH = len(DIRECTIONS)
STEPS = tuple(8 * down + right for down, right in DIRECTIONS)
VECTOR = ir.VectorType(WORD, WIDTH)
_INDEX = ir.IntType(32)


class Lanes(Protocol):
    def __and__(self, other: "Lanes") -> "Lanes": ...
    def __or__(self, other: "Lanes") -> "Lanes": ...
    def __xor__(self, other: "Lanes") -> "Lanes": ...
    def __invert__(self) -> "Lanes": ...


def shuffle(builder: Any, first: Any, second: Any, indices: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(indices))(indices))


def splat(builder: Any, value: Any, width: int = WIDTH) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, _INDEX(0))
    return shuffle(builder, single, single, [0] * width)


def _starts(down: int, right: int) -> int:
    cells = [(row, column) for row in range(8) for column in range(8)]
    last = K - 1
    return signed(
        sum(1 << 8 * r + c for r, c in cells if r + last * down < 8 and 0 <= c + last * right < 8)
    )


def _distance(builder: Any, cells: Any) -> Any:
    return builder.mul(splat(builder, cells), VECTOR(list(STEPS)))


def _total(builder: Any, lanes: Any) -> Any:
    total = WORD(0)
    for index in range(WIDTH):
        total = builder.add(total, builder.ctpop(builder.extract_element(lanes, _INDEX(index))))
    return total


def _crossings(builder: Any, lanes: Any) -> Any:
    once = twice = WORD(0)
    for index in range(WIDTH):
        bits = builder.extract_element(lanes, _INDEX(index))
        once, twice = builder.or_(once, bits), builder.or_(twice, builder.and_(once, bits))
    return twice


def _pointer(builder: Any, memory: Any, index: Any) -> Any:
    return builder.bitcast(element(builder, memory, index, WIDTH), VECTOR.as_pointer())


def _store(builder: Any, memory: Any, index: Any, lanes: Any) -> None:
    builder.store(lanes, _pointer(builder, memory, index), align=8)


value_type(Lanes, VECTOR)
for _operators, _instruction in (
    ((operator.and_, operator.iand), ir.IRBuilder.and_),
    ((operator.or_, operator.ior), ir.IRBuilder.or_),
    ((operator.xor, operator.ixor), ir.IRBuilder.xor),
):
    for _operator in _operators:
        overload(_operator, Lanes, [Lanes, Lanes], _instruction)
overload(operator.invert, Lanes, [Lanes], lambda b, lanes: b.xor(lanes, VECTOR([-1] * WIDTH)))

# The same bitboard in every direction.
spread: Callable[[int], Lanes] = primitive(Lanes, [int], splat)
# The cells from which K cells in line stay on the grid. There is no guard column to rely on.
window_starts: Callable[[], Lanes] = primitive(
    Lanes, [], lambda _: VECTOR([_starts(*direction) for direction in DIRECTIONS])
)
# Every bit moved so many cells along its lane's direction.
back: Callable[[Lanes, int], Lanes] = primitive(
    Lanes, [Lanes, int], lambda b, lanes, cells: b.lshr(lanes, _distance(b, cells))
)
ahead: Callable[[Lanes, int], Lanes] = primitive(
    Lanes, [Lanes, int], lambda b, lanes, cells: b.shl(lanes, _distance(b, cells))
)
lane: Callable[[Lanes, int], int] = primitive(
    int, [Lanes, int], lambda b, lanes, index: b.extract_element(lanes, index)
)
# The bits set in any lane; in two lanes or more; and how many are set in all.
merged: Callable[[Lanes], int] = primitive(
    int, [Lanes], lambda b, lanes: call(b, f"llvm.vector.reduce.or.v{WIDTH}i64", WORD, lanes)
)
crossings: Callable[[Lanes], int] = primitive(int, [Lanes], _crossings)
total: Callable[[Lanes], int] = primitive(int, [Lanes], _total)
with_lane: Callable[[Lanes, int, int], Lanes] = primitive(
    Lanes, [Lanes, int, int], lambda b, lanes, index, bits: b.insert_element(lanes, bits, index)
)
# A word for each direction, from an index on.
lanes_at: Callable[[Memory, int], Lanes] = primitive(
    Lanes, [Memory, int], lambda b, *place: b.load(_pointer(b, *place), align=8)
)
put_lanes: Callable[[Memory, int, Lanes], None] = primitive(None, [Memory, int, Lanes], _store)
