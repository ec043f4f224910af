"""The moves on a game's lines, in order of play, each with its number and its player."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from typing import NamedTuple

from ...core.errors import quoted
from ...core.tokens import Token, TokenKind
from ..scoresheet import Scoresheet, WrittenMove
from .textline import TextLine

_LAST_NUMBER = 64


class _Placed(NamedTuple):
    token: Token
    line: int
    mover: str


def write_moves(sheet: Scoresheet, lines: Sequence[TextLine]) -> None:
    """Add the moves and the result. A token that has no other meaning is added as a move."""
    placed = list(_placed(lines))
    strays = _stray_numbers(placed)
    number: Token | None = None
    is_scored = False
    for at, (token, line, mover) in enumerate(placed):
        last = sheet.moves[-1] if sheet.moves else None
        if token.number is not None and at not in strays:
            number = token
        elif token.kind is TokenKind.GAP:
            sheet.notices.append(f"line {line}: skipped {quoted(token.text)}: is a move left out?")
        elif token.kind is TokenKind.SCORE:
            sheet.fields["result"], is_scored = token.text, bool(last)
        elif token.text in ("draw", "resigns"):
            if sheet.fields.get("result", "*") == "*":
                who = mover if token.text == "resigns" else ""
                sheet.fields["result"] = f"{who} {token.text}".strip()
        elif token.kind is TokenKind.ENDING:
            if last and _follows_a_move(placed, at):
                sheet.moves[-1] = replace(last, said_to_win=True)
        elif last and token.kind is TokenKind.PAIR and _follows_a_cell(placed, at):
            sheet.moves[-1] = replace(last, text=f"{last.text} {token.text}")  # as in b3 (2,3)
        else:
            if is_scored:
                sheet.notices.append(f"line {line}: the moves go on after the result")
            is_reply = bool(number and number.kind is TokenKind.REPLY)
            counted = number.number if number else None
            sheet.moves.append(WrittenMove(token.text, line, counted, mover, is_reply))
            number, is_scored = None, False
    _deal_out_by_side(sheet)
    if sheet.moves and all(move.text.startswith("(") for move in sheet.moves):
        sheet.notices.append("the moves are read as (row, column), counted from 1: (1,2) is a2")


def _placed(lines: Sequence[TextLine]) -> Iterator[_Placed]:
    heading = ""
    for line in lines:
        if line.heads_a_side or line.label:
            heading = line.heads_a_side
        for mover, tokens in line.phrases:
            yield from (_Placed(token, line.number, mover or heading) for token in tokens)


def _follows_a_move(placed: list[_Placed], at: int) -> bool:
    return placed[at - 1].token.is_move and placed[at - 1].line == placed[at].line


def _follows_a_cell(placed: list[_Placed], at: int) -> bool:
    return _follows_a_move(placed, at) and placed[at - 1].token.kind is TokenKind.CELL


def _stray_numbers(placed: list[_Placed]) -> set[int]:
    """The numbers that number nothing, and so may be moves without their letters."""
    bare = [at for at, each in enumerate(placed) if each.token.kind is TokenKind.BARE_NUMBER]
    if len(bare) == 1 and (bare != [0] or sum(each.token.is_move for each in placed) > 2):
        return set(bare)
    strays = set()
    for at in bare:
        token, line, _ = placed[at]
        starts_line = at == 0 or placed[at - 1].line != line
        numbers_a_move = at + 1 < len(placed) and placed[at + 1].token.is_move
        if not (starts_line or numbers_a_move) or int(token.text) > _LAST_NUMBER:
            strays.add(at)
    return strays


def _deal_out_by_side(sheet: Scoresheet) -> None:
    """Two lists, such as `X: c3 c4` and `O: d4 e5`, give one move each in turn."""
    runs = [list(run) for _, run in groupby(sheet.moves, lambda move: (move.mover, move.line))]
    if len(runs) != 2 or len(sheet.moves) == 2 or any(m.number for m in sheet.moves):
        return
    runs.sort(key=lambda run: (-len(run), run[0].mover != "x"))
    first, second = (run[0] for run in runs)
    if not (first.mover and second.mover) or first.mover == second.mover:
        return
    sheet.moves = [move for pair in zip_longest(*runs) for move in pair if move]
    sheet.notices.append(
        f"line {first.line}: the stones are listed by side, so they are taken in turn as listed, "
        f"from {first.text} on"
    )
