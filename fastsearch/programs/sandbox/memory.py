"""Stopping a program that uses too much memory, shared memory and all its processes included.

The system's limit on a process covers neither, and a Mac has none.
"""

import os
import signal
import threading
from contextlib import suppress

import psutil

from ...system.cores import start_thread

_GLANCE = 0.2  # seconds


class MemoryWatch:
    """Kills the process `group` once it holds over `most` bytes."""

    def __init__(self, group: int, most: int) -> None:
        self.exceeded = False
        self._group, self._most = group, most
        self._stopped = threading.Event()
        self._thread = start_thread(self._watch)

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._stopped.wait(_GLANCE):
            members = [pid for pid in psutil.pids() if self._is_member(pid)]
            # The quick count takes a page that its processes share once for each of them.
            if all(
                sum(_held(pid, exact) for pid in members) > self._most for exact in (False, True)
            ):
                self.exceeded = True
                with suppress(OSError):
                    os.killpg(self._group, signal.SIGKILL)
                return

    def _is_member(self, pid: int) -> bool:
        with suppress(OSError):
            return os.getpgid(pid) == self._group
        return False


def _held(pid: int, exact: bool) -> int:
    held = 0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        held = process.memory_info().rss
        if exact and psutil.LINUX:
            held = process.memory_full_info().pss
    return held
