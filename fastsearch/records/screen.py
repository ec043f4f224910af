"""Reading the boards that console programs print."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

from ..core.rules import GRID, Rules

FEWEST_ROWS = 3
_OFF_THE_BOARD = "\n"
_LETTERS, _DIGITS = "abcdefgh", "12345678"
BAR = "|\u2502\u2503\u2551"
_GAP = rf"[ ,;'()\[\]{BAR}]"
EMPTY = "-._*+~\u00b7\u2022\u25a1"
_MARK = f"[{EMPTY}xo]"
_OTHER_STONE = re.compile("[?@$%&\u25a0\u25a2-\U0001faff]")  # shapes and emoji
_LABEL = re.compile(r"\W*?([a-h0-8])(?![^\W_])[:)\]]?")
_HEADER = re.compile(r"\W*((?:[a-h0-9]\W+){2,}[a-h0-9])\b")
# Marks with one gap between them all, so that a note beside the board is not taken for a cell.
_EVEN_MARKS = re.compile(rf"{_GAP}*({_MARK}({_GAP}*){_MARK}(?:\2{_MARK})+)(?={_GAP}|$)")
_BOXES = re.compile(rf" *((?:[{BAR}\[](?: *{_MARK} *| +)\]? ?(?=[{BAR}\[]|(?<=\])))+)")
_INNER_LINE = re.compile(r" *[-=\u2500][-=+|\u2500\u253c]+[-=\u2500]")
_INNER_ROW = re.compile(rf" *+{_MARK}? *+([{BAR}](?: *+{_MARK}? *+[{BAR}])+) *+{_MARK}?")


@dataclass(frozen=True)
class Board:
    """A printed board: the bitboards of its X and O stones, and its place `text[start:end]`.

    `cells` holds the sign in each cell, in rows of 8. The stones in `guessed` are not lined up
    with the columns' labels, so they may belong to another column.
    """

    rows: int
    columns: int
    x: int
    o: int
    start: int
    end: int
    cells: str = field(default="", compare=False, repr=False)
    guessed: int = field(default=0, compare=False, repr=False)

    @property
    def odd_signs(self) -> list[str]:
        """Those that are neither stones nor the usual sign of an empty cell."""
        empty = Counter(sign for at, sign in enumerate(self.cells) if not self.stones >> at & 1)
        del empty[_OFF_THE_BOARD]
        return [sign for sign, _ in empty.most_common()[1:]]

    @property
    def stones(self) -> int:
        return self.x | self.o

    def fits(self, rules: Rules) -> bool:
        return (self.rows, self.columns) == (rules.rows, rules.columns)


def boards(text: str) -> Iterator[Board]:
    """Each board in `text`, in order, at the size that it has there.

    Stones are X and O in either case, or any two signs on a board with all its labels. Empty cells
    are marks such as `-`, or blanks between grid lines or under column numbers. Other text may
    stand to the right. A letter in a label is the row of a `Move`, even above a column.
    """
    draft = _Draft()
    matches = list(re.finditer(r"[^\n]*\n|[^\n]+", text))
    lines = [m[0][:200].expandtabs().lower().replace("\xa0", " ").rstrip() for m in matches]
    for number, (match, line) in enumerate(zip(matches, _with_outer_bars(lines), strict=True)):
        if header := _header(line):
            if not draft.header and number <= draft.line + 2:
                draft.header = header  # the labels stand below the board
            yield from draft.finish()
            draft = _Draft(header, match.start(), number)
            continue
        if not (row := _row(line, draft.header) or _row(line, ())):
            continue
        if not draft.takes(row, number):
            if not row.label and draft.rows and draft.rows[0].label and number <= draft.line + 1:
                continue  # a grid line
            yield from draft.finish()
            if draft.rows or number > draft.line + 2:
                draft = _Draft(draft.header if len(draft.rows) < FEWEST_ROWS else (), match.start())
        draft.rows.append(row)
        draft.step, draft.line, draft.end = number - draft.line, number, match.end()
    yield from draft.finish()


def _with_outer_bars(lines: list[str]) -> list[str]:
    """Close a grid that has lines only between its cells, as its horizontal lines show."""
    closed = [*lines]
    for at, pair in enumerate(pairwise(lines)):
        for row_at, line_at in (0, 1), (1, 0):
            if _are_inner(pair[row_at], pair[line_at]):
                boxes = (box.strip() or " " for box in re.split(f"[{BAR}]", pair[row_at]))
                closed[at + row_at], closed[at + line_at] = f"|{'|'.join(boxes)}|", ""
    return closed


def _are_inner(row: str, grid_line: str) -> bool:
    """Whether the grid line reaches beyond the row's bars at both ends."""
    if not (_INNER_LINE.fullmatch(grid_line) and (found := _INNER_ROW.fullmatch(row))):
        return False
    indent = len(grid_line) - len(grid_line.lstrip())
    return indent < found.start(1) and found.end(1) < len(grid_line)


_Header = tuple[tuple[str, int], ...]  # each column's label, and where it stands in the line


@dataclass(frozen=True)
class _Row:
    label: str
    cells: str
    """A stone whose column is a guess is a capital."""
    width: int


