"""The files that refereeing commands write."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from fastsearch.arena.standings import Standing
from fastsearch.core.errors import FastsearchError
from fastsearch.system.outputs import OutputKind
from fastsearch.system.textfile import write_atomically

STANDINGS = OutputKind(
    "a table of standings from fastsearch",
    rb"(\xef\xbb\xbf)?round,group,rank,name,[a-z_,]*,tie_break(,clock)?\r?\n",
)


def check_outputs(results: Path | None, *outputs: tuple[OutputKind, Path | None]) -> None:
    """Refuse now, not after the last game, a file that cannot or must not be written."""
    taken = [os.path.realpath(os.path.expanduser(results))] if results else []
    for kind, path in outputs:
        if path and not (path := kind.check(path)).is_char_device() and not path.is_fifo():
            if (real := os.path.realpath(path)).casefold() in map(str.casefold, taken):
                raise FastsearchError(f"one output would overwrite another in {path}")
            taken.append(real)


@contextmanager
def rewritable(results: Path | None) -> Iterator[None]:
    """If an output fails after the last game, say that the games need not be played again."""
    try:
        yield
    except OSError as error:
        if results is None or not error.filename:
            raise
        raise FastsearchError(
            f"cannot write {error.filename}: {error.strerror}. The games are in {results}, and the "
            "same command writes it from them"
        ) from None


def write_standings(path: Path, rounds: Iterable[list[list[Standing]]]) -> None:
    """A row for each entrant in each group of each round."""
    rows = [
        {
            "round": round_number,
            "group": group_number,
            "rank": standing.rank,
            "name": standing.score.name,
            **standing.score.total.as_dict(),
            "points_as_first": standing.score.as_first.points,
            "points_as_second": standing.score.as_second.points,
            "forfeits": standing.score.forfeits,
            "slowest_move": f"{standing.score.slowest:.3f}",
            "tie_break": standing.tie_break,
            "clock": standing.score.clock,
        }
        for round_number, groups in enumerate(rounds, 1)
        for group_number, group in enumerate(groups, 1)
        for standing in group
    ]
    write_csv(STANDINGS.check(path), rows)


def write_csv(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """Text beyond ASCII gets the mark by which a spreadsheet knows UTF-8."""
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0].keys())
    writer.writeheader()
    writer.writerows({key: _as_text(cell) for key, cell in row.items()} for row in rows)
    write_atomically(path, ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue())


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in tuple("=+-@") else cell
