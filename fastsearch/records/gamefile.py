"""Game files: one format to write, and many to read."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import FastsearchError, blame, quoted
from ..core.position import Position, Side
from ..core.rules import FOUR, Rules, as_rules
from ..core.tokens import TokenKind, tokenize
from ..system.outputs import OutputKind
from ..system.textfile import read_text, write_atomically
from .record import RESULTS, GameResult, Record, as_record

if TYPE_CHECKING:
    from .scoresheet import Scoresheet

FORMAT_VERSION = 1
MAX_FILE_BYTES = 20_000_000  # room for results through a pipe; as a file, they have no limit
_OF_A_GAME = (TokenKind.NUMBER, TokenKind.REPLY, TokenKind.SCORE)
_RESULT_GIVEN = "the result is given as "
_RESIGNATION = re.compile(r"(.*?) ?resign(?:s|ed)\.?")
_NUMBERED_GAME = re.compile(r"(.+):([0-9]{1,9})")


def rounds(position: Position) -> list[str]:
    """The move list: `1. e5 d5`, and so on, with `wins` after a winning move."""
    moves = [str(move) for move in position.history]
    if moves and position.winner:
        moves[-1] += " wins"
    return [f"{ply // 2 + 1}. {' '.join(moves[ply : ply + 2])}" for ply in range(0, len(moves), 2)]


def format_record(record: Record) -> str:
    plain = replace(record, given=0, shown_as_x=None)
    fields = {
        "rules": str(record.position.rules),
        "first": record.first,
        "second": record.second,
        "start": plain.start.board_string() if plain.start.stones else "",
        "given moves": str(record.given or ""),
        "ending": record.ending,
        "shown as x": "" if record.x_side is plain.x_side else record.x_side.name.lower(),
        "seconds a move": str(record.seconds or ""),
    }
    header = [f"{name}: {' '.join(value.split())}" for name, value in fields.items() if value]
    return "\n".join(
        [f"fastsearch game {FORMAT_VERSION}", *header, "", *rounds(record.position), ""]
    )


def save_game(
    path: str | os.PathLike[str],
    game: Record | Position | str,
    *,
    rules: Rules | str | None = None,
    any_game: bool = False,
) -> None:
    """Write the file, or raise OSError and leave it as it was.

    Only a saved game is replaced, or with `any_game`, one game in any form.
    """
    text = format_record(as_record(game, rules))
    if os.path.isfile(file := os.path.expanduser(path)) and os.access(file, os.W_OK):
        mark = holds_one_game if any_game else _is_saved_game
        OutputKind("one game as fastsearch saves it", mark).check(path)
    write_atomically(path, text)


def holds_one_game(path: str | os.PathLike[str]) -> bool:
    """Whether it is a file of one game, and neither results nor other text."""
    with suppress(OSError, ValueError):
        if os.path.isfile(os.path.expanduser(path)):
            text = read_text(path)
            return not (text.lstrip().startswith("{") or parse_record(text).notices)
    return False


def _is_saved_game(path: Path) -> bool:
    """Not even a note that someone has added to it may be lost."""
    text = read_text(path)
    return text.split() == format_record(parse_record(text)).split()


def load_game(path: str | os.PathLike[str], rules: Rules | str | None = None) -> Record:
    """Read a game file, `-` for standard input, or `FILE:N` for game N of several.

    `rules` serve where the file names none.
    """
    from .importers.jsongame import is_results_file, stored_game_in

    rules = None if rules is None else as_rules(rules)
    name, game = os.fspath(path), None
    if (numbered := _NUMBERED_GAME.fullmatch(name)) and not os.path.exists(name):
        name, game = numbered[1], int(numbered[2])
    text = None if is_results_file(name) else read_text(name, MAX_FILE_BYTES)
    with blame(name):
        if text is None:
            record = _record(stored_game_in(name, game), rules)
        else:
            record = parse_record(text, rules, game)
    notices = (f"{name}: {notice.replace('FILE:N', f'{name}:N')}" for notice in record.notices)
    return replace(record, notices=tuple(notices))


def parse_record(text: str, rules: Rules | None = None, game: int | None = None) -> Record:
    """Read a game in any form that the importers know. An error names its line."""
    from .importers.games import read_scoresheet  # its patterns take time to compile

    return _record(read_scoresheet(text, game, rules), rules)


def parse_typed(text: str, rules: Rules | None = None) -> Record:
    """A position as `Position.parse` reads it, or a game with numbers, comments or a result."""
    is_board = "/" in text.strip().partition(" ")[0]
    is_numbered = any(token.kind in _OF_A_GAME for token in tokenize(text))
    if (is_numbered and not is_board) or re.search(r"[{#:]|\n.*\S", text):
        return parse_record(text, rules)
    return Record(Position.parse(text, rules or FOUR))


def parse_records(text: str, rules: Rules | None = None) -> list[Record | FastsearchError]:
    """Each game of a text, or what is wrong with that one."""
    from .importers.games import game_readers

    found: list[Record | FastsearchError] = []
    for read in game_readers(text, rules):
        try:
            found.append(_record(read(), rules))
        except FastsearchError as error:
            found.append(error)
    return found


def _record(sheet: "Scoresheet", rules: Rules | None) -> Record:
    if sheet.version not in (None, str(FORMAT_VERSION)):
        raise FastsearchError(
            f"the game has format {quoted(sheet.version)}, and this fastsearch reads "
            f"format {FORMAT_VERSION}: upgrade it"
        )
    position, fields = sheet.play(rules), sheet.fields
    ending = fields.get("ending", "")
    if not (ending or position.is_over) and (result := _result(sheet)):
        ending = _RESULT_GIVEN + result
    shown_as_x = {"first": Side.FIRST, "second": Side.SECOND}.get(fields.get("shown as x", ""))
    opening = len(position.history) - len(sheet.moves)
    record = Record(
        position,
        first=fields.get("first", ""),
        second=fields.get("second", ""),
        ending=ending,
        shown_as_x=shown_as_x or sheet.x_side,
        notices=(*sheet.notices, *_contradictions(sheet, position)),
        given=int(_number(fields, "given moves", len(position.history))) or opening,
        seconds=_number(fields, "seconds a move", 1e9) or None,
    )
    stated = _as_result(_result(sheet) or ending.removeprefix(_RESULT_GIVEN), record)
    return replace(record, stated_result=stated)


def _as_result(text: str, record: Record) -> GameResult | None:
    """A resignation without a name stands in place of the next move."""
    text = text.lower()
    if not (resignation := _RESIGNATION.fullmatch(text)):
        scores: dict[str, GameResult] = {result: result for result in RESULTS.values()}
        return RESULTS[None] if text == "draw" else scores.get(text)
    sides = {"x": record.x_side, "o": record.x_side.other}
    sides |= {"first": Side.FIRST, "white": Side.FIRST, "second": Side.SECOND, "black": Side.SECOND}
    if record.first.lower() != record.second.lower():
        sides |= {name.lower(): side for side, name in record.names.items()}
    loser = sides.get(resignation[1]) if resignation[1] else record.position.turn
    return None if loser is None else RESULTS[loser.other]


def _result(sheet: "Scoresheet") -> str:
    """With plain dashes. PGN writes `*` or `?` where there is none."""
    result = sheet.fields.get("result", "").strip("*?")
    return re.sub("[\u2013\u2014]", "-", result.replace("\u2044", "/"))


def _contradictions(sheet: "Scoresheet", end: Position) -> Iterator[str]:
    """Where the text says that the game ended otherwise than its moves do."""
    if sheet.moves and (last := sheet.moves[-1]).said_to_win and not end.winner:
        yield f"line {last.line}: {last.text} is read as a move, but it does not win"
    given, played = _result(sheet), RESULTS[end.winner]
    is_explained = bool(sheet.fields.get("ending"))
    if end.is_over and not is_explained and given in RESULTS.values() and given != played:
        yield f"the result is given as {given}, but the moves end {played}"


def _number(fields: dict[str, str], name: str, most: float) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(fields.get(name, 0))) <= most:
            return number
    raise FastsearchError(f"{name} is a number from 0 to {most:g}, not {quoted(fields[name])}")
