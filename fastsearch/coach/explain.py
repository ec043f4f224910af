"""Why a position or a move wins, loses or draws. Every statement is a rule's or a proof's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TYPE_CHECKING

from ..move import Move, moves_in
from ..position import Position, Side
from ..values import Limits, Result, Solution, Value
from .reasons import ExplainedMove, describe
from .review import after_move, final_value
from .threats import Pair, find_pairing, forks, threats

if TYPE_CHECKING:
    from ..engine import Engine
    from ..runtime.budget import Stop

MOST_DEFENCES = 6
_LAST_NODES = 300_000  # for each move of a line once time is up: the table holds most of it


@dataclass(frozen=True)
class FailedDefence:
    """A losing move, its value to the defender, and the line that beats it, itself first."""

    value: Value
    line: tuple[ExplainedMove, ...]


@dataclass(frozen=True)
class Defences:
    """In the lost `position`, every move but those `tried` loses in at most `others` moves."""

    position: Position
    tried: tuple[FailedDefence, ...]
    others: int


@dataclass(frozen=True)
class PairingStrategy:
    """From `position` on, `side` cannot lose if it answers each cell of a pair with the other."""

    position: Position
    side: Side
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class Holds:
    """The moves of the drawn `position`, by what is proven of them."""

    position: Position
    draw: tuple[Move, ...]
    lose: tuple[Move, ...]
    unproven: tuple[Move, ...]


@dataclass(frozen=True)
class Explanation:
    """`solution` is the position's. `value` is that of `move` if one was asked about.

    `line` starts with that move, or with the best. After a win or a loss it runs to the winning
    stone unless time ran out. `is_best_play` says that each later move is proven to be a best one.
    """

    position: Position
    move: Move | None
    solution: Solution
    value: Value
    line: tuple[ExplainedMove, ...]
    is_best_play: bool = True
    defences: Defences | None = None
    holds: Holds | None = None
    pairings: tuple[PairingStrategy, ...] = ()

    @property
    def best(self) -> Move | None:
        return self.solution.best


def explain_position(
    engine: "Engine",
    position: Position,
    seconds: float,
    move: Move | None = None,
    stop: "Stop | None" = None,
) -> Explanation:
    """Explain the position, or `move` in it, in about `seconds`."""
    return _Explainer(engine, seconds, stop).explain(position, move)


def best_move(position: Position, value: Value, best: Move) -> Move:
    """The solver's `best`, or a natural defence in a loss in 1 or 2, where many last as long."""
    if value.result is not Result.LOSS or value.moves not in (1, 2):
        return best
    rules, own, other = position.rules, position.mover, position.opponent
    return min(
        moves_in(threats(rules, other, own) or forks(rules, other, own)),
        key=lambda move: forks(rules, other, own | 1 << move).bit_count(),
        default=best,
    )


