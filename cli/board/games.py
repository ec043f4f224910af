"""The games that the board opens and keeps. No request ever names a path."""

import io
import json
import time
from dataclasses import replace
from pathlib import Path

from fastsearch.core.errors import FastsearchError, blame
from fastsearch.core.rules import Rules
from fastsearch.game.kept import keep_game, kept_files, kept_games, leave_game, new_file
from fastsearch.records.gamefile import MAX_FILE_BYTES, load_game, parse_record, parse_records
from fastsearch.records.record import Record
from fastsearch.records.resultsfile import ResultsReader, is_results
from fastsearch.system.textfile import decoded_text

from .views import Json, PageGame

MAX_BYTES = 250_000_000  # room for the results of a long tournament


def opened(record: Record) -> Json:
    return {"game": PageGame.of(record), "notices": record.notices}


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


def past_games() -> list[Json]:
    return [
        {
            "game": PageGame.of(record),
            "titles": _titles(record),
            "when": time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime)),
        }
        for path, record in kept_games()
    ]


def keep(record: Record, name: str, previous: Record | None) -> str:
    """Save a game among the past ones, and return its name there.

    The file `name` is replaced only if it still holds the unfinished game `previous`. So no tab
    writes over the game of another, and a take-back leaves a finished game as it was.
    """
    path = next((path for path in kept_files() if path.name == name), None)
    if not (path and previous and _is_unfinished_as(path, previous)) and not (path := new_file()):
        return ""
    keep_game(path, record)
    if record.position.is_over or record.ending:
        leave_game(path)
    return path.name


def _is_unfinished_as(path: Path, previous: Record) -> bool:
    try:
        stored = load_game(path)
    except (OSError, FastsearchError):
        return False
    is_same = PageGame.of(stored) == PageGame.of(replace(previous, ending=""))
    return is_same and not stored.position.is_over


def _titles(game: Record | FastsearchError) -> tuple[str, str]:
    if isinstance(game, FastsearchError):
        return "A game that cannot be read", str(game)
    position = game.position
    names = {side: name or side.letter(game.x_side) for side, name in game.names.items()}
    result = f"{names[position.winner]} won" if position.winner else "drawn" * position.is_over
    rest = f"{position.stones} stones, {game.ending or result or 'unfinished'}"
    return " against ".join(names.values()) if game.first or game.second else str(position), rest
