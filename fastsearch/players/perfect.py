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
_FOR_THE_VALUE, _FOR_A_TRY = 0.5, 0.25  # shares of the time or nodes that are left
_LEAST_LEFT = 0.2  # of the whole, below which no move is tried


class PerfectPlayer:
    """Tries moves in a random order, and plays the first that is proven to keep the value.

    A win must come nearer with each move. Where nothing is proven in time, the engine chooses.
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
        began, used, time, nodes = perf_counter(), 0, limits.time, limits.nodes
        if time is None and nodes is None:
            nodes = _NODES_WITHOUT_LIMITS

        def left() -> float:
            spent = (perf_counter() - began) / time if time else 0, used / nodes if nodes else 0
            return 0 if 0 in (time, nodes) or (stop and stop.is_set()) else max(0, 1 - max(spent))

        def share(part: float) -> Limits:
            part *= left()
            return Limits(time=time and time * part, nodes=nodes and int(nodes * part))

        def prove(position: Position, part: float) -> tuple[Value, Move | None]:
            nonlocal used
            found = self._engine.solve(position, share(part), weak=True, stop=stop)
            used += found.nodes
            return found.value, found.best

        def is_slow(value: Value) -> bool:
            promised = self._wins.get(position.undo()) if position.history else None
            return value.result is Result.WIN and (value.moves or 0) > (promised or inf)

        value, best = prove(position, _FOR_THE_VALUE)
        if best is None or is_slow(value):
            *_, info = self._engine.search(position, share(1), stop)
            value, best = info.value, info.best
        else:
            moves = position.legal_moves()
            for move in self._random.sample(moves, len(moves)):
                if move == best or left() < _LEAST_LEFT:
                    break
                if value.result is Result.LOSS:  # every move keeps that, though not its length
                    kept = Value(Result.LOSS, value.moves)
                elif (after := position.play(move)).is_over:
                    kept = Value(Result.WIN, 1, True) if after.winner else value
                else:
                    kept = prove(after, _FOR_A_TRY)[0].before_move()
                if kept.result is value.result and not is_slow(kept):
                    value, best = kept, move
                    break
        if value.result is Result.WIN and value.moves:
            self._wins = {position.play(best): value.moves - 1}
        yield Info(1, value, (best,), used, perf_counter() - began)
