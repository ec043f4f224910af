"""What a transcript holds besides the game that was read from it: stones, and names of cells."""

import re
from collections.abc import Iterator

from ...core.errors import quoted
from ...core.position import Position
from ..scoresheet import Scoresheet
from .printout import Printout, Shown

_MOST_NOTICES = 3  # of one kind


def account_for_leftovers(printout: Printout, game: list[Shown], sheet: Scoresheet) -> None:
    """Add a notice of each, or refuse the game if it may go on in a board that cannot be read."""
    positions = list(sheet.replay(None))
    end = positions[-1]
    for notices in (
        _unread_boards(printout, game, end),
        _boards_beside(printout, game),
        _unread_signs(game),
        _boards_out_of_order(game, positions),
        _ending(printout, game, end),
    ):
        sheet.notices += list(notices)[:_MOST_NOTICES]


def _unread_boards(printout: Printout, game: list[Shown], end: Position) -> Iterator[str]:
    """Before the last board they can hide nothing, since that board shows every stone."""
    last = game[-1]
    for rows in printout.strays:
        top = rows.indexes[0]
        if not game[0].since <= top < last.until:
            continue
        is_diagram = printout.has_diagrams and " vs. " not in printout.lines[top]
        if top < last.top:
            if not is_diagram:
                yield f"line {top + 1}: skipped a board that cannot be read"
        elif printout.is_cut_off(rows):
            yield f"line {top + 1}: skipped part of a board, which is cut off"
        elif end.is_over or is_diagram:
            yield f"line {top + 1}: skipped a board that is not part of the game"
        else:
            raise rows.refusal(printout.lines)


def _boards_beside(printout: Printout, game: list[Shown]) -> Iterator[str]:
    row = re.compile(rf"(?:[-xo._][ |]{{0,3}}){{{printout.rules.columns}}}", re.IGNORECASE)
    for shown in game:
        beside = (row.findall(line)[1:] for line in printout.lines[shown.top : shown.bottom])
        if any(re.search("[xoXO]", "".join(rows)) for rows in beside):
            yield f"line {shown.line}: skipped a board that stands to the right of this one"


def _unread_signs(game: list[Shown]) -> Iterator[str]:
    """A sign that few empty cells have may mark a stone."""
    for shown in game:
        for sign in shown.board.odd_signs:
            yield f"line {shown.line}: {quoted(sign)} on this board is taken for an empty cell"


def _boards_out_of_order(game: list[Shown], positions: list[Position]) -> Iterator[str]:
    passed = {position.x | position.o for position in positions} | {0}
    for shown in game:
        if shown.board.stones not in passed:
            yield f"line {shown.line}: skipped a board that the game does not pass through"


def _ending(printout: Printout, game: list[Shown], end: Position) -> Iterator[str]:
    """Signs that the game did not end as its last board shows."""
    last = game[-1]
    if (beyond := end.stones - last.board.stones.bit_count()) > 0:
        yield f"the moves go on for {beyond} more than the last board shows"
    if not end.is_over and len(game) > 1 and game[-2].board.stones == last.board.stones != 0:
        yield f"line {last.line}: the last board adds no stone to the one before"
    mentions = []
    if end.history and not printout.named(last.since, last.bottom, 1 << end.history[-1]):
        # Another cell was announced for the last move. A prompt's example is named all along.
        earlier = {each.cell for each in printout.mentions(game[0].since, last.since)}
        mentions += [m for m in printout.mentions(last.since, last.top) if m.cell not in earlier]
    if not end.is_over:
        mentions += printout.mentions(last.top, last.until)
    for cell, line in mentions:
        if end.empty >> cell & 1:
            yield f"line {line}: skipped {quoted(str(cell))}, which no board shows"
            return
