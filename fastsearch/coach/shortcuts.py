"""Reviewing and explaining in one call each, for the top-level API."""

from contextlib import AbstractContextManager, nullcontext

from ..core.move import Move
from ..core.position import Position
from ..core.rules import Rules
from ..core.values import Limits
from ..engine.engine import Engine
from ..engine.spares import spare_engine
from ..records.record import Record, as_record
from .explain import Explanation, explain_position
from .judging import ReviewedMove
from .review import review_record

AnyGame = Record | Position | str


def review_game(
    game: AnyGame,
    *,
    time: float = 1,
    rules: Rules | str | None = None,
    engine: Engine | None = None,
) -> list[ReviewedMove]:
    """Each move with its value before and after, in the order of play. `time` is for each."""
    record = as_record(game, rules)
    with _engine(engine, record.position, time) as searcher:
        return review_record(searcher, record, time).moves


def explain(
    position: AnyGame,
    move: Move | str | None = None,
    *,
    time: float = 5,
    rules: Rules | str | None = None,
    engine: Engine | None = None,
) -> Explanation:
    """Why the position, or `move` in it, wins, loses or draws. `time` is for all of it."""
    position = as_record(position, rules).position
    position.require_unfinished()
    asked = None if move is None else position.play(move).history[-1]
    with _engine(engine, position, time) as searcher:
        return explain_position(searcher, position, time, asked)


def _engine(
    given: Engine | None, position: Position, time: float
) -> AbstractContextManager[Engine]:
    Limits(time=time)  # refuses a bad time before any work
    return nullcontext(given) if given else spare_engine(position.rules)
