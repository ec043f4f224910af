"""A unit is machine code that is compiled, cached and loaded by itself."""

import ctypes
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeAlias

Words: TypeAlias = "ctypes.Array[ctypes.c_int64]"  # a kernel's `Memory`
VARIANT_VARIABLE, CHECKED_VARIABLE = "FASTSEARCH_VARIANT", "FASTSEARCH_CHECKED"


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
