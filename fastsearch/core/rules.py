"""Rule sets and their geometry.

Every board lives in the top left corner of one 8x8 grid: bit `8 * row + column` is a cell.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_

from .errors import RulesError, quoted, whole_number

GRID = 8
_LIMITS = "sides run from 3 to 8 and lines from 3 to 5"
_CUSTOM = re.compile(r"([0-9]{1,6})[x\u00d7]([0-9]{1,6}):([0-9]{1,6})(d?)")
Line = tuple[int, tuple[int, ...]]  # the cells of some windows together, and those windows
LINE_LENGTHS = range(3, 6)


@dataclass(frozen=True)
class Rules:
    """A board of `rows` by `columns`, on which `k` or more stones in a line win."""

    rows: int = 8
    columns: int = 8
    k: int = 4
    diagonals: bool = False

    def __post_init__(self) -> None:
        for name in ("rows", "columns", "k"):
            object.__setattr__(self, name, whole_number(getattr(self, name), name, RulesError))
        if not (3 <= self.rows <= GRID and 3 <= self.columns <= GRID and self.k in LINE_LENGTHS):
            raise RulesError(f"the rules {self} are outside the limits: {_LIMITS}")

    @staticmethod
    def parse(text: str) -> "Rules":
        """Read `four`, `three` or `ROWSxCOLUMNS:K`, with a final `d` for diagonals."""
        name = "".join(text.lower().split())
        if name in _NAMED:
            return _NAMED[name]
        if not (match := _CUSTOM.fullmatch(name)):
            raise RulesError(
                f"unknown rules {quoted(text)}: use four, three or ROWSxCOLUMNS:K with a final d "
                f"for diagonals, such as 6x5:4d ({_LIMITS})"
            )
        return Rules(int(match[1]), int(match[2]), int(match[3]), bool(match[4]))

    def __str__(self) -> str:
        for name, rules in _NAMED.items():
            if rules == self:
                return name
        return f"{self.rows}x{self.columns}:{self.k}{'d' if self.diagonals else ''}"

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the fields alone, without the cached geometry."""
        return Rules, (self.rows, self.columns, self.k, self.diagonals)

    @cached_property
    def board(self) -> int:
        """The bitboard of all cells."""
        return ((1 << self.columns) - 1) * (0x0101010101010101 >> GRID * (GRID - self.rows))

    @cached_property
    def windows(self) -> tuple[int, ...]:
        """A bitboard for each run of `k` cells in line."""
        return _windows(self)

    @cached_property
    def lines_through(self) -> tuple[tuple[Line, ...], ...]:
        """For each cell, the windows that hold it, by direction."""
        return _lines_through(self)

    @property
    def symmetries(self) -> tuple[dict[int, int], ...]:
        """Each reflection and rotation as a map from cell to cell, the identity first."""
        return _symmetries(self)


FOUR = Rules(8, 8, 4, diagonals=False)
THREE = Rules(4, 4, 3, diagonals=True)
_NAMED = {"four": FOUR, "three": THREE}


def as_rules(given: Rules | str) -> Rules:
    """A caller's rules, which may be text."""
    if isinstance(given, Rules):
        return given
    if isinstance(given, str):
        return Rules.parse(given)
    raise RulesError(f"rules are a Rules, or text such as 'three', not {given!r:.40}")


def _runs(rules: Rules) -> Iterator[range]:
    """Each window's cells."""
    reach = rules.k - 1
    for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)][: 4 if rules.diagonals else 2]:
        step = GRID * down + right
        for row in range(rules.rows - reach * down):
            for column in range(rules.columns):
                if 0 <= column + reach * right < rules.columns:
                    start = GRID * row + column
                    yield range(start, start + rules.k * step, step)


@cache
def _windows(rules: Rules) -> tuple[int, ...]:
    return tuple(sum(1 << cell for cell in cells) for cells in _runs(rules))


@cache
def _lines_through(rules: Rules) -> tuple[tuple[Line, ...], ...]:
    through: list[dict[int, list[int]]] = [{} for _ in range(GRID * GRID)]  # by cell and step
    for cells, window in zip(_runs(rules), rules.windows, strict=True):
        for cell in cells:
            through[cell].setdefault(cells.step, []).append(window)
    return tuple(
        tuple((reduce(or_, windows), tuple(windows)) for windows in by_step.values())
        for by_step in through
    )


@cache
def _symmetries(rules: Rules) -> tuple[dict[int, int], ...]:
    rows, columns = range(rules.rows), range(rules.columns)
    return tuple(
        {
            GRID * row + column: GRID * c + r if transposed else GRID * r + c
            for row, r in enumerate(row_order)
            for column, c in enumerate(column_order)
        }
        for transposed in ([False, True] if rows == columns else [False])
        for row_order in (rows, rows[::-1])
        for column_order in (columns, columns[::-1])
    )
