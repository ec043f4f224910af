"""Kernels that ask an x86 processor what it can do. A bundle has no LLVM to ask for it."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from .dialect import export
from .primitives import WORD, primitive

_REGISTER = ir.IntType(32)


def _instruction(builder: Any, name: str, registers: str, *inputs: Any) -> Any:
    """Its results, of which `registers` lists first the outputs and then the inputs."""
    results = ir.LiteralStructType([_REGISTER] * registers.count("="))
    shape = ir.FunctionType(results, [_REGISTER] * len(inputs))
    return builder.asm(shape, name, registers, inputs, side_effect=True)


def _emit_cpuid(builder: Any, leaf: Any, register: Any) -> Any:
    inputs = builder.trunc(leaf, _REGISTER), _REGISTER(0)
    results = _instruction(builder, "cpuid", "={eax},={ebx},={ecx},={edx},{eax},{ecx}", *inputs)
    chosen = _REGISTER(0)
    for index in range(4):
        is_wanted = builder.icmp_unsigned("==", register, WORD(index))
        chosen = builder.select(is_wanted, builder.extract_value(results, index), chosen)
    return builder.zext(chosen, WORD)


def _emit_xgetbv(builder: Any) -> Any:
    results = _instruction(builder, "xgetbv", "={eax},={edx},{ecx}", _REGISTER(0))
    return builder.zext(builder.extract_value(results, 0), WORD)


_cpuid: Callable[[int, int], int] = primitive(int, [int, int], _emit_cpuid)
_xgetbv: Callable[[], int] = primitive(int, [], _emit_xgetbv)


@export
def cpuid(leaf: int, register: int) -> int:
    """The registers count from 0 for EAX to 3 for EDX."""
    return _cpuid(leaf, register)


@export
def saved_registers() -> int:
    """The kinds of register that the system saves for each thread. It needs OSXSAVE."""
    return _xgetbv()
