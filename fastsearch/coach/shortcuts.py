"""Loading, saving, reviewing and explaining in one call each, for the top-level API."""

import os
from typing import TYPE_CHECKING

from ..move import Move
from ..position import Position, as_position
from ..records.gamefile import Record, load_record, save_record
from ..rules import Rules
from ..values import Limits
from .explain import Explanation, explain_position
from .review import ReviewedMove, review_record

if TYPE_CHECKING:
    from ..engine import Engine

AnyGame = Record | Position | str


def load_game(path: str | os.PathLike[str], rules: Rules | None = None) -> Record:
    """Read any game file, or game N of one as `FILE:N`. See the record's `notices`."""
    return load_record(path, rules)


def save_game(path: str | os.PathLike[str], game: AnyGame, *, rules: Rules | None = None) -> None:
    """Replace the file, or raise OSError and leave it as it was."""
    save_record(path, _record(game, rules))


def review_game(
    game: AnyGame, *, time: float = 1, rules: Rules | None = None, engine: "Engine | None" = None
) -> list[ReviewedMove]:
    """Each move with its value before and after, in the order of play. `time` is for each."""
    record = _record(game, rules)
    return review_record(_engine(engine, record.position, time), record, time).moves


def explain(
    position: AnyGame,
    move: Move | str | None = None,
    *,
    time: float = 5,
    rules: Rules | None = None,
    engine: "Engine | None" = None,
) -> Explanation:
    """Why the position, or `move` in it, wins, loses or draws. `time` is for all of it."""
    position = _record(position, rules).position
    position.require_unfinished()
    asked = None if move is None else position.play(move).history[-1]
    return explain_position(_engine(engine, position, time), position, time, asked)


def _record(game: AnyGame, rules: Rules | None) -> Record:
    position = as_position(game.position if isinstance(game, Record) else game, rules)
    return game if isinstance(game, Record) else Record(position)


def _engine(given: "Engine | None", position: Position, time: float) -> "Engine":
    from ..engine import Engine

    Limits(time=time)  # refuses a bad time before any work
    return given or Engine(position.rules, book=True)
