"""A unit is machine code that is compiled, cached and loaded by itself."""

import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeAlias

Words: TypeAlias = "ctypes.Array[ctypes.c_int64]"  # a kernel's `Memory`
AddressOf: TypeAlias = Callable[[str], int]  # finds a symbol in loaded code
VARIANT_VARIABLE, CHECKED_VARIABLE = "FASTSEARCH_VARIANT", "FASTSEARCH_CHECKED"
CPU_VARIABLE = "FASTSEARCH_CPU"
GENERIC = "generic"  # LLVM's name for what every processor of a family can run


class Unit:
    """The exports of its `sources`, with whatever they call.

    Loading binds each method to the kernel of its name, and fails unless their signatures agree.
    """

    sources: ClassVar[tuple[str, ...]]
    effort: ClassVar[float] = 1  # rough seconds to compile, for sharing units among the cores


class Variant(NamedTuple):
    """One way to build a folder of kernels."""

    folder: Path
    name: str  # the kernels read it from VARIANT_VARIABLE as they are compiled
    checked: bool = False


def symbol_of(export: str) -> str:
    return f"fastsearch_{export}"