@dataclass
class _Draft:
    """The rows so far of one board. The last was on `line`, `step` lines below the one before."""

    header: _Header = ()
    start: int = 0
    line: int = -GRID
    step: int = 0
    end: int = 0
    rows: list[_Row] = field(default_factory=list)

    def takes(self, row: _Row, line: int) -> bool:
        if not 0 < len(self.rows) < GRID or len(row.cells) != len(self.rows[0].cells):
            return False
        if row.label and self.rows[0].label:
            labels = "".join(each.label for each in self.rows) + row.label
            return any(labels in run or labels in run[::-1] for run in (_LETTERS, "0" + _DIGITS))
        steps = (1, 2) if len(self.rows) == 1 else (self.step,)
        alike = (row.label, row.width) == (self.rows[0].label, self.rows[0].width)
        return alike and line - self.line in steps

    def finish(self) -> Iterator[Board]:
        rows = sorted(self.rows, key=lambda row: row.label)
        if len(rows) < FEWEST_ROWS or rows[0].label not in ("", "a", "0", "1"):
            return
        grid = [row.cells for row in rows]
        labels = [label for label, _ in self.header]
        if labels != sorted(labels):
            grid = [row[::-1] for row in grid]
        if "a" in labels and rows[0].label != "a":
            grid = ["".join(column) for column in zip(*grid, strict=True)]
        cells = "".join(row.ljust(GRID, _OFF_THE_BOARD) for row in grid)
        guessed, cells = _stones(cells, "X") | _stones(cells, "O"), cells.lower()
        x, o = (_stones(cells, sign) for sign in _signs(cells))
        yield Board(len(grid), len(grid[0]), x, o, self.start, self.end, cells, guessed)


def with_common_signs(found: list[Board]) -> list[Board]:
    """The boards of one game, with each sign standing for the same side on all of them."""
    x, o = _signs("".join(board.cells for board in found))
    return [replace(b, x=_stones(b.cells, x), o=_stones(b.cells, o)) for b in found]


def _stones(cells: str, sign: str) -> int:
    return sum(1 << at for at, cell in enumerate(cells) if cell == sign)


def _signs(cells: str) -> tuple[str, str]:
    """The signs of the two sides' stones: others stand in for an X or an O that is not there."""
    others = sorted(set(re.findall(r"[^\W_xo]|[#@$%&]", cells)))
    if cells.count("0") > len("".join(cells.split())) / 2 or {"1", "2"} & set(others):
        others = [sign for sign in others if sign != "0"]  # an empty cell, and not an O
    x = "x" if "x" in cells or not others or others == ["0"] else others.pop()
    return x, "o" if "o" in cells or not others else others.pop()


@lru_cache(maxsize=256)
def _header(line: str) -> _Header:
    if not (match := _HEADER.match(line)):
        return ()
    found = [(label[0], match.start(1) + label.start()) for label in re.finditer(r"\w", match[1])]
    labels = "".join(label for label, _ in found)
    for run in (_DIGITS, "01234567", _LETTERS):
        is_backwards = len(labels) > 3 and run.startswith(labels[::-1])  # 3 2 1 counts down
        if run.startswith(labels) or is_backwards:
            return tuple(found)
    return ()


@lru_cache(maxsize=1024)  # from one move to the next, most lines stay the same
def _row(line: str, header: _Header) -> _Row | None:
    label = _LABEL.match(line)
    name, at = (label[1], label.end()) if label else ("", 0)
    if header:
        if match := re.match(rf"{_GAP}*({_MARK})" * len(header), line[at:]):
            cells, width = "".join(match.groups()), match.end() - match.start(1)
            if name or not re.match(_MARK, line[match.end() :].lstrip(BAR)):
                return _Row(name, cells, width)
        if name and (
            match := re.match(rf"{_GAP}+({_MARK}|[\w#@$%&])" * len(header) + r"(?!\w)", line[at:])
        ):
            return _Row(name, "".join(match.groups()), 0)  # with other signs than X and O
        boxed = _row(line, ())
        if boxed and len(boxed.cells) == len(header):
            return boxed
        return _under(header, line, name, at) if name else None
    if (match := _BOXES.match(line, at)) and len(boxes := re.split(rf"[{BAR}\[]", match[1])) > 3:
        cells = "".join(box.strip(" ]") or " " for box in boxes[1:])
    elif match := _EVEN_MARKS.match(line, at):
        cells = match[1][:: len(match[2]) + 1]
    else:
        return None
    return _Row(name, cells, len(match[1])) if len(cells) <= GRID else None


def _under(header: _Header, line: str, label: str, at: int) -> _Row | None:
    """A row whose empty cells are blanks: each stone is in the column whose number is nearest."""
    cells, is_clear = [" "] * len(header), _is_lined_up(header, line, at)
    for offset, mark in enumerate(line[at : header[-1][1] + 2], at):
        if mark in "xo":
            distances = [abs(place - offset) for _, place in header]
            column = distances.index(min(distances))
            is_sure = is_clear and distances.count(distances[column]) == 1 and cells[column] == " "
            cells[column] = mark if is_sure else mark.upper()
        elif mark.isalnum() or _OTHER_STONE.match(mark):
            return None
    return _Row(label, "".join(cells), 0)


def _is_lined_up(header: _Header, line: str, at: int) -> bool:
    """Not if the header has lost its indent, a cell is missing, or the row is of a CSV file."""
    under = {line[place : place + 1] or " " for _, place in header} - {"x", "o"}
    lacks_a_cell = " " in under and len(under) > 1
    return at <= header[0][1] and not lacks_a_cell and under.isdisjoint(",;" + BAR)
