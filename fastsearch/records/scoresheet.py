"""Finding a game in text as people have it: a saved game, bare moves, a transcript or JSON."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ..errors import FastsearchError, blame
from ..rules import Rules
from .jsongame import stored_game
from .movetext import written_games
from .printout import Printout
from .transcript import read_transcript
from .written import Scoresheet, WrittenMove

__all__ = ["MAX_GAME_CHARACTERS", "Scoresheet", "WrittenMove", "read_scoresheet"]

T = TypeVar("T")
MAX_GAME_CHARACTERS = 200_000
_JSON = re.compile(r'\s*\{\s*["}]')
_INVISIBLE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]|[\xad\u200b-\u200f\u2060]")  # colour codes too
_ROW = re.compile(r"(?<=\s)[a-h](?: [-xo](?!\S)){3,8}", re.IGNORECASE)
_HEADED = re.compile(r'^[ \t]*(?:fastsearch game [0-9]|\[\w+ ")', re.IGNORECASE | re.MULTILINE)


def read_scoresheet(text: str, game: int | None = None, rules: Rules | None = None) -> Scoresheet:
    """`game` picks one of several by its number; without it, the last is read with a notice."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n")
    if _JSON.match(text):
        return stored_game(text, game)
    if len(text) > MAX_GAME_CHARACTERS:
        raise FastsearchError(f"too large: a game has at most {MAX_GAME_CHARACTERS:,} characters")
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    printout = Printout("\n".join(map(_unflattened, text.split("\n"))), rules)
    if not printout.has_stones or _HEADED.search(text):
        written = written_games(printout.without_boards)
        if sheets := [part for sheet in written for part in _split_at_wins(sheet, rules)]:
            return _chosen(sheets, game, lambda sheet: sheet)
    return _chosen(printout.games, game, partial(read_transcript, printout))


def _chosen(games: list[T], number: int | None, read: Callable[[T], Scoresheet]) -> Scoresheet:
    if not games:
        raise FastsearchError("no moves found")
    if number is not None and not 1 <= number <= len(games):
        raise FastsearchError(f"there is no game {number}: the file holds {len(games)}")
    if number is not None or len(games) == 1:
        return read(games[(number or 1) - 1])
    with blame(f"game {len(games)}"):
        sheet = read(games[-1])
    sheet.notices.append(
        f"this is the last of {len(games)} games; FILE:N picks another, from 1 to {len(games)}"
    )
    return sheet


def _unflattened(line: str) -> str:
    """Give a board its lines back, if copying has put it on one."""
    return _ROW.sub(r"\n\g<0>", line) if len(_ROW.findall(line)) > 2 else line


def _split_at_wins(sheet: Scoresheet, rules: Rules | None) -> Iterator[Scoresheet]:
    """Unnumbered moves after the end of a game are a new one, if their layout says so too."""
    while True:
        played, over = -1, False
        with suppress(FastsearchError):
            for position in replace(sheet, moves=sheet.moves[:65]).replay(rules):
                played, over = played + 1, position.is_over
        game, rest = sheet.moves[:played], sheet.moves[played:]
        if not (over and game and len(rest) > 1 and rest[0].number is None):
            break
        a_line_each = game[0].line == game[-1].line < rest[0].line == rest[1].line
        if not (a_line_each or rest[0].line > game[-1].line + 1):
            break
        yield replace(sheet, moves=game, notices=[*sheet.notices])
        sheet = replace(sheet, moves=rest)
    yield sheet
