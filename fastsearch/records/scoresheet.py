"""Finding a game in text as people have it: a saved game, bare moves, a transcript or JSON."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from ..core.errors import FastsearchError, blame
from ..core.rules import GRID, Rules
from .jsongame import stored_game
from .movetext import written_games
from .printout import Printout
from .transcript import read_transcript
from .written import Scoresheet

MAX_GAME_CHARACTERS = 200_000
_JSON = re.compile(r'\ufeff?\s*\{\s*["}]')
_INVISIBLE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]|[\xad\u200b-\u200f\u2060\ufeff]")  # or colours
_ROW = re.compile(r"(?<=\s)[a-h](?: [-xo](?!\S)){3,8}", re.IGNORECASE)
_HEADED = re.compile(r'^[ \t]*(?:fastsearch game [0-9]|\[\w+ ")', re.IGNORECASE | re.MULTILINE)


def read_scoresheet(text: str, game: int | None = None, rules: Rules | None = None) -> Scoresheet:
    """`game` picks one of several by its number; without it, the last is read with a notice."""
    if _JSON.match(text):
        return stored_game(text.replace("\ufeff", ""), game)
    games = scoresheets(text, rules)
    if game is not None and not 1 <= game <= len(games):
        raise FastsearchError(f"there is no game {game}: the file holds {len(games)}")
    if game is not None or len(games) == 1:
        return games[(game or 1) - 1]()
    with blame(f"game {len(games)}"):
        sheet = games[-1]()
    sheet.notices.append(
        f"this is the last of {len(games)} games; FILE:N picks another, from 1 to {len(games)}"
    )
    return sheet


def scoresheets(text: str, rules: Rules | None) -> list[Callable[[], Scoresheet]]:
    """A reader for each game, so that a fault in one spoils no other."""
    if _JSON.match(text):
        return [partial(read_scoresheet, text)]
    if len(text) > MAX_GAME_CHARACTERS:
        raise FastsearchError(f"too large: a game has at most {MAX_GAME_CHARACTERS:,} characters")
    lines = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).splitlines()
    printout = Printout("\n".join(map(_unflattened, _unnumbered(lines))), rules)
    if not printout.has_stones or _HEADED.search(text):
        written = written_games(printout.without_boards)
        if sheets := [part for sheet in written for part in _split_at_wins(sheet, rules)]:
            return [partial(replace, sheet) for sheet in sheets]
    if not printout.games:
        raise FastsearchError("no moves found")
    return [partial(read_transcript, printout, game) for game in printout.games]


def _unnumbered(lines: list[str]) -> list[str]:
    """Put dashes in the empty cells of each board that shows their numbers there."""
    rows = [(at, cells) for at, line in enumerate(lines) if (cells := re.findall(r"\w+", line))]
    for top, first in product(range(len(rows)), (0, 1)):
        width, board = len(rows[top][1]), {}
        for row, (at, cells) in enumerate(rows[top : top + GRID] if 2 < width <= GRID else ()):
            numbered = enumerate(cells, first + row * width)
            if len(cells) != width or any(
                c.lower() not in ("x", "o", str(n), f"{n:02}") for n, c in numbered
            ):
                break
            board[at] = cells
        labels = iter("abcdefgh")
        is_numbered = any(cell.isdigit() for cells in list(board.values())[1:] for cell in cells)
        for at, cells in board.items() if len(board) > 2 and is_numbered else ():
            lines[at] = re.sub("[0-9]+", "-", " ".join([next(labels), *cells]))
    return lines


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
