"""Where a game was won and lost."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from ..core.position import Side
from ..core.values import Limits, Result
from ..engine.engine import Engine
from ..engine.runtime.budget import Stop
from ..records.record import Record
from .judging import ReviewedMove, Verdict, after_move, is_worse, judge_move, tightest
from .reasons import ExplainedMove, describe, set_apart

REVIEW_SECONDS = 1.0  # for each move, unless a person chooses
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Review:
    """A game with its `moves` in the order of play, and the names and letters that players saw."""

    record: Record
    moves: list[ReviewedMove]

    def name(self, side: Side) -> str:
        name, letter = self.record.names[side], side.letter(self.record.x_side)
        return f"{name[:_LONGEST_NAME]} ({letter})" if name else letter

    def explained(self, move: ReviewedMove) -> ExplainedMove:
        """What a move does, and first, if it is a mistake, what sets it apart from the best."""
        step = describe(move.position, move.move)
        if move.best is None or not is_worse(move.after, move.before):
            return step
        reply = next((each.best for each in self.moves if each.position == step.after), None)
        return set_apart(step, move.best, reply)

    @property
    def outcome(self) -> str:
        game, ending = self.record.position, self.record.ending.rstrip(".")
        ending = ending and f"Ending: {ending}."
        if not (game.winner and self.moves):
            result = "Draw." if game.is_over else ""
            if game.winner:
                result = f"{self.name(game.winner)} won."
            return f"{result} {ending}".strip() or "Unfinished."
        *_, first = won = [*takewhile(lambda m: m.after.result is Result.WIN, self.moves[::-2])]
        perfect = all(move.before.exact and move.after == move.before for move in won)
        return (
            f"{self.name(game.winner)} had a {first.before} at {first.round}. {first.move}, "
            f"and {'played it perfectly' if perfect else 'won'}. {ending}"
        ).strip()


def review_record(
    engine: Engine,
    record: Record,
    seconds: float,
    on_move: Callable[[int], object] = lambda done: None,
    stop: Stop | None = None,
) -> Review:
    """`seconds` is for each move. `on_move` is told how many are done."""
    moves: list[ReviewedMove] = []
    for move in review_backwards(engine, record, seconds, stop):
        moves.append(move)
        on_move(len(moves))
    return Review(record, forwards(engine, moves, seconds, stop))


def forwards(
    engine: Engine, backwards: list[ReviewedMove], seconds: float, stop: Stop | None
) -> list[ReviewedMove]:
    """In the order of play. An early proof bounds later positions, which were searched first."""
    moves = backwards[::-1]
    for number, move in enumerate(moves[1:], 1):
        handed = tightest(move.before, after_move(moves[number - 1].after))
        if handed != move.before:
            found = engine.solve(move.position, Limits(time=seconds), weak=True, stop=stop)
            best = found.best if found.value.moves == handed.moves else None
            moves[number] = replace(move, before=handed, best=best).reconciled()
    return moves


def review_backwards(
    engine: Engine, record: Record, seconds: float, stop: Stop | None = None
) -> Iterator[ReviewedMove]:
    """Judge the moves, the last first: late proofs help with early ones.

    The moves of an imposed opening are nobody's, and are left out.
    """
    game, reached = record.position, None
    for move in reversed(game.history[record.given :]):
        game = game.undo()
        reviewed = judge_move(engine, game, move, Limits(time=seconds), stop, reached)
        yield reviewed
        reached = reviewed.before


def mistake_to_retry(
    engine: Engine, record: Record, side: Side, seconds: float, stop: Stop | None = None
) -> ReviewedMove | None:
    return turning_point(review_backwards(engine, record, seconds, stop), side)


def turning_point(moves: Iterable[ReviewedMove], side: Side) -> ReviewedMove | None:
    """Where `side` went wrong, from a review in its own order, which is read only that far.

    That is its last mistake that changed the result. In a game that was lost all along, it is the
    defence that gave up the most moves.
    """
    hasty = []
    for move in moves:
        if move.position.turn is side:
            if move.verdict is Verdict.FASTER_LOSS:
                hasty.append(move)
            elif move.verdict not in (None, Verdict.SLOWER_WIN):
                return move
    return max(hasty, key=lambda move: move.before.rank - move.after.rank, default=None)
