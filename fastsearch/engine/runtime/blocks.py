"""Memory that both Python and the kernels use."""

import ctypes
import mmap
from collections.abc import Sequence

from ..compiler.unit import Words


def words_of(values: Sequence[int]) -> Words:
    """New memory for a kernel."""
    return (ctypes.c_int64 * len(values))(*values)


def words_from(packed: bytes) -> Words:
    return (ctypes.c_int64 * (len(packed) // 8)).from_buffer_copy(packed)


class Block:
    """Zeroed memory on a page boundary, so that no vector straddles a cache line.

    Python indexes `words`, and a kernel takes `for_kernel`.
    """

    def __init__(self, size: int) -> None:
        private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
        self.memory = mmap.mmap(-1, size, **private)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        self.words = memoryview(self.memory).cast("q")
        self.for_kernel: Words = (ctypes.c_int64 * (size // 8)).from_buffer(self.memory)
