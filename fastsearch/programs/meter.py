"""Telling a slow program from a busy machine."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

from ..system.cores import throttled_seconds

_TELLS_WAITS = os.path.exists("/proc/thread-self/schedstat")
_LEAST_SHARE = 0.02  # of the time is always its own, so that no wait is endless
_BUSY = 0.1  # a machine that is idle for less of the time has no core to spare


class Usage(NamedTuple):
    """Seconds on a processor by process, and seconds in the queue for one by thread."""

    processor: dict[int, float]
    queued: dict[int, float]


class Meter:
    """What was used between the first `look` and the last.

    `is_working` says whether it ran, or wanted to, between the last two looks. Whoever looks adds
    the seconds for which it `stood_still` itself, as after Ctrl-Z, and could time nothing.
    """

    def __init__(self, usage: Callable[[], Usage]) -> None:
        self.processor = self.stood_still = 0.0
        self.is_working = True
        self._usage = usage
        self._began: float | None = None
        self._first = self._last = Usage({}, {})
        self._looked = self._wanted = self._waited = self._idle = self._throttled = 0.0

    @property
    def held_up(self) -> float:
        """The seconds that are not its own: other work, a quota or a suspension took them."""
        return self._waited + self.stood_still

    def look(self) -> None:
        now, usage, throttled = time.monotonic(), self._usage(), throttled_seconds()
        idle = 0.0 if _TELLS_WAITS else psutil.cpu_times().idle / (os.cpu_count() or 1)
        if self._began is None:
            self._began = self._looked = now
            self._first, self._idle, self._throttled = usage, idle, throttled
            return
        # What has ended since the last look still counts.
        self._last = Usage(*(old | new for old, new in zip(self._last, usage, strict=True)))
        self.processor, queued = (
            sum(seconds - first.get(key, 0) for key, seconds in last.items())
            for first, last in zip(self._first, self._last, strict=True)
        )
        wanted = self.processor + queued
        self.is_working = wanted - self._wanted > _BUSY * (now - self._looked)
        self._wanted, self._looked = wanted, now
        wall = max(0.0, now - self._began - self.stood_still)
        if _TELLS_WAITS:
            waited = queued
            if self.processor > _LEAST_SHARE * wall:  # a quota does not hold up one that sleeps
                waited += throttled - self._throttled
        else:  # all the rest, if it had work to do and the machine had no core for it
            busy = idle - self._idle < _BUSY * wall and self.processor > _LEAST_SHARE * wall
            waited = wall if busy else 0.0
        self._waited = max(0.0, min(waited, wall - max(self.processor, _LEAST_SHARE * wall)))

    def finish(self) -> None:
        """Take a last look, if there was a first."""
        if self._began is not None:
            self.look()


def thread_usage() -> Usage:
    """That of the calling thread."""
    return Usage({0: time.thread_time()}, {0: _queued("/proc/thread-self")} if _TELLS_WAITS else {})


def family_usage(pid: int) -> Usage:
    """That of a process and all that it has started."""
    usage = Usage({}, {})
    with suppress(psutil.Error):
        for process in (parent := psutil.Process(pid)), *parent.children(recursive=True):
            with suppress(psutil.Error, OSError):
                usage.processor[process.pid] = sum(process.cpu_times()[:2])
                for thread in os.listdir(f"/proc/{process.pid}/task") if _TELLS_WAITS else ():
                    usage.queued[int(thread)] = _queued(f"/proc/{process.pid}/task/{thread}")
    return usage


def _queued(thread: str) -> float:
    with open(f"{thread}/schedstat", "rb", buffering=0) as file:
        return int(file.read(100).split()[1]) / 1e9
