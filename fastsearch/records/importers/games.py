"""Finding the games in a text: a saved game, a list of moves, a table, a transcript or JSON."""

import re
import unicodedata
from contextlib import suppress
from functools import partial

from ...core.errors import FastsearchError, blame
from ...core.rules import Rules
from ..scoresheet import Scoresheet
from ..screen import FEWEST_ROWS, Board, boards
from .boardrows import stray_rows, tidied
from .headers import headers_in
from .jsongame import stored_game
from .movelist import Reader, listed_games
from .printout import Printout, without_boards
from .transcript import read_transcript

MAX_GAME_CHARACTERS = 200_000
_JSON = re.compile(r'\ufeff?\s*\{\s*["}]')
_INVISIBLE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]|[\xad\u200b-\u200f\u2060\ufeff]")  # or colours


def read_scoresheet(text: str, game: int | None = None, rules: Rules | None = None) -> Scoresheet:
    """`game` picks one of several by its number; without it, the last is read with a notice."""
    if _JSON.match(text):
        return stored_game(text.replace("\ufeff", ""), game)
    games = game_readers(text, rules)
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


def game_readers(text: str, rules: Rules | None) -> list[Reader]:
    """A reader for each game, so that a fault in one spoils no other."""
    if _JSON.match(text):
        return [partial(read_scoresheet, text)]
    if text.startswith("{\\rtf"):
        raise FastsearchError("this is rich text (RTF): save it as plain text")
    if len(text) > MAX_GAME_CHARACTERS:
        raise FastsearchError(f"too large: a game has at most {MAX_GAME_CHARACTERS:,} characters")
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    lines = tidied(re.split(r"\r\n|[\n\r\v\f\x85\u2028\u2029]", text))
    found = list(boards("\n".join(lines)))
    if readers := _lists(lines, found, rules):
        return readers
    if not found:
        raise FastsearchError(
            "no moves found, such as d4 c3, and no board, with rows like A - X O -"
        )
    printout = Printout(lines, found, rules or _stated_rules(lines))
    return [partial(read_transcript, printout, game) for game in printout.games]


def _lists(lines: list[str], found: list[Board], rules: Rules | None) -> list[Reader]:
    """The games of a text without stones on any board, or of PGN or a saved game with diagrams."""
    rest = without_boards(lines, found)
    if not any(board.stones for board in found):
        for rows in stray_rows(rest):
            if len(rows.indexes) >= FEWEST_ROWS or (found and len(rows.indexes) > 1):
                raise rows.refusal(lines)
        return listed_games(rest, rules)
    if not any(header.is_tagged or "version" in header.entries for header in headers_in(rest)):
        return []
    readers = listed_games(rest, rules)
    if len(readers) == 1 and not readers[0]().moves:
        return []
    return [partial(_with_diagrams_noticed, read) for read in readers]


def _with_diagrams_noticed(read: Reader) -> Scoresheet:
    sheet = read()
    sheet.notices.append("the game is read from its moves, and the boards are skipped")
    return sheet


def _stated_rules(lines: list[str]) -> Rules | None:
    """A transcript's `Rules:` may as well be followed by a sentence."""
    for header in headers_in(lines):
        with suppress(KeyError, FastsearchError):
            return Rules.parse(header.fields["rules"])
    return None
