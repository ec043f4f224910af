"""A text with boards in it: the games that they fall into, and what is left of other boards."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...core.errors import FastsearchError
from ...core.move import Move
from ...core.rules import FOUR, THREE, Rules
from ...core.tokens import Token, TokenKind, tokenize
from ..screen import Board, with_common_signs
from .boardrows import Rows, stray_rows

_MOST_TAKEN_BACK = 64


@dataclass(frozen=True)
class Shown:
    """A board on the lines from index `top` up to `bottom`.

    The text that belongs to it runs from the board before, at `since`, `until` the next.
    """

    board: Board
    top: int
    bottom: int
    since: int = 0
    until: int = 0

    @property
    def line(self) -> int:
        return self.top + 1


class Mention(NamedTuple):
    cell: Move
    line: int


class Printout:
    """`lines` are those of a text that has at least one board, `found` by `screen`."""

    def __init__(self, lines: list[str], found: list[Board], asked: Rules | None) -> None:
        self.lines = lines
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", "\n".join(lines)))]
        self._found = [self._placed(board) for board in found]
        self.rules = self._rules(asked)
        whole = [shown for shown in self._found if shown.board.fits(self.rules)]
        if len(whole) > 1 and self._stops_short(whole[-1], whole[-2]):
            del whole[-1]
        # Where the moves stand beside the boards, as on our own screen, others are diagrams.
        screens = [shown for shown in whole if " vs. " in lines[shown.top]]
        self.has_diagrams = bool(screens) and self._has_move_list(screens[-1])
        self.boards = self._in_sequence(screens if self.has_diagrams else whole)

    def tokens(self, index: int) -> list[Token]:
        return self._tokens[index]

    def mentions(self, start: int, end: int) -> list[Mention]:
        """The cells that the lines from index `start` up to `end` name."""
        return [
            Mention(Move.parse(token.text), index + 1)
            for index in range(start, end)
            for token in self.tokens(index)
            if token.kind is TokenKind.CELL
        ]

    def named(self, start: int, end: int, cells: int) -> list[Move]:
        """Those of `cells` that these lines name, in the order of first mention."""
        named = dict.fromkeys(mention.cell for mention in self.mentions(start, end))
        return [move for move in named if cells >> move & 1]

    @cached_property
    def other_lines(self) -> list[str]:
        return without_boards(self.lines, [shown.board for shown in self.boards])

    @cached_property
    def strays(self) -> list[Rows]:
        """What might be a board, or part of one, and is not among `boards`."""
        return [
            rows
            for rows in stray_rows(self.other_lines)
            if rows.has_stone or len(rows.indexes) > 1 or self._is_extra_row(rows.indexes[0])
        ]

    def is_cut_off(self, rows: Rows) -> bool:
        """Whether the text breaks off within these rows."""
        top, last = rows.indexes[0], self.boards[-1]
        if sum(bool(line.strip()) for line in self.lines[rows.indexes[-1] + 1 :]) > 1:
            return False
        rest = Shown(last.board, top, rows.indexes[-1] + 1)
        return rest.bottom - top < last.bottom - last.top or self._stops_short(rest, last)

    @cached_property
    def games(self) -> list[list[Shown]]:
        games: list[list[Shown]] = []
        for shown in self.boards:
            if not (games and self._continues(games[-1], shown.board)):
                games.append([])
            games[-1].append(shown)
        return [game for game in games if game[-1].board.stones] or games[-1:]

    @cached_property
    def _tokens(self) -> list[list[Token]]:
        known = {line: tokenize(line) for line in set(self.lines)}
        return [known[line] for line in self.lines]

    def _placed(self, board: Board) -> Shown:
        top = bisect(self._line_starts, board.start) - 1
        return Shown(board, top, bisect(self._line_starts, board.end - 1))

    def _rules(self, asked: Rules | None) -> Rules:
        # Rows of dots or dashes can pass for an empty board, so those with stones say the size.
        found = [shown.board for shown in self._found]
        sizes = Counter((b.rows, b.columns) for b in [b for b in found if b.stones] or found)
        rules = asked or max(FOUR, THREE, key=lambda each: sizes[each.rows, each.columns])
        if sizes[rules.rows, rules.columns]:
            return rules
        if rows := next(stray_rows(without_boards(self.lines, found)), None):
            raise rows.refusal(self.lines)
        (height, width), _ = sizes.most_common(1)[0]
        raise FastsearchError(
            f"the board is {height}x{width}: give the rules that go with it, or all of the board"
        )

    def _is_extra_row(self, index: int) -> bool:
        """An empty row beside a board without labels leaves open which rows are the board's."""
        return any(
            self.lines[index] in self.lines[shown.top : shown.bottom]
            for shown in self.boards
            if index in (shown.top - 1, shown.bottom)
        )

    def _stops_short(self, last: Shown, before: Shown) -> bool:
        """Whether the text ends within the last row of `last`."""
        shortest = min(len(line.rstrip()) for line in self.lines[before.top : before.bottom])
        return last.bottom == len(self.lines) and len(self.lines[-1].rstrip()) < shortest

    def _has_move_list(self, shown: Shown) -> bool:
        beside = (token for at in range(shown.top, shown.bottom) for token in self.tokens(at))
        return any(token.is_move for token in beside)

    def _in_sequence(self, whole: list[Shown]) -> list[Shown]:
        signed = with_common_signs([shown.board for shown in whole])
        starts = [0, *(shown.bottom for shown in whole)]
        ends = [*(shown.top for shown in whole[1:]), len(self.lines)]
        return [
            Shown(board, shown.top, shown.bottom, since, until)
            for board, shown, since, until in zip(signed, whole, starts, ends, strict=False)
        ]

    def _continues(self, game: list[Shown], board: Board) -> bool:
        last = game[-1].board
        if not (last.x & ~board.x or last.o & ~board.o):
            return True
        lines = self.rules.windows
        if not board.stones or any(s & line == line for s in (last.x, last.o) for line in lines):
            return False
        earlier = [(shown.board.x, shown.board.o) for shown in game[-_MOST_TAKEN_BACK:]]
        corrected = last.x and last.x == board.x and (last.o ^ board.o).bit_count() == 2
        return bool(corrected) or (board.x, board.o) in earlier


def without_boards(lines: list[str], found: list[Board]) -> list[str]:
    """The lines, with those of the boards made blank."""
    text, parts, end = "\n".join(lines), [], 0
    for board in found:
        parts += [
            text[end : board.start],
            "\n" * text.count("\n", max(end, board.start), board.end),
        ]
        end = board.end
    return "".join([*parts, text[end:]]).split("\n")
