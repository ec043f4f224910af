"""The move to show a person: of those that keep the value, one that makes sense to them."""

from ..core.move import Move, moves_in
from ..core.position import Position
from ..core.values import Analysis, Limits, Result, Value
from ..engine.engine import Engine
from ..engine.runtime.budget import Stop
from .casual import pulls
from .judging import is_worse
from .reasons import ExplainedMove, describe, set_apart
from .threats import forcing_runs, forks, threats

_MOST_TRIED = 5
_TRIAL = Limits(nodes=50_000)  # for each move tried; in nodes, so that a puzzle repeats
Hint = tuple[ExplainedMove, Value]


def find_hint(engine: Engine, position: Position, seconds: float, stop: Stop | None = None) -> Hint:
    *_, info = engine.search(position, Limits(time=seconds), stop)
    value, best = info.value, info.best
    if not value.proven:  # play keeps quiet about a result that it has no strategy for yet
        known = engine.solve(position, Limits(nodes=0), weak=True)
        if known.value.proven and known.best is not None:
            value, best = known.value, known.best
    return describe(position, natural_move(engine, position, value, best)), value


def natural_move(engine: Engine, position: Position, value: Value, best: Move) -> Move:
    """The engine's `best`, or a defence that a person would try and that is proven as good."""
    if value.result not in (Result.LOSS, Result.DRAW):
        return best
    if not (tried := _defences(position, best)) and value.result is Result.LOSS:
        pull = pulls(position)
        tried = sorted(pull, key=lambda move: -pull[move])
    for move in tried[:_MOST_TRIED]:
        if move == best or value.moves == 1 or (after := position.play(move)).is_over:
            return move
        kept = engine.solve(after, _TRIAL, weak=not value.moves).value.before_move()
        if (kept.result, kept.moves) == (value.result, value.moves) and kept.exact >= value.exact:
            return move
    return best


def best_first(analysis: Analysis) -> list[Move]:
    """Of moves with one value, first those that meet the danger, and then the busiest cells."""
    values, pull = analysis.moves, pulls(analysis.position)
    urgent = _defences(analysis.position, analysis.best)
    tiers = {value: at for at, value in enumerate(dict.fromkeys(values.values()))}
    return sorted(values, key=lambda m: (tiers[values[m]], [*urgent, m].index(m), -pull[m]))


def reasoned(analysis: Analysis, move: Move, best: Move) -> ExplainedMove:
    """What `move` does, and first, if it is proven worse, what sets it apart from `best`."""
    step = describe(analysis.position, move)
    if step.after.is_over or not is_worse(analysis.moves[move], analysis.moves[best]):
        return step
    pull = pulls(step.after)
    replies = _defences(step.after, max(pull, key=pull.__getitem__))
    return set_apart(step, best, replies[0] if replies else None)


def _defences(position: Position, best: Move) -> list[Move]:
    """The cells of the opponent's most urgent plan, first those that leave it the fewest forks."""
    rules, own, other = position.rules, position.mover, position.opponent
    cells = moves_in(threats(rules, other, own) or forks(rules, other, own)) or [
        move for run in forcing_runs(rules, other, own) for move in run
    ]
    return sorted(cells, key=lambda m: (forks(rules, other, own | 1 << m).bit_count(), m != best))
