"""How a front shows that code is being compiled, which only a machine's first run waits for."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

notice: Callable[[], AbstractContextManager[object]] = nullcontext
"""The loader compiles inside `notice()`. A front replaces it."""
