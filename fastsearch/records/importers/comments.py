"""Comments and variations, which are no part of a game."""

import re

from ...core.errors import FastsearchError
from ...core.tokens import TokenKind, tokenize

_HEADER_LINE = r'^[ \t]*(?:\[\w+ ".*|(?:first|second|ending) ?[:=].*)'  # a name may hold a #
# What a spreadsheet shows in place of a value, as in #NAME? or #N/A, is no comment.
HASH_COMMENT = r"#(?!(?-i:[A-Z][A-Z/0]+[?!]|N/A))"
_COMMENT = rf"(?<!game ){HASH_COMMENT}.*|//.*|\{{[^{{}}]*\}}?"
_PGN_COMMENT = r"|;.*"  # without tags, a semicolon only parts moves
_PAIR = r"\([0-9, ]*\)"
# Words or numbered moves in brackets. Only a variation, such as (2... e4), may run over lines.
_ASIDE = (
    rf"\([0-9]+\.(?:[^()]|{_PAIR})*+\)"
    rf"|\((?=[^()\n]*(?:[a-z]{{2}}|[0-9]\.))(?:[^()\n]|{_PAIR})*+\)"
)
_DEEPEST_VARIATION = 10


def without_comments(text: str, is_pgn: bool = False) -> tuple[str, dict[int, str]]:
    """The text on the same lines, and by line each comment that may be meant as moves."""
    doubtful: dict[int, str] = {}

    def blank(found: re.Match[str]) -> str:
        if (comment := found[1]) is None:
            return found[0]
        if comment[0] == "{" and comment[-1] != "}":
            raise FastsearchError(
                f"line {_line_of(found)}: the comment that starts with {{ is never closed"
            )
        if comment[0] not in "{(" and _may_be_moves(comment[1:]):
            doubtful[_line_of(found)] = comment
        return " " + "\n" * comment.count("\n")

    def without(pattern: str, text: str) -> str:
        return re.sub(f"{_HEADER_LINE}|({pattern})", blank, text, flags=re.M | re.I)

    text = without(_COMMENT + _PGN_COMMENT if is_pgn else _COMMENT, text)
    for _ in range(_DEEPEST_VARIATION):  # from the innermost outwards
        text, before = without(_ASIDE, text), text
        if text == before:
            break
    return text, doubtful


def _may_be_moves(comment: str) -> bool:
    """Whether it has only moves, or starts like the rest of one, as after a slip of the finger."""
    tokens = tokenize(comment)
    has_words = any(token.kind is TokenKind.WORD for token in tokens)
    return any(token.is_move for token in tokens) and (comment[0].isdigit() or not has_words)


def _line_of(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1
