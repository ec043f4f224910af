"""The fine clock that kernels read without the GIL: a public function of the operating system."""

import ctypes
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

_BILLION = 1_000_000_000


class Clock(NamedTuple):
    """`function(argument(reading), reading)` fills two words: billions of ticks, and ticks."""

    function: Any
    argument: Callable[[int], int]
    ticks_a_second: int

    @property
    def address(self) -> int:
        return ctypes.cast(self.function, ctypes.c_void_p).value or 0

    def ticks_at(self, moment: int) -> int:
        """What it will read when `time.perf_counter_ns` reads `moment`."""
        reading = (ctypes.c_int64 * 2)()
        self.function(self.argument(ctypes.addressof(reading)), ctypes.addressof(reading))
        ahead = (moment - time.perf_counter_ns()) * self.ticks_a_second // _BILLION
        return int(reading[0] * _BILLION + reading[1] + ahead)


@cache
def system_clock() -> Clock:
    shape = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int64, ctypes.c_int64)
    if sys.platform == "win32":
        library, rate = ctypes.WinDLL("kernel32"), ctypes.c_int64()
        library.QueryPerformanceFrequency(ctypes.byref(rate))
        # It takes only the address of the ticks, and ignores the second argument.
        return Clock(shape(("QueryPerformanceCounter", library)), lambda at: at + 8, rate.value)
    else:
        # On a Mac, only the first of these counts nanoseconds.
        kind = getattr(time, "CLOCK_UPTIME_RAW", time.CLOCK_MONOTONIC)
        return Clock(shape(("clock_gettime", ctypes.CDLL(None))), lambda _: kind, _BILLION)
