"""Writing the results file of a running event. `resultsfile` has its format.

Lines are only ever appended, so the worst that a crash leaves is half a last line.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

from ..core.errors import FastsearchError, blame
from ..system.interrupts import ctrl_c_deferred
from ..system.outputs import reserved
from .resultsfile import FORMAT, VERSION, PlayedGame, ResultsReader, Withdrawal

_SIGNATURE = json.dumps({"format": FORMAT})[:-1].encode()
_CHUNK = 1 << 20


class ResultsWriter(ResultsReader):
    """`offsets` holds the games from before it was opened, and those ruled on since."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.open("a+b")
        self._size = self._file.tell()

    def read(self, settings: Mapping[str, Any]) -> None:
        """Read what the file holds. One that is empty, or half begun, starts with `settings`."""
        self._file.seek(0)
        line = self._file.readline(_CHUNK)
        whole = b"\n" in line or b"\r" in line or len(line) == _CHUNK
        if not whole and _SIGNATURE.startswith(line[: len(_SIGNATURE)]):
            self.restart(settings)
        else:
            super().__init__(self._file)
            self.begun = bool(self.offsets or self.withdrawn)

    def restart(self, settings: Mapping[str, Any]) -> None:
        """Give new settings to a file that has no games."""
        self.torn = 0
        self._append({"format": FORMAT, "version": VERSION, **settings})
        self.read(settings)

    def save(self, game: PlayedGame) -> None:
        self.begun = True
        offset = self._append(game.as_dict())
        if game.ruling:
            self._note(offset, game)

    def withdraw(self, withdrawal: Withdrawal) -> None:
        if self.begun:
            self._note(self._append({"action": "void", **vars(withdrawal)}), withdrawal)
        else:
            self.restart(self.settings | withdrawal.settings)

    def close(self) -> None:
        with suppress(OSError):  # a failed write has been reported, and would fail again
            self._file.close()

    def follow(self) -> None:
        """If an editor or a sync tool has put a copy in the file's place, go on in the copy."""
        own = os.fstat(self._file.fileno())
        if own.st_size != self._size:
            raise FastsearchError(
                f"another program wrote to {self.path} during the run: the same command goes on "
                "from the games that it holds"
            )
        if self.path.exists() and os.path.samestat(own, self.path.stat()):
            return
        with self._file as ours:
            self._file = self.path.open("a+b")
            self._file.seek(ours.seek(0))
            while chunk := self._file.read(_CHUNK):
                if chunk != ours.read(len(chunk)):
                    name = self._rescue(ours)
                    raise FastsearchError(
                        f"{self.path} was replaced during the run: every game is now in {name}. "
                        "Give it the old name, and the same command goes on"
                    )
            shutil.copyfileobj(ours, self._file)
            self._file.flush()

    def _rescue(self, ours: BinaryIO) -> str:
        """Copy a file that has lost its name to a new one beside it, and give that."""
        handle, name = tempfile.mkstemp(".jsonl", f"{self.path.stem}-", self.path.parent)
        with open(handle, "wb") as rescue:
            ours.seek(0)
            shutil.copyfileobj(ours, rescue)
        return name

    def _append(self, record: Mapping[str, Any]) -> int:
        """Write a line, and give its offset."""
        line = json.dumps(record, default=asdict).encode() + b"\n"
        try:
            with ctrl_c_deferred():  # or the size would be out of step with the file
                return self._write(line)
        except OSError as error:
            raise FastsearchError(
                f"cannot write {self.path}: {error.strerror}. The games before are saved: once "
                "that is mended, the same command goes on from them"
            ) from None

    def _write(self, line: bytes) -> int:
        if self.torn is not None:
            self.follow()
            self._size, self.torn = self._file.truncate(self.torn), None
        if os.fstat(self._file.fileno()).st_size == self._size:  # or `follow` will tell
            self._file.seek(max(0, self._size - 1))
            data = line if self._file.read(1) in b"\n" else b"\n" + line
            self._file.write(data)
            self._file.flush()
            self._size += len(data)
        self.follow()
        return self._size - len(line)


@contextmanager
def open_results(
    name: str | os.PathLike[str], settings: Mapping[str, Any]
) -> Iterator[ResultsWriter]:
    """Go on with the file, or start one with `settings`, and lock a second referee out."""
    path = Path(os.path.abspath(os.path.expanduser(name)))
    if path.exists() and not path.is_file():
        raise FastsearchError(f"{name} is not a plain file, so it cannot hold results")
    with closing(ResultsWriter(path)) as results, reserved(name, "referee"):
        with blame(os.fspath(name)):
            results.read(settings)
        try:
            yield results
        except KeyboardInterrupt:
            results.follow()
            raise
        results.follow()
