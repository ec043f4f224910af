"""The value of every move: proven where the provers get there, and estimated elsewhere."""

import math
from collections.abc import Iterator

from ..move import Move
from ..position import Position
from ..runtime.workers import Workers
from ..values import Analysis, Result, Value
from .deepening import Deepening
from .solver import Lookup, informed_solver
from .variation import best_line

_FIRST_EFFORT = 2000
_ROOT_SHARE = 8  # the position itself gets the work of this many moves
_SHORTENING_SHARE = 4  # a move with a proven result gets this many times less work


class _Candidate:
    """One move's provers and alpha-beta search."""

    def __init__(self, workers: Workers, position: Position, move: Move, look_up: Lookup) -> None:
        after = position.play(move)
        self.known = Value()  # from outside its own searches
        if after.is_over:
            self.known = (
                Value(Result.WIN, 1, True) if after.winner else Value(Result.DRAW, exact=True)
            )
        self._search = Deepening(workers, position, 1 << move)
        self._solver = None if after.is_over else informed_solver(workers, after, look_up)

    @property
    def value(self) -> Value:
        solved = self._solver.value.before_move() if self._solver else Value()
        proven = [value for value in (solved, self.known, self._search.value) if value.proven]
        return min(proven, key=lambda v: (not v.exact, v.moves or 0), default=self._search.value)

    def work(self, effort: int, depth: int) -> None:
        if self._solver is not None:
            proven = self._solver.value.proven
            self._solver.advance(effort // _SHORTENING_SHARE if proven else effort)
            if not self.value.proven and self._search.depth < depth:
                self._search.deepen()


def analyses(
    workers: Workers, position: Position, depth: int | None, look_up: Lookup, weak: bool
) -> Iterator[Analysis]:
    """A fuller picture after each ply, until every value is exact or the budget is spent."""
    candidates = _candidates(workers, position, look_up)
    distinct = list({id(candidate): candidate for candidate in candidates.values()}.values())
    effort, reached, last_depth = _FIRST_EFFORT, 0, math.inf if depth is None else depth
    solver = informed_solver(workers, position, look_up)
    while True:
        solver.advance(_ROOT_SHARE * effort)
        if solver.value.result is Result.WIN or solver.value.exact:
            candidates[solver.best].known = solver.value
        for candidate in sorted(distinct, key=lambda candidate: -candidate.value.rank):
            if not reached or not workers.is_spent():
                candidate.work(effort, min(reached + 1, position.empty.bit_count()))
        spent = workers.is_spent()
        reached += not (spent and reached)
        effort += effort * 2 // 3
        values = {move: candidate.value for move, candidate in candidates.items()}
        values = dict(sorted(values.items(), key=lambda item: -item[1].rank))
        value = _position_value(solver.value, list(values.values()))
        if value.exact:  # no open move can be better than one that is proven to keep it
            values = dict(sorted(values.items(), key=lambda item: item[1] != value))
        best = next(iter(values))
        line = best_line(workers, position, best, values[best], reached)
        yield Analysis(
            reached, value, line, workers.nodes, workers.budget.seconds, values, position
        )
        if (
            spent
            or all(v.proven if weak else v.exact for v in values.values())
            or reached >= last_depth
        ):
            return


def _candidates(workers: Workers, position: Position, look_up: Lookup) -> dict[Move, _Candidate]:
    """Moves that mirror one another share a candidate."""
    mirrors = position.mirrors
    candidates: dict[Move, _Candidate] = {}
    for move in position.legal_moves():
        twin = Move(min(mirror[move] for mirror in mirrors))
        candidates[move] = candidates.get(twin) or _Candidate(workers, position, move, look_up)
    return candidates


def _position_value(solved: Value, values: list[Value]) -> Value:
    """`values` is sorted, best first. An open move could be better than any proven one."""
    best = values[0]
    if solved.exact:
        return solved
    if best.result is Result.WIN:
        settled = all(value.exact or value.result is Result.LOSS for value in values)
        return Value(best.result, best.moves, settled)
    if all(value.proven for value in values):
        return best
    return solved if solved.proven else Value(estimate=best.estimate)
