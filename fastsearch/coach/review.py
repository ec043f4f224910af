"""Where a game was won and lost."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile

from ..core.move import Move
from ..core.position import Position, Side
from ..core.values import Limits, Result, Value
from ..engine.engine import Engine
from ..engine.runtime.budget import Stop
from ..records.record import Record

_SOLVER_SHARE = 0.85  # the rest of a move's time buys an estimate if no proof is found
_LONGEST_NAME = 40


class Verdict(StrEnum):
    """What a move did to the value. Only proven values lead to a verdict."""

    THROWS_WIN = "throws-win"
    THROWS_DRAW = "throws-draw"
    MISSES_WIN = "misses-win"  # a proven win before, and nothing proven after
    LOSES = "loses"  # nothing proven before, and a proven loss after
    SLOWER_WIN = "slower-win"
    FASTER_LOSS = "faster-loss"


@dataclass(frozen=True)
class ReviewedMove:
    """A move from `position`. Both values are the mover's, and a win counts the move itself.

    `best` is None where the value is known from an earlier move, but no move to keep it.
    """

    position: Position
    move: Move
    before: Value
    after: Value
    best: Move | None

    @property
    def round(self) -> int:
        return self.position.stones // 2 + 1

    @property
    def verdict(self) -> Verdict | None:
        before, after = self.before, self.after
        if before.result is after.result:
            # A bound proves a slower win only if the move's is exact, and likewise a faster loss.
            if before.result is Result.WIN:
                return Verdict.SLOWER_WIN if after.exact and after.rank < before.rank else None
            return Verdict.FASTER_LOSS if before.exact and after.rank < before.rank else None
        if before.result is Result.WIN:
            return Verdict.THROWS_WIN if after.proven else Verdict.MISSES_WIN
        if after.result is Result.LOSS:
            return Verdict.THROWS_DRAW if before.proven else Verdict.LOSES
        return None

    @property
    def mark(self) -> str:
        """The chess annotator's sign."""
        match self.verdict:
            case Verdict.THROWS_WIN | Verdict.THROWS_DRAW:
                return "??"
            case Verdict.MISSES_WIN | Verdict.LOSES:
                return "?"
            case Verdict.SLOWER_WIN:
                return "?!"
        return ""

    @property
    def comment(self) -> str:
        best = f" ({self.best})" * (self.best is not None)
        match self.verdict:
            case Verdict.THROWS_WIN | Verdict.THROWS_DRAW:
                return f"throws away a {self.before}{best}"
            case Verdict.MISSES_WIN:
                return f"may miss a {self.before}{best}"
            case Verdict.SLOWER_WIN:
                return f"misses a {self.before}{best}"
            case Verdict.LOSES if self.best != self.move:
                return f"loses; try {self.best} (unproven)"
            case Verdict.LOSES:
                return "loses; no better move was found"
            case Verdict.FASTER_LOSS:
                return f"{self.best or 'another move'} holds out longer"
        return ""

    @property
    def harm(self) -> str:
        """What a mistake did, without giving the better move away."""
        match self.verdict:
            case Verdict.THROWS_WIN | Verdict.THROWS_DRAW:
                return f"threw away a {self.before}"
            case Verdict.MISSES_WIN | Verdict.SLOWER_WIN:
                return f"passed up a {self.before}"
            case Verdict.FASTER_LOSS:
                return "hastened a loss that was already forced"
        return "lost by force"

    def reconciled(self) -> "ReviewedMove":
        """With all that each of the two values proves about the other."""
        before, after, best = self.before, self.after, self.best
        if after.result is Result.WIN:
            before = _tighter(before, replace(after, exact=after.moves == 1))
        if before.result is Result.LOSS:
            after = _tighter(after, replace(before, exact=before.moves == 1))
        if before.proven and best == self.move and (before.exact or before.result is Result.WIN):
            after = _tighter(after, before)
        if before.proven and (after.result, after.moves) == (before.result, before.moves):
            if before.result is Result.WIN:
                after, best = _tighter(after, before), self.move
            elif after.exact:  # a loss that may turn out shorter need not be the longest defence
                before, best = after, self.move
        return replace(self, before=before, after=after, best=best)


@dataclass(frozen=True)
class Review:
    """A game with its `moves` in the order of play, and the names and letters that players saw."""

    record: Record
    moves: list[ReviewedMove]

    def name(self, side: Side) -> str:
        name, letter = self.record.names[side], side.letter(self.record.x_side)
        return f"{name[:_LONGEST_NAME]} ({letter})" if name else letter

    @property
    def outcome(self) -> str:
        game, ending = self.record.position, self.record.ending.rstrip(".")
        ending = ending and f"Ending: {ending}."
        if not (game.winner and self.moves):
            result = f"{self.name(game.winner)} won." if game.winner else "Draw." * game.is_over
            return f"{result} {ending}".strip() or "Unfinished."
        *_, first = won = [*takewhile(lambda m: m.after.result is Result.WIN, self.moves[::-2])]
        perfect = all(move.before.exact and move.after == move.before for move in won)
        return (
            f"{self.name(game.winner)} had a {first.before} at {first.round}. {first.move}, "
            f"and {'played it perfectly' if perfect else 'won'}. {ending}"
        ).strip()


def final_value(game: Position) -> Value:
    """A finished game, for the side that would move."""
    return Value(Result.LOSS, 0, True) if game.winner else Value(Result.DRAW, exact=True)


def after_move(value: Value) -> Value:
    """What a move of this proven value leaves to the opponent."""
    if value.moves is None:
        return value
    if value.result is Result.WIN:
        return Value(Result.LOSS, value.moves - 1, value.exact)
    return Value(Result.WIN, value.moves, value.exact)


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
        handed = _tighter(move.before, after_move(moves[number - 1].after))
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
    game = record.position
    if not (chosen := game.history[record.given :]):
        return
    value = final_value(game) if game.is_over else _appraise(engine, game, seconds, stop)[0]
    for move in reversed(chosen):
        game = game.undo()
        before, best = _appraise(engine, game, seconds, stop)
        reviewed = ReviewedMove(game, move, before, value.before_move(), best).reconciled()
        yield reviewed
        value = reviewed.before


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


def _appraise(
    engine: Engine, position: Position, seconds: float, stop: Stop | None
) -> tuple[Value, Move]:
    solution = engine.solve(position, Limits(time=seconds * _SOLVER_SHARE), stop=stop)
    if solution.best is not None:
        return solution.value, solution.best
    *_, info = engine.search(position, Limits(time=max(0, seconds - solution.seconds)), stop)
    return info.value, info.best


def _tighter(*values: Value) -> Value:
    """Of values of one thing, the first that says most."""
    return min(values, key=lambda value: (not value.proven, not value.exact, value.moves or 0))
