"""The cost model's vectors in single precision, for slopes. Memory holds them by vector index."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, Protocol

from llvmlite import ir

from fastsearch.compiler.dialect import Memory
from fastsearch.compiler.memory import vector_pointer
from fastsearch.compiler.primitives import WORD, overload, primitive, value_type
from fastsearch.kernel.abi.cost_words import CHANNELS, VALUE_BITS
from fastsearch.kernel.llvm.lanes import splat
from fastsearch.kernel.llvm.short_vectors import Short

FLOAT_WORDS = CHANNELS // 2
_UNIT = 1 / (1 << VALUE_BITS)
_SINGLE = ir.FloatType()
_VECTOR = ir.VectorType(_SINGLE, CHANNELS)


class Floats(Protocol):
    def __add__(self, other: "Floats") -> "Floats": ...
    def __mul__(self, other: "Floats") -> "Floats": ...


def _load(builder: Any, memory: Any, index: Any) -> Any:
    return builder.load(vector_pointer(builder, memory, index, _VECTOR, FLOAT_WORDS), align=8)


def _store(builder: Any, memory: Any, index: Any, vector: Any) -> None:
    builder.store(vector, vector_pointer(builder, memory, index, _VECTOR, FLOAT_WORDS), align=8)


def _channel(builder: Any, vector: Any, channel: Any) -> Any:
    return splat(builder, builder.extract_element(vector, channel), CHANNELS)


def _transform(builder: Any, weights: Any, matrix: Any, vector: Any) -> Any:
    terms = (
        builder.fmul(_load(builder, weights, builder.add(matrix, n)), _channel(builder, vector, n))
        for n in map(WORD, range(CHANNELS))
    )
    return reduce(builder.fadd, terms)


def _where_positive(builder: Any, gate: Any, vector: Any) -> Any:
    return builder.select(builder.icmp_signed(">", gate, gate.type(None)), vector, _VECTOR(None))


value_type(Floats, _VECTOR)
overload(operator.add, Floats, [Floats, Floats], ir.IRBuilder.fadd)
overload(operator.mul, Floats, [Floats, Floats], ir.IRBuilder.fmul)

floats_at: Callable[[Memory, int], Floats] = primitive(Floats, [Memory, int], _load)
put_floats: Callable[[Memory, int, Floats], None] = primitive(None, [Memory, int, Floats], _store)
# What the model's whole numbers stand for.
as_floats: Callable[[Short], Floats] = primitive(
    Floats,
    [Short],
    lambda b, vector: b.fmul(b.sitofp(vector, _VECTOR), _VECTOR([_UNIT] * CHANNELS)),
)
repeated: Callable[[float], Floats] = primitive(
    Floats, [float], lambda b, number: splat(b, b.fptrunc(number, _SINGLE), CHANNELS)
)
# One channel, in every channel.
channel_of: Callable[[Floats, int], Floats] = primitive(Floats, [Floats, int], _channel)
# The matrix that starts at an index, times the vector.
transformed: Callable[[Memory, int, Floats], Floats] = primitive(
    Floats, [Memory, int, Floats], _transform
)
# Channel by channel: the second where the first is positive, and elsewhere 0.
where_positive: Callable[[Short, Floats], Floats] = primitive(
    Floats, [Short, Floats], _where_positive
)
