"""`fastsearch review`: where a game was won and lost."""

import json
from contextlib import suppress
from typing import Annotated

import typer

from fastsearch.coach.judging import ReviewedMove
from fastsearch.coach.review import REVIEW_SECONDS, review_record
from fastsearch.core.errors import FastsearchError
from fastsearch.records.record import Record

from .. import options
from ..arguments import ImageOption, open_game, read_record
from ..display.labels import estimated_json
from ..display.progress import progress_bar
from ..display.reviewed import tell_review


def review(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="GAME", help="Moves such as e5 d5, a file, or - for standard input."
        ),
    ],
    time: options.TimeOption = REVIEW_SECONDS,
    as_json: options.JsonOption = False,
    image: ImageOption = None,
    no_book: options.NoBookOption = False,
    rules: options.OptionalRulesOption = None,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
) -> None:
    """Show where a game was won and lost.

    --time is for each move. --rules serves for a file that names none. FILE:N is game N of a
    file of several, such as a tournament's results.

    \b
    Examples:
      fastsearch review e5 d5 e4 e3 f4
      fastsearch review game.txt --time 5 --image game.png
    """
    record = open_game("-", rules) if words == ["-"] else read_record(words, rules)
    count = len(record.position.history) - record.given
    if not (count or record.ending or record.first or record.second):
        raise FastsearchError("the game has no moves to review")
    engine = options.engine_settings(threads, hash_mb, no_book).start(record.position.rules)
    with progress_bar("Reviewing", "moves", count) as advance:
        found = review_record(engine, record, time, advance)
    if image:
        from ..display.pictures import draw_review

        draw_review(record, found.moves, image)
    if as_json:
        print(_as_json(record, found.moves))
    else:
        with suppress(EOFError):
            tell_review(found)


def _as_json(record: Record, moves: list[ReviewedMove]) -> str:
    return json.dumps(
        {
            "rules": str(record.position.rules),
            "start": str(record.start),
            "finished": record.position.is_over,
            "winner": record.position.winner,
            "first": record.first or None,
            "second": record.second or None,
            "ending": record.ending or None,
            "moves": [
                {
                    "round": move.round,
                    "side": move.position.turn,
                    "letter": move.position.turn.letter(record.x_side),
                    "move": str(move.move),
                    "before": estimated_json(move.before),
                    "after": estimated_json(move.after),
                    "best": None if move.best is None else str(move.best),
                    "verdict": move.verdict,
                    "comment": move.comment,
                }
                for move in moves
            ],
        }
    )
