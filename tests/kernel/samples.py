"""Kernels that try the compiler itself."""

from fastsearch.engine.compiler.bits import first_cell, shift_down, signed
from fastsearch.engine.compiler.dialect import Memory, export, inline, kernel
from fastsearch.engine.compiler.memory import load_shared, part_of
from fastsearch.engine.kernel.llvm.vectors import filled, put_vector

MIXER, SQUARES = signed(0x9E3779B97F4A7C15), (0, 1, 4, 9)


@export
def mixed(first: int, second: int) -> int:
    return (first * MIXER + second) * first - shift_down(second, 7) + (first >> 3 << 9)


@export
def grows(word: int) -> int:
    """LLVM would fold this to 1 if it were told that sums never wrap."""
    return int(word + 1 > word)


@export
def divided(first: int, second: int) -> int:
    return first // second * 1000 + first % second


@export
def clamped(word: int, low: int, high: int) -> int:
    return abs(min(max(word, low), high)) + int(abs(min(0.5, word)) * 4)


@export
def square(index: int) -> int:
    return SQUARES[index & 3]


@export
def is_even(number: int) -> int:
    return 1 if number == 0 else int(_is_odd(number - 1))


@kernel
def _is_odd(number: int) -> bool:
    return number != 0 and is_even(number - 1) != 0


@export
def by_keywords(word: int) -> int:
    return _difference(less=1, more=word)


@inline
def _difference(more: int, less: int) -> int:
    return more - less


@export
def fill(memory: Memory, words: int, value: int) -> None:
    for index in range(words):
        _put(memory, index, value)


@kernel
def _put(memory: Memory, index: int, value: int) -> None:
    memory[index] = value


@export
def read_part(memory: Memory, start: int, index: int) -> int:
    return load_shared(part_of(memory, start, 2), index)


@export
def clear_vector(memory: Memory, index: int) -> None:
    put_vector(memory, index, filled(0.0))


@export
def lowest_cell(bits: int) -> int:
    assert bits, "no bits"
    return first_cell(bits)


@export
def shifted(cell: int) -> int:
    return 1 << cell
