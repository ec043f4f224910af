"""Games in tables. A row holds a move, a round with a column for each player, or a whole game."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...core.errors import FastsearchError, quoted
from ...core.tokens import Token, TokenKind, tokenize
from ..scoresheet import Scoresheet
from .columns import Rows, count_moves, headings, rows_from, rows_under, starts_with_move
from .comments import without_comments
from .doubts import newest_first
from .sequence import write_moves
from .textline import SLIP, Phrase, TextLine, player_named

# What headings mean.
_FIRST = re.compile(r"(?:x|white|first|1st|(?:p|player|move) ?1|move)\b.*")
_SECOND = re.compile(r"(?:o|black|second|2nd|(?:p|player|move) ?2|reply|answer|response)\b.*")
_SURELY_SECOND = re.compile(r"(?:second|2nd)\b.*")  # O and Black begin in some games
_NUMBERS = re.compile(r"#|n[or]?\.?|(?:round|turn|ply|move|step)?[ _]?(?:#|no\.?|num(?:ber)?)?")
_MOVES = re.compile(r".*(?:move|cell|square|play|position|choice|stone).*")
_ADVICE = re.compile(r".*(?:best|better|suggest|hint|alternat|note|comment|remark|threat).*")
_GAMES = re.compile(r"(?:game|match)(?:[ _]?(?:#|no\.?|number|id))?")
_MOVERS = re.compile(r"player|side|who|by|name|colou?r|mover")
_FIELDS = {name: name for name in ("first", "second", "rules", "result")}
_FIELDS |= {"white": "first", "black": "second"}


def find_tables(lines: list[str]) -> tuple[dict[int, "MoveTable"], list[str]]:
    """A table for each game, by the line of its first row, and the lines without the tables."""
    games: dict[int, MoveTable] = {}
    rest, number = [*lines], 1
    while number <= len(lines):
        table = _table_at(lines, number)
        if table.is_of_moves:
            games |= {min(game.rows): game for game in table.games()}
            for line in table.top, *table.rows:
                rest[line - 1] = ""
        elif any(table.heads):
            number += 1  # its rows may yet be a table without headings
            continue
        number = max(table.rows, default=number) + 1
    return games, rest


def _table_at(lines: list[str], number: int) -> "MoveTable":
    if heads := headings(lines[number - 1]):
        rows = rows_under(lines, number, len(heads))
    else:
        rows = rows_from(lines, number)
        heads = [""] * len(rows.get(number, []))
    columns = [
        column
        for column, head in enumerate(heads)
        if not _ADVICE.fullmatch(head.lower())
        and _are_moves([row[column] for row in rows.values()])
    ]
    return MoveTable(number, heads, rows, columns)


def _are_moves(entries: list[str]) -> bool:
    """Whether most of a column's entries start with a cell."""
    entries = [entry for entry in entries if not _is_gap(entry)]
    return bool(entries) and 2 * sum(map(starts_with_move, entries)) >= len(entries)


def _is_gap(entry: str) -> bool:
    return not re.search(r"\w", entry)


