"""Reading text as people save it, and writing files without ever losing the old one."""

import errno
import io
import json
import os
import platform
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..core.errors import FastsearchError

MAX_BYTES = 1_000_000
MAX_LINE_CHARACTERS = 100_000
_NOT_UNICODE = "is not Unicode text: save it as UTF-8"


def read_text(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> str:
    """A Unicode file (`-` is standard input) of at most `limit` bytes.

    Its lines end in a plain `\\n`.
    """
    if (name := os.fspath(path)) == "-":
        name, data = "standard input", sys.stdin.buffer.read(limit + 1)
    else:
        with open(os.path.expanduser(name), "rb") as file:
            data = file.read(limit + 1)
    return decoded_text(data, name, limit)


def decoded_text(data: bytes, name: str, limit: int) -> str:
    """What `read_text` makes of the bytes of the file `name`."""
    if len(data) > limit:
        raise FastsearchError(f"{name} is too large: the limit is {limit:,} bytes")
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, or UTF-16 as PowerShell writes it
    except UnicodeDecodeError:
        raise FastsearchError(f"{name} {_NOT_UNICODE}") from None
    if "\0" in text:
        raise FastsearchError(f"{name} is not a text file: save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")


def stream_lines(stream: io.BufferedReader) -> Iterator[str]:
    """The lines of a pipe, without waiting for its end."""
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]))
    try:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            if "\0" in line:
                raise FastsearchError("the input is not text")
            if len(line) > MAX_LINE_CHARACTERS:
                raise FastsearchError(f"a line has at most {MAX_LINE_CHARACTERS:,} characters")
            yield line
    except UnicodeDecodeError:
        raise FastsearchError(f"the input {_NOT_UNICODE}") from None


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file with `content` (text as UTF-8), or raise OSError and leave it as it was."""
    with replacing(path) as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends well."""
    target = Path(os.path.expanduser(path))
    try:
        special = target.exists() and not target.is_file()  # a device or a pipe cannot be replaced
        with target.open("wb") if special else _draft_of(Path(os.path.realpath(target))) as file:
            yield file
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    prefix = f".fastsearch-{zlib.crc32(platform.node().encode()):x}-"
    _remove_orphans(target.parent.glob(f"{prefix}[0-9]*-*.tmp"))
    draft = target.with_name(f"{prefix}{os.getpid()}-{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _remove_orphans(drafts: Iterable[Path]) -> None:
    """Remove this machine's drafts whose process was killed before it could."""
    for draft in drafts:
        import psutil

        with suppress(OSError, ValueError):
            if not psutil.pid_exists(int(draft.name.split("-")[2])):
                draft.unlink()
