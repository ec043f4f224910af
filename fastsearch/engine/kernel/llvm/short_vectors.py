"""Vectors of signed 16-bit numbers, for the provers' models. Memory holds them by vector index.

Whole numbers give every processor the same bits, and so the same proofs.
"""

import operator
from collections.abc import Callable
from typing import Any, Generic, Protocol, Self, TypeVar

from llvmlite import ir

from ...compiler.dialect import Memory
from ...compiler.memory import vector_pointer
from ...compiler.primitives import WORD, call, overload, primitive, value_type
from ..abi.cost_words import EMBEDDING_BITS, VALUE_BITS, WEIGHT_BITS
from .lanes import shuffle, splat

_BYTE, _HALF, _INT = ir.IntType(8), ir.IntType(16), ir.IntType(32)


class Shorts(Protocol):
    def __add__(self, other: Self) -> Self: ...
    def __sub__(self, other: Self) -> Self: ...
    def __rshift__(self, bits: int) -> Self: ...


_V = TypeVar("_V", bound=Shorts)


class Arithmetic(Generic[_V]):
    """The primitives for vectors of one size. Sums that may wrap are twice as fast on some x86."""

    def __init__(self, kind: type[_V], channels: int, wrap: bool) -> None:
        self._channels, self._vector = channels, ir.VectorType(_HALF, channels)
        value_type(kind, self._vector)
        pair: list[object] = [kind, kind]
        overload(operator.add, kind, pair, ir.IRBuilder.add if wrap else _each("sadd.sat"))
        overload(operator.sub, kind, pair, ir.IRBuilder.sub if wrap else _each("ssub.sat"))
        overload(operator.rshift, kind, [kind, int], lambda b, v, n: b.ashr(v, self._fill(b, n)))
        self.at: Callable[[Memory, int], _V] = primitive(kind, [Memory, int], self._load)
        self.put: Callable[[Memory, int, _V], None] = primitive(
            None, [Memory, int, kind], self._store
        )
        # An embedding, from memory that holds vectors of signed bytes.
        self.bytes_at: Callable[[Memory, int], _V] = primitive(kind, [Memory, int], self._bytes)
        self.filled: Callable[[int], _V] = primitive(kind, [int], self._fill)
        self.larger: Callable[[_V, _V], _V] = primitive(kind, pair, _each("smax"))
        swapped = [channel ^ channels // 2 for channel in range(channels)]  # its halves
        self.turned: Callable[[_V], _V] = primitive(
            kind,
            [kind],
            lambda b, v: shuffle(b, v, v, swapped),
        )
        # The matrix that starts at one index, times the vector at another.
        self.transformed: Callable[[Memory, int, Memory, int], _V] = primitive(
            kind, [Memory, int, Memory, int], self._transform
        )
        self.dot: Callable[[_V, _V], int] = primitive(int, pair, _dot)

    def _pointer(self, builder: Any, memory: Any, index: Any, kind: Any) -> Any:
        return vector_pointer(builder, memory, index, kind, self._channels // 4)

    def _load(self, builder: Any, memory: Any, index: Any) -> Any:
        return builder.load(self._pointer(builder, memory, index, self._vector), align=8)

    def _store(self, builder: Any, memory: Any, index: Any, vector: Any) -> None:
        builder.store(vector, self._pointer(builder, memory, index, self._vector), align=8)

    def _fill(self, builder: Any, number: Any) -> Any:
        return splat(builder, builder.trunc(number, _HALF), self._channels)

    def _bytes(self, builder: Any, memory: Any, index: Any) -> Any:
        kind = ir.VectorType(_BYTE, self._channels)
        pointer = vector_pointer(builder, memory, index, kind, self._channels // 8)
        shift = self._vector([VALUE_BITS - EMBEDDING_BITS] * self._channels)
        return builder.shl(builder.sext(builder.load(pointer, align=8), self._vector), shift)

    def _transform(self, builder: Any, weights: Any, matrix: Any, memory: Any, index: Any) -> Any:
        channels, pairs = self._channels, self._pointer(builder, memory, index, _INT)

        def ints(number: int) -> Any:
            return ir.VectorType(_INT, channels)([number] * channels)

        sums = ints(1 << WEIGHT_BITS - 1)  # to round
        for pair in range(channels // 2):
            low, high = (
                self._load(builder, weights, builder.add(matrix, WORD(2 * pair + n)))
                for n in (0, 1)
            )
            given = splat(builder, builder.load(builder.gep(pairs, [WORD(pair)])), channels)
            rows = shuffle(builder, low, high, list(range(2 * channels)))
            products = _paired_products(builder, rows, builder.bitcast(given, rows.type))
            sums = builder.add(sums, products)
        sums = _each("smin")(builder, builder.ashr(sums, ints(WEIGHT_BITS)), ints(2**15 - 1))
        return builder.trunc(_each("smax")(builder, sums, ints(-(2**15))), self._vector)


def _each(name: str) -> Callable[..., Any]:
    def emit(builder: Any, first: Any, second: Any) -> Any:
        kind = first.type
        return call(builder, f"llvm.{name}.v{kind.count}{kind.element}", kind, first, second)

    return emit


def _paired_products(builder: Any, first: Any, second: Any) -> Any:
    """Each two neighbouring products summed in 32 bits, which x86 does in one instruction."""
    size = first.type.count
    wide = ir.VectorType(_INT, size)
    products = builder.mul(builder.sext(first, wide), builder.sext(second, wide))
    halves = (shuffle(builder, products, products, list(range(odd, size, 2))) for odd in (0, 1))
    return builder.add(*halves)


def _dot(builder: Any, first: Any, second: Any) -> Any:
    products = _paired_products(builder, first, second)
    total = call(builder, f"llvm.vector.reduce.add.v{products.type.count}i32", _INT, products)
    return builder.sext(total, WORD)
