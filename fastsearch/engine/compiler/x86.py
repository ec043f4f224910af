"""The levels of x86-64 processors, and which one this processor reaches."""

# mypy: disable-error-code="empty-body"

from typing import NamedTuple

from .unit import Unit

LEVELS = V2, V3 = "x86-64-v2", "x86-64-v3"  # as LLVM names them
_EAX, _EBX, _ECX = range(3)
_EXTENDED = 0x8000_0000
_VECTOR_REGISTERS = 0b110  # XMM and YMM


class CpuidKernel(Unit):
    sources = (f"{__package__}.cpuid",)
    effort = 0.1

    def cpuid(self, leaf: int, register: int) -> int: ...
    def saved_registers(self) -> int: ...


class _Feature(NamedTuple):
    """Where the instruction `cpuid` reports it."""

    leaf: int
    register: int
    bit: int


# What each level adds, as the x86-64 psABI defines them.
_V2 = {
    "SSE3": _Feature(1, _ECX, 0),
    "SSSE3": _Feature(1, _ECX, 9),
    "CMPXCHG16B": _Feature(1, _ECX, 13),
    "SSE4.1": _Feature(1, _ECX, 19),
    "SSE4.2": _Feature(1, _ECX, 20),
    "POPCNT": _Feature(1, _ECX, 23),
    "LAHF": _Feature(_EXTENDED + 1, _ECX, 0),
}
_V3 = {
    "FMA": _Feature(1, _ECX, 12),
    "MOVBE": _Feature(1, _ECX, 22),
    "OSXSAVE": _Feature(1, _ECX, 27),
    "AVX": _Feature(1, _ECX, 28),
    "F16C": _Feature(1, _ECX, 29),
    "BMI1": _Feature(7, _EBX, 3),
    "AVX2": _Feature(7, _EBX, 5),
    "BMI2": _Feature(7, _EBX, 8),
    "LZCNT": _Feature(_EXTENDED + 1, _ECX, 5),
}


def level(processor: CpuidKernel) -> str | None:
    """One of `LEVELS`, or None for a processor that reaches none of them."""

    def has(feature: _Feature) -> bool:
        # Past its last leaf, a processor answers with another leaf's bits.
        if feature.leaf > processor.cpuid(feature.leaf & _EXTENDED, _EAX):
            return False
        return bool(processor.cpuid(feature.leaf, feature.register) >> feature.bit & 1)

    if not all(map(has, _V2.values())):
        return None
    if not all(map(has, _V3.values())):
        return V2
    return V3 if processor.saved_registers() & _VECTOR_REGISTERS == _VECTOR_REGISTERS else V2
