"""This machine's processor: its name, and whether other work is taking it from us."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter, process_time

import psutil

from .cores import usable_cores

_MOST_LOST_SHARE = 0.1
_CLOCK_STEP = 0.04  # the systems count processor time in steps of up to 16 ms


def processor_name() -> str:
    """As its maker sells it. `platform.processor` gives only the family, or nothing."""
    with suppress(OSError):
        if name := " ".join(_brand().split()):
            return name
    return platform.machine()


def _brand() -> str:
    if sys.platform == "win32":
        import winreg

        key_name = r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, key_name) as key:
            return str(winreg.QueryValueEx(key, "ProcessorNameString")[0])
    elif sys.platform == "darwin":
        command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.run(command, capture_output=True, text=True).stdout
    else:
        found = re.search(r"^model name\s*:(.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
        return found[1] if found else ""


class LoadMeter:
    """`was_busy` once a watched block got clearly less processor time than its threads wanted."""

    def __init__(self) -> None:
        self.was_busy = False

    @contextmanager
    def watching(self, threads: int) -> Iterator[None]:
        cores = min(threads, usable_cores())
        began, used, idle = perf_counter(), process_time(), _idle_seconds()
        yield
        wanted = cores * (perf_counter() - began)
        available = process_time() - used
        if cores > 1:  # threads also wait for one another, and then their cores are idle
            available += _idle_seconds() - idle
        if wanted - available > _MOST_LOST_SHARE * wanted + cores * _CLOCK_STEP:
            self.was_busy = True


def _idle_seconds() -> float:
    """Of the cores that this process may use."""
    times = psutil.cpu_times(percpu=True)
    ours = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(len(times))
    if max(ours) >= len(times):  # a container may list its own cores alone, numbered from 0
        ours = range(len(times))
    return float(sum(times[core].idle for core in ours))
