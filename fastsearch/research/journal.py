"""A dataset in the making. It is an SQLite file, so it survives a kill and needs little memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import FastsearchError
from ..core.rules import Rules
from ..system.outputs import OutputKind
from .planes import Array, pack_boards, unpack_boards
from .sampling import symmetry_keys

_JOURNAL = OutputKind("an unfinished dataset", rb"SQLite format 3.{53}FSD1")  # the id, below
_SCHEMA = f"""
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
PRAGMA application_id = {int.from_bytes(b"FSD1")};
CREATE TABLE IF NOT EXISTS run (recipe TEXT, batches INTEGER);
CREATE TABLE IF NOT EXISTS positions (
    number INTEGER PRIMARY KEY, symmetry_key BLOB UNIQUE, boards BLOB, decided INTEGER, labels BLOB
);
COMMIT;
"""
RESUMING = "the same command goes on from where it stopped"
_PIECE = 4096  # rows


class Journal:
    """Distinct positions, numbered from 1 as they were drawn, each with its labels once tried."""

    def __init__(self, database: sqlite3.Connection, rules: Rules) -> None:
        self._database, self._rules = database, rules
        recipe, batches = self._row("SELECT * FROM run") or ("", 0)
        self.recipe, self.batches = str(recipe), int(batches)

    def _row(self, query: str, *values: object) -> Any:
        return self._database.execute(query, values).fetchone()

    def begin(self, recipe: str) -> None:
        self.recipe = recipe
        with self._database:
            self._database.execute("INSERT INTO run VALUES (?, 0)", [recipe])

    @property
    def drawn(self) -> int:
        return self._row("SELECT max(number) FROM positions")[0] or 0

    def tally(self, last: int) -> tuple[int, int]:
        """How many of the positions up to `last` are decided, and how many were tried in vain."""
        query = "SELECT total(decided), total(NOT decided) FROM positions WHERE number <= ?"
        decided, undecided = self._row(query, last)
        return int(decided), int(undecided)

    def add_batch(self, planes: Array) -> None:
        """It is saved with the next labels. Until then it can be drawn again."""
        self._database.executemany(
            "INSERT OR IGNORE INTO positions (symmetry_key, boards) VALUES (?, ?)",
            zip(symmetry_keys(planes), map(bytes, pack_boards(planes)), strict=True),
        )
        self.batches += 1
        self._database.execute("UPDATE run SET batches = ?", [self.batches])

    def untried(self, after: int, last: int, size: int) -> Iterator[tuple[list[int], Array]]:
        """The numbers and planes of those in that range without labels, `size` at a time."""
        query = """SELECT number, boards FROM positions
            WHERE decided IS NULL AND number > ? AND number <= ? ORDER BY number LIMIT ?"""
        numbers = [after]
        while rows := self._database.execute(query, [numbers[-1], last, size]).fetchall():
            numbers = [number for number, _ in rows]
            yield numbers, self._planes(b"".join(boards for _, boards in rows))

    def add_labels(self, numbers: list[int], move_values: Array) -> int:
        """Returns how many of the positions are decided: those with NaN on their stones alone."""
        decided = 0
        with self._database:
            for number, values in zip(numbers, move_values, strict=True):
                [boards] = self._row("SELECT boards FROM positions WHERE number = ?", number)
                whole = int(np.isnan(values).sum()) == int.from_bytes(boards).bit_count()
                self._database.execute(
                    "UPDATE positions SET decided = ?, labels = ? WHERE number = ?",
                    [whole, values.astype("<f2").tobytes(), number],
                )
                decided += whole
        return decided

    def planes(self, last: int, decided: bool = True) -> Iterator[Array]:
        return map(self._planes, self._pieces("boards", last, decided))

    def move_values(self, last: int) -> Iterator[Array]:
        for piece in self._pieces("labels", last, True):
            values = np.frombuffer(piece, "<f2").astype(np.float32)
            yield values.reshape(-1, self._rules.rows, self._rules.columns)

    def _pieces(self, column: str, last: int, decided: bool) -> Iterator[bytes]:
        """The last piece is empty, so there is always one."""
        query = f"SELECT {column} FROM positions WHERE decided = ? AND number <= ? ORDER BY number"
        cursor = self._database.execute(query, [decided, last])
        while rows := cursor.fetchmany(_PIECE):
            yield b"".join(blob for (blob,) in rows)
        yield b""

    def _planes(self, boards: bytes) -> Array:
        return unpack_boards(np.frombuffer(boards, "<u8"), self._rules)


def is_hopeless(decided: int, undecided: int) -> bool:
    """Nine positions in ten are too hard, so the rest would be no fair sample."""
    return undecided > 9 * decided + 100


def journal_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.unfinished")


@contextmanager
def open_journal(path: Path, rules: Rules) -> Iterator[Journal]:
    """The file outlasts the block only if that fails when there are labels worth keeping."""
    _JOURNAL.check(path)
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(_SCHEMA)
            journal = Journal(database, rules)
            try:
                yield journal
            except BaseException:
                decided, undecided = journal.tally(journal.drawn)
                if not decided or is_hopeless(decided, undecided):
                    database.close()
                    path.unlink()
                raise
    except sqlite3.Error as error:
        busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        cause = "another run is making this dataset" if busy else f"{error}; {RESUMING}"
        raise FastsearchError(f"{path}: {cause}") from None
    path.unlink()