class _Explainer:
    """Asks the engine for proofs, within one allowance of time."""

    def __init__(self, engine: "Engine", seconds: float, stop: "Stop | None") -> None:
        self._engine, self._stop, self._seconds = engine, stop, seconds
        self._began, self._nodes = perf_counter(), 0
        self._was_exact = True  # of every value along the lines so far

    def explain(self, position: Position, move: Move | None) -> Explanation:
        solution = proof = self._solve(position, self._share(0.6 if move is None else 0.3))
        value, subject, first = solution.value, position, []
        if move is not None:
            first, subject = [describe(position, move)], position.play(move)
            proof = self._solve(subject, self._share(0.6))
            value = proof.value.before_move()
        line = [*self._line(subject, proof.value, proof.best)]
        found = Explanation(position, move, solution, value, (*first, *line), self._was_exact)
        if value.result is Result.DRAW and line:
            pairings = tuple(_pairings(subject, line[0].move))
            found = replace(found, pairings=pairings, holds=self._holds(subject, line[0].move))
        elif crossroads := _first_choice(line, proof.value):
            found = replace(found, defences=self._defences(crossroads))
        seconds = perf_counter() - self._began
        return replace(found, solution=replace(solution, nodes=self._nodes, seconds=seconds))

    def _share(self, share: float, depth: int | None = None) -> Limits:
        """So much of the time that is left."""
        return Limits(share * max(0.0, self._began + self._seconds - perf_counter()), depth)

    def _solve(self, position: Position, limits: Limits, weak: bool = False) -> Solution:
        if position.is_over:
            return Solution(final_value(position), None, 0, 0)
        found = self._engine.solve(position, limits, weak=weak, stop=self._stop)
        self._nodes += found.nodes
        if found.best is None:
            return found
        return replace(found, best=best_move(position, found.value, found.best))

    def _each_move(self, position: Position, weak: bool) -> Mapping[Move, Value]:
        *_, last = self._engine.analyze(position, self._share(1), stop=self._stop)
        self._nodes += last.nodes
        return last.moves

    def _line(self, position: Position, value: Value, best: Move | None) -> Iterator[ExplainedMove]:
        """Best play from a proven position: to the end of a win, or one move of a draw."""
        while best is not None:
            self._was_exact &= value.exact
            yield (step := describe(position, best))
            if (position := step.after).is_over or not value.moves:
                return
            value, best = self._confirm(position, after_move(value))

    def _confirm(self, position: Position, expected: Value) -> tuple[Value, Move | None]:
        """A best move where the value is known. Any win as fast as an exact one is exact."""
        depth = abs(expected.plies or 0)
        weak = expected.exact and expected.result is Result.WIN
        found = self._solve(position, self._share(1 if expected.exact else 0.2, depth), weak)
        if not (found.value.exact or (weak and found.value.proven)):
            retried = self._solve(position, Limits(nodes=_LAST_NODES, depth=depth), weak)
            found = retried if retried.value.proven else found
        if not found.value.proven:
            found = self._solve(position, self._share(1, depth), weak=True)
        as_fast = weak and found.value.moves == expected.moves
        return expected if as_fast else found.value, found.best

    def _holds(self, position: Position, best: Move) -> Holds:
        values = {**self._each_move(position, weak=True), best: Value(Result.DRAW)}
        draw, lose, unproven = (
            tuple(move for move in position.legal_moves() if values[move].result is result)
            for result in (Result.DRAW, Result.LOSS, Result.UNKNOWN)
        )
        return Holds(position, draw, lose, unproven)

    def _defences(self, position: Position) -> Defences | None:
        """The few moves that hold out longer than the rest; None if time runs out."""
        values = self._each_move(position, weak=False)
        if not all(value.proven for value in values.values()):
            return None
        longest = sorted(values, key=lambda move: (-values[move].rank, move))
        others = values[longest[: MOST_DEFENCES + 1][-1]].moves or 0
        tried = tuple(
            FailedDefence(values[move], tuple(self._line(position, values[move], move)))
            for move in longest
            if (values[move].moves or 0) > others
        )
        return Defences(position, tried, others)


def _first_choice(line: list[ExplainedMove], value: Value) -> Position | None:
    """Where the loser first has no threat to block. `value` is that of the line's first mover."""
    for step in line[value.result is Result.WIN :: 2]:
        if not threats(step.position.rules, step.position.opponent, step.position.mover):
            return step.position
    return None


def _pairings(position: Position, best: Move) -> Iterator[PairingStrategy]:
    """A pairing for each side that has one now, or for the side to move after `best`."""
    rules, after = position.rules, position.play(best)
    if (pairs := find_pairing(rules, position.opponent, position.mover)) is not None:
        yield PairingStrategy(position, position.turn, pairs)
    elif (pairs := find_pairing(rules, after.mover, after.opponent)) is not None:
        yield PairingStrategy(after, position.turn, pairs)
    if (pairs := find_pairing(rules, position.mover, position.opponent)) is not None:
        yield PairingStrategy(position, position.turn.other, pairs)
