"""Games written as lists of moves or as tables, among titles, headers and comments."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from ...core.errors import FastsearchError, quoted
from ...core.rules import GRID, Rules
from ...core.tokens import Token, TokenKind
from ..positionfile import is_file_of_mistakes, position_lines
from ..scoresheet import Scoresheet
from .comments import without_comments
from .doubts import two_games, two_sides
from .headers import Header, headers_in, read_header
from .sequence import write_moves
from .table import MoveTable, find_tables
from .textline import Phrase, TextLine

_HEADING = re.compile(
    r"\W*(?:game #?(?:[0-9]{1,6}|one|two|three|four|five)\b|(?:second|third|next|new) game\W*$)",
    re.IGNORECASE,
)
_NO_MOVE = re.compile(r"(?:.*[:>.] )?(?:undo|take ?back|pass(?:e[sd])?)\W*", re.IGNORECASE)
_STARTPOS = re.compile(r" *(?:position )?startpos(?: moves)?", re.IGNORECASE)
_MOST_QUOTED = 3

Reader = Callable[[], Scoresheet]


@dataclass
class _GameText:
    """The parts of a text that belong to one game."""

    headers: list[Header] = field(default_factory=list)
    lines: list[TextLine] = field(default_factory=list)
    table: MoveTable | None = None
    names: set[str] = field(default_factory=set)  # of its headers' entries
    opening: TextLine | None = None  # the first line with a move
    moves: int = 0
    is_scored: bool = False

    @property
    def has_begun(self) -> bool:
        return bool(self.moves or self.table or self.is_scored)

    def add_header(self, header: Header) -> None:
        self.headers.append(header)
        self.names |= header.entries.keys()

    def add_line(self, line: TextLine) -> None:
        self.lines.append(line)
        if line.is_moves and (self.moves or line.cells or self.headers):
            self.moves += len(line.cells)
            self.is_scored |= any(token.kind is TokenKind.SCORE for token in line.tokens)
            if line.cells:
                self.opening = self.opening or line

    def ends_at_header(self, header: Header) -> bool:
        is_repeated = not self.names.isdisjoint(header.entries)
        return is_repeated or (self.has_begun and not header.may_follow_moves)

    def ends_at_line(self, line: TextLine) -> bool:
        if not (self.moves or self.table):
            return False
        if _HEADING.match(line.text) and (line.is_moves or not line.cells):
            return True
        if not (line.is_moves and line.cells):
            return False
        if self.table:
            return line.opening_number == 1
        lowest = 0 if self.opening and self.opening.opening_number == 0 else 1
        return self.is_scored or (self.moves > 1 and line.opening_number == lowest)


def listed_games(lines: list[str], rules: Rules | None) -> list[Reader]:
    """A reader for each game, so that a fault in one spoils no other."""
    readers: list[Reader] = []
    for game in _game_texts(lines):
        if game.table:
            readers.append(partial(_read_table, game, game.table))
            continue
        sheet = _read_list(game)
        if sheet.moves or any(header.announces_a_game for header in game.headers):
            readers += [partial(_with_doubts, part) for part in _split_at_wins(sheet, rules)]
    return readers


def _game_texts(lines: list[str]) -> list[_GameText]:
    games = [_GameText()]
    for part in _parts(lines):
        game = games[-1]
        if isinstance(part, Header):
            if game.ends_at_header(part):
                games.append(_GameText())
            games[-1].add_header(part)
        elif isinstance(part, TextLine):
            if game.ends_at_line(part):
                games.append(_GameText())
            games[-1].add_line(part)
        elif game.has_begun:  # the headers above a table hold for all its games
            games.append(_GameText([*game.headers] if game.table else [], table=part))
        else:
            game.table = part
    return games


def _parts(lines: list[str]) -> Iterator[Header | TextLine | MoveTable]:
    if is_file_of_mistakes(lines):
        yield from _positions(lines)
        return
    headers = headers_in(lines)
    is_saved = any("version" in header.entries for header in headers)
    tables, lines = find_tables(lines)
    text, doubtful = without_comments("\n".join(lines), any(h.is_tagged for h in headers))
    after_gap = False
    for number, line in enumerate(text.split("\n"), 1):
        if number in tables:
            yield tables[number]
        elif header := read_header(number, line, is_saved):
            yield header
        elif startpos := _STARTPOS.match(line):
            yield Header(number, {"fen": "-"})
            yield TextLine.read(number, line[startpos.end() :])
        elif line.strip():
            yield TextLine.read(number, line, after_gap)
        if comment := doubtful.get(number):
            yield TextLine.read(number, f"Comment: {comment}")
        after_gap = not line.strip()


def _positions(lines: list[str]) -> Iterator[Header | TextLine]:
    """Each position of a file of positions, as a game."""
    for line in position_lines(lines):
        board = read_header(line.number, line.text)
        yield board or Header(line.number, {"fen": "-"})
        if line.rules:
            yield Header(line.number, {"rules": str(line.rules)})
        if not board:
            yield TextLine.read(line.number, line.text)


def _with_doubts(sheet: Scoresheet) -> Scoresheet:
    doubts = *two_games(sheet.moves), *two_sides(sheet.moves)
    return replace(sheet, notices=[*sheet.notices, *doubts])


def _headed_sheet(game: _GameText) -> Scoresheet:
    sheet = Scoresheet()
    for header in game.headers:
        sheet.version = header.entries.get("version", sheet.version)
        sheet.fields |= header.fields
        sheet.notices += [f"line {header.line}: skipped the tag {name}" for name in header.unread]
    return sheet


def _read_table(game: _GameText, table: MoveTable) -> Scoresheet:
    sheet = _headed_sheet(game)
    table.write(sheet)
    played = {move.text for move in sheet.moves}
    for line in game.lines:
        is_harmless = line.is_note or played.issuperset(line.cells)
        if line.number > table.top and line.cells and (line.is_moves or not is_harmless):
            raise _not_a_row(line, game, table)
    scores = [line for line in game.lines if line.is_moves and not line.content]
    write_moves(sheet, [line for line in scores if line.opening_number is None])
    _notice_skipped(sheet, [line for line in game.lines if line.content or not line.is_moves])
    sheet.notices += two_games(sheet.moves)
    return sheet


def _not_a_row(line: TextLine, game: _GameText, table: MoveTable) -> FastsearchError:
    """The fault may lie higher up, since a row without a move ends the table."""
    after = next((each for each in game.lines if each.number == max(table.rows) + 1), line)
    if not after.cells and not after.label and re.search("[,;|#]", after.text):
        return FastsearchError(f"line {after.number}: a move is missing from this row")
    return FastsearchError(
        f"line {line.number}: {quoted(line.text)} is not a row of the table above it"
    )


def _read_list(game: _GameText) -> Scoresheet:
    """Prose that might hold a move is passed on whole as one, so that the replay refuses it."""
    sheet = _headed_sheet(game)
    of_moves = _lines_of_moves(game.lines)
    played = {cell for line in of_moves.values() for cell in line.cells}
    opening = next((line for line in of_moves.values() if line.content), None)
    # Above a game that is set apart, a title may name any cell.
    is_apart = opening and (opening.after_gap or opening.opening_number == 1 or sheet.version)
    kept, skipped = [], []
    for at, line in enumerate(game.lines):
        is_title = opening and is_apart and line.number < opening.number
        changes_the_game = opening and not line.is_note and _NO_MOVE.fullmatch(line.text)
        if at in of_moves:
            kept.append(of_moves[at])
        elif line.is_note or is_title or (played.issuperset(line.cells) and not changes_the_game):
            skipped.append(line)
        else:
            kept.append(replace(line, phrases=[Phrase("", [Token(TokenKind.WORD, line.text)])]))
    write_moves(sheet, kept)
    _notice_skipped(sheet, skipped)
    return sheet


def _lines_of_moves(lines: list[TextLine]) -> dict[int, TextLine]:
    """By index. An odd label may be a name, where each move has one, or precede the opening."""
    found = {at: line for at, line in enumerate(lines) if line.is_moves}
    moves = [line for line in found.values() if line.content]
    labels = {line.label for line in moves}
    if len(labels) <= 2 and all(line.label and len(line.cells) == 1 for line in moves):
        return {at: _as_named(line) for at, line in found.items()}
    return {
        at: line
        for at, line in found.items()
        if not line.has_odd_label or (line is moves[0] and len(line.cells) > 1)
    }


def _as_named(line: TextLine) -> TextLine:
    return replace(line, phrases=[Phrase(line.label, line.tokens)]) if line.has_odd_label else line


def _notice_skipped(sheet: Scoresheet, lines: list[TextLine]) -> None:
    for line in lines[:_MOST_QUOTED]:
        sheet.notices.append(f"line {line.number}: skipped {quoted(line.text)}")
    if more := lines[_MOST_QUOTED:]:
        sheet.notices.append(
            f"skipped {len(more)} more lines of text, up to line {more[-1].number}"
        )


def _split_at_wins(sheet: Scoresheet, rules: Rules | None) -> Iterator[Scoresheet]:
    """Unnumbered moves after the end of a game are a new one, if their layout says so too."""
    while length := _length_if_finished(sheet, rules):
        game, rest = sheet.moves[:length], sheet.moves[length:]
        if len(rest) < 2 or rest[0].number is not None:
            break
        is_a_line_each = game[0].line == game[-1].line < rest[0].line == rest[1].line
        if not (is_a_line_each or rest[0].line > game[-1].line + 1):
            break
        yield replace(sheet, moves=game)
        sheet = replace(sheet, moves=rest)
    yield sheet


def _length_if_finished(sheet: Scoresheet, rules: Rules | None) -> int:
    """After how many of its moves the game is over, or 0."""
    with suppress(FastsearchError):
        first_moves = replace(sheet, moves=sheet.moves[: GRID * GRID])
        for length, position in enumerate(first_moves.replay(rules)):
            if position.is_over:
                return length
    return 0
