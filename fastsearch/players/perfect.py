"""An opponent that never gives the value away, and is otherwise as varied as can be."""

from dataclasses import replace
from random import Random
from time import perf_counter

from ..engine import Engine
from ..move import Move
from ..position import Position
from ..values import Limits

_NODES_WITHOUT_LIMITS = 100_000_000


class PerfectPlayer:
    """Picks at random among the moves that are proven to keep the value, fast or slow.

    Half of its time or nodes go to proving them. If that finds none, the engine chooses.
    """

    def __init__(self, engine: Engine, seed: int | None = None) -> None:
        self._engine, self._random = engine, Random(seed)

    def choose(self, position: Position, limits: Limits) -> Move:
        began, time, nodes = perf_counter(), limits.time, limits.nodes
        if time is None and nodes is None:
            nodes = _NODES_WITHOUT_LIMITS
        half = Limits(time=time and time / 2, nodes=nodes and nodes // 2)
        *_, analysis = self._engine.analyze(position, half, weak=True)
        if analysis.value.proven:
            result = analysis.value.result
            if keeping := [m for m, value in analysis.moves.items() if value.result is result]:
                return self._random.choice(sorted(keeping))
        left = time and max(0, time - (perf_counter() - began))
        return self._engine.choose(position, replace(half, time=left))
