"""`Memory` in kernels: a bare pointer, which the checked build pairs with its number of words."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from .dialect import Memory, inline
from .faults import CHECKED, require
from .primitives import WORD, call, overload, primitive, value_type

_POINTER, _INT = WORD.as_pointer(), ir.IntType(32)
_BOUNDED = ir.LiteralStructType([_POINTER, WORD])


def element(builder: Any, memory: Any, index: Any, words: int | Any = 1) -> Any:
    """A pointer to so many words from `index` on. Every access to memory goes through this."""
    if CHECKED:
        memory, size = builder.extract_value(memory, 0), builder.extract_value(memory, 1)
        end = builder.add(index, WORD(words) if isinstance(words, int) else words)
        inside = builder.icmp_unsigned("<=", index, size), builder.icmp_unsigned("<=", end, size)
        require(builder, builder.and_(*inside), "an index is out of bounds")
    return builder.gep(memory, [index])


def _memory(builder: Any, pointer: Any, words: Any) -> Any:
    if not CHECKED:
        return pointer
    require(builder, builder.icmp_unsigned("!=", pointer, _POINTER(None)), "an address is 0")
    return builder.insert_value(builder.insert_value(_BOUNDED(None), pointer, 0), words, 1)


def vector_pointer(builder: Any, memory: Any, index: Any, kind: Any, words: int) -> Any:
    first = element(builder, memory, builder.mul(index, WORD(words)), words)
    return builder.bitcast(first, kind.as_pointer())


def _narrow(size: int) -> Callable[..., Any]:
    def emit(builder: Any, memory: Any, index: Any) -> Any:
        element(builder, memory, builder.udiv(index, WORD(8 // size)))  # for its check of bounds
        kind = ir.IntType(8 * size).as_pointer()
        first = builder.bitcast(element(builder, memory, WORD(0)), kind)
        return builder.zext(builder.load(builder.gep(first, [index])), WORD)

    return emit


def _prefetch(builder: Any, memory: Any) -> None:
    first = element(builder, memory, WORD(0))
    call(builder, "llvm.prefetch.p0", ir.VoidType(), first, _INT(0), _INT(3), _INT(1))


def _swap_if(builder: Any, memory: Any, expected: Any, new: Any) -> Any:
    swap = builder.cmpxchg(element(builder, memory, WORD(0)), expected, new, "acq_rel", "acquire")
    return builder.extract_value(swap, 1)


def _call_address(builder: Any, address: Any, first: Any, second: Any) -> None:
    function = builder.inttoptr(address, ir.FunctionType(_INT, [WORD, WORD]).as_pointer())
    builder.call(function, [first, second])


value_type(Memory, _BOUNDED if CHECKED else _POINTER)
overload(operator.getitem, int, [Memory, int], lambda b, *place: b.load(element(b, *place)))
overload(
    operator.setitem,
    None,
    [Memory, int, int],
    lambda b, memory, index, word: b.store(word, element(b, memory, index)),
)

# So many words at an address; and so many words of other memory, from an index on.
memory_at: Callable[[int, int], Memory] = primitive(
    Memory, [int, int], lambda b, address, words: _memory(b, b.inttoptr(address, _POINTER), words)
)
part_of: Callable[[Memory, int, int], Memory] = primitive(
    Memory,
    [Memory, int, int],
    lambda b, memory, index, words: _memory(b, element(b, memory, index, words), words),
)
address_of: Callable[[Memory, int], int] = primitive(
    int, [Memory, int], lambda b, *place: b.ptrtoint(element(b, *place), WORD)
)
# Unsigned numbers of 8, 16 and 32 bits. The index counts them.
byte_at: Callable[[Memory, int], int] = primitive(int, [Memory, int], _narrow(1))
uint16_at: Callable[[Memory, int], int] = primitive(int, [Memory, int], _narrow(2))
uint32_at: Callable[[Memory, int], int] = primitive(int, [Memory, int], _narrow(4))
prefetch: Callable[[Memory], None] = primitive(None, [Memory], _prefetch)
# Call the C function at an address, with two arguments.
call_address: Callable[[int, int, int], None] = primitive(None, [int, int, int], _call_address)

# Words that other threads use. A plain load could be hoisted or reordered.
load_shared: Callable[[Memory, int], int] = primitive(
    int, [Memory, int], lambda b, *place: b.load_atomic(element(b, *place), "acquire", 8)
)
store_shared: Callable[[Memory, int, int], None] = primitive(
    None,
    [Memory, int, int],
    lambda b, memory, index, word: b.store_atomic(word, element(b, memory, index), "release", 8),
)
swap_if: Callable[[Memory, int, int], bool] = primitive(bool, [Memory, int, int], _swap_if)


@inline
def aligned_part(memory: Memory, index: int, words: int) -> Memory:
    """As `part_of`, but from the next cache line, which is at most 7 words on."""
    return part_of(memory, index + (-address_of(memory, index) >> 3 & 7), words)
