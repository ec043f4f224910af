"""Vectors of 16 single-precision numbers, for the cost model. Memory holds them by vector index.

No operation is fused or reordered, so every processor gets the same bits, and the same proofs.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir

from ..abi.cost_words import CHANNELS, VECTOR_WORDS
from ..abi.dialect import Memory
from .lanes import shuffle, splat
from .memory import element
from .primitives import WORD, overload, primitive, value_type

_SINGLE, _INDEX = ir.FloatType(), ir.IntType(32)
_VECTOR, _BYTES = ir.VectorType(_SINGLE, CHANNELS), ir.VectorType(ir.IntType(8), CHANNELS)


class Short(Protocol):
    def __add__(self, other: "Short") -> "Short": ...
    def __mul__(self, other: "Short") -> "Short": ...


def _pointer(builder: Any, memory: Any, index: Any, kind: Any, words: int = VECTOR_WORDS) -> Any:
    first = element(builder, memory, builder.mul(index, WORD(words)), words)
    return builder.bitcast(first, kind.as_pointer())


def _load(builder: Any, memory: Any, index: Any) -> Any:
    return builder.load(_pointer(builder, memory, index, _VECTOR), align=8)


def _store(builder: Any, memory: Any, index: Any, vector: Any) -> None:
    builder.store(vector, _pointer(builder, memory, index, _VECTOR), align=8)


def _load_bytes(builder: Any, memory: Any, index: Any) -> Any:
    stored = builder.load(_pointer(builder, memory, index, _BYTES, CHANNELS // 8), align=8)
    return builder.sitofp(stored, _VECTOR)


def _repeat(builder: Any, memory: Any, index: Any, channel: Any) -> Any:
    number = builder.load(builder.gep(_pointer(builder, memory, index, _SINGLE), [channel]))
    return splat(builder, number, CHANNELS)


def _transform(builder: Any, weights: Any, matrix: Any, memory: Any, index: Any) -> Any:
    terms = [
        builder.fmul(
            _load(builder, weights, builder.add(matrix, WORD(channel))),
            _repeat(builder, memory, index, WORD(channel)),
        )
        for channel in range(CHANNELS)
    ]
    while len(terms) > 1:  # by pairs, so that few additions wait for another
        terms = [*terms[2:], builder.fadd(*terms[:2])]
    return terms[0]


def _sum(builder: Any, vector: Any) -> Any:
    while (size := vector.type.count) > 1:
        halves = list(range(size // 2)), list(range(size // 2, size))
        vector = builder.fadd(*(shuffle(builder, vector, vector, half) for half in halves))
    return builder.fpext(builder.extract_element(vector, _INDEX(0)), ir.DoubleType())


def _where_positive(builder: Any, gate: Any, vector: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", gate, _VECTOR(None)), vector, _VECTOR(None))


value_type(Short, _VECTOR)
overload(operator.add, Short, [Short, Short], ir.IRBuilder.fadd)
overload(operator.mul, Short, [Short, Short], ir.IRBuilder.fmul)

short_at: Callable[[Memory, int], Short] = primitive(Short, [Memory, int], _load)
put_short: Callable[[Memory, int, Short], None] = primitive(None, [Memory, int, Short], _store)
# From memory that holds vectors of signed bytes.
bytes_at: Callable[[Memory, int], Short] = primitive(Short, [Memory, int], _load_bytes)
# One channel of the vector at an index, in every channel.
channel_at: Callable[[Memory, int, int], Short] = primitive(Short, [Memory, int, int], _repeat)
repeated: Callable[[float], Short] = primitive(
    Short, [float], lambda b, number: splat(b, b.fptrunc(number, _SINGLE), CHANNELS)
)
# The matrix that starts at one index, times the vector at another.
transformed: Callable[[Memory, int, Memory, int], Short] = primitive(
    Short, [Memory, int, Memory, int], _transform
)
channel_sum: Callable[[Short], float] = primitive(float, [Short], _sum)
# Channel by channel: the second where the first is positive, and elsewhere 0.
where_positive: Callable[[Short, Short], Short] = primitive(Short, [Short, Short], _where_positive)
