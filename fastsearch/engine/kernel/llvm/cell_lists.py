"""Memory that holds an unsigned number of 32 bits for each cell."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from ...compiler.dialect import Memory
from ...compiler.memory import vector_pointer
from ...compiler.primitives import WORD, call, primitive
from ..abi.draw_words import LIST_WORDS

_NUMBER = ir.IntType(32)
_LIST = ir.VectorType(_NUMBER, 64)


def _pointer(builder: Any, memory: Any, kind: Any = _LIST) -> Any:
    return vector_pointer(builder, memory, WORD(0), kind, LIST_WORDS)


def _least(builder: Any, memory: Any) -> Any:
    numbers = builder.load(_pointer(builder, memory), align=8)
    return builder.zext(call(builder, "llvm.vector.reduce.umin.v64i32", _NUMBER, numbers), WORD)


def _put(builder: Any, memory: Any, cell: Any, number: Any) -> None:
    place = builder.gep(_pointer(builder, memory, _NUMBER), [builder.and_(cell, WORD(63))])
    builder.store(builder.trunc(number, _NUMBER), place)


def _copy(builder: Any, source: Any, target: Any) -> None:
    numbers = builder.load(_pointer(builder, source), align=8)
    builder.store(numbers, _pointer(builder, target), align=8)


least_in: Callable[[Memory], int] = primitive(int, [Memory], _least)
put_in_list: Callable[[Memory, int, int], None] = primitive(None, [Memory, int, int], _put)
copy_list: Callable[[Memory, Memory], None] = primitive(None, [Memory, Memory], _copy)
# Every number becomes the largest.
clear_list: Callable[[Memory], None] = primitive(
    None, [Memory], lambda b, memory: b.store(_LIST([-1] * 64), _pointer(b, memory), align=8)
)
