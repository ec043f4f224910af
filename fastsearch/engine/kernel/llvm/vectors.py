"""Vectors of 32 single-precision numbers, for the network. Memory holds them by vector index."""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir

from ...compiler.dialect import Memory, inline
from ...compiler.memory import vector_pointer
from ...compiler.primitives import WORD, call, overload, primitive, value_type
from ..abi.network_words import CHANNELS, VECTOR_BYTES
from .lanes import splat

_SINGLE, _DOUBLE = ir.FloatType(), ir.DoubleType()
_VECTOR = ir.VectorType(_SINGLE, CHANNELS)
_WORDS = VECTOR_BYTES // 8
_CHAINS = 2  # independent sums, so that one multiply-add need not wait for the last


class Vector(Protocol):
    def __add__(self, other: "Vector") -> "Vector": ...
    def __sub__(self, other: "Vector") -> "Vector": ...
    def __mul__(self, other: "Vector") -> "Vector": ...
    def __truediv__(self, other: "Vector") -> "Vector": ...


def _pointer(builder: Any, memory: Any, index: Any, kind: Any = _VECTOR) -> Any:
    return vector_pointer(builder, memory, index, kind, _WORDS)


def _load(builder: Any, memory: Any, index: Any) -> Any:
    return builder.load(_pointer(builder, memory, index), align=8)


def _store(builder: Any, memory: Any, index: Any, vector: Any) -> None:
    builder.store(vector, _pointer(builder, memory, index), align=8)


def _number(builder: Any, memory: Any, index: Any, channel: Any) -> Any:
    return builder.load(builder.gep(_pointer(builder, memory, index, _SINGLE), [channel]))


def _transform(builder: Any, weights: Any, matrix: Any, memory: Any, index: Any) -> Any:
    sums = [_VECTOR(None)] * _CHAINS
    for channel in range(CHANNELS):
        row = _load(builder, weights, builder.add(matrix, WORD(channel)))
        factor = splat(builder, _number(builder, memory, index, WORD(channel)), CHANNELS)
        terms = row, factor, sums[channel % _CHAINS]
        sums[channel % _CHAINS] = call(builder, f"llvm.fmuladd.v{CHANNELS}f32", _VECTOR, *terms)
    return builder.fadd(*sums)


def _where_greater(builder: Any, first: Any, second: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), then, otherwise)


value_type(Vector, _VECTOR)
overload(operator.add, Vector, [Vector, Vector], ir.IRBuilder.fadd)
overload(operator.sub, Vector, [Vector, Vector], ir.IRBuilder.fsub)
overload(operator.mul, Vector, [Vector, Vector], ir.IRBuilder.fmul)
overload(operator.truediv, Vector, [Vector, Vector], ir.IRBuilder.fdiv)

vector_at: Callable[[Memory, int], Vector] = primitive(Vector, [Memory, int], _load)
put_vector: Callable[[Memory, int, Vector], None] = primitive(None, [Memory, int, Vector], _store)
# One channel of the vector at an index.
number_at: Callable[[Memory, int, int], float] = primitive(
    float, [Memory, int, int], lambda b, *place: b.fpext(_number(b, *place), _DOUBLE)
)
filled: Callable[[float], Vector] = primitive(
    Vector, [float], lambda b, number: splat(b, b.fptrunc(number, _SINGLE), CHANNELS)
)
# The matrix that starts at one index, times the vector at another.
transformed: Callable[[Memory, int, Memory, int], Vector] = primitive(
    Vector, [Memory, int, Memory, int], _transform
)
# Channel by channel: the third where the first exceeds the second, and elsewhere the fourth.
where_greater: Callable[[Vector, Vector, Vector, Vector], Vector] = primitive(
    Vector, [Vector] * 4, _where_greater
)
square_root: Callable[[float], float] = primitive(
    float, [float], lambda b, number: call(b, "llvm.sqrt.f64", _DOUBLE, number)
)


@inline
def larger(first: Vector, second: Vector) -> Vector:
    return where_greater(first, second, first, second)


@inline
def rectified(vector: Vector) -> Vector:
    return larger(vector, filled(0.0))


@inline
def exponential(vector: Vector) -> Vector:
    """(1 + x / 256) ** 256, which needs no C library. It is neither 0 nor infinite."""
    most = filled(40.0)
    bounded = larger(where_greater(vector, most, most, vector), filled(-40.0))
    power = filled(1.0) + bounded * filled(1 / 256)
    for _ in range(8):
        power = power * power
    return power
