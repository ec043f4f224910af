"""The words of one line of a game file, and whether they are moves or prose."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..core.move import plain
from .written import REPLY, WrittenMove

BREAK = "\v"  # parts what was rewritten as several lines, so that line numbers stay true
CELL = re.compile(r"(?<![a-z0-9])[a-h][1-8](?![a-z0-9])")
SCORE = re.compile(r"1[-\u2013]0|0[-\u2013]1|1[/\u2044]2[-\u2013]1[/\u2044]2")
_ASIDE = re.compile(r"\((?=[^()]*(?:[a-z]{2}|[0-9]\.))[^()]*\)")  # words, or a variation
_PAIR = r"\( ?[0-9] ?, ?[0-9] ?\)"
_WORD = re.compile(
    rf"""(?:[a-z][0-9]\ ?)? (?-x:{_PAIR})
    | [0-9]{{1,6}}[.):]+ (?:\ \.\.\.)?
    | [a-h][1-8] (?=(?:[-/]?[a-h][1-8]){{1,63}}+(?![a-z0-9]))  # in d4c3 or d4-c3
    | (?<=[a-h][1-8]) [-/] (?=[a-h][1-8])
    | [^\s,;|"'\[\]\u2018\u2019\u201c\u201d]+""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"([0-9]{1,6})[.): ]*")
_MOVE = re.compile(rf"[a-h][1-8](?: ?{_PAIR})?|{_PAIR}")
# A move with a key wrong, missing, doubled or swapped: es, e, ee5, 5e, or one such in joined moves.
SLIP = re.compile(r"[a-z]{1,2}[0-9]{1,2}|[a-h]|\w\w|\w{0,3}(?:[a-h][1-8]){2}\w*")
_NOISE = re.compile(
    rf"(?:wins?|won|draw|resigns|computer|you|plays|played|[xo]):?|{SCORE.pattern}|\$[0-9]+"
    r"|[-*/=_>.!?+`\u2013\u2014\u2022\u2192]*"
)
_LABEL = re.compile(r"(?![a-h][1-8]\b)([^\W\d][\w '#]{1,40}): ?")
_LABEL_OF_MOVES = re.compile(
    r"(?!.*\b(?:best|better|good|bad|winning|losing|suggest|alternat))"
    r".*\b(?:moves?|history|game|round|turn|player|computer|human|opponent|you|me|ai)\b"
)
_LABEL_OF_A_NOTE = re.compile(r"\b(?:note|comment|remark|hint)s?\b")
_LABEL_OF_A_SIDE = re.compile(r"(?:the )?(?:player|computer|human|opponent|you|me|ai)(?: [12])?")
_LAST_ROUND = 32


@dataclass(frozen=True)
class TextLine:
    """`label` is what stands before a colon. `after_gap` says that a blank line comes before."""

    number: int
    text: str
    label: str
    words: list[str]
    after_gap: bool = False

    @staticmethod
    def split(number: int, text: str, after_gap: bool = False) -> "TextLine":
        rest, label = _ASIDE.sub(" ", plain(text)), ""
        if found := _LABEL.match(rest):
            rest, label = rest[found.end() :], found[1]
        words = [
            word if _NUMBER.fullmatch(word) else word.strip("*`").rstrip(".!?+")
            for word in _WORD.findall(rest)
        ]
        return TextLine(number, text, label, words, after_gap)

    @cached_property
    def cells(self) -> list[str]:
        return [word for word in self.words if _MOVE.fullmatch(word)]

    @cached_property
    def content(self) -> list[str]:
        """The words that are neither numbers nor signs such as `wins`."""
        return [w for w in self.words if not (_NOISE.fullmatch(w) or _NUMBER.fullmatch(w))]

    @property
    def is_note(self) -> bool:
        return bool(_LABEL_OF_A_NOTE.search(self.label))

    @property
    def has_odd_label(self) -> bool:
        return bool(self.label) and not _LABEL_OF_MOVES.match(self.label)

    @property
    def is_numbered_one(self) -> bool:
        return bool(self.words) and self.words[0].rstrip(".):") == "1"

    @cached_property
    def is_moves(self) -> bool:
        """It starts with a move, is half moves, or has only slips of the pen."""
        content = self.content
        if self.is_note:
            return False
        if not content:  # a lone number belongs to the move on the next line
            return not self.label and sum(bool(_NUMBER.fullmatch(w)) for w in self.words) < 2
        if _MOVE.fullmatch(content[0]) or 2 * len(self.cells) >= len(content):
            return True
        if not all(map(SLIP.fullmatch, content)):
            return False
        has_digit = not "".join(content).isalpha()  # `Me vs AI` and `CS 420` are titles
        return has_digit or (len(content) == 1 and not re.search("[0-9]{3}", self.text))


def moves_on(lines: Iterable[TextLine]) -> Iterator[WrittenMove]:
    """A number that no move follows may be a mistyped move, so it is passed on as one."""
    pending: WrittenMove | None = None
    for line in lines:
        mover = (
            line.label if len(line.cells) == 1 and _LABEL_OF_A_SIDE.fullmatch(line.label) else ""
        )
        for word, following in zip(line.words, [*line.words[1:], ""], strict=False):
            if numbered := _NUMBER.fullmatch(word):
                if pending and pending.text.isdigit():
                    yield pending
                pending = WrittenMove(word, line.number, int(numbered[1]))
                mover = REPLY if REPLY in word else mover
            elif word.rstrip(":") in ("x", "o") and (following == "plays" or CELL.match(following)):
                mover = word[0]
            elif not _NOISE.fullmatch(word):
                number = pending.number if pending else None
                yield WrittenMove(word, line.number, number, mover, following in ("wins", "won"))
                pending, mover = None, ""
    if pending and pending.text.isdigit() and (pending.number or 0) > _LAST_ROUND:
        yield pending
