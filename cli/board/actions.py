"""What the page can ask for. Each request carries its whole game, so tabs share no state."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from fastsearch import Engine, Limits, Move, Position, Stop
from fastsearch.coach.explain import explain_game
from fastsearch.coach.hints import find_hint
from fastsearch.coach.puzzles import LONGEST, Puzzle, make_defences, make_puzzles, own_mistakes
from fastsearch.coach.review import Review, forwards, review_backwards
from fastsearch.coach.story import Story
from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.position import parse_moves
from fastsearch.game.kept import games_folder, kept_games
from fastsearch.game.puzzle import PuzzleInProgress
from fastsearch.game.state import GameInProgress
from fastsearch.game.turn import Turn, think
from fastsearch.players.names import PlayerName
from fastsearch.players.registry import make_player
from fastsearch.records.gamefile import format_record
from fastsearch.records.record import Record

from . import games, views
from .searches import Searches, Ticket
from .views import Json, PageGame

ACTIONS = (
    *("setup", "ping", "stop", "view", "analyze", "explain", "review", "save", "past"),
    *("hint", "reply", "undo", "resign", "keep", "puzzle", "solve"),
)
_PUZZLE_HASH_MB = 16
_MOST_OWN_PUZZLES = 200


class PagePuzzle(Struct):
    """It began after `ply` moves of the request's game."""

    ply: Annotated[int, Meta(ge=0)]
    moves: Annotated[int, Meta(ge=0, le=LONGEST)]
    best: str
    saves: list[str]


class PageRequest(Struct):
    """Each action reads the fields that it needs."""

    game: PageGame = field(default_factory=PageGame)
    ticket: Ticket = Ticket()
    typed: str = ""
    seconds: Annotated[float, Meta(gt=0, le=3600)] = 1.0
    kept: str = ""
    previous: PageGame | None = None
    kind: Literal["win", "defence", "own"] = "win"
    number: Annotated[int, Meta(ge=0)] = 0
    puzzle: PagePuzzle | None = None

    @property
    def in_progress(self) -> GameInProgress:
        return GameInProgress(self.game.record)

    def attempt(self, engine: Engine) -> PuzzleInProgress:
        if (puzzle := self.puzzle) is None:
            raise FastsearchError("there is no puzzle to solve")
        record = replace(self.game.record, given=puzzle.ply)
        best, *saves = (Move.parse(m, record.start.rules) for m in [puzzle.best, *puzzle.saves])
        whole = Puzzle(record.start, puzzle.moves, best, tuple(saves), record.x_side)
        return PuzzleInProgress(engine, whole, record.position)


