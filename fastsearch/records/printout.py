"""A text with boards in it, and the games that those boards fall into."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ..core.errors import FastsearchError
from ..core.move import Move
from ..core.rules import FOUR, THREE, Rules
from .screen import Board, boards
from .textline import CELL

_SCREEN_TITLE = re.compile(r".* vs\. ")
_MOST_TAKEN_BACK = 64


@dataclass(frozen=True)
class Shown:
    """A board, in the text from the end of the board before it to the start of the next."""

    board: Board
    since: int
    until: int


class Printout:
    """`text` is in lower case, with every character in its place.

    If the original breaks off within a board, that board is left out, from line `cut_line` on.
    """

    def __init__(self, original: str, asked: Rules | None) -> None:
        found = list(boards(original))
        whole = original[: _cut_off_at(original, found)]
        self.cut_line = whole.count("\n") + 1 if whole != original else None
        self.original, self.text = whole, "".join(c.lower()[0] for c in whole)
        self.boards = [board for board in found if board.start < len(whole)]
        self.has_stones = any(board.stones for board in self.boards)
        self._asked = asked
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", original))]

    def line(self, offset: int) -> int:
        return bisect(self._line_starts, offset)

    def named(self, start: int, end: int, cells: int) -> list[Move]:
        """Those of `cells` that a stretch of the text names, in the order of first mention."""
        named = dict.fromkeys(map(Move.parse, CELL.findall(self.text, start, end)))
        return [move for move in named if cells >> move & 1]

    @cached_property
    def without_boards(self) -> str:
        """The rest of the text, on the same lines."""
        parts, end = [], 0
        for board in self.boards:
            lines = self.original.count("\n", max(end, board.start), board.end)
            parts += [self.original[end : board.start], "\n" * lines]
            end = board.end
        return "".join([*parts, self.original[end:]])

    @cached_property
    def rules(self) -> Rules:
        # Rows of dots or dashes can pass for an empty board, so those with stones say the size.
        telling = [board for board in self.boards if board.stones] or self.boards
        sizes = Counter((board.rows, board.columns) for board in telling)
        for rules in [self._asked] if self._asked else [FOUR, THREE]:
            if 2 * sizes[rules.rows, rules.columns] >= max(sizes.values()):
                return rules
        rows, columns = sizes.most_common(1)[0][0]
        raise FastsearchError(
            f"the board is {rows}x{columns}: give the rules that go with it, or all of the board"
        )

    @cached_property
    def games(self) -> list[list[Shown]]:
        whole = [board for board in self.boards if board.fits(self.rules)]
        titled = [board for board in whole if _SCREEN_TITLE.match(self.text, board.start)]
        if titled and "my current move is" in self.text:
            whole = titled  # in our own dialogue, the others are the diagrams of an explanation
        games: list[list[Shown]] = []
        for at, board in enumerate(whole):
            if not (games and self._continues(games[-1], board)):
                games.append([])
            until = whole[at + 1].start if at + 1 < len(whole) else len(self.text)
            games[-1].append(Shown(board, whole[at - 1].end if at else 0, until))
        return [game for game in games if game[-1].board.stones] or games[-1:]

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


def _cut_off_at(text: str, found: list[Board]) -> int | None:
    """Where a last board starts that is less than the one before."""
    if not found:
        return None
    before, last = [found[0], *found][-2:]
    heading = text[last.start :].partition("\n")[0]
    if "1" in heading and (again := text.find(f"\n{heading}\n", last.end - 1)) >= 0:
        return again + 1  # too few of its rows are there to make a board
    if text[last.end :].strip().count("\n"):
        return None
    shortest = min(len(row.rstrip()) for row in text[before.start : before.end].splitlines())
    stops_short = last.end == len(text) and 0 < len(text.rpartition("\n")[2].rstrip()) < shortest
    return last.start if last is not before and (last.rows < before.rows or stops_short) else None
