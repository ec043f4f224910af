"""How much can run at once."""

import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..core.errors import FastsearchError

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")


def usable_cores() -> int:
    """The cores that this process may run on, or fewer under a container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, _quotas().values())])


def throttled_seconds() -> float:
    """A running total of the time for which a quota has kept this process's group waiting."""
    total = 0.0
    for group in _quotas():
        with suppress(OSError, ValueError):
            counts = dict(line.split() for line in (group / "cpu.stat").read_text().splitlines())
            total += int(counts.get("throttled_usec", 0)) / 1e6  # version 2
            total += int(counts.get("throttled_time", 0)) / 1e9  # version 1
    return total


@cache
def _quotas() -> dict[Path, float]:
    """The cores that are allowed, for each of Linux's control groups around this process."""
    quotas = {}
    for group in _cpu_groups():
        for files in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:  # versions 2 and 1
            with suppress(OSError, ValueError):  # no quota is written as `max`, or as -1
                text = " ".join((group / name).read_text() for name in files)
                allowed, period = map(int, text.split())
                if allowed > 0:
                    quotas[group] = allowed / period
    return quotas


def _cpu_groups() -> Iterator[Path]:
    """Its own, and all above it. A container may see only the top one, which is then its own."""
    with suppress(OSError, ValueError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = Path(path.lstrip("/"))
                yield from (_CGROUPS / controllers / group for group in (own, *own.parents))


def start_thread(work: Callable[[], object]) -> threading.Thread:
    """One that does not hold up the program's end."""
    thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
    except RuntimeError:
        raise FastsearchError(
            "the system refused to start another thread: use fewer threads, or raise its limits "
            "on processes and memory"
        ) from None
    return thread
