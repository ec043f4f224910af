"""The page's actions for looking at a study, changing its lines, and asking the engine."""

from collections.abc import Iterator, Mapping

from msgspec import structs

from fastsearch import Limits, Move, Position, Rules, Side
from fastsearch.coach.explain import explain_game
from fastsearch.coach.review import REVIEW_SECONDS, Review, forwards, review_backwards
from fastsearch.coach.story import Story
from fastsearch.core.errors import FastsearchError, PositionError
from fastsearch.game.state import GameInProgress
from fastsearch.records.gamefile import format_record
from fastsearch.records.record import Record

from . import games, views
from .playing import typed_moves
from .requests import PageRequest
from .searches import Searches
from .studies import Studies
from .study import Json, Line


class StudyActions:
    """`start` is what a page with no address opens."""

    def __init__(self, searches: Searches, studies: Studies, start: Json) -> None:
        self._searches, self._studies, self._start = searches, studies, start

    def start(self, asked: PageRequest) -> Json:
        return self._start

    def stop(self, asked: PageRequest) -> Json:
        self._searches.stop_before(asked.ticket)
        return {}

    def view(self, asked: PageRequest) -> Json:
        """It never waits for a search."""
        return views.study_view(self._studies.read(asked.place))

    def latest(self, asked: PageRequest) -> Json:
        """As `view`, but a game or a puzzle is shown where it has got to."""
        study = self._studies.read(asked.place)
        if study.is_played and study.shown == study.main:
            study.visit(study.main)
        return views.study_view(study)

    def extend(self, asked: PageRequest) -> Json:
        """Play the `typed` moves for either side, as a variation if there is a move already."""
        with self._studies.edit(asked.place) as study:
            tried = structs.replace(study.here, first="", second="", ending="")
            game = GameInProgress(tried.record)
            for move in typed_moves(asked.typed, game.position):
                game.play(move)
            study.visit(Line.of(game.record))
        return views.study_view(study)

    def promote(self, asked: PageRequest) -> Json:
        with self._studies.edit(asked.place) as study:
            study.promote()
        return views.study_view(study)

    def delete(self, asked: PageRequest) -> Json:
        with self._studies.edit(asked.place) as study:
            study.delete()
        return views.study_view(study)

    def restore(self, asked: PageRequest) -> Json:
        with self._studies.edit(asked.place) as study:
            study.restore()
        return views.study_view(study)

    def arrange(self, asked: PageRequest) -> Json:
        """Stones that are placed freely, and the `line` that begins there if they are legal."""
        rules = Rules.parse(asked.place.line.rules)
        stones = {Move.parse(cell, rules): letter for cell, letter in asked.stones.items()}
        view: Json = {"board": views.arranged_view(rules, stones, asked.place.line.x)}
        try:
            record = _set_up(rules, stones, asked.mover)
        except PositionError as error:
            return view | {"words": f"Not a position yet: {error}."}
        mover = record.position.turn.letter(record.x_side)
        return view | {"line": Line.of(record), "mover": mover, "words": f"{mover} is to move."}

    def analyze(self, asked: PageRequest) -> Iterator[Json]:
        record = asked.place.here
        with self._searches.engine(asked.ticket) as (engine, stop):
            for analysis in engine.analyze(record.position, Limits(time=asked.seconds), stop):
                yield views.analysis_view(analysis, record.x_side)

    def explain(self, asked: PageRequest) -> Json:
        """The position, or the `typed` move, which may be one that was played."""
        game = GameInProgress(asked.place.here)
        move = Move.parse(asked.typed, game.position.rules) if asked.typed else None
        with self._searches.engine(asked.ticket) as (engine, stop):
            found = explain_game(engine, game.record, asked.seconds, move, stop, game.loser)
        return views.story_view(Story(found, game.x_side, asked.spoilers))

    def review(self, asked: PageRequest) -> Iterator[Json]:
        record = asked.place.line.record
        if not record.position.history[record.given :]:
            raise FastsearchError("there is no move to review yet")
        with self._searches.engine(asked.ticket) as (engine, stop):
            moves = []
            for move in review_backwards(engine, record, REVIEW_SECONDS, stop):
                moves.append(move)
                yield {"done": len(moves)}
            review = Review(record, forwards(engine, moves, REVIEW_SECONDS, stop))
            if stop.is_set():
                return
        with self._studies.edit(asked.place) as study:
            study.review = views.review_view(review)
        yield {"review": study.review}

    def save(self, asked: PageRequest) -> Json:
        return {"text": format_record(asked.place.line.record)}

    def past(self, asked: PageRequest) -> Json:
        return {
            "games": games.past_games(),
            "analyses": games.past_analyses(self._studies),
            "keeps": self._studies.keeps_games,
        }


def _set_up(rules: Rules, stones: Mapping[Move, str], mover: str) -> Record:
    """Whoever has a stone more moved first. With as many each, the `mover` did."""
    x, o = (sum(1 << cell for cell in stones if stones[cell] == letter) for letter in "XO")
    lead = x.bit_count() - o.bit_count()
    if abs(lead) > 1:
        raise PositionError(
            f"X has {x.bit_count()} stones and O has {o.bit_count()}, but they take turns"
        )
    is_x_first = lead == 1 or (lead == 0 and mover == "X")
    try:
        if is_x_first:
            return Record(Position(rules, x, o), shown_as_x=Side.FIRST)
        return Record(Position(rules, o, x), shown_as_x=Side.SECOND)
    except PositionError:
        raise PositionError("the game would have ended at a finished line") from None
