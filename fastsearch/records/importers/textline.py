"""One line of a list of moves: who moves on it, and whether it is moves at all or prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...core.move import plain
from ...core.tokens import Token, TokenKind, tokenize
from ..scoresheet import LETTERS

# A move with a key wrong, missing, doubled or swapped: es, e, ee5, 5e, or one such in joined moves.
SLIP = re.compile(r"[a-z]{1,2}[0-9]{1,2}|[a-h]|\w\w|\w{0,3}(?:[a-h][1-8]){2}\w*")
_PLAYER = re.compile(
    r"(?:the )?(?:player (?=[xo]\b))?"
    r"((?:[xo]|white|black|p[12]|player|computer|human|opponent|your?|me|my|i|ai|cpu|engine|bot"
    r"|(?:first|second)(?: player)?(?! moves?))(?: ?[12])?)"
    r"(?:'s)?(?: (?:moves?|stones?|turn|plays|played))?"
)
_SAME_PLAYER = {"your": "you", "my": "me", "i": "me"}
_PLAYER_WORDS, _VERBS = (*LETTERS, "you", "computer"), ("plays", "played")

_HEADING_OF_MOVES = re.compile(r"\W*(?:moves?|cells?)(?: played)?\W*", re.IGNORECASE)
_LIST_MARK = re.compile(r"(?:[0-9]+[.):]+ ?|[-*] )?")
_LABEL = re.compile(r"(?![^:]{0,40}\b[a-h][1-8])([^\W\d][\w '#]{0,40}): ?")
_LABEL_OF_MOVES = re.compile(
    r"(?!.*\b(?:best|better|good|bad|winning|losing|suggest|alternat))"
    r".*\b(?:moves?|history|game|round|turn|played|player|computer|human|opponent|you|me|ai)\b"
)
_LABEL_OF_A_NOTE = re.compile(r"\b(?:note|comment|remark|hint)s?\b")
_NUMBERED_LABEL = re.compile(r"(?:round|move|turn) ([0-9]{1,2})")
# A name's later words have capitals or digits, unlike those of "You should have played d4".
_SENTENCE = re.compile(
    r"(?:(?:and|then) )*(?:the )?([^\W\d]\w*(?: (?-i:(?![a-z]))\w+){0,3})(?: \([xo]\))? "
    r"(?:play(?:s|ed)|move[sd]|cho(?:se|oses)|pick(?:s|ed)|t(?:ook|akes)|"
    r"(?:place[sd]|puts?)(?: an? \w+| [xo])?)(?: (?:to|at|on|in))?:? "
    r"([a-z]{1,2}[0-9]{1,2}\b|\([0-9], ?[0-9]\))[.,;! ]*",
    re.IGNORECASE,
)
_LONGEST_SENTENCES = 500  # characters on a line
_NOT_CONTENT = (TokenKind.SCORE, TokenKind.ENDING, TokenKind.GAP)


class Phrase(NamedTuple):
    """Tokens whose moves are all `mover`'s. Without one, the sides take turns."""

    mover: str
    tokens: list[Token]


def player_named(label: str) -> str:
    """The player that a label such as `Your move` or `Player X` speaks of, if it is one."""
    found = _PLAYER.fullmatch(plain(label))
    return _SAME_PLAYER.get(found[1], found[1]) if found else ""


@dataclass(frozen=True)
class TextLine:
    """`label` is what stands before a colon. `after_gap` says that a blank line comes before."""

    number: int
    text: str
    phrases: list[Phrase]
    label: str = ""
    after_gap: bool = False

    @staticmethod
    def read(number: int, text: str, after_gap: bool = False) -> "TextLine":
        text = " ".join(text.split())
        if _HEADING_OF_MOVES.fullmatch(text):
            return TextLine(number, text, [Phrase("", [])], "", after_gap)
        rest = _LIST_MARK.sub("", text, count=1)
        numbers, label = tokenize(text.removesuffix(rest)), ""
        if rest and len(rest) < _LONGEST_SENTENCES and not _SENTENCE.sub("", rest):
            said = _SENTENCE.findall(rest)
            phrases = [Phrase(player_named(who) or plain(who), tokenize(at)) for who, at in said]
        elif found := _LABEL.match(plain(rest)):
            label, tokens = found[1].strip(), tokenize(plain(rest)[found.end() :])
            numbers = numbers or _number_in(label, tokens)
            phrases = list(_phrases(player_named(label), tokens))
        else:
            numbers, phrases = [], list(_phrases("", tokenize(text)))
        return TextLine(number, text, [Phrase("", numbers), *phrases], label, after_gap)

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for phrase in self.phrases for token in phrase.tokens]

    @cached_property
    def cells(self) -> list[str]:
        return [token.text for token in self.tokens if token.is_move]

    @cached_property
    def content(self) -> list[Token]:
        """The tokens that are moves, or stand where a move might."""
        return [t for t in self.tokens if t.number is None and t.kind not in _NOT_CONTENT]

    @property
    def is_note(self) -> bool:
        return bool(_LABEL_OF_A_NOTE.search(self.label))

    @property
    def has_odd_label(self) -> bool:
        """One that is not known to stand before moves. It may be a player's name."""
        is_known = _LABEL_OF_MOVES.match(self.label) or player_named(self.label)
        return bool(self.label) and not is_known

    @property
    def opening_number(self) -> int | None:
        """The number that it starts with, unless that is a reply's."""
        if self.tokens and self.tokens[0].kind is not TokenKind.REPLY:
            return self.tokens[0].number
        return None

    @property
    def heads_a_side(self) -> str:
        """The player whose moves the next lines hold, if the line is only `X` or `Player:`."""
        return "" if self.tokens else self.phrases[-1].mover

    @cached_property
    def is_moves(self) -> bool:
        """It starts with a move, is half moves, or has only slips of the pen."""
        if self.is_note:
            return False
        if player_named(self.label) and [token.text for token in self.tokens] == ["resigns"]:
            return True
        if not self.content:  # a lone number belongs to the move on the next line
            numbers = sum(token.number is not None for token in self.tokens)
            return numbers < 2 and not (self.label and not self.heads_a_side)
        if self.content[0].is_move or 2 * len(self.cells) >= len(self.content):
            return True
        words = [token.text for token in self.content]
        if not all(map(SLIP.fullmatch, words)):
            return False
        if not "".join(words).isalpha():
            return True
        # `Me vs AI` and `CS 420` are titles, and `Black: Bo` gives a name.
        return len(words) == 1 and not self.label and not re.search("[0-9]{3}", self.text)


def _number_in(label: str, tokens: list[Token]) -> list[Token]:
    """The number of `Round 2:` or `Move 3:`. Before more moves, it may be a tournament's round."""
    found = _NUMBERED_LABEL.fullmatch(label)
    if found and 0 < sum(token.is_move for token in tokens) <= 2:
        return [Token(TokenKind.NUMBER, found[1])]
    return []


def _phrases(mover: str, tokens: Sequence[Token]) -> Iterator[Phrase]:
    """Cut where a player is named before a move, as in `X d4, O plays c3`, or before `wins`."""
    own: list[Token] = []
    tokens = [token for token in tokens if token.text not in _VERBS]
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        acts = following and (following.is_move or following.kind is TokenKind.ENDING)
        if token.text in _PLAYER_WORDS and (acts or len(tokens) == 1):
            yield Phrase(mover, own)
            mover, own = token.text, []
        else:
            own.append(token)
    yield Phrase(mover, own)
