"""The one tokenizer of written moves, for typed positions and for every kind of game file."""

import re
from enum import Enum, auto
from typing import NamedTuple

from .move import plain


class TokenKind(Enum):
    CELL = auto()  # e5, also within e5d5
    PAIR = auto()  # (5,5)
    SCORE = auto()  # 1-0
    NUMBER = auto()  # 3. or 3) or 3:
    REPLY = auto()  # 3..., the number before a move of the second player
    BARE_NUMBER = auto()  # 3, which might as well be d3 without its letter
    ENDING = auto()  # wins, won, draw or resigns
    GAP = auto()  # ... or ? on its own, where moves may be left out
    WORD = auto()  # anything else that is not mere punctuation


class Token(NamedTuple):
    kind: TokenKind
    text: str

    @property
    def is_move(self) -> bool:
        return self.kind in (TokenKind.CELL, TokenKind.PAIR)

    @property
    def number(self) -> int | None:
        if self.kind in (TokenKind.NUMBER, TokenKind.REPLY, TokenKind.BARE_NUMBER):
            return int(self.text.rstrip(".): "))
        return None


_TOKEN = re.compile(
    r"""(?P<CELL> [a-h][1-8] (?![^\W_]) | [a-h][1-8] (?=[a-z][0-9]) )
      | (?P<PAIR> \( \s? [0-9]{1,6} \s? [,\s] \s? [0-9]{1,6} \s? \) )
      | (?P<SCORE> (?: 1[-\u2013]0 | 0[-\u2013]1 | 1[/\u2044]2[-\u2013]1[/\u2044]2 ) \b )
      | (?P<REPLY> [0-9]{1,6} (?: [.):] \s? )? \.\.\.+ )
      | (?P<NUMBER> [0-9]{1,6} [.):]+ )
      | (?P<BARE_NUMBER> [0-9]{1,6} (?![^\W_]) )
      | (?P<ENDING> (?: wins? | won | draw | resigns ) \b )
      | (?P<GAP> (?<![^\s,;|]) (?: \.\.\.+ | \?+ ) (?![^\s,;|]) )
      | \$[0-9]+  # PGN's mark for a good or a bad move
      | [-\s,;:.!?|"'`\[\]*/=_>+\u2013\u2014\u2018\u2019\u201c\u201d\u2022\u2192]
      | (?P<WORD> [^\W_]+ | . )""",
    re.VERBOSE,
)


def tokenize(text: str) -> list[Token]:
    """The tokens of `text` in lower case. Only punctuation is dropped."""
    return [
        Token(TokenKind[found.lastgroup], found[0])
        for found in _TOKEN.finditer(plain(text))
        if found.lastgroup
    ]
