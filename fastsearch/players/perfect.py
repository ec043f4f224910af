"""An opponent that never gives the value away, and is otherwise as varied as can be."""

from collections.abc import Iterator
from math import inf
from random import Random
from time import perf_counter

from ..core.move import Move
from ..core.position import Position
from ..core.values import Info, Limits, Result, Value
from ..engine.engine import Engine
from ..engine.runtime.budget import Stop

_NODES_WITHOUT_LIMITS = 100_000_000
# Shares of the time or nodes that are left.
_FOR_THE_VALUE, _FOR_THE_DISTANCE, _FOR_A_TRY = 0.5, 0.9, 0.25
_LEAST_LEFT = 0.2  # of the whole, below which no move is tried


class _Allowance:
    """One move's time and nodes, shared out among several searches."""

    def __init__(self, limits: Limits, stop: Stop | None) -> None:
        self.stop, self.nodes_used, self._began = stop, 0, perf_counter()
        self._time, self._nodes = limits.time, limits.nodes
        if self._time is None and self._nodes is None:
            self._nodes = _NODES_WITHOUT_LIMITS

    @property
    def seconds_used(self) -> float:
        return perf_counter() - self._began

    @property
    def left(self) -> float:
        """The share that is unspent."""
        if 0 in (self._time, self._nodes) or (self.stop and self.stop.is_set()):
            return 0
        spent = max(self.seconds_used / (self._time or inf), self.nodes_used / (self._nodes or inf))
        return max(0, 1 - spent)

    def share(self, part: float) -> Limits:
        """So much of what is left."""
        part *= self.left
        time, nodes = self._time, self._nodes
        return Limits(time=time and time * part, nodes=nodes and int(nodes * part))


class PerfectPlayer:
    """Tries moves in a random order, and plays the first that is proven to keep the value.

    A win must come nearer with each move, and a loss is put off for as long as can be. Where
    nothing is proven in time, the engine chooses.
    """

    def __init__(self, engine: Engine, seed: int | None = None) -> None:
        self._engine, self._random = engine, Random(seed)
        self._wins: dict[Position, int] = {}  # the moves still needed after its last winning one

    def choose(self, position: Position, limits: Limits) -> Move:
        *_, info = self.search(position, limits)
        return info.best

    def search(
        self, position: Position, limits: Limits, stop: Stop | None = None
    ) -> Iterator[Info]:
        """Yields once."""
        allowance = _Allowance(limits, stop)
        value, best = self._prove(position, allowance, _FOR_THE_VALUE, weak=True)
        if value.result is Result.LOSS and not value.exact:
            value, best = self._prove(position, allowance, _FOR_THE_DISTANCE, weak=False)
        if best is None or self._is_slow(position, value):
            *_, info = self._engine.search(position, allowance.share(1), stop)
            value, best = info.value, info.best
        elif value.result is not Result.LOSS or (value.exact and (value.moves or 0) > 2):
            # Nearer to the end all moves lose alike, and only the solver's own is sure to block.
            value, best = self._vary(position, value, best, allowance)
        if value.result is Result.WIN and value.moves:
            self._wins = {position.play(best): value.moves - 1}
        yield Info(1, value, (best,), allowance.nodes_used, allowance.seconds_used)

    def _prove(
        self, position: Position, allowance: _Allowance, part: float, weak: bool
    ) -> tuple[Value, Move | None]:
        found = self._engine.solve(position, allowance.share(part), weak=weak, stop=allowance.stop)
        allowance.nodes_used += found.nodes
        return found.value, found.best

    def _is_slow(self, position: Position, value: Value) -> bool:
        promised = self._wins.get(position.undo()) if position.history else None
        return value.result is Result.WIN and (value.moves or 0) > (promised or inf)

    def _vary(
        self, position: Position, value: Value, best: Move, allowance: _Allowance
    ) -> tuple[Value, Move]:
        """A random move that is as good as `best`, with its value."""
        moves, lost = position.legal_moves(), value.result is Result.LOSS
        for move in self._random.sample(moves, len(moves)):
            if move == best or allowance.left < _LEAST_LEFT:
                break
            if (after := position.play(move)).is_over:
                kept = Value(Result.WIN, 1, True) if after.winner else value
            else:
                kept = self._prove(after, allowance, _FOR_A_TRY, weak=not lost)[0].before_move()
            if lost:
                if kept == value:
                    return kept, move
            elif kept.result is value.result and not self._is_slow(position, kept):
                return kept, move
        return value, best
