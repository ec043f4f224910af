"""The page's actions in a game against a player, and in a puzzle."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice

from fastsearch import Engine, Limits, Move, Position, Side, Stop
from fastsearch.coach.hints import find_hint
from fastsearch.coach.puzzles import Puzzle, make_defences, make_puzzles, own_mistakes
from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.position import parse_moves
from fastsearch.game.kept import kept_games
from fastsearch.game.puzzle import PuzzleInProgress
from fastsearch.game.state import GameInProgress
from fastsearch.game.turn import Turn, think
from fastsearch.players.names import PlayerName
from fastsearch.players.registry import make_player
from fastsearch.records.record import HUMAN, Record

from . import views
from .requests import PageRequest
from .searches import Searches
from .studies import Studies
from .study import Json, Line, Study

_PUZZLE_HASH_MB = 16
_BRANCHED = "This is a new game from here. The earlier one stays as it was, under Past games."
_MOVED_ON = "The game had gone on elsewhere. This is how it stands now."
Outside = Mapping[str, Callable[[Position, Limits], Turn]]


class GameActions:
    """`outside` holds the players that the command line seated: a request can choose among them,
    and can start no other.
    """

    def __init__(self, searches: Searches, studies: Studies, outside: Outside) -> None:
        self._searches, self._studies, self._outside = searches, studies, outside

    def players(self, asked: PageRequest) -> Json:
        built_in = sorted(PlayerName, key=lambda name: name.level is None)
        return {"players": [*self._outside, *built_in]}

    def begin(self, asked: PageRequest) -> Json:
        """A game from the tab's place. At the end of the same game, that goes on instead."""
        old = self._studies.read(asked.place)
        game = GameInProgress(old.game_here)
        if game.position.is_over:
            raise FastsearchError("this game is over: go back a move or more first")
        person = asked.person or next(iter(game.people), game.position.turn)
        names = {person: HUMAN, person.other: asked.opponent}
        record = replace(game.record, first=names[Side.FIRST], second=names[Side.SECOND], ending="")
        if names != game.names:  # the moves so far were not these players' choice
            record = replace(record, given=len(game.position.history))
        elif old.seconds is not None and old.is_at_latest and not game.is_over:
            return self.clock(asked)
        if not record.position.stones:
            record = replace(record, shown_as_x=None)
        return views.study_view(self._studies.add(Study.of(record, asked.seconds, asked.remark)))

    def clock(self, asked: PageRequest) -> Json:
        with self._studies.edit(asked.place) as study:
            _game_of(study)
            study.seconds = asked.seconds
        return views.study_view(study)

    def move(self, asked: PageRequest) -> Json:
        """The person's move. Another one in an earlier position begins another game."""
        notice = ""
        with self._studies.edit(asked.place) as study:
            _game_of(study)
            if _is_behind(study, asked):
                return views.study_view(study, _MOVED_ON)
            line = Line.of(_after_own_move(study.game_here, asked.typed))
            if study.is_at_latest:
                study.remark = ""
                study.set_main(line)
            elif study.main.begins_with(line.moves):
                study.visit(line)
            else:
                study.branch_off(line)
                notice = _BRANCHED
        return views.study_view(study, notice)

    def reply(self, asked: PageRequest) -> Json:
        """The opponent's move. If two tabs ask for it, the first answer counts."""
        study = self._studies.read(asked.place)
        line, game = study.main, _game_of(study)
        if not (game.is_over or game.position.turn in game.people):
            game.play(self._think(game, Limits(time=study.seconds), asked))
        with self._studies.edit(asked.place) as study:
            study.set_main(Line.of(game.record) if study.main == line else study.main)
        return views.study_view(study)

    def undo(self, asked: PageRequest) -> Json:
        return self._change(asked, GameInProgress.undo)

    def resign(self, asked: PageRequest) -> Json:
        def concede(game: GameInProgress) -> None:
            game.concede(game.people[0] if len(game.people) == 1 else game.position.turn)

        return self._change(asked, concede)

    def draw(self, asked: PageRequest) -> Json:
        return self._change(asked, GameInProgress.end_as_draw)

    def hint(self, asked: PageRequest) -> Json:
        game = GameInProgress(asked.place.here)
        with self._searches.engine(asked.ticket) as (engine, stop):
            step, _ = find_hint(engine, game.unfinished(), asked.seconds, stop)
        return views.hint_view(step, game.x_side)

    def _change(self, asked: PageRequest, change: Callable[[GameInProgress], None]) -> Json:
        """Change the game where it has got to, whichever move of it the tab shows."""
        notice = ""
        with self._studies.edit(asked.place) as study:
            game = _game_of(study)
            if _is_behind(study, asked) and game.is_over:
                return views.study_view(study, _MOVED_ON)
            was_over = game.is_over
            change(game)
            if was_over:
                study.branch_off(Line.of(game.record))
                notice = _BRANCHED
            else:
                study.review = None
                study.set_main(Line.of(game.record))
        return views.study_view(study, notice)

    def _think(self, game: GameInProgress, limits: Limits, asked: PageRequest) -> Move:
        position = game.position
        name = game.names[position.turn]
        if name in self._outside:
            return self._outside[name](position, limits).move
        if not PlayerName.lookup(name):
            raise FastsearchError(
                f"{quoted(name)} is not a player here: seat it with fastsearch board --opponent"
            )
        with self._searches.engine(asked.ticket) as (engine, stop):
            player = make_player(name, position.rules, engine=engine)
            turn = think(player, position, limits, stop=stop)
            if stop.is_set():
                raise FastsearchError("the search was cut short, so its move is not played")
        return turn.move


