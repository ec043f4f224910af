"""Marks a function as a kernel. Marking compiles nothing, so Python can call a simple one too."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
KERNELS: dict[Callable[..., Any], str] = {}  # each with the name of its mark


class Memory(Protocol):
    """A pointer to 64-bit words. Only the checked build knows how many, and tests each index."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


def inline(function: Function) -> Function:
    """A kernel that is copied into its callers."""
    KERNELS[function] = "inline"
    return function


def kernel(function: Function) -> Function:
    """A kernel that only other kernels call."""
    KERNELS[function] = "kernel"
    return function


def export(function: Function) -> Function:
    """A kernel that Python calls too. It takes `int` and `Memory`, and returns `int` or `None`."""
    KERNELS[function] = "export"
    return function
