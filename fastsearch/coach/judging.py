"""What one move did to the value of a game. Every judge of moves asks `judge_move`."""

from dataclasses import dataclass, replace
from enum import StrEnum

from ..core.move import Move
from ..core.position import Position
from ..core.values import Limits, Result, Value
from ..engine.engine import Engine
from ..engine.runtime.budget import Stop

_SOLVER_SHARE = 0.85  # the rest of a time limit buys an estimate if no proof is found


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

    `best` is None where no move is known to keep the value.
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
            if not is_worse(after, before):
                return None
            return Verdict.SLOWER_WIN if before.result is Result.WIN else Verdict.FASTER_LOSS
        if before.result is Result.WIN:
            return Verdict.THROWS_WIN if after.proven else Verdict.MISSES_WIN
        if after.result is Result.LOSS:
            return Verdict.THROWS_DRAW if before.proven else Verdict.LOSES
        return None

    @property
    def changes_result(self) -> bool:
        """Whether it is proven to turn a win or a draw into something worse."""
        return self.verdict in (Verdict.THROWS_WIN, Verdict.THROWS_DRAW)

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
        best = "" if self.best is None else f" ({self.best})"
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
            before = tightest(before, replace(after, exact=after.moves == 1))
        if before.result is Result.LOSS:
            after = tightest(after, replace(before, exact=before.moves == 1))
        if before.proven and best == self.move and (before.exact or before.result is Result.WIN):
            after = tightest(after, before)
        if before.proven and (after.result, after.moves) == (before.result, before.moves):
            if before.result is Result.WIN:
                after, best = tightest(after, before), self.move
            elif after.exact:  # a loss that may turn out shorter need not be the longest defence
                before, best = after, self.move
        return replace(self, before=before, after=after, best=best)


def judge_move(
    engine: Engine,
    position: Position,
    move: Move,
    limits: Limits,
    stop: Stop | None = None,
    reached: Value | None = None,
) -> ReviewedMove:
    """Judge `move` by the values before and after it, each found within `limits`.

    `reached` is the opponent's value after the move, if the caller has it from the next move.
    """
    if reached is None:
        reached, _ = _appraise(engine, position.play(move), limits, stop)
    before, best = _appraise(engine, position, limits, stop)
    return ReviewedMove(position, move, before, reached.before_move(), best).reconciled()


def is_worse(value: Value, best: Value) -> bool:
    """Whether it is proven to be. A win's bound may yet shrink, and so may that of a best loss."""
    if not (value.proven and best.proven and value.rank < best.rank):
        return False
    if value.result is not best.result:
        return True
    return value.exact if value.result is Result.WIN else best.exact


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


def tightest(*values: Value) -> Value:
    """Of values of one thing, the first that says most."""
    return min(values, key=lambda value: (not value.proven, not value.exact, value.moves or 0))


def _appraise(
    engine: Engine, position: Position, limits: Limits, stop: Stop | None
) -> tuple[Value, Move | None]:
    if position.is_over:
        return final_value(position), None
    if limits.time is None:
        solution = engine.solve(position, limits, stop=stop)
        return solution.value, solution.best
    solution = engine.solve(position, replace(limits, time=limits.time * _SOLVER_SHARE), stop=stop)
    if solution.best is not None:
        return solution.value, solution.best
    left = max(0, limits.time - solution.seconds)
    *_, info = engine.search(position, replace(limits, time=left), stop)
    return info.value, info.best
