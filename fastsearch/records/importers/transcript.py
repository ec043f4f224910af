"""A game in a transcript. Whatever gives its moves, the boards must bear them out."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ...core.errors import FastsearchError
from ...core.position import Side
from ...core.tokens import Token, TokenKind
from ..record import COMPUTER, HUMAN
from ..scoresheet import Scoresheet, WrittenMove
from .leftovers import account_for_leftovers
from .movelist import listed_games
from .printout import Printout, Shown
from .succession import moves_between

_LIKE_A_MOVE = re.compile(r"[a-z]{1,2}[0-9]\w*")
_NAME_AND_LETTER = re.compile(r"(.{1,80}) \(([XO])\) \w+ [a-h][1-8]\b")  # Ann (X) plays e5


def read_transcript(printout: Printout, game: list[Shown]) -> Scoresheet:
    sheet = _moves(printout, game)
    sheet.fields["rules"] = str(printout.rules)
    names = _names(printout, game)
    letters = "XO" if sheet.x_side is Side.FIRST else "OX"
    for field, letter in zip(("first", "second"), letters, strict=True):
        sheet.fields.setdefault(field, names.get(letter, ""))
    account_for_leftovers(printout, game, sheet)
    return sheet


def _names(printout: Printout, game: list[Shown]) -> dict[str, str]:
    """By letter. In the standard dialogue, which lists its moves, the computer is X."""
    lines = printout.lines[game[0].since : game[-1].bottom]
    names = {found[2]: found[1] for line in lines if (found := _NAME_AND_LETTER.match(line))}
    if not names and _move_list(printout, game[-1]).moves:
        return {"X": COMPUTER, "O": HUMAN}
    return names


def _moves(printout: Printout, game: list[Shown]) -> Scoresheet:
    """From the last board's move list, else from the text around the boards, else from them."""
    listed = _move_list(printout, game[-1])
    try:
        return _checked(printout, listed, game[-1:])
    except FastsearchError as error:
        fault = error if listed.moves else None
    if len(printout.games) == 1:
        with suppress(FastsearchError):
            readers = listed_games(printout.other_lines, printout.rules)
            if len(readers) == 1:
                sheet = readers[0]()
                sheet.notices = []  # about prompts, which the boards show to hold no other move
                return _checked(printout, sheet, game)
    if fault and len({shown.board.stones for shown in game} - {0}) < 2:
        raise fault
    sheet = moves_between(printout, game)
    if fault:
        sheet.notices.append(f"the moves are read from the boards, not from the list ({fault})")
    return sheet


def _move_list(printout: Printout, shown: Shown) -> Scoresheet:
    """The rounds beside the board or below it."""
    sheet, stones = Scoresheet(), shown.board.stones.bit_count()
    rounds = (
        each
        for index in range(shown.top, shown.until)
        for each in _rounds(printout.tokens(index), index + 1)
    )
    for count, moves in enumerate(rounds, 1):
        if moves[0].number != count and len(sheet.moves) >= stones:
            break  # numbered notes
        sheet.moves += moves
    return sheet


def _rounds(tokens: list[Token], line: int) -> Iterator[list[WrittenMove]]:
    for at, token in enumerate(tokens):
        if token.kind is TokenKind.NUMBER:
            moves: list[WrittenMove] = []
            for following in tokens[at + 1 : at + 3]:
                if not _LIKE_A_MOVE.fullmatch(following.text):
                    break
                moves.append(WrittenMove(following.text, line, None if moves else token.number))
            if moves:
                yield moves


def _checked(printout: Printout, sheet: Scoresheet, game: list[Shown]) -> Scoresheet:
    """The sheet, with its letters, if its game passes through each of these boards."""
    passed = {(position.x, position.o) for position in sheet.replay(printout.rules)}
    shown = {(each.board.x, each.board.o) for each in game}
    for side, stones in (Side.FIRST, shown), (Side.SECOND, {(o, x) for x, o in shown}):
        if stones <= passed:
            sheet.x_side = side
            return sheet
    last = game[-1]
    raise FastsearchError(
        f"line {last.line}: the board, with {last.board.stones.bit_count()} stones, "
        f"does not match the {len(sheet.moves)} moves listed with it"
    )