@dataclass(frozen=True)
class MoveTable:
    """It starts on line `top`. Each of the `rows` is as wide as `heads`, which may be empty."""

    top: int
    heads: list[str]
    rows: Rows
    move_columns: list[int]

    @property
    def is_of_moves(self) -> bool:
        """Without headings it is a plain list, unless a gap shows that the right side began."""
        columns = self.move_columns
        if len(columns) == 1:
            return columns[0] in self._headed(_MOVES) or self._lacks_a_side
        if len(columns) != 2:
            return False
        if not any(self.heads):
            return len(self.rows) > 1 and _is_gap(self._column(columns[0])[-1])
        return all(re.search(r"[^\W\d]", self.heads[column]) for column in columns)

    def games(self) -> Iterator["MoveTable"]:
        """A table for each game."""
        groups: dict[object, Rows] = {}
        game, named_in = "", self._headed(_GAMES)
        for line, row in self.rows.items():
            game = "".join(row[column] for column in named_in) or game
            groups.setdefault(line if self._has_whole_games else game, {})[line] = row
        for rows in groups.values():
            yield replace(self, rows=rows)

    def write(self, sheet: Scoresheet) -> None:
        """Add the moves of this one game to the sheet, with the players and the result."""
        if self._lacks_a_side:
            raise FastsearchError(
                f"line {self.top}: only the column {quoted(self.heads[self.move_columns[0]])} has "
                "moves, so the second player's moves are missing"
            )
        last_row = self.rows[max(self.rows)]
        for column, head in enumerate(self.heads):
            if head.lower() in _FIELDS and column not in self.move_columns and last_row[column]:
                sheet.fields[_FIELDS[head.lower()]] = last_row[column]
            sheet.notices += newest_first(self.top, head, self._column(column))
        order = self.move_columns
        if len(order) == 2:
            order = self._order(sheet)
        write_moves(sheet, [self._line(line, order) for line in self.rows])

    def _column(self, column: int) -> list[str]:
        return [row[column].lower() for row in self.rows.values()]

    def _headed(self, pattern: re.Pattern[str]) -> list[int]:
        return [n for n, head in enumerate(self.heads) if pattern.fullmatch(head.lower())]

    @cached_property
    def _has_whole_games(self) -> bool:
        columns = self.move_columns
        return len(columns) == 1 and max(map(count_moves, self._column(columns[0]))) > 2

    @cached_property
    def _lacks_a_side(self) -> bool:
        """Whether the one column with moves is one player's, and so not the whole game."""
        if len(self.move_columns) != 1 or self._has_whole_games:
            return False
        (own,) = self.move_columns
        is_long = len(self.rows) > 1
        if is_long and player_named(self.heads[own]):
            return True
        for column, head in enumerate(self.heads):
            entries = [entry for entry in self._column(column) if not _is_gap(entry)]
            if column in self._headed(_SECOND) and column != own:
                if all(map(SLIP.fullmatch, entries)) and (entries or is_long):
                    return True
            elif head and is_long and not entries and own not in self._headed(_MOVES):
                return True  # under two names
        return False

    @cached_property
    def _starts_late(self) -> bool:
        """Whether the first row has only its right-hand move, so that rows are not rounds."""
        columns = self.move_columns
        return len(columns) == 2 and _is_gap(self.rows[min(self.rows)][columns[0]])

    def _order(self, sheet: Scoresheet) -> list[int]:
        """The two columns in the order in which each row is read. It also names the players."""
        left, right = self.move_columns
        by_gap, by_heads = self._first_by_gap(), self._first_by_heads(sheet.fields.get("first", ""))
        first = by_heads if by_gap is None else by_gap
        if first is None:
            one, other = quoted(self.heads[left]), quoted(self.heads[right])
            raise FastsearchError(
                f"line {self.top}: the order is ambiguous, as nothing shows whether {one} or "
                f"{other} moved first: add a line such as first: {one[1:-1]}"
            )
        second, name = left + right - first, self.heads[first]
        who = quoted(name) if name else "the right-hand column"
        is_against_heads = by_heads == second
        if is_against_heads and ("first" in sheet.fields or first in self._headed(_SURELY_SECOND)):
            raise FastsearchError(
                f"line {self.top}: the gap in the table shows that {who} moved first: "
                "is a move missing?"
            )
        if is_against_heads or (by_heads is None and first == right):
            sheet.notices.append(f"line {self.top}: by the gap in the table, {who} moved first")
        if name and first not in self._headed(_FIRST) + self._headed(_SECOND):
            sheet.fields = {"first": name, "second": self.heads[second]} | sheet.fields
        return [left, right] if self._starts_late else [first, second]

    def _first_by_gap(self) -> int | None:
        left, right = self.move_columns
        last_row = self.rows[max(self.rows)]
        if self._starts_late or _is_gap(last_row[left]):
            return right
        return left if _is_gap(last_row[right]) else None

    def _first_by_heads(self, first_player: str) -> int | None:
        left, right = self.move_columns
        for column in left, right:
            if first_player and self.heads[column].lower() == first_player.strip(" ,;").lower():
                return column
        for one, other in (left, right), (right, left):
            if one in self._headed(_FIRST) and other in self._headed(_SECOND):
                return one
        return None

    @cached_property
    def _number_column(self) -> int | None:
        if len(self.rows) > 1 and not self._starts_late:
            for column in self._headed(_NUMBERS):
                numbers = [each for each in self._column(column) if each.rstrip(".):").isdigit()]
                if 2 * len(numbers) > len(self.rows):
                    return column
        return None

    def _mover(self, row: list[str], column: int) -> str:
        if len(self.move_columns) == 2:
            name = self.heads[column]
        elif len(self.rows) > 1 and (movers := self._headed(_MOVERS)):
            name = row[movers[0]] if count_moves(row[column]) == 1 else ""
        else:
            name = ""
        return player_named(name) or name.lower()

    def _line(self, line: int, order: list[int]) -> TextLine:
        """A row with its number and its players, so that replaying the game checks them."""
        row, phrases = self.rows[line], []
        if (numbers := self._number_column) is not None:
            phrases.append(Phrase("", tokenize(f"{row[numbers]}.")))
        for column in order:
            if not _is_gap(row[column]):
                entry, doubtful = without_comments(row[column])
                skipped = [Token(TokenKind.GAP, comment) for comment in doubtful.values()]
                phrases.append(Phrase(self._mover(row, column), tokenize(entry) + skipped))
            elif next(iter(self.rows)) < line < next(reversed(self.rows)):
                raise FastsearchError(f"line {line}: a move is missing from this row")
        return TextLine(line, " ".join(row), phrases)
