"""A move: one cell of the board."""

import re
import unicodedata

from .errors import MalformedMoveError, quoted, whole_number
from .rules import FOUR, GRID, Rules, as_rules

_LETTER_DIGIT = re.compile(r"([a-z]) ?([0-9]{1,6})")
_ROW_COLUMN = re.compile(r"\(? ?([0-9]{1,6}) ?[, ] ?([0-9]{1,6}) ?\)?")
_BOTH_WAYS = re.compile(r"([a-z] ?[0-9]{1,6}) ?(\(.*\))")


def plain(text: str) -> str:
    """Typed or pasted text in lower case and single spaces, without invisible characters."""
    if text.isascii():
        return " ".join(text.lower().split())
    folded = unicodedata.normalize("NFKC", text).lower()
    return " ".join("".join(c for c in folded if unicodedata.category(c) != "Cf").split())


class Move(int):
    """The cell's bit number, `8 * row + column`. It prints as `e5`."""

    __slots__ = ()

    @staticmethod
    def at(row: int, column: int) -> "Move":
        """The cell in `row` and `column`, both counted from 0."""
        row = whole_number(row, "a row", MalformedMoveError)
        column = whole_number(column, "a column", MalformedMoveError)
        if not (0 <= row < GRID and 0 <= column < GRID):
            raise MalformedMoveError(f"rows and columns run from 0 to 7, unlike ({row}, {column})")
        return _MOVES[GRID * row + column]

    @staticmethod
    def parse(text: str, rules: Rules | str = FOUR) -> "Move":
        """Read `b3` in either case, or the same cell as `(2,3)` or `b3 (2,3)`."""
        rules = as_rules(rules)
        if (named := _NAMED.get(text)) is not None and rules.board >> named & 1:
            return named  # the usual form is spared the patterns
        typed = plain(text).rstrip(".,; ")
        if match := _BOTH_WAYS.fullmatch(typed):
            move = Move.parse(match[1], rules)
            if move != Move.parse(match[2], rules):
                raise MalformedMoveError(f"{quoted(typed)} names two different cells")
            return move
        if match := _LETTER_DIGIT.fullmatch(typed):
            row = ord(match[1]) - ord("a")
        elif match := _ROW_COLUMN.fullmatch(typed):
            row = int(match[1]) - 1
        else:
            raise MalformedMoveError(
                f"{quoted(text.strip())} is not a row letter and a column digit, such as b3"
            )
        column = int(match[2]) - 1
        if not (0 <= row < rules.rows and 0 <= column < rules.columns):
            last = Move.at(rules.rows - 1, rules.columns - 1)
            raise MalformedMoveError(f"{typed} is off the board, which runs from a1 to {last}")
        return Move.at(row, column)

    @property
    def row(self) -> int:
        return self // GRID

    @property
    def column(self) -> int:
        return self % GRID

    def __bool__(self) -> bool:
        """True of a1 too, though its number is 0: a missing move is None."""
        return True

    def __str__(self) -> str:
        return f"{chr(ord('a') + self.row)}{self.column + 1}"

    def __repr__(self) -> str:
        return f"Move.parse('{self}')"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


_MOVES = tuple(Move(cell) for cell in range(GRID * GRID))
_NAMED = {str(move): move for move in _MOVES}


def _row_table(row: int) -> list[tuple[Move, ...]]:
    """The cells of a row that each value of its byte stands for."""
    table: list[tuple[Move, ...]] = [()]
    for move in _MOVES[GRID * row : GRID * (row + 1)]:
        table += [(*moves, move) for moves in table]
    return table


_A, _B, _C, _D, _E, _F, _G, _H = map(_row_table, range(GRID))


def empty_cells(own: int, other: int) -> int:
    """The cells of the 8x8 grid that are on neither bitboard."""
    return ~(own | other) & (1 << 64) - 1


def moves_in(bitboard: int) -> list[Move]:
    """The cells of a bitboard, by row and then column."""
    a, b, c, d, e, f, g, h = bitboard.to_bytes(GRID, "little")  # a loop takes several times as long
    return [*_A[a], *_B[b], *_C[c], *_D[d], *_E[e], *_F[f], *_G[g], *_H[h]]
