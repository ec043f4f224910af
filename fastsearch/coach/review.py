"""Where a game was won and lost."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING

from ..move import Move
from ..position import Position, Side
from ..values import Limits, Result, Value

if TYPE_CHECKING:
    from ..engine import Engine

_SOLVER_SHARE = 0.85  # the rest of a move's time buys an estimate if no proof is found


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
    """A move from `position`. Both values are the mover's, and a win counts the move itself."""

    position: Position
    move: Move
    before: Value
    after: Value
    best: Move

    @property
    def verdict(self) -> Verdict | None:
        before, after = self.before, self.after
        if before.result is after.result:
            if not after.exact or after.rank >= before.rank:
                return None
            if before.result is Result.WIN:
                return Verdict.SLOWER_WIN
            return Verdict.FASTER_LOSS if before.exact else None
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
        match self.verdict:
            case Verdict.THROWS_WIN:
                return f"throws away a {self.before} ({self.best})"
            case Verdict.THROWS_DRAW:
                return f"throws away a draw ({self.best})"
            case Verdict.MISSES_WIN | Verdict.SLOWER_WIN:
                return f"misses a {self.before} ({self.best})"
            case Verdict.LOSES if self.best != self.move:
                return f"loses; try {self.best} (unproven)"
            case Verdict.LOSES:
                return "loses; no better move was found"
            case Verdict.FASTER_LOSS:
                return f"{self.best} holds out longer"
        return ""


def review_game(engine: "Engine", game: Position, seconds: float) -> Iterator[ReviewedMove]:
    """Judge the moves of `game.history`, the last first: late proofs help with early ones."""
    if not game.history:
        return
    if game.is_over:
        after = Value(Result.WIN, 1, True) if game.winner else Value(Result.DRAW, exact=True)
    else:
        after = _appraise(engine, game, seconds)[0].before_move()
    for move in reversed(game.history):
        game = game.undo()
        before, best = _appraise(engine, game, seconds)
        reviewed = _reconciled(ReviewedMove(game, move, before, after, best))
        yield reviewed
        after = reviewed.before.before_move()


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


def _appraise(engine: "Engine", position: Position, seconds: float) -> tuple[Value, Move]:
    deadline = time.perf_counter() + seconds
    solution = engine.solve(position, Limits(time=seconds * _SOLVER_SHARE))
    if solution.best is not None:
        return solution.value, solution.best
    *_, info = engine.search(position, Limits(time=max(0, deadline - time.perf_counter())))
    return info.value, info.best


def _reconciled(reviewed: ReviewedMove) -> ReviewedMove:
    """Let each of the two values add what it proves about the other."""
    before, after, best = reviewed.before, reviewed.after, reviewed.best
    if after.result is Result.WIN and after.rank > before.rank:
        before = replace(after, exact=after.moves == 1)
    elif before.result is Result.LOSS and after.rank > before.rank:
        after = replace(before, exact=before.moves == 1)
    if before.proven and after.proven and after.rank == before.rank:
        if before.result is Result.WIN and before.exact:
            after = before
        # A loss that may turn out shorter is not known to be the longest defence.
        if after.exact or after.result is Result.WIN:
            best = reviewed.move
    return replace(reviewed, before=before, after=after, best=best)
