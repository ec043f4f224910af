"""What the engine can tell a person during a game: hints, reasons and a review."""

from typing import TYPE_CHECKING

from fastsearch.coach.explain import best_move, explain_position
from fastsearch.coach.reasons import describe
from fastsearch.coach.review import Verdict, review_game, turning_point
from fastsearch.errors import FastsearchError
from fastsearch.move import Move
from fastsearch.position import Position, Side
from fastsearch.records.gamefile import Record
from fastsearch.values import Limits, Value

from ..display.diagram import wrapped
from ..display.explanation import Story
from ..display.labels import long_value
from ..display.progress import progress_bar
from ..display.render import progress, show_move
from ..display.reviewed import ShownReview, review_with_progress
from ..display.terminal import is_interactive, live_line
from .analyze import show_analysis

if TYPE_CHECKING:
    from fastsearch.engine import Engine

_MOST_SECONDS, _MOST_REVIEW_SECONDS = 3.0, 1.0


class Adviser:
    """For the person who plays `human`. It thinks for the game's `seconds`, up to a limit."""

    def __init__(self, engine: "Engine", human: Side) -> None:
        self._engine, self._human = engine, human
        self._hinted: tuple[Position, Move, Value] | None = None

    def hint(self, position: Position, seconds: float) -> None:
        """A person gets the kind of idea first, and the move on asking again."""
        again = self._hinted is not None and self._hinted[0] == position
        if not (self._hinted and again and is_interactive()):
            with live_line() as show:
                for info in self._engine.search(position, Limits(time=min(seconds, _MOST_SECONDS))):
                    show(progress(info))
            self._hinted = position, best_move(position, info.value, info.best), info.value
        _, move, value = self._hinted
        step = describe(position, move)
        text = f"Hint: {show_move(move, position.rules)} ({long_value(value)})"
        if is_interactive():
            idea = f"Hint: {step.hint}. Type hint again for the move."
            text = "\n".join(wrapped(f"{text} {step.reason}." if again else idea))
        print(text)

    def analyze(self, position: Position, seconds: float) -> None:
        print()
        limits = Limits(time=min(seconds, _MOST_SECONDS))
        show_analysis(self._engine, position, limits, x_side=self._human.other)
        print()

    def why(self, position: Position, move: Move | None) -> str:
        with progress_bar("Explaining"):
            found = explain_position(self._engine, position, _MOST_SECONDS, move)
        if not is_interactive():
            print()
        return Story(found, self._human.other).tell()

    def review(self, record: Record, seconds: float) -> str:
        if not record.position.history:
            raise FastsearchError("There is no move to review yet")
        moves = review_with_progress(
            self._engine, record.position, min(seconds, _MOST_REVIEW_SECONDS)
        )
        if not is_interactive():
            print()
        return ShownReview(record, moves).tell()

    def turning_point(self, game: Position, seconds: float) -> tuple[Position, str]:
        """The position before the person's decisive mistake, and words that keep its secret."""
        with progress_bar("Looking for the mistake"):
            moves = review_game(self._engine, game, min(seconds, _MOST_REVIEW_SECONDS))
            found = turning_point(moves, self._human)
        if found is None:
            raise FastsearchError("No mistake of yours is proven. retry N goes back to round N")
        harm = {
            Verdict.THROWS_WIN: f"threw away a {found.before}",
            Verdict.MISSES_WIN: f"missed a {found.before}",
            Verdict.THROWS_DRAW: "threw away a draw",
            Verdict.FASTER_LOSS: "hastened a loss that was already forced",
        }.get(found.verdict or Verdict.LOSES, "lost by force")
        round = len(found.position.history) // 2 + 1
        return found.position, f"Back in round {round}, where {found.move} {harm}."
