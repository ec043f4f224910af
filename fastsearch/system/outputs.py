"""The guard of every file that a command writes: it may replace only its own kind of output."""

import mmap
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import FastsearchError


def writable(path: str | os.PathLike[str]) -> Path:
    """`path`, if a file can be written there."""
    file = Path(os.path.expanduser(path))
    if file.is_dir():
        raise FastsearchError(f"{file} is a folder, not a file")
    if not (folder := Path(os.path.realpath(file)).parent).is_dir() and not file.exists():
        raise FastsearchError(f"cannot write {file}: there is no folder {folder}")
    if not os.access(file if file.exists() else folder, os.W_OK):
        raise FastsearchError(f"cannot write {file}: permission is denied")
    return file


@contextmanager
def reserved(path: str | os.PathLike[str], rival: str) -> Iterator[Path]:
    """Keep another process from a file that is written again and again, or one's work is lost.

    It gives the path of the lock, which stays behind.
    """
    import filelock

    real = Path(path).expanduser().resolve()
    lock = real.with_name(f".{real.name[:200]}.lock")
    try:
        with filelock.FileLock(lock, timeout=0):
            yield lock
    except filelock.Timeout:
        raise FastsearchError(f"{path} is in use by another {rival}") from None


@dataclass(frozen=True)
class OutputKind:
    """`name` completes "it is not ...". `mark` knows such a file.

    It is a pattern for the file's bytes from the first on, in which `.` matches any byte, or a
    function of its path, which may also say no by raising `ValueError`.
    """

    name: str
    mark: bytes | Callable[[Path], bool]

    def check(self, path: str | os.PathLike[str]) -> Path:
        """`path`, if this kind may be written there. Call it before the work that fills it."""
        file = writable(path)
        if file.is_file() and file.stat().st_size and not self._knows(file):
            raise FastsearchError(
                f"{file} exists and is not {self.name}: name another file, or remove it first"
            )
        return file

    def _knows(self, path: Path) -> bool:
        if isinstance(self.mark, bytes):
            with (
                open(path, "rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as m,
            ):
                return bool(re.match(self.mark, m, re.DOTALL))
        try:
            return self.mark(path)
        except ValueError:
            return False
