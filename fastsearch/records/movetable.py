"""Games in tables: CSV, Markdown, or columns that are lined up with spaces.

A table is rewritten as tags and plain moves, on the same lines. `BREAK` parts what shares a line.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..core.errors import FastsearchError, quoted
from .textline import BREAK, CELL, SLIP

_ROLE = r"(?:the )?(?:player|computer|human|opponent|you|me|ai|cpu|engine|bot)"
_FIRST = r"(?:x|white|first|1st|(?:p|player|move) ?1|move)\b.*"
_SECOND = r"(?:o|black|second|2nd|(?:p|player|move) ?2|reply|answer|response)\b.*"
_NUMBERS = re.compile(r"#|n[or]?\.?|(?:round|turn|ply|move|step)?[ _]?(?:#|no\.?|num(?:ber)?)?")
_MOVES = re.compile(r".*(?:move|cell|square|play|position|choice|stone).*")
_ADVICE = re.compile(r".*(?:best|better|suggest|hint|alternat|note|comment|remark|threat).*")
_TAGS = re.compile(r"first|second|white|black|rules|result")
_GAMES = re.compile(r"game(?:[ _]?(?:#|no\.?|number|id))?")
_SIDES = re.compile(r"player|side|who|by|name|colou?r|mover")
_RULE = re.compile(r"[-=+|:;,\s]*")
_GAP = re.compile(r"\W*")
_SPACED_ROW = re.compile(r"\s*([0-9]+[.):]?\s+)?(\S+)(?:\s+(?!wins)(\S+))?(?:\s+wins)?\s*", re.I)
_FIRST_PLAYER = re.compile(r'^ *(?:first ?[:=]|\[white ")([^"\n]*)', re.I | re.M)
_LONGEST = 2000  # characters of a row


@dataclass
class _MoveTable:
    """`rows` are by their line, and as wide as `heads`, which are on line `at`."""

    at: int
    heads: list[str]
    rows: dict[int, list[str]]

    def column(self, number: int) -> list[str]:
        return [row[number].lower() for row in self.rows.values()]

    def headed(self, pattern: re.Pattern[str]) -> list[int]:
        return [n for n, head in enumerate(self.heads) if pattern.fullmatch(head.lower())]

    @property
    def moves(self) -> list[int]:
        """The columns in which most entries start with a cell, and that give no advice."""
        return [
            number
            for number in sorted(set(range(len(self.heads))) - set(self.headed(_ADVICE)))
            if (entries := [entry for entry in self.column(number) if not _GAP.fullmatch(entry)])
            and 2 * sum(bool(CELL.match(entry)) for entry in entries) >= len(entries)
        ]

    @property
    def is_of_moves(self) -> bool:
        """Without headings it is a plain list, unless a gap shows that the right side began."""
        if len(moves := self.moves) != 2:
            return len(moves) == 1 and moves[0] in self.headed(_MOVES)
        if not any(self.heads):
            return len(self.rows) > 1 and bool(_GAP.fullmatch(self.column(moves[0])[-1]))
        return all(re.search(r"[^\W\d]", self.heads[number]) for number in moves)


def without_tables(text: str) -> str:
    lines, at = ["", *text.split("\n")], 0  # so that an index is a line's number
    first = found[1].strip(" ,;\t").lower() if (found := _FIRST_PLAYER.search(text)) else ""
    while at < len(lines) - 1:
        table = _table_below(lines, at, _heads(lines[at]))
        if not table.is_of_moves:
            table = _table_below(lines, at, None)
        if table.is_of_moves:
            for index, line in _rewritten(table, first):
                lines[index] = line
        at = max(table.rows, default=at + 1)
    return "\n".join(lines[1:])


def _separator(line: str) -> str:
    return next((sign for sign in "\t|;," if sign in line.rstrip(" ")), "")


def _heads(line: str) -> list[str] | None:
    if CELL.search(line.lower()) or not re.search(r"[^\W\d]", line) or len(line) > _LONGEST:
        return None
    if _separator(line):
        return _fields(line, _separator(line))
    if roles := re.fullmatch(rf"(?:\S+ +)??({_ROLE}) +({_ROLE})", line.strip(), re.I):
        return ["", *roles.groups()]
    return ["", *re.split(r"\s{2,}(?:vs\.?\s+)?|\s+vs\.?\s{2,}", line.strip())[-2:]]


def _table_below(lines: list[str], at: int, heads: list[str] | None) -> _MoveTable:
    """Without `heads`, the rows must start on the next line."""
    rows: dict[int, list[str]] = {}
    sign = _separator(lines[at if heads else at + 1])
    if not heads and not CELL.search(lines[at + 1].lower()):
        return _MoveTable(at, [], rows)
    heads = heads or [""] * (len(_fields(lines[at + 1], sign)) if sign else 3)
    for index in range(at + 1, len(lines)):
        if _RULE.fullmatch(line := lines[index]):
            continue
        row = _fields(line, sign) if sign else _spaced(line, lines[next(reversed(rows), at)])
        has_slip = rows and line != lines[at] and any(SLIP.fullmatch(f.lower()) for f in row[1:])
        if not (row and (CELL.search(line.lower()) or has_slip)) or any(row[len(heads) :]):
            break
        rows[index] = (row + [""] * len(heads))[: len(heads)]
    return _MoveTable(at, heads, rows)


def _fields(line: str, sign: str) -> list[str]:
    line = line.strip().strip("|") if sign == "|" else line
    rows = csv.reader([line] * (len(line) <= _LONGEST), delimiter=sign)
    return [field.strip() for field in next(rows, [])]


def _spaced(line: str, above: str) -> list[str]:
    """The number and two moves. A lone move is the second if it stands under the second."""
    if len(line) > _LONGEST or not (row := _SPACED_ROW.fullmatch(line.expandtabs())):
        return []
    places = [word.start() for word in re.finditer(r"(?!wins)\b[^\W\d]\w*", above.expandtabs())]
    is_second = not row[3] and len(places) > 1 and 4 * row.start(2) > places[-2] + 3 * places[-1]
    return [(row[1] or "").strip(), *[""] * is_second, row[2], *[row[3] or ""] * (not is_second)]


def _rewritten(table: _MoveTable, first: str) -> Iterator[tuple[int, str]]:
    """Each row with its line. A made-up tag starts each game but the first."""
    moves, numbers, game = table.moves, table.headed(_GAMES), ""
    games: dict[object, dict[int, list[str]]] = {}
    for index, row in table.rows.items():
        is_whole = len(moves) == 1 and len(CELL.findall(row[moves[0]].lower())) > 2
        game = "".join(row[n] for n in numbers) or game
        games.setdefault(index if is_whole else game, {})[index] = row
    if any(table.heads):
        yield table.at, ""
    for count, rows in enumerate(games.values()):
        part = replace(table, rows=rows)
        order = _in_order(part, moves, first) if len(moves) == 2 else moves
        tags = {"Row": str(count)} if count else {}
        tags |= {table.heads[n]: rows[max(rows)][n] for n in table.headed(_TAGS) if n not in moves}
        names = [table.heads[n] for n in order[:: -1 if _has_late_start(part, moves) else 1]]
        if len(moves) == 2 and not (first or re.fullmatch(f"|{_FIRST}|{_SECOND}", names[0], re.I)):
            tags |= {"first": names[0], "second": names[1]}
        header = " ".join(f'[{name} "{_unquoted(text)}"]' for name, text in tags.items() if text)
        for index, line in _lines_of_moves(part, order):
            yield index, f"{header}{BREAK}{line}" if header else line
            header = ""


def _unquoted(text: str) -> str:
    return re.sub(r'["\\\u201d]', "", text)


def _lines_of_moves(game: _MoveTable, order: list[int]) -> Iterator[tuple[int, str]]:
    """With the numbers and the players, so that replaying the game checks them."""
    numbers = [
        n for n in game.headed(_NUMBERS) if all(e.rstrip(".):").isdigit() for e in game.column(n))
    ]
    numbers = numbers[: len(game.rows) > 1 and not _has_late_start(game, order)]
    sides, inner = game.headed(_SIDES)[: len(order) == 1], set(list(game.rows)[1:-1])
    labels = {"x": "x", "o": "o"}
    for index, row in game.rows.items():
        cells = [row[n] for n in order if not _GAP.fullmatch(row[n])]
        if len(cells) < len(order) and index in inner:
            raise FastsearchError(f"line {index}: a move is missing from this row")
        words = [row[n].rstrip(".):") + "." for n in numbers]
        for who in (row[n].lower() for n in sides if row[n] and len(game.rows) > 1):
            words.append(f"{BREAK}{labels.setdefault(who, f'player {len(labels) - 1}')}:")
        yield index, " ".join(words + cells)


def _has_late_start(table: _MoveTable, moves: list[int]) -> bool:
    """Whether the first row has only its right-hand move, so that rows are not rounds."""
    return len(moves) == 2 and bool(_GAP.fullmatch(table.column(min(moves))[0]))


def _in_order(table: _MoveTable, moves: list[int], first: str) -> list[int]:
    """The two columns in the order in which each row is read."""
    left, right = (table.column(n) for n in moves)
    if _has_late_start(table, moves) or _GAP.fullmatch(right[-1]):
        return moves
    if _GAP.fullmatch(left[-1]):
        return moves[::-1]
    for order in moves, moves[::-1]:
        one, other = (table.heads[n].lower() for n in order)
        if one == first or (re.fullmatch(_FIRST, one) and re.fullmatch(_SECOND, other)):
            return order
    one, other = (quoted(table.heads[n]) for n in moves)
    raise FastsearchError(
        f"line {table.at}: the order is ambiguous, as nothing shows whether {one} or {other} "
        f"moved first: add a line such as first: {one[1:-1]}"
    )
