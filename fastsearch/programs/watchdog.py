"""Ends outside programs when their referee dies, even by `kill -9`.

This file runs as a script in a process of its own. It is told `+ID` and `-ID` as process groups
come and go, and kills those that are left when its input closes.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache

OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # Windows: out of reach of Ctrl-C
_starting = threading.Lock()


def start() -> None:
    """Start the watchdog now, so that no program is running if it cannot start."""
    with _starting:
        _watchdog()


def watch(group: int) -> None:
    os.write(_watchdog()[0], b"+%d\n" % group)


def kill(group: int) -> None:
    """Kill a watched process group. Once its leader is reaped, do so at once: ids are reused."""
    _kill(group)
    os.write(_watchdog()[0], b"-%d\n" % group)


def _kill(group: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(group)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)


@cache
def _watchdog() -> tuple[int, "subprocess.Popen[bytes]"]:
    reading, writing = os.pipe()
    try:
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__],
            stdin=reading,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=OWN_GROUP,
        )
    except OSError:
        os.close(writing)
        raise
    finally:
        os.close(reading)
    return writing, process


def _main() -> None:
    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line[0] == "+" else groups.discard)(int(line[1:]))
    for group in groups:
        _kill(group)


if __name__ == "__main__":
    _main()
