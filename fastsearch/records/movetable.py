"""Games in tables: CSV, Markdown, or columns that are lined up with spaces.

A table is rewritten as tags and plain moves, on the same lines. `BREAK` parts what shares a line.
"""

import csv
import re
from dataclasses import dataclass

from ..errors import FastsearchError, quoted
from .textline import BREAK, CELL, SLIP

_ROLE = r"(?:the )?(?:player|computer|human|opponent|you|me|ai|cpu|engine|bot)"
_FIRST = re.compile(r"(?:x|white|first|1st|(?:p|player|move) ?1|move)\b.*")
_SECOND = re.compile(r"(?:o|black|second|2nd|(?:p|player|move) ?2|reply|answer|response)\b.*")
_NUMBERS = re.compile(r"#|n[or]?\.?|(?:round|turn|ply|move|step)?[ _]?(?:#|no\.?|num(?:ber)?)?")
_MOVES = re.compile(r".*(?:move|cell|square|play|position|choice|stone).*")
_ADVICE = re.compile(r".*(?:best|better|suggest|hint|alternat|note|comment|remark|threat).*")
_TAGS = re.compile(r"first|second|white|black|x|o|rules|result")
_RULE = re.compile(r"[-=+|:;,\s]*")
_GAP = re.compile(r"\W*")
_SPACED_ROW = re.compile(r"\s*([0-9]+[.):]?\s+)?(\S+)(?:\s+(?!wins)(\S+))?(?:\s+wins)?\s*", re.I)
_FIRST_PLAYER = re.compile(r'^\W*(?:first ?[:=]|white ")\s*([^"\n]*)', re.I | re.M)


@dataclass
class _MoveTable:
    """`rows` are by their index among the lines, and as wide as `heads`, which are on line `at`."""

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


def without_tables(text: str) -> str:
    lines, at = text.split("\n"), 0
    first = found[1].strip(" ,;\t").lower() if (found := _FIRST_PLAYER.search(text)) else ""
    while at < len(lines):
        if table := _table_at(lines, at):
            for index, line in _rewritten(table, first).items():
                lines[index] = line
        at = max(table.rows) + 1 if table else at + 1
    return "\n".join(lines)


def _table_at(lines: list[str], at: int) -> _MoveTable | None:
    if CELL.search((head := lines[at]).lower()) or not re.search(r"[^\W\d]", head):
        return None
    sign = next((sign for sign in "\t|;," if sign in head.strip()), "")
    if sign:
        heads = _fields(head, sign)
    elif roles := re.fullmatch(rf"(?:\S+ +)??({_ROLE}) +({_ROLE})", head.strip(), re.I):
        heads = ["", *roles.groups()]
    else:
        heads = ["", *re.split(r"\s{2,}(?:vs\.?\s+)?|\s+vs\.?\s{2,}", head.strip())[-2:]]
    rows: dict[int, list[str]] = {}
    for index in range(at + 1, len(lines)):
        if _RULE.fullmatch(line := lines[index]):
            continue
        row = _fields(line, sign) if sign else _spaced(line, lines[next(reversed(rows), at)])
        has_slip = rows and line != head and any(SLIP.fullmatch(field.lower()) for field in row[1:])
        if not (row and (CELL.search(line.lower()) or has_slip)) or any(row[len(heads) :]):
            break
        rows[index] = (row + [""] * len(heads))[: len(heads)]
    table = _MoveTable(at, heads, rows)
    moves = table.moves
    is_list = len(moves) == 1 and moves[0] in table.headed(_MOVES)
    return table if is_list or (len(moves) == 2 and all(heads[n] for n in moves)) else None


def _fields(line: str, sign: str) -> list[str]:
    line = line.strip().strip("|") if sign == "|" else line
    return [field.strip() for field in next(csv.reader([line[:2000]], delimiter=sign), [])]


def _spaced(line: str, above: str) -> list[str]:
    """The number and two moves. A lone move is in the column that it is nearer to, above."""
    if not (row := _SPACED_ROW.fullmatch(line.expandtabs())):
        return []
    places = [word.start() for word in re.finditer(r"(?!wins)\b[^\W\d]\w*", above.expandtabs())]
    is_second = not row[3] and len(places) > 1 and 2 * row.start(2) > sum(places[-2:])
    return [(row[1] or "").strip(), *[""] * is_second, row[2], *[row[3] or ""] * (not is_second)]


def _rewritten(table: _MoveTable, first: str) -> dict[int, str]:
    moves = table.moves
    numbers = [
        n for n in table.headed(_NUMBERS) if all(e.rstrip(".):").isdigit() for e in table.column(n))
    ][:1]
    lines = {table.at: ""}
    if late_start := _has_late_start(table, moves):
        numbers = []
    if len(moves) == 2:
        moves = _in_order(table, moves, first)
        names = [table.heads[n].replace('"', "") for n in moves[:: -1 if late_start else 1]]
        if not (_FIRST.fullmatch(names[0].lower()) or _SECOND.fullmatch(names[0].lower()) or first):
            lines[table.at] = '[first "{}"] [second "{}"]'.format(*names)
    games = table.headed(re.compile(r"game(?:[ _]?(?:#|no\.?|number|id))?"))
    game, inner = None, set(list(table.rows)[1:-1])
    for index, row in table.rows.items():
        cells = [row[n] for n in moves if not _GAP.fullmatch(row[n])]
        if len(cells) < len(moves) and index in inner and not games:
            raise FastsearchError(f"line {index + 1}: a move is missing from this row")
        if len(moves) == 1 and len(CELL.findall(row[moves[0]].lower())) > 2:  # a game to a row
            tags = (f'[{table.heads[n]} "{row[n]}"]' for n in table.headed(_TAGS) if row[n])
            lines[index] = BREAK.join([f'[Row "{index}"] {" ".join(tags)}', *cells])
            continue
        starts = games and game not in (None, row[games[0]]) and row[games[0]]
        game = (games and row[games[0]]) or game
        number = [row[n].rstrip(".):") + "." for n in numbers]
        lines[index] = f'[Row "{index}"]{BREAK}' * bool(starts) + " ".join(number + cells)
    return lines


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
        if one == first or (_FIRST.fullmatch(one) and _SECOND.fullmatch(other)):
            return order
    one, other = (quoted(table.heads[n]) for n in moves)
    raise FastsearchError(
        f"line {table.at + 1}: the order is ambiguous, as nothing shows whether {one} or {other} "
        f"moved first: add a line such as first: {one[1:-1]}"
    )
