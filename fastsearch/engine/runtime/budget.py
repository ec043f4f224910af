"""When a search must end: its deadline, its node limit and the user's stop."""

import ctypes
import threading
import time
from typing import NamedTuple

from ...core.errors import FastsearchError
from ...core.values import Limits

UNLIMITED = 1 << 62


class Stop:
    """Ends a search from another thread."""

    def __init__(self) -> None:
        self._flag = ctypes.c_int64(0)

    @property
    def _event(self) -> threading.Event:
        """Made on first use, since it takes as long as a short solve."""
        event: threading.Event = vars(self).setdefault("event", threading.Event())
        return event

    def set(self) -> None:
        self._flag.value = 1
        self._event.set()

    def is_set(self) -> bool:
        return bool(self._flag.value)

    def wait(self, timeout: float | None = None) -> bool:
        return self._event.wait(timeout)

    @property
    def address(self) -> int:
        """Where the kernels read the flag."""
        return ctypes.addressof(self._flag)


class Budget(NamedTuple):
    """The limits of one search. Times are readings of `time.perf_counter_ns`."""

    began: int
    deadline: int
    nodes: int
    stop: Stop

    @staticmethod
    def start(limits: Limits, stop: Stop | None = None, overhead: float = 0.0) -> "Budget":
        if not isinstance(limits, Limits):
            raise FastsearchError(f"limits are such as Limits(time=1), not {limits!r:.40}")
        if stop is not None and not isinstance(stop, Stop):
            raise FastsearchError(f"stop must be a fastsearch.Stop, not {type(stop).__name__}")
        began, deadline = time.perf_counter_ns(), UNLIMITED
        if limits.time is not None:
            seconds = max(0.0, min(limits.time, 1e9) - overhead)
            # A busy machine can keep a thread waiting for some tens of milliseconds.
            margin = min(0.6 * seconds, 0.025 + 0.015 * min(seconds, 5))
            deadline = began + int(1e9 * (seconds - margin))
        nodes = UNLIMITED if limits.nodes is None else min(int(limits.nodes), UNLIMITED)
        return Budget(began, deadline, nodes, stop or Stop())

    @property
    def nanoseconds(self) -> int:
        """The whole time allowed."""
        return self.deadline - self.began

    @property
    def seconds(self) -> float:
        """The time used so far."""
        return (time.perf_counter_ns() - self.began) / 1e9

    @property
    def seconds_left(self) -> float:
        return (self.deadline - time.perf_counter_ns()) / 1e9

    def share(self, fraction: float) -> "Budget":
        """The first part of this budget."""
        deadline = self.deadline
        if deadline != UNLIMITED:
            deadline = self.began + int(fraction * (deadline - self.began))
        return Budget(self.began, deadline, int(fraction * self.nodes), self.stop)
