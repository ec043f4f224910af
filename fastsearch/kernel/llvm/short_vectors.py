"""Vectors of 16 signed 16-bit numbers, for the cost model. Memory holds them by vector index.

Whole numbers give every processor the same bits, and so the same proofs.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir

from ...compiler.dialect import Memory
from ...compiler.memory import vector_pointer
from ...compiler.primitives import WORD, call, overload, primitive, value_type
from ..abi.cost_words import CHANNELS, EMBEDDING_BITS, VALUE_BITS, VECTOR_WORDS, WEIGHT_BITS
from .lanes import shuffle, splat

_HALF, _INT = ir.IntType(16), ir.IntType(32)
_VECTOR, _BYTES = ir.VectorType(_HALF, CHANNELS), ir.VectorType(ir.IntType(8), CHANNELS)
_SUMS = ir.VectorType(_INT, CHANNELS)


class Short(Protocol):
    """Sums saturate."""

    def __add__(self, other: "Short") -> "Short": ...
    def __sub__(self, other: "Short") -> "Short": ...


def _load(builder: Any, memory: Any, index: Any) -> Any:
    return builder.load(vector_pointer(builder, memory, index, _VECTOR, VECTOR_WORDS), align=8)


def _store(builder: Any, memory: Any, index: Any, vector: Any) -> None:
    builder.store(vector, vector_pointer(builder, memory, index, _VECTOR, VECTOR_WORDS), align=8)


def _load_bytes(builder: Any, memory: Any, index: Any) -> Any:
    stored = builder.load(vector_pointer(builder, memory, index, _BYTES, CHANNELS // 8), align=8)
    shift = _VECTOR([VALUE_BITS - EMBEDDING_BITS] * CHANNELS)
    return builder.shl(builder.sext(stored, _VECTOR), shift)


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


def _transform(builder: Any, weights: Any, matrix: Any, bias: Any, memory: Any, index: Any) -> Any:
    pairs = vector_pointer(builder, memory, index, _INT, VECTOR_WORDS)
    both = ir.VectorType(_HALF, 2 * CHANNELS)
    sums = builder.sext(_load(builder, weights, bias), _SUMS)
    sums = builder.shl(sums, _SUMS([VALUE_BITS] * CHANNELS))
    sums = builder.add(sums, _SUMS([1 << WEIGHT_BITS - 1] * CHANNELS))  # to round
    for pair in range(CHANNELS // 2):
        low, high = (
            _load(builder, weights, builder.add(matrix, WORD(2 * pair + n))) for n in (0, 1)
        )
        given = splat(builder, builder.load(builder.gep(pairs, [WORD(pair)])), CHANNELS)
        rows = shuffle(builder, low, high, list(range(both.count)))
        sums = builder.add(sums, _paired_products(builder, rows, builder.bitcast(given, both)))
    sums = builder.ashr(sums, _SUMS([WEIGHT_BITS] * CHANNELS))
    sums = _each("smin")(builder, sums, _SUMS([2**15 - 1] * CHANNELS))
    return builder.trunc(_each("smax")(builder, sums, _SUMS([-(2**15)] * CHANNELS)), _VECTOR)


def _dot(builder: Any, first: Any, second: Any) -> Any:
    products = _paired_products(builder, first, second)
    total = call(builder, f"llvm.vector.reduce.add.v{CHANNELS // 2}i32", _INT, products)
    return builder.sext(total, WORD)


value_type(Short, _VECTOR)
overload(operator.add, Short, [Short, Short], _each("sadd.sat"))
overload(operator.sub, Short, [Short, Short], _each("ssub.sat"))

short_at: Callable[[Memory, int], Short] = primitive(Short, [Memory, int], _load)
put_short: Callable[[Memory, int, Short], None] = primitive(None, [Memory, int, Short], _store)
# An embedding, from memory that holds vectors of signed bytes.
bytes_at: Callable[[Memory, int], Short] = primitive(Short, [Memory, int], _load_bytes)
zeros: Callable[[], Short] = primitive(Short, [], lambda _: _VECTOR(None))
larger: Callable[[Short, Short], Short] = primitive(Short, [Short, Short], _each("smax"))
# Of weights, matrix, bias, values and index: that matrix times that value, plus that bias.
transformed: Callable[[Memory, int, int, Memory, int], Short] = primitive(
    Short, [Memory, int, int, Memory, int], _transform
)
dot: Callable[[Short, Short], int] = primitive(int, [Short, Short], _dot)
