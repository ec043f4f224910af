"""Layouts of moves that may mean another game than the one that is read from them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ...core.errors import FastsearchError, quoted
from ..scoresheet import WrittenMove

_TIME_HEADING = re.compile(r"time|date|when|elapsed|created|[ _]at$", re.IGNORECASE)
_COUNTDOWN_HEADING = re.compile(r"left|remain", re.IGNORECASE)
_CLOCK = re.compile(r"[0-9]:[0-9]{2}")
_DATE = re.compile(r"[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]|[0-9]([-/.])[0-9]{1,2}\2[0-9]{4}")


def two_games(moves: Sequence[WrittenMove]) -> Iterator[str]:
    """A gap among the moves may part two games, unless the numbers go on after it."""
    gaps = [at for at in range(1, len(moves)) if moves[at].line > moves[at - 1].line + 1]
    is_by_side = any(a.line > b.line for a, b in pairwise(moves))
    if is_by_side or len(gaps) == len(moves) - 1:  # or each move stands alone
        return
    last_numbered = max((at for at, move in enumerate(moves) if move.number), default=0)
    if after := next((moves[at] for at in gaps if at > last_numbered), None):
        yield (
            f"line {after.line}: the game is taken to go on with {after.text} after the gap: "
            "if a new one starts here, put a line such as Game 2 above it"
        )


def two_sides(moves: Sequence[WrittenMove]) -> Iterator[str]:
    """Two rows of about the same length may each hold the moves of one player."""
    rows = [list(row) for _, row in groupby(moves, lambda move: move.line)]
    if len(rows) != 2 or len(moves) == 2 or any(move.number or move.mover for move in moves):
        return
    upper, lower = rows
    if abs(len(upper) - len(lower)) < 2:
        yield (
            f"line {lower[0].line}: this row is taken to follow the one above: if each holds "
            "one player's moves, start them with X: and O:"
        )


def newest_first(line: int, head: str, entries: Sequence[str]) -> Iterator[str]:
    """Falling times may be a clock that runs down. Falling dates cannot, so they are refused."""
    is_time = _TIME_HEADING.search(head) or any(map(_CLOCK.search, entries))
    if not is_time or _COUNTDOWN_HEADING.search(head) or not _falls(entries):
        return
    cause = f"line {line}: the column {quoted(head)} runs backwards"
    if any(map(_DATE.search, entries)):
        raise FastsearchError(f"{cause}: sort the rows so that the first move is at the top")
    yield f"{cause}, but the top row is taken as the first: if it is the last, reverse the rows"


def _falls(entries: Sequence[str]) -> bool:
    """Nearly every step will do, since a clock starts again at midnight or at one."""
    times = [[float(part) for part in re.findall(r"[0-9]+\.?[0-9]*", each)] for each in entries]
    if any(each.endswith(" ago") for each in entries):
        times.reverse()
    steps = list(pairwise(filter(None, times)))
    return sum(a > b for a, b in steps) > 2 * sum(a < b for a, b in steps)
