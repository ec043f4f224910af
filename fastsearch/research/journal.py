"""The labels of an unfinished dataset, kept on disk so that a stopped run can go on.

Positions follow from the recipe, so only labels are worth keeping. Each line of the file is
`fastsearch-labels VERSION CHECKSUM RECIPE DATA`, and stands by itself: damage costs the lines that
it touches, whose positions are then labelled again.
"""

import base64
import re
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec
import numpy as np

from ..core.errors import FastsearchError
from ..system.outputs import OutputKind, reserved
from ..system.textfile import replacing

VERSION = 2
RESUMING = "the same command goes on from where it stopped"
# The start of the file may be damaged, so either of two marks will do, or any early line.
_VERSION_1 = rb".{68}FSD1|.{0,65536}symmetry_key BLOB"
_JOURNAL = OutputKind("an unfinished dataset", rb".{0,65536}fastsearch-labels |" + _VERSION_1)
_RECIPE = rb"--rules \S+ --stones \d+-\d+ --play (?:random|plausible) --nodes \d+ --seed \d+"
_LINE = re.compile(rb"fastsearch-labels (\d{1,4}) ([0-9a-f]{8}) ((%s) (\S+))\n" % _RECIPE)
_VALID_LABELS = np.array([1, 0, -1, np.nan], "<f2").view("<u2")


class Labelled(NamedTuple):
    """A position's two bitboards, and each cell's value as a 16-bit float."""

    boards: bytes
    labels: bytes

    @property
    def decided(self) -> bool:
        """Whether only its stones have no value."""
        unknown = np.isnan(np.frombuffer(self.labels, "<f2")).sum()
        return int(unknown) == int.from_bytes(self.boards).bit_count()


class Journal:
    """`recipe` holds the options of the run, and is empty until one has begun."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path, self._file = path, file
        self.recipe, self.damaged_lines = "", 0

    def read(self) -> Iterator[list[Labelled]]:
        """What earlier runs have saved. Read it to the end before adding more."""
        self._file.seek(0)
        for line in self._file:
            if not line.endswith(b"\n"):  # a kill cut it short
                self._file.truncate(self._file.tell() - len(line))
            elif (parts := _LINE.fullmatch(line)) and parts[2] == _checksum(parts[1], parts[3]):
                if int(parts[1]) > VERSION:
                    raise FastsearchError(f"a newer fastsearch began {self.path}: upgrade it")
                self.recipe = parts[4].decode()
                data = zlib.decompress(base64.b64decode(parts[5]))
                yield msgspec.msgpack.decode(data, type=list[Labelled])
            else:
                self.damaged_lines += 1

    def begin(self, recipe: str) -> None:
        self.recipe = recipe
        self.add([])

    def add(self, positions: Sequence[Labelled]) -> None:
        self._file.write(_line(self.recipe, positions))
        self._file.flush()

    def remove(self) -> None:
        self._file.close()
        self.path.unlink(missing_ok=True)


def journal_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.unfinished")


@contextmanager
def open_journal(out: Path) -> Iterator[Journal]:
    """The journal of the dataset `out`, with any second run locked out."""
    path = _JOURNAL.check(journal_path(out))
    with reserved(path, "run that is making this dataset") as lock:
        try:
            _upgrade(path)
            with path.open("a+b") as file:
                yield Journal(path, file)
        finally:
            if path.exists() and not path.stat().st_size:
                path.unlink()
            with suppress(OSError):  # Windows refuses, and removes it on release
                lock.unlink()


def _line(recipe: str, positions: Sequence[Labelled]) -> bytes:
    data = base64.b64encode(zlib.compress(msgspec.msgpack.encode(positions), 1))
    version, content = b"%d" % VERSION, b"%s %s" % (recipe.encode(), data)
    return b"fastsearch-labels %s %s %s\n" % (version, _checksum(version, content), content)


def _checksum(version: bytes, content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(version + content)


def _upgrade(path: Path) -> None:
    """Version 1 was an SQLite file. It has no checksums, so labels that look sound are kept."""
    if not path.exists():
        return
    with path.open("rb") as old:
        if not re.match(_VERSION_1, old.read(1 << 17), re.DOTALL):
            return
    with replacing(path) as file, closing(sqlite3.connect(path, timeout=0)) as database:
        database.text_factory = bytes
        try:
            for (stored,) in database.execute("SELECT CAST(recipe AS BLOB) FROM run").fetchall():
                recipe = (stored or b"").decode("ascii", "replace")
                file.write(_line(recipe, []))
                rows = database.execute("SELECT boards, labels FROM positions WHERE decided")
                while some := rows.fetchmany(256):
                    file.write(_line(recipe, [Labelled(*row) for row in some if _is_sound(*row)]))
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # the rest is done again
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise FastsearchError(f"{path} is in use by another run") from None
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)  # SQLite's own, after a kill


def _is_sound(boards: object, labels: object) -> bool:
    if not (isinstance(boards, bytes) and isinstance(labels, bytes)) or len(labels) % 2:
        return False
    is_valid = np.isin(np.frombuffer(labels, "<u2"), _VALID_LABELS).all()
    return bool(is_valid) and Labelled(boards, labels).decided
