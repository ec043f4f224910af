"""What the engine tells a person during a game. It thinks for the game's `seconds`, up to a limit.

`why` and `review` return the move or command, if any, with which a person left their boards.
"""

from fastsearch.coach.explain import explain_game
from fastsearch.coach.judging import ReviewedMove
from fastsearch.coach.review import REVIEW_SECONDS, mistake_to_retry, review_record
from fastsearch.coach.story import Story
from fastsearch.core.errors import FastsearchError
from fastsearch.core.move import Move
from fastsearch.core.values import Limits
from fastsearch.engine.engine import Engine
from fastsearch.game.state import GameInProgress

from ..display.analysis import show_analysis
from ..display.diagram import wrapped
from ..display.explanation import tell_story
from ..display.labels import long_value
from ..display.progress import progress_bar
from ..display.render import show_move
from ..display.reviewed import tell_review
from ..display.terminal import is_interactive

_MOST_SECONDS = 3.0


def hint(engine: Engine, game: GameInProgress, seconds: float) -> None:
    """A person gets the kind of idea first, and the move on asking again."""
    with progress_bar("Thinking"):
        (step, value), again = game.hint(engine, min(seconds, _MOST_SECONDS))
    text = f"Hint: {show_move(step.move, game.position.rules)} ({long_value(value)})"
    if is_interactive():
        idea = f"Hint: {step.hint}. Type hint again for the move."
        text = "\n".join(wrapped(f"{text} {step.reason}." if again else idea))
    print(text)


def analyze(engine: Engine, game: GameInProgress, seconds: float) -> None:
    print()
    limits = Limits(time=min(seconds, _MOST_SECONDS))
    show_analysis(engine.analyze(game.position, limits), game.x_side)
    print()


def why(engine: Engine, game: GameInProgress, cell: str) -> str:
    move = Move.parse(cell, game.position.rules) if cell else None
    with progress_bar("Explaining"):
        found = explain_game(engine, game.record, _MOST_SECONDS, move, loser=game.loser)
    print(end="" if is_interactive() else "\n")
    return tell_story(Story(found, game.x_side))


def review(engine: Engine, game: GameInProgress, seconds: float) -> str:
    if not game.position.history:
        raise FastsearchError("There is no move to review yet")
    moves = len(game.position.history) - game.record.given
    with progress_bar("Reviewing", "moves", moves) as advance:
        found = review_record(engine, game.record, min(seconds, REVIEW_SECONDS), advance)
    print(end="" if is_interactive() else "\n")
    return tell_review(found)


def mistake(engine: Engine, game: GameInProgress, seconds: float) -> ReviewedMove:
    """Of two people, the loser's; else that of the one to move, or else the other's."""
    asker = game.loser or game.position.turn
    with progress_bar("Looking for the mistake"):
        for side in sorted(game.people, key=lambda side: side is not asker):
            if found := mistake_to_retry(engine, game.record, side, min(seconds, REVIEW_SECONDS)):
                return found
    raise FastsearchError("No mistake of yours is proven. retry N goes back to round N")
