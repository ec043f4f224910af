"""A game in a transcript. Whatever gives its moves, the boards must bear them out."""

import re
from contextlib import suppress

from ..core.errors import FastsearchError, quoted
from ..core.move import Move
from ..core.position import Side
from .movetext import written_games
from .printout import Printout, Shown
from .record import COMPUTER, HUMAN
from .succession import moves_between
from .textline import CELL
from .written import Scoresheet, WrittenMove

_WRITTEN = r"([a-z]{1,2}[0-9]\w*)"
_ROUND = re.compile(rf"(?<!\S)([0-9]{{1,2}})[.)][ \t]*{_WRITTEN}(?:[ \t,]+{_WRITTEN})?")
_WATCHED = re.compile(r"^(.{1,80}) \(([XO])\) plays [a-h][1-8]", re.MULTILINE)


def read_transcript(printout: Printout, game: list[Shown]) -> Scoresheet:
    sheet = _moves(printout, game)
    board = game[-1].board
    sheet.fields["rules"] = str(printout.rules)
    watched = _WATCHED.findall(printout.original, game[0].since, board.end)
    names = {letter: name for name, letter in watched}
    if not names and _move_list(printout, game[-1]).moves:  # the standard dialogue
        names = {"X": COMPUTER, "O": HUMAN}
    letters = "XO" if sheet.x_side is Side.FIRST else "OX"
    for field, letter in zip(("first", "second"), letters, strict=True):
        sheet.fields.setdefault(field, names.get(letter, ""))
    _notice_later_moves(printout, game, sheet)
    return sheet


def _moves(printout: Printout, game: list[Shown]) -> Scoresheet:
    """From the last board's move list, else from the text around the boards, else from them."""
    listed = _move_list(printout, game[-1])
    try:
        return _checked(printout, listed, game[-1:])
    except FastsearchError as error:
        fault = error if listed.moves else None
    with suppress(FastsearchError):
        if len(printout.games) == len(sheets := written_games(printout.without_boards)) == 1:
            sheets[0].notices.clear()  # about prompts
            return _checked(printout, sheets[0], game)
    if fault and len({shown.board.stones for shown in game} - {0}) < 2:
        raise fault
    sheet = moves_between(printout, game)
    if fault:
        sheet.notices.append(f"the moves are read from the boards, not from the list ({fault})")
    return sheet


def _move_list(printout: Printout, shown: Shown) -> Scoresheet:
    """The rounds beside the board or below it."""
    sheet, stones = Scoresheet(), shown.board.stones.bit_count()
    for count, found in enumerate(_ROUND.finditer(printout.text, shown.board.start, shown.until)):
        if int(found[1]) != count + 1 and len(sheet.moves) >= stones:
            break  # numbered notes
        line = printout.line(found.start())
        sheet.moves.append(WrittenMove(found[2], line, int(found[1])))
        if found[3]:
            sheet.moves.append(WrittenMove(found[3], line))
    return sheet


def _checked(printout: Printout, sheet: Scoresheet, game: list[Shown]) -> Scoresheet:
    """The sheet, with its letters, if its game passes through each of these boards."""
    passed = {(position.x, position.o) for position in sheet.replay(printout.rules)}
    shown = {(each.board.x, each.board.o) for each in game}
    for side, stones in (Side.FIRST, shown), (Side.SECOND, {(o, x) for x, o in shown}):
        if stones <= passed:
            sheet.x_side = side
            return sheet
    board = game[-1].board
    raise FastsearchError(
        f"line {printout.line(board.start)}: the board, with {board.stones.bit_count()} stones, "
        f"does not match the {len(sheet.moves)} moves listed with it"
    )


def _notice_later_moves(printout: Printout, game: list[Shown], sheet: Scoresheet) -> None:
    last, end = game[-1], sheet.play(None)
    if end.is_over:
        return
    if (beyond := end.stones - last.board.stones.bit_count()) > 0:
        sheet.notices.append(f"the moves go on for {beyond} more than the last board shows")
    if printout.cut_line and game is printout.games[-1]:
        sheet.notices.append(f"line {printout.cut_line}: skipped part of a board, which is cut off")
    for cut in printout.boards:
        if last.board.end <= cut.start < last.until and cut.stones & end.empty:
            sheet.notices.append(f"line {printout.line(cut.start)}: skipped part of a board")
            return
    for found in CELL.finditer(printout.text, last.board.start, last.until):
        if game is printout.games[-1] and end.empty >> Move.parse(found[0]) & 1:
            line = printout.line(found.start())
            sheet.notices.append(f"line {line}: skipped {quoted(found[0])}, which no board shows")
            return
