"""Ends outside programs when their referee dies, even by `kill -9`.

This file runs as a script in a process of its own. It is told of duties as they come and go, and
does those that are left when its input closes.
"""

import atexit
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # Windows: out of reach of Ctrl-C
KILL, TOUCH, REMOVE = "k", "t", "r"  # the duties, in the order in which they are done
_starting = threading.Lock()


def start() -> None:
    """Start the watchdog now, so that no program is running if it cannot start."""
    with _starting:
        _watchdog()


def watch(group: int) -> None:
    _tell("+", KILL, str(group))


def kill(group: int) -> None:
    """Kill a watched process group. Once its leader is reaped, do so at once: ids are reused."""
    _kill(group)
    _tell("-", KILL, str(group))


@contextmanager
def if_we_die(duty: str, path: Path) -> Iterator[None]:
    """Have it `TOUCH` a file or `REMOVE` a folder, should this process die within the block."""
    start()
    _tell("+", duty, str(path.absolute()))
    try:
        yield
    finally:
        _tell("-", duty, str(path.absolute()))


def _tell(sign: str, duty: str, subject: str) -> None:
    os.write(_watchdog()[0], f"{sign}{duty}{os.fsencode(subject).hex()}\n".encode())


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
    atexit.register(_dismiss, writing, process)
    return writing, process


def _dismiss(pipe: int, process: "subprocess.Popen[bytes]") -> None:
    """See it out at an orderly exit, or Python warns of a process that is still running."""
    _watchdog.cache_clear()
    os.close(pipe)
    with suppress(subprocess.TimeoutExpired):  # a fork of ours may still hold the pipe
        process.wait(timeout=2)


def _main() -> None:
    duties: dict[str, list[str]] = {KILL: [], TOUCH: [], REMOVE: []}
    for line in sys.stdin:
        subjects, subject = duties[line[1]], os.fsdecode(bytes.fromhex(line[2:]))
        if line[0] == "+":
            subjects.append(subject)
        elif subject in subjects:
            subjects.remove(subject)
    for group in duties[KILL]:
        _kill(int(group))
    for file in duties[TOUCH]:
        with suppress(OSError):
            Path(file).touch()
    for folder in duties[REMOVE]:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _main()
