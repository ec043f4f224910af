"""Games written as lists of moves, among titles, tags and comments.

A line is left out only if it cannot hold a move of the game, and then with a notice. Any other
word is passed on as a move, so that replaying the game names it and its line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..core.errors import FastsearchError, quoted
from .movetable import without_tables
from .textline import BREAK, SCORE, TextLine, moves_on
from .written import FIELD_NAMES, REPLY, Scoresheet

_SIGNATURE = re.compile(r"fastsearch game ([0-9][^\s,;]*)[ ,;]*", re.IGNORECASE)
_FIELD = re.compile(rf"({'|'.join(FIELD_NAMES)}) ?[:=](.*)", re.IGNORECASE)
_TAG = re.compile(r'\[ ?(\w+) ["\u201c]((?:[^"\u201d\\]|\\.)*)["\u201d] ?\]')
_TAG_FIELDS = {
    **{name: name for name in FIELD_NAMES},
    **{"white": "first", "x": "first", "black": "second", "o": "second", "fen": "start"},
}
_OF_A_GAME = {"version", "start", "fen", "first", "white", "event"}  # even of one without moves
_HEADING = re.compile(r"\W*game #?(?:[0-9]{1,6}|one|two|three|four|five)\b")
_HEADER_LINE = r'^[ \t]*(?:\[\w+ ".*|(?:first|second|ending) ?[:=].*)'  # a name may hold a #
_COMMENT = r"(?<!game )#.*|//.*|\{[^}]*\}?"
_PGN_COMMENT = r"|;.*"  # without tags, a semicolon only parts moves
_SENTENCE = re.compile(
    r"(?:(?:and|then) +)*(?:the )?([^\W\d]\w*(?: [12])?)(?: \([xo]\))? (?:play(?:s|ed)|move[sd]|"
    r"cho(?:se|oses)|pick(?:s|ed)|t(?:ook|akes)|(?:place[sd]|puts?)(?: an? \w+| [xo])?)"
    r"(?: (?:to|at|on|in))?:? ([a-z]{1,2}[0-9]{1,2}\b|\([0-9], ?[0-9]\))[.,;! ]*",
    re.IGNORECASE,
)
# In a file of positions: a board, UGI's spelling, or what `rate --mistakes` writes.
_BOARD_LINE = re.compile(
    r"^ *+(?:position )?((?:fen )?(?=.*[xo])(?:[-xo.1-8]{1,8}/){2,7}[-xo.1-8]{1,8}"
    r"(?: [xo]\b[^#;\n]*+)?) *+(?:$|[#;/].*)",
    re.IGNORECASE | re.MULTILINE,
)
_BEFORE_POSITION = re.compile(
    r"^ *(?:position )?startpos(?: moves)?|^# [a-h][1-8] turns a .*", re.I | re.M
)
_RESULT = re.compile(rf"{SCORE.pattern}|resigns|draw")
_MOST_QUOTED = 3


@dataclass
class _GameText:
    sheet: Scoresheet = field(default_factory=Scoresheet)
    lines: list[TextLine] = field(default_factory=list)
    headers: set[str] = field(default_factory=set)
    moves: int = 0
    scored: bool = False


def written_games(text: str) -> list[Scoresheet]:
    """Each game in `text`. One starts at a header, a heading, a new round 1, or after a score."""
    drafts, after_gap = [_GameText()], False
    for number, written in _lines(text):
        draft = drafts[-1]
        if not written:
            after_gap = True
        elif (header := _header(written)) is not None:
            may_follow = _FIELD.fullmatch(written) or set(header) == {"result"}
            if draft.headers & set(header) or ((draft.moves or draft.scored) and not may_follow):
                drafts.append(draft := _GameText())
            draft.headers |= set(header)
            draft.sheet.version = header.get("version", draft.sheet.version)
            draft.sheet.fields |= {_TAG_FIELDS[n]: v for n, v in header.items() if n in _TAG_FIELDS}
        else:
            line, after_gap = TextLine.split(number, written, after_gap), False
            if _starts_a_game(line, draft):
                drafts.append(draft := _GameText())
            draft.lines.append(line)
            if line.is_moves and (draft.moves or line.cells or draft.headers):
                draft.moves += len(line.cells)
                draft.scored |= any(map(SCORE.fullmatch, line.words))
                for result in filter(_RESULT.fullmatch, line.words):
                    if draft.sheet.fields.get("result", "*") == "*" or SCORE.fullmatch(result):
                        draft.sheet.fields["result"] = result
    games = [(_finished(draft), draft.headers & _OF_A_GAME) for draft in drafts]
    return [sheet for sheet, is_headed in games if sheet.moves or is_headed]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, once tables, positions and sentences are plain lists of moves."""
    rules = re.match(r"# (rules: .*)\n# [a-h][1-8] turns a ", text)
    header = f"fastsearch game 1{BREAK}" + (f"{rules[1]}{BREAK}" if rules else "")
    is_pgn = any(_TAG.match(line.lstrip()) for line in text.split("\n"))
    text = _BEFORE_POSITION.sub(lambda _: header, _BOARD_LINE.sub(r'[FEN "\1"]', text))
    for number, line in enumerate(_without_comments(without_tables(text), is_pgn).split("\n"), 1):
        numbered = re.match(r"\s*(?:[0-9]+[.):]+\s*|[-*] )?", line)
        if numbered and not _SENTENCE.sub("", line[numbered.end() :][:500]).strip():
            said = [f"{'me' * (who in 'Ii') or who}: {at}" for who, at in _SENTENCE.findall(line)]
            line = BREAK.join([numbered[0], *said] if numbered[0] else said)
        for part in line.split(BREAK):
            yield number, " ".join(part.split())


