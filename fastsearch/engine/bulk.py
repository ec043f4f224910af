"""The same search of many positions, on every core."""

import threading
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Protocol, TypeVar

from ..core.position import Position
from ..core.rules import FOUR, Rules
from ..core.values import Analysis, Limits, Solution
from .settings import DEFAULT_SETTINGS, EngineSettings

if TYPE_CHECKING:
    from .engine import Engine

T = TypeVar("T", covariant=True)
# About what worker processes cost, in seconds: to start them, and to send one a position.
_STARTING, _SENDING = 0.5, 0.001
_kept = threading.local()


def worker_engine(settings: EngineSettings, rules: Rules = FOUR) -> "Engine":
    """This thread's own, which keeps its table from task to task while the settings stay."""
    if getattr(_kept, "key", None) != (key := (settings, rules)):
        _kept.engine = settings.start(rules)
        _kept.key = key
    engine: Engine = _kept.engine
    return engine


@dataclass(frozen=True)
class SearchSettings:
    """How to search each position. It can be sent to another process."""

    limits: Limits
    weak: bool = False
    engine_settings: EngineSettings = DEFAULT_SETTINGS

    def engine(self, rules: Rules, threads: int = 1) -> "Engine":
        """The calling thread's engine. Under a node limit it is as new, so that answers repeat."""
        engine = worker_engine(replace(self.engine_settings, threads=threads), rules)
        if self.limits.nodes is not None:
            engine.new_game()
        return engine

    def solve(self, position: Position, threads: int = 1) -> Solution:
        return self.engine(position.rules, threads).solve(position, self.limits, weak=self.weak)

    def analyze(self, position: Position, threads: int = 1) -> Analysis:
        engine = self.engine(position.rules, threads)
        return deque(engine.analyze(position, self.limits, weak=self.weak), maxlen=1).pop()


class PositionSearch(Protocol[T]):
    def __call__(self, position: Position, threads: int = 1) -> T: ...


def search_each(
    batches: Iterable[Sequence[Position]], search: PositionSearch[T], cores: int, threads: int
) -> Generator[tuple[Position, T], None, None]:
    """Each answer in order, as soon as it is known, and all of a batch before the next is read.

    Positions that are few or quick are searched here, on so many `threads`. Many slow ones get a
    process and a core each, which wastes less than threads that share a position.
    """
    with ExitStack() as stack:
        executor, gain = None, -_STARTING
        for batch in batches:
            for done, position in enumerate(batch):
                if gain > 0 and 1 < cores <= len(batch) - done:
                    from ..system.executor import open_executor, results_in_order

                    executor = executor or stack.enter_context(open_executor(cores))
                    rest = batch[done:]
                    answers = results_in_order(executor, (partial(search, each) for each in rest))
                    yield from zip(rest, answers, strict=True)
                    break
                began = perf_counter()
                answer = search(position, threads)
                gain = max(gain + perf_counter() - began - _SENDING, -_STARTING)
                yield position, answer
