"""Writing the results file of a running event. `records.resultsfile` has its format.

Lines are only ever appended, so the worst that a crash leaves is half a last line.
"""

import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import FastsearchError, blame
from ..records.resultsfile import FORMAT, VERSION, PlayedGame, ResultsReader, Withdrawal

_SIGNATURE = json.dumps({"format": FORMAT})[:-1].encode()
_WAY_OUT = "move it away to start again, or name another results file"


class ResultsFile(ResultsReader):
    """`changed` holds those of the `mendable` settings that differ from the file's."""

    def __init__(
        self, file: BinaryIO, settings: dict[str, Any], seed: int, mendable: Collection[str]
    ) -> None:
        self._file = file
        header = {"format": FORMAT, "version": VERSION, "seed": seed, **settings}
        file.seek(0)
        line = file.readline(1_000_000)
        if (
            b"\n" not in line
            and b"\r" not in line
            and _SIGNATURE.startswith(line[: len(_SIGNATURE)])
        ):
            self._start(header)  # it is empty, or half written
        super().__init__(file)
        self.changed = {k: v for k, v in settings.items() if self.settings.get(k) != v}
        if self.changed and not (self.offsets or self.withdrawn):
            self._start(header)
            super().__init__(file)
            self.changed = {}
        if "clock" not in self.settings:  # in version 1, a change of it shows in every entrant
            self.changed.pop("clock", None)
            mendable = () if set(mendable) <= set(self.changed) else mendable
        if refused := [name for name in self.changed if name not in mendable]:
            raise FastsearchError(
                f"it was begun with other settings ({', '.join(refused)}): {_WAY_OUT}"
            )
        if not isinstance(self.settings.get("seed"), int):
            raise FastsearchError(f"it has lost its seed: {_WAY_OUT}")
        file.seek(-1, os.SEEK_END)
        if self.torn is not None:
            file.truncate(self.torn)
        elif file.read(1) != b"\n":
            file.write(b"\n")

    def save(self, game: PlayedGame) -> None:
        self._append(vars(game))

    def withdraw(self, withdrawal: Withdrawal) -> None:
        self._append({"action": "void", **vars(withdrawal)})
        self._note(0, withdrawal)

    def _append(self, record: Mapping[str, Any]) -> None:
        self._file.write(json.dumps(record).encode() + b"\n")
        self._file.flush()

    def _start(self, header: Mapping[str, Any]) -> None:
        self._file.truncate(0)
        self._append(header)


@contextmanager
def open_results(
    path: str | os.PathLike[str],
    settings: Mapping[str, Any],
    seed: int,
    mendable: Collection[str] = (),
) -> Iterator[ResultsFile]:
    """Go on with the file or start one, and lock a second referee out."""
    import filelock

    real = Path(os.path.realpath(os.path.expanduser(path)))
    if real.exists() and not real.is_file():
        raise FastsearchError(f"{path} is not a plain file, so it cannot hold results")
    lock = filelock.FileLock(real.with_name(f".{real.name[:200]}.lock"), timeout=0)
    try:
        with real.open("a+b") as file, lock:
            with blame(os.fspath(path)):
                results = ResultsFile(
                    file, json.loads(json.dumps(settings, default=asdict)), seed, mendable
                )
            yield results
    except filelock.Timeout:
        raise FastsearchError(f"{path} is in use by another referee") from None
