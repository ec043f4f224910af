"""Lines that look like rows of a board, whether or not a board can be read from them."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ...core.errors import FastsearchError, quoted
from ...core.rules import GRID
from ..screen import BAR, EMPTY
from .columns import count_moves, headings

_GAP = rf"[\s,'()\[\]{BAR}]"
_SIGN = rf"(?:[0-9]{{2}}|(?!{_GAP})\S)"
_ROW = re.compile(
    rf"""{_GAP}* {_SIGN}:? (?: {_GAP}+ {_SIGN} (?={_GAP}|$) ){{2,}}  # three signs apart
       | \s* \S? \s* (?: [{BAR}] \s* (?: [^\s{BAR}] \s* )? ){{2,}} $  # boxes, which may be blank
       | \s* (?: \w:?\s+ )? (?=\S{{4,8}}$) [{EMPTY}xo0]* \S? [{EMPTY}xo0]* $  # no gaps
       | \s* [a-h] (?: \s+ [{EMPTY}xo] )* $  # a label, with blanks for empty cells""",
    re.VERBOSE | re.IGNORECASE,
)
_GRID_LINE = re.compile(r"[-=+|\s\u2500-\u257f]*")
_FLAT_ROW = re.compile(r"(?<=\s)[a-h](?: [-xo](?!\S)){3,8}", re.IGNORECASE)
_LONGEST = 200  # characters of a row


class Rows(NamedTuple):
    """Rows that follow one another, by the index of their lines."""

    indexes: list[int]
    has_stone: bool

    def refusal(self, lines: list[str]) -> FastsearchError:
        """It names the first row that has an odd sign, since that is the likeliest fault."""
        top = self.indexes[0]
        heads = {head.lower() for head in headings(lines[top - 1]) or []} if top else set()
        if "row" in heads and heads & {"col", "column"}:
            return FastsearchError(
                f"line {top}: the rows and the columns are given apart: "
                "put each move in one field, such as d4, under the heading Move"
            )
        odd = (at for at in self.indexes if _has_odd_sign(lines[at]))
        at = next(odd, top)
        return FastsearchError(
            f"line {at + 1}: {quoted(lines[at].strip())} looks like part of a board, but no whole "
            "board can be read there: give every row, with X, O and - for an empty cell, as in "
            "A - X O -"
        )


def stray_rows(lines: list[str]) -> Iterator[Rows]:
    """What looks like a board, or part of one, in lines from which the boards have been taken."""
    indexes: list[int] = []
    has_stone = False
    for at, line in enumerate([*lines, "end"]):
        if row := _row_in(line[:_LONGEST].rstrip()):
            indexes.append(at)
            has_stone |= bool(re.search("[xo]", row, re.IGNORECASE))
        elif indexes and not (line and _GRID_LINE.fullmatch(line)):
            yield Rows(indexes, has_stone)
            indexes, has_stone = [], False


def _row_in(line: str) -> str:
    """The start of a line, if that is like a row, and not like the `1,1,X,d4` of a table."""
    if not (found := _ROW.match(line)):
        return ""
    has_empty_cell = any(sign in found[0] for sign in EMPTY)
    return found[0] if has_empty_cell or not count_moves(line) else ""


def _has_odd_sign(line: str) -> bool:
    row = re.sub(r"^\s*[a-h1-8]\b", "", _row_in(line[:_LONGEST].rstrip()).lower())
    is_column_numbers = row.split()[:2] == ["2", "3"]
    return not is_column_numbers and bool(re.sub(rf"{_GAP}|[{EMPTY}xo]", "", row))


def tidied(lines: list[str]) -> list[str]:
    """The lines, with two kinds of board laid out as `screen` reads them."""
    return [part for line in _with_dashes_for_numbers(lines) for part in _unflattened(line)]


def _unflattened(line: str) -> list[str]:
    """Give a board its lines back, if copying has put it on one."""
    if len(_FLAT_ROW.findall(line)) < 3:
        return [line]
    return _FLAT_ROW.sub(r"\n\g<0>", line).split("\n")


def _with_dashes_for_numbers(lines: list[str]) -> list[str]:
    """Some boards show its number in each empty cell, counted from 0 or from 1."""
    lines = [*lines]
    rows = [(at, cells) for at, line in enumerate(lines) if (cells := re.findall(r"\w+", line))]
    for top, lowest in product(range(len(rows)), (0, 1)):
        board = _numbered_rows(rows[top : top + GRID], lowest)
        has_numbers = any(cell.isdigit() for _, cells in board[1:] for cell in cells)
        if len(board) > 2 and has_numbers:
            for label, (at, cells) in zip("abcdefgh", board, strict=False):
                lines[at] = re.sub("[0-9]+", "-", " ".join([label, *cells]))
    return lines


def _numbered_rows(rows: list[tuple[int, list[str]]], lowest: int) -> list[tuple[int, list[str]]]:
    """The first of `rows`, as far as each of their cells holds a stone or its own number."""
    width = len(rows[0][1])
    for count, (_, cells) in enumerate(rows):
        numbered = enumerate(cells, lowest + count * width)
        if not 2 < len(cells) == width <= GRID:
            return rows[:count]
        if any(cell.lower() not in ("x", "o", str(n), f"{n:02}") for n, cell in numbered):
            return rows[:count]
    return rows
