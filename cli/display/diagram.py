"""A board with marks on its empty cells, and words beside it."""

import shutil
import textwrap
from collections.abc import Iterable, Mapping
from itertools import zip_longest

from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side

from .render import grid, show_cell
from .terminal import is_terminal, paint

_CELL, _GAP = 3, 4
_WIDEST, _NARROWEST_TEXT = 79, 24


def wrapped(text: str, margin: int = 0, indent: int = 0) -> list[str]:
    """Lines that fit beside a `margin`. All but the first start with `indent` spaces."""
    width = min(shutil.get_terminal_size().columns - 1, _WIDEST) if is_terminal() else _WIDEST
    room = max(width - margin, _NARROWEST_TEXT)
    return textwrap.wrap(text, room, subsequent_indent=" " * indent, break_on_hyphens=False) or [""]


def diagram(
    position: Position,
    x_side: Side = Side.FIRST,
    marks: Mapping[Move, str] | None = None,
    paragraphs: Iterable[str] = (),
) -> str:
    """A mark has one or two characters. The stones of `x_side` show as X."""

    def cell(move: Move) -> str:
        if marks and move in marks and not position.stone_at(move):
            return paint(marks[move].rjust(_CELL), fg="bright_yellow", bold=True)
        return " " * (_CELL - 1) + show_cell(position, move, x_side)

    board = grid(position.rules, cell, _CELL)
    width = len(board[0])
    text = [line for paragraph in paragraphs for line in wrapped(paragraph, width + _GAP)]
    return "\n".join(
        f"{row or ' ' * width}{' ' * _GAP}{line}".rstrip()
        for row, line in zip_longest(board, text, fillvalue="")
    )
