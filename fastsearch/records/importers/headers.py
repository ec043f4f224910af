"""The lines that say something about a game: our own fields, PGN's tags, and positions."""

import re
from dataclasses import dataclass

from ...core.tokens import tokenize
from ..scoresheet import FIELD_NAMES

_SIGNATURE = re.compile(r"fastsearch game ([0-9][^\s,;]*)[ ,;]*", re.IGNORECASE)
_FIELD = re.compile(rf"({'|'.join(FIELD_NAMES)}) ?[:=](.*)", re.IGNORECASE)
_COMMENT = re.compile(r" #(?![0-9]).*")  # but a name may be Team #1
_TAG = re.compile(r'\[ ?(\w+) ["\u201c]((?:[^"\u201d\\]|\\.)*)["\u201d] ?\]')
_BOARD = re.compile(r"(?=.*[xo])(?:[-xo.1-8]{1,8}/){2,7}[-xo.1-8]{1,8}", re.IGNORECASE)
_BOARD_LINE = re.compile(
    rf"(?:position )?(?:fen )?({_BOARD.pattern}(?: [xo]\b[^;]*)?) ?(?:;.*)?", re.I
)
_TAG_FIELDS = {
    **{name: name for name in FIELD_NAMES},
    **{"white": "first", "x": "first", "black": "second", "o": "second", "fen": "start"},
}
_OF_A_GAME = {"version", "start", "fen", "first", "white", "event"}


@dataclass(frozen=True)
class Header:
    """`entries` are the fields or tags of one line, by their names in lower case."""

    line: int
    entries: dict[str, str]
    is_tagged: bool = False
    may_follow_moves: bool = False
    """Otherwise it starts a new game there."""

    @property
    def fields(self) -> dict[str, str]:
        """The entries under a scoresheet's names."""
        known = self.entries.keys() & _TAG_FIELDS.keys()
        return {_TAG_FIELDS[name]: value for name, value in self.entries.items() if name in known}

    @property
    def announces_a_game(self) -> bool:
        """Whether there is a game, even if no move follows."""
        return not _OF_A_GAME.isdisjoint(self.entries)

    @property
    def unread(self) -> list[str]:
        """The unknown tags that hold moves or a board."""
        return [
            name
            for name, value in self.entries.items()
            if name not in _TAG_FIELDS and (_is_moves(value) or _BOARD.match(value))
        ]


def read_header(number: int, line: str, is_saved: bool = False) -> Header | None:
    """Unless the file `is_saved` by this program, `First: d4` is a move and not a name."""
    line = " ".join(line.split())
    if signature := _SIGNATURE.fullmatch(line):
        return Header(number, {"version": signature[1]})
    if board := _BOARD_LINE.fullmatch(line):
        return Header(number, {"fen": board[1]})
    if named := _FIELD.fullmatch(line):
        name, value = named[1].lower(), _COMMENT.sub("", named[2]).strip()
        if name in ("first", "second") and not is_saved and _is_moves(value):
            return None
        return Header(number, {name: value}, may_follow_moves=True)
    if line.startswith("[") and not _TAG.sub("", line).strip():
        tags = {name.lower(): re.sub(r"\\(.)", r"\1", value) for name, value in _TAG.findall(line)}
        return Header(number, tags, is_tagged=True, may_follow_moves=set(tags) == {"result"})
    return None


def headers_in(lines: list[str]) -> list[Header]:
    return [header for at, line in enumerate(lines, 1) if (header := read_header(at, line))]


def _is_moves(text: str) -> bool:
    tokens = [token for token in tokenize(text) if token.number is None]
    return bool(tokens) and all(token.is_move for token in tokens)
