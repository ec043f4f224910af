"""The games that the board opens. No request ever names a path."""

import io
import json
import time
from contextlib import suppress
from pathlib import Path

from fastsearch.core.errors import FastsearchError, blame
from fastsearch.core.rules import FOUR, Rules
from fastsearch.game.kept import kept_games
from fastsearch.records.gamefile import MAX_FILE_BYTES, parse_record, parse_records
from fastsearch.records.record import Record
from fastsearch.records.resultsfile import ResultsReader, is_results
from fastsearch.system.textfile import decoded_text

from .studies import Place, Studies
from .study import Json, Line

MAX_BYTES = 250_000_000  # room for the results of a long tournament


def opened(record: Record, study: str = "") -> Json:
    return {"place": Place(study, Line.of(record)), "notices": record.notices}


def open_file(data: bytes, name: str, rules: Rules | None, number: int | None = None) -> Json:
    """Game `number` of a file's bytes, or its only one; else the `choices` among several."""
    if is_results(data):
        with blame(name):
            reader = ResultsReader(io.BytesIO(data))
            if not reader.offsets:
                raise FastsearchError("it holds no game yet")
            if number not in reader.offsets:
                return {"choices": [(g.number, str(g), g.remark) for g in reader.games()]}
            return opened(parse_record(json.dumps(reader.game(number).as_dict())))
    text = decoded_text(data, name, MAX_FILE_BYTES)
    with blame(name):
        games = dict(enumerate(parse_records(text, rules), 1))
        if number not in games and len(games) > 1:
            return {"choices": [(each, *_titles(game)) for each, game in games.items()]}
        if isinstance(game := games.get(number or 1, games[1]), FastsearchError):
            raise game
    return opened(game)


def open_on_board(data: bytes, name: str, shown: Rules, number: int | None) -> Json:
    """A game that names no rules is read under those that are `shown`, if it fits them."""
    if shown == FOUR:  # on the usual board, a transcript's own size decides
        return open_file(data, name, None, number)
    with suppress(FastsearchError):
        if "place" in (found := open_file(data, name, shown, number)):
            return found
    return open_file(data, name, None, number) | {"hasOtherBoard": True}


def past_games() -> list[Json]:
    return [_listed(path, record) for path, record in kept_games()]


def past_analyses(studies: Studies) -> list[Json]:
    """Each is listed once, though a file that is opened again makes another study."""
    different: dict[tuple[Line, ...], Json] = {}
    for path, study in studies.analyses():
        different.setdefault(tuple(study.lines), _listed(path, study.main.record))
    return [*different.values()]


def _listed(path: Path, record: Record) -> Json:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
    return opened(record, path.stem) | {"titles": _titles(record), "when": when}


def _titles(game: Record | FastsearchError) -> tuple[str, str]:
    if isinstance(game, FastsearchError):
        return "A game that cannot be read", str(game)
    position = game.position
    names = {side: name or side.letter(game.x_side) for side, name in game.names.items()}
    result = "drawn" if position.is_over else "unfinished"
    if position.winner:
        result = f"{names[position.winner]} won"
    rest = f"{position.stones} stones, {game.ending or result}"
    return " against ".join(names.values()) if game.first or game.second else str(position), rest
