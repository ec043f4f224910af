"""Recovering the moves of a game from one board after another."""

import re
from itertools import zip_longest

from ...core.errors import FastsearchError, blame
from ...core.move import Move, moves_in
from ...core.position import Position, Side
from ..scoresheet import Scoresheet, WrittenMove
from .printout import Printout, Shown

_Stones = tuple[int, int]  # of the first player and the second
_O_TO_MOVE = re.compile(r"\bo(?: is)? to (?:move|play)|\bo['\u2019]s turn|\bturn: o\b", re.I)


def moves_between(printout: Printout, game: list[Shown]) -> Scoresheet:
    """Try each letter as the first to move, and refuse a game that both would fit."""
    _check_guesses(printout, game)
    fitting, faults = [], []
    for x_side in Side:
        try:
            sheet = _differences(printout, game, x_side)
            sheet.play(printout.rules)
            fitting.append(sheet)
        except FastsearchError as error:
            faults.append(error)
    first = next(shown for shown in game if shown.board.stones)
    board = first.board
    if not fitting:
        raise faults[1] if board.o.bit_count() > board.x.bit_count() else faults[0]
    sheets = [sheet for sheet in fitting if "start" not in sheet.fields] or fitting
    if len(sheets) == 1:
        return sheets[0]
    if board.stones.bit_count() == 2 and (
        typed := printout.named(first.since, first.top, board.stones)
    ):
        sheet = sheets[1] if board.o >> typed[0] & 1 else sheets[0]
        sheet.notices.append(f"{typed[0]} is taken for the first move, as it is named first")
        return sheet
    if first is game[-1] or not sheets[0].moves:
        if any(map(_O_TO_MOVE.search, printout.lines[game[-1].since : game[-1].until])):
            sheets[1].notices.append("O is taken to move, as the text says")
            return sheets[1]
        sheets[0].notices.append("the board does not show whose turn it is; X is taken to move")
        return sheets[0]
    raise FastsearchError(
        f"line {first.line}: each board has as many X as O, and nothing shows who moved first"
    )


def _check_guesses(printout: Printout, game: list[Shown]) -> None:
    """A stone that stands in no clear column counts only if the text names its cell."""
    for shown in game:
        if guessed := shown.board.guessed:
            named = printout.named(game[0].since, shown.until, guessed)
            if unnamed := [move for move in moves_in(guessed) if move not in named]:
                raise FastsearchError(
                    f"line {shown.line}: the column of the stone near {unnamed[0]} is unclear: "
                    "write - in every empty cell of this board, as in A - X O -"
                )


def _differences(printout: Printout, game: list[Shown], x_side: Side) -> Scoresheet:
    sheet, old = Scoresheet(x_side=x_side), (0, 0)
    lengths = {old: 0}  # of the game at each board
    for shown in game:
        board, line = shown.board, shown.line
        new = (board.x, board.o) if x_side is Side.FIRST else (board.o, board.x)
        if old[0] & ~new[0] or old[1] & ~new[1]:
            if new not in lengths:
                raise FastsearchError(f"line {line}: the board has lost a stone")
            del sheet.moves[lengths[new] :]
            lengths = {stones: n for stones, n in lengths.items() if n <= lengths[new]}
            sheet.notices.append(f"line {line}: the board goes back, so moves were taken back")
        elif (order := _order(printout, shown, old, new)) is not None:
            sheet.moves += [WrittenMove(str(move), line) for move in order]
        elif old == (0, 0):
            with blame(f"line {line}"):
                sheet.fields["start"] = Position(printout.rules, *new).board_string()
            sheet.notices.append(
                f"line {line}: nothing shows the order of these {board.stones.bit_count()} "
                "stones, so the game starts from this board"
            )
        else:
            cells = " ".join(map(str, moves_in(board.stones & ~(old[0] | old[1]))))
            raise FastsearchError(
                f"line {line}: the board adds {cells}, out of turn or in an order that is not "
                "shown: give every board, or put the moves above it in order, as in d4 c3 d5"
            )
        lengths[new], old = len(sheet.moves), new
    return sheet


def _order(printout: Printout, shown: Shown, old: _Stones, new: _Stones) -> list[Move] | None:
    """The new stones in turn. Where a side has several, the text must name them in order."""
    turn = (old[0] | old[1]).bit_count() % 2
    mover, other = (new[side] & ~old[side] for side in (turn, 1 - turn))
    if mover.bit_count() - other.bit_count() not in (0, 1):
        return None
    if mover.bit_count() < 2:
        return moves_in(mover) + moves_in(other)
    for stretch in (shown.since, shown.top), (shown.top, shown.until):
        named = printout.named(*stretch, mover | other)
        sides = ([move for move in named if side >> move & 1] for side in (mover, other))
        in_turn = [move for pair in zip_longest(*sides) for move in pair if move is not None]
        if named == in_turn and len(named) == (mover | other).bit_count():
            return named
    return None