class BoardActions:
    """`start` is what a page with no address opens. `outside` holds the players that the command
    line seated: a request can choose among them, and can start no other.
    """

    def __init__(
        self,
        searches: Searches,
        start: Json,
        outside: Mapping[str, Callable[[Position, Limits], Turn]],
    ) -> None:
        self._searches, self._start, self._outside = searches, start, outside

    def setup(self, asked: PageRequest) -> Json:
        players = sorted(PlayerName, key=lambda name: name.level is None)
        return {"start": self._start, "players": [*self._outside, *players]}

    def ping(self, asked: PageRequest) -> Json:
        return {}

    def stop(self, asked: PageRequest) -> Json:
        self._searches.stop_before(asked.ticket)
        return {}

    def view(self, asked: PageRequest) -> Json:
        """The game after any `typed` moves. It never waits for a search."""
        game = asked.in_progress
        if asked.typed:
            for move in _moves(asked.typed, game.position):
                game.play(move)
        return views.game_view(game)

    def analyze(self, asked: PageRequest) -> Iterator[Json]:
        record = asked.game.record
        with self._searches.engine(asked.ticket) as (engine, stop):
            for analysis in engine.analyze(record.position, Limits(time=asked.seconds), stop):
                yield views.analysis_view(analysis, record.x_side)

    def explain(self, asked: PageRequest) -> Json:
        """The position, or the `typed` move, which may be one that was played."""
        record = asked.game.record
        move = Move.parse(asked.typed, record.position.rules) if asked.typed else None
        with self._searches.engine(asked.ticket) as (engine, stop):
            found = explain_game(engine, record, asked.seconds, move, stop)
        return views.story_view(Story(found, record.x_side, spoilers=asked.puzzle is None))

    def review(self, asked: PageRequest) -> Iterator[Json]:
        record = asked.game.record
        if not record.position.history[record.given :]:
            raise FastsearchError("there is no move to review yet")
        with self._searches.engine(asked.ticket) as (engine, stop):
            moves = []
            for move in review_backwards(engine, record, asked.seconds, stop):
                moves.append(move)
                yield {"done": len(moves)}
            moves = forwards(engine, moves, asked.seconds, stop)
        yield views.review_view(Review(record, moves))

    def save(self, asked: PageRequest) -> Json:
        return {"text": format_record(asked.game.record)}

    def past(self, asked: PageRequest) -> Json:
        return {"games": games.past_games(), "keeps": games_folder() is not None}

    def hint(self, asked: PageRequest) -> Json:
        game = asked.in_progress
        with self._searches.engine(asked.ticket) as (engine, stop):
            if asked.puzzle:
                step, _ = asked.attempt(engine).hint()
            else:
                step, _ = find_hint(engine, game.unfinished(), asked.seconds, stop)
        return views.hint_view(step, game.x_side)

    def reply(self, asked: PageRequest) -> Json:
        """The move of the player whom the game names for the side to move."""
        game, limits = asked.in_progress, Limits(time=asked.seconds)
        position = game.unfinished()
        name = game.names[position.turn]
        if name in self._outside:
            return {"move": str(self._outside[name](position, limits).move)}
        if not PlayerName.lookup(name):
            raise FastsearchError(
                f"{quoted(name)} is not a player here: seat it with fastsearch board --opponent"
            )
        with self._searches.engine(asked.ticket) as (engine, stop):
            player = make_player(name, position.rules, engine=engine)
            mover = partial(think, player, limits=limits, stop=stop)
            return {"move": str(next(game.turns({position.turn: mover})).move)}

    def undo(self, asked: PageRequest) -> Json:
        (game := asked.in_progress).undo()
        return views.game_view(game)

    def resign(self, asked: PageRequest) -> Json:
        game = asked.in_progress
        game.concede(next(iter(game.people), game.position.turn))
        return views.game_view(game)

    def keep(self, asked: PageRequest) -> Json:
        previous = asked.previous.record if asked.previous else None
        return {"kept": games.keep(asked.game.record, asked.kept, previous)}

    def puzzle(self, asked: PageRequest) -> Json:
        """A new one. `number` is the length of a win, or how many own mistakes have been seen."""
        rules = asked.game.record.position.rules
        if asked.kind == "own":
            with self._searches.engine(asked.ticket) as (engine, stop):
                found = _own_mistake(engine, asked.number, stop)
        else:  # making these clears the engine, so none that holds a person's analysis is used
            engine = Engine(rules, hash_mb=_PUZZLE_HASH_MB)
            if asked.kind == "win":
                found = next(make_puzzles(engine, asked.number, rules=rules))
            else:
                found = next(make_defences(engine, rules=rules))
        ply, saves = len(found.position.history), [str(move) for move in found.saves]
        return {
            "game": PageGame.of(Record(found.position, shown_as_x=found.x_side)),
            "puzzle": PagePuzzle(ply, found.moves, str(found.best), saves),
            "task": found.task,
        }

    def solve(self, asked: PageRequest) -> Json:
        """Try the `typed` move in a puzzle."""
        with self._searches.engine(asked.ticket) as (engine, _):
            attempt = asked.attempt(engine)
            answer = attempt.try_move(Move.parse(asked.typed, attempt.position.rules))
        if not answer.right:
            words = f"No: {answer.step.move} does not {attempt.goal}."
        elif answer.defence is None:
            words = f"Solved: {answer.step}."
        else:
            words = f"Right: {answer.step}. The answer is {answer.defence}."
        return {
            "moves": [str(move) for move in attempt.position.history],
            "right": answer.right,
            "solved": attempt.is_over,
            "words": words,
            "task": replace(attempt.puzzle, moves=attempt.moves_left).task,
        }


def _moves(typed: str, position: Position) -> list[Move]:
    """At least one: `Move.parse` says what is wrong with text that holds none."""
    return [*parse_moves(typed, position.rules)] or [Move.parse(typed, position.rules)]


def _own_mistake(engine: Engine, seen: int, stop: Stop) -> Puzzle:
    """After the last, they begin again."""
    records = (record for _, record in kept_games())
    found = [*islice(own_mistakes(engine, records, stop), min(seen + 1, _MOST_OWN_PUZZLES))]
    if not found:
        raise FastsearchError("no mistake was found in your past games: play some more first")
    return found[seen % len(found)]