class PuzzleActions:
    def __init__(self, searches: Searches, studies: Studies) -> None:
        self._searches, self._studies = searches, studies
        self._own_puzzles: dict[Record, list[Puzzle]] = {}

    def puzzle(self, asked: PageRequest) -> Json:
        rules = asked.place.here.position.rules
        if asked.kind == "own":
            with self._searches.engine(asked.ticket) as (engine, stop):
                found = self._own_mistake(engine, asked.number, stop)
        else:  # making these clears the engine, so none that holds a person's analysis is used
            engine = Engine(rules, hash_mb=_PUZZLE_HASH_MB)
            if asked.kind == "win":
                found = next(make_puzzles(engine, asked.number, rules=rules))
            else:
                found = next(make_defences(engine, rules=rules))
        return views.study_view(self._studies.add(Study.of_puzzle(found)))

    def solve(self, asked: PageRequest) -> Json:
        """Try the `typed` move."""
        study = self._studies.read(asked.place)
        record = study.main.record
        if not study.is_at_latest:
            raise FastsearchError("go to the last move first: the puzzle goes on from there")
        with self._searches.engine(asked.ticket) as (engine, _):
            attempt = PuzzleInProgress(engine, study.posed(), record.position)
            answer = attempt.try_move(Move.parse(asked.typed, record.position.rules))
        with self._studies.edit(asked.place) as study:
            if answer.right and study.puzzle:
                study.set_main(Line.of(replace(record, position=attempt.position)))
                study.puzzle.solved = attempt.is_over
        wrong = "" if answer.right else str(answer.step.move)
        return views.study_view(study) | {"verdict": attempt.verdict(answer), "wrong": wrong}

    def clue(self, asked: PageRequest) -> Json:
        study = self._studies.read(asked.place)
        with self._searches.engine(asked.ticket) as (engine, _):
            step, _ = PuzzleInProgress(engine, study.posed(), study.main.record.position).hint()
        return views.hint_view(step, study.main.x)

    def _own_mistake(self, engine: Engine, seen: int, stop: Stop) -> Puzzle:
        """After the last, they begin again."""
        records = (record for _, record in kept_games())
        found = [*islice(own_mistakes(engine, records, stop, self._own_puzzles), seen + 1)]
        if not found:
            raise FastsearchError("no mistake was found in your past games: play some more first")
        return found[seen % len(found)]


def typed_moves(typed: str, position: Position) -> list[Move]:
    """At least one: `Move.parse` says what is wrong with text that holds none."""
    return [*parse_moves(typed, position.rules)] or [Move.parse(typed, position.rules)]


def _game_of(study: Study) -> GameInProgress:
    if study.seconds is None:
        raise FastsearchError("no game is being played on this board")
    return study.game


def _is_behind(study: Study, asked: PageRequest) -> bool:
    """Whether the tab has yet to see the game's latest move. If so, it is taken there."""
    if asked.seen in (None, study.main.moves):
        return False
    study.visit(study.main)
    return True


def _after_own_move(record: Record, typed: str) -> Record:
    game = GameInProgress(record)
    if game.is_over:
        raise FastsearchError("the game is over: take a move back, or start another")
    if game.position.turn not in game.people:
        raise FastsearchError("it is not your turn")
    move, *others = typed_moves(typed, game.position)
    if others:
        raise FastsearchError("type one move at a time")
    game.play(move)
    return game.record