def _without_comments(text: str, is_pgn: bool) -> str:
    """Line numbers stay as they are."""

    def blank(found: re.Match[str]) -> str:
        if (comment := found[1]) is None:
            return found[0]
        if comment[0] == "{" and comment[-1] != "}":
            line = text.count("\n", 0, found.start()) + 1
            raise FastsearchError(f"line {line}: the comment that starts with {{ is never closed")
        if re.fullmatch(r";(?:[\s,;0-9.]*[a-h][1-8])+\W*", comment):  # it may be meant as moves
            return f"{BREAK}Comment: {comment}"
        return " " + "\n" * comment.count("\n")

    comments = _COMMENT + _PGN_COMMENT * is_pgn
    return re.sub(f"{_HEADER_LINE}|({comments})", blank, text, flags=re.MULTILINE | re.IGNORECASE)


def _header(line: str) -> dict[str, str] | None:
    """The fields or tags that a line gives, if it is a header."""
    if signature := _SIGNATURE.fullmatch(line):
        return {"version": signature[1]}
    if named := _FIELD.fullmatch(line):
        return {named[1].lower(): named[2].partition(" #")[0].strip()}
    if line.startswith("[") and not _TAG.sub("", line).strip():
        return {name.lower(): re.sub(r"\\(.)", r"\1", value) for name, value in _TAG.findall(line)}
    return None


def _starts_a_game(line: TextLine, draft: _GameText) -> bool:
    if not draft.moves:
        return False
    if _HEADING.match(line.text.lower()) and (line.is_moves or not line.cells):
        return True
    restarts = draft.moves > 1 and line.is_numbered_one and REPLY not in line.words[0]
    return line.is_moves and bool(line.cells) and (restarts or draft.scored)


def _finished(draft: _GameText) -> Scoresheet:
    sheet, moves = draft.sheet, [line for line in draft.lines if line.is_moves and line.content]
    labels = [line.label for line in moves]
    in_turn = labels[2:] == labels[:-2] and all(m.label and len(m.cells) == 1 for m in moves)

    def holds_moves(line: TextLine) -> bool:
        """Any label will do before the opening moves, or as the name of one who takes turns."""
        return line.is_moves and (
            not line.has_odd_label or in_turn or (line is moves[0] and len(line.cells) > 1)
        )

    played = {cell for line in filter(holds_moves, moves) for cell in line.cells}
    opening = next(filter(holds_moves, moves), None)
    kept, skipped = [], []
    for line in draft.lines:
        if holds_moves(line):
            kept.append(line)
        elif _is_harmless(line, played, opening, sheet):
            skipped.append(line)
        else:
            kept.append(replace(line, words=[line.text]))
    sheet.moves = list(moves_on(kept))
    sheet.notices = [f"line {s.number}: skipped {quoted(s.text)}" for s in skipped[:_MOST_QUOTED]]
    if more := skipped[_MOST_QUOTED:]:
        sheet.notices.append(
            f"skipped {len(more)} more lines of text, up to line {more[-1].number}"
        )
    return sheet


def _is_harmless(
    line: TextLine, played: set[str], opening: TextLine | None, sheet: Scoresheet
) -> bool:
    """Whether a line of prose can be left out without the risk that a move goes with it."""
    if line.is_note or played.issuperset(line.cells):
        return True
    if opening is None or line.number > opening.number:
        return False
    return opening.after_gap or opening.is_numbered_one or bool(sheet.version)
