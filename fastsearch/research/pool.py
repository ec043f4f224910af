"""The positions of a dataset in the making. They may not fit in memory, so they are kept in a
temporary SQLite database, which the system deletes however the run ends."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import numpy as np

from ..core.errors import FastsearchError
from ..core.rules import Rules
from .journal import RESUMING, Labelled
from .planes import Array, pack_boards, unpack_boards
from .sampling import symmetry_keys

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE positions (number INTEGER PRIMARY KEY, symmetry_key BLOB UNIQUE, boards BLOB);
CREATE TABLE labelled (boards BLOB UNIQUE, labels BLOB, decided INTEGER);
CREATE VIEW pool AS SELECT * FROM positions LEFT JOIN labelled USING (boards);
"""
_PIECE = 4096  # rows


class Pool:
    """Distinct positions, numbered from 1 as they were sampled, each with its labels once tried."""

    def __init__(self, database: sqlite3.Connection, rules: Rules) -> None:
        self._database, self._rules = database, rules
        self.size = self.batches = 0
        self.tried = self.decided = 0  # of all that have labels

    def add_batch(self, planes: Array) -> None:
        added = self._database.executemany(
            "INSERT OR IGNORE INTO positions (symmetry_key, boards) VALUES (?, ?)",
            zip(symmetry_keys(planes), map(bytes, pack_boards(planes)), strict=True),
        )
        self.size += added.rowcount
        self.batches += 1

    def add_labels(self, positions: Iterable[Labelled]) -> int:
        """They need not have been sampled yet. Returns how many of them are decided."""
        size = 2 * self._rules.rows * self._rules.columns
        rows = [(*each, each.decided) for each in positions if len(each.labels) == size]
        self._database.executemany("INSERT OR IGNORE INTO labelled VALUES (?, ?, ?)", rows)
        decided = sum(is_decided for _, _, is_decided in rows)
        self.tried += len(rows)
        self.decided += decided
        return decided

    @property
    def is_hopeless(self) -> bool:
        """Nine positions in ten are too hard, so the rest would be no fair sample."""
        return self.tried > 10 * self.decided + 100

    def tally(self, after: int, last: int) -> tuple[int, int]:
        """How many of the positions in that range are decided, and how many were tried in vain."""
        query = "SELECT total(decided), total(NOT decided) FROM pool WHERE number BETWEEN ? AND ?"
        decided, undecided = self._database.execute(query, [after + 1, last]).fetchone()
        return int(decided), int(undecided)

    def untried(self, after: int, last: int, size: int) -> Iterator[tuple[list[bytes], Array]]:
        """The boards and planes of those in that range without labels, `size` at a time."""
        query = """SELECT boards FROM pool
            WHERE decided IS NULL AND number BETWEEN ? AND ? ORDER BY number"""
        untried = [boards for (boards,) in self._database.execute(query, [after + 1, last])]
        for start in range(0, len(untried), size):
            boards = untried[start : start + size]
            yield boards, self._planes(b"".join(boards))

    def planes(self, last: int, decided: bool = True) -> Iterator[Array]:
        return map(self._planes, self._pieces("boards", last, decided))

    def move_values(self, last: int) -> Iterator[Array]:
        for piece in self._pieces("labels", last, True):
            values = np.frombuffer(piece, "<f2").astype(np.float32)
            yield values.reshape(-1, self._rules.rows, self._rules.columns)

    def _pieces(self, column: str, last: int, decided: bool) -> Iterator[bytes]:
        """The last piece is empty, so there is always one."""
        query = f"SELECT {column} FROM pool WHERE decided = ? AND number <= ? ORDER BY number"
        cursor = self._database.execute(query, [decided, last])
        while rows := cursor.fetchmany(_PIECE):
            yield b"".join(blob for (blob,) in rows)
        yield b""

    def _planes(self, boards: bytes) -> Array:
        return unpack_boards(np.frombuffer(boards, "<u8"), self._rules)


@contextmanager
def open_pool(rules: Rules) -> Iterator[Pool]:
    try:
        with closing(sqlite3.connect("")) as database:
            database.executescript(_SCHEMA)
            yield Pool(database, rules)
    except sqlite3.Error as error:
        raise FastsearchError(f"in the folder for temporary files: {error}; {RESUMING}") from None
