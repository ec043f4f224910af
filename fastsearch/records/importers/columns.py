"""The fields of a table's lines: CSV, Markdown, or columns that are lined up with spaces."""

import csv
import re

from ...core.tokens import TokenKind, tokenize
from .comments import HASH_COMMENT
from .headers import read_header
from .textline import SLIP, player_named

_SKIPPED = re.compile(rf"[-=+|:;,\s]*|\s*(?:{HASH_COMMENT}|//).*")  # rules and comments
_SPACED_ROW = re.compile(r"\s*([0-9]+[.):]?\s+)?(\S+)(?:\s+(?!wins)(\S+))?(?:\s+wins)?\s*", re.I)
_LONGEST = 2000  # characters of a row
_MOST_SKIPPED = 20  # lines between two rows

Rows = dict[int, list[str]]  # by the number of their line


def count_moves(text: str) -> int:
    return sum(token.is_move for token in tokenize(text))


def starts_with_move(text: str) -> bool:
    tokens = [token for token in tokenize(text) if token.number is None]
    return bool(tokens) and tokens[0].is_move


def headings(line: str) -> list[str] | None:
    """If the line could head a table. Lined up with spaces, that has numbers and two columns."""
    if len(line) > _LONGEST or not re.search(r"[^\W\d]", line) or count_moves(line):
        return None
    if read_header(0, line):
        return None
    if sign := _separator(line):
        names = _fields(line, sign)
        return None if re.match(r"#.|//|\{", names[0]) else names
    words = line.split()
    if len(words) in (2, 3) and all(map(player_named, words[-2:])):
        return ["", *words[-2:]]
    names = re.split(r"\s{2,}(?:vs\.?\s+)?|\s+vs\.?\s{2,}", line.strip())
    return ["", *names[-2:]] if len(names) > 1 else None


def rows_under(lines: list[str], heading: int, width: int) -> Rows:
    """The rows below the line with the number `heading`."""
    return _rows(lines, heading + 1, _separator(lines[heading - 1]), width)


def rows_from(lines: list[str], top: int) -> Rows:
    """The rows of a table without headings, from the line with the number `top` on."""
    line = lines[top - 1]
    if len(line) > _LONGEST or not count_moves(line) or _SKIPPED.fullmatch(line):
        return {}
    sign = _separator(line)
    return _rows(lines, top, sign, len(_fields(line, sign)) if sign else 3)


def _rows(lines: list[str], top: int, sign: str, width: int) -> Rows:
    rows: Rows = {}
    above = lines[top - 2] if top > 1 else ""
    for number in range(top, len(lines) + 1):
        line = lines[number - 1]
        if len(line) > _LONGEST or number > next(reversed(rows), top) + _MOST_SKIPPED:
            break
        row = _fields(line, sign) if sign else _spaced(line, above)
        if _SKIPPED.fullmatch(line) and row[:1] != ["#"]:
            continue
        beyond = [t for t in tokenize(" ".join(row[width:])) if t.kind is not TokenKind.ENDING]
        if beyond or not (any(map(starts_with_move, row)) or (rows and _has_slip(row))):
            break
        rows[number] = (row + [""] * width)[:width]
        if all(row[1:]):
            above = line
    return rows


def _has_slip(row: list[str]) -> bool:
    """Whether a row without a cell has a mistyped one, unlike a last line such as `Winner,Bo`."""
    has_title = bool(row) and re.search(r"[^\W\d]{3}", row[0])
    return not has_title and any(SLIP.fullmatch(each.lower()) for each in row[1:])


def _separator(line: str) -> str:
    return next((sign for sign in "\t|;," if sign in line.rstrip(" ")), "")


def _fields(line: str, sign: str) -> list[str]:
    if sign == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    return [field.strip() for field in next(csv.reader([line], delimiter=sign), [])] or [""]


def _spaced(line: str, above: str) -> list[str]:
    """The number and two moves. A lone move is the second if it stands under the second."""
    if not (row := _SPACED_ROW.fullmatch(line.expandtabs())):
        return []
    number = (row[1] or "").strip()
    if row[3]:
        return [number, row[2], row[3]]
    places = [word.start() for word in re.finditer(r"(?!wins)\b[^\W\d]\w*", above.expandtabs())]
    if len(places) > 1 and 4 * row.start(2) > places[-2] + 3 * places[-1]:
        return [number, "", row[2]]
    return [number, row[2], ""]
