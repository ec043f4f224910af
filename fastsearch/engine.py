"""The engine: choose a move, solve a position, or value every move."""

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from .errors import FastsearchError, is_number
from .kernel.abi.context_words import MAX_MOVES
from .move import Move
from .position import Position, as_position
from .rules import FOUR, Rules
from .runtime.budget import Budget, Stop
from .runtime.workers import MAX_HASH_MB, MAX_THREADS, Workers
from .search.analysis import analyses
from .search.book import look_up, shipped_book
from .search.choice import Choice
from .search.solver import solve_position
from .system.cores import usable_cores
from .values import Analysis, Info, Limits, Result, Solution, Value

__all__ = ["MAX_HASH_MB", "MAX_THREADS", "Engine", "machine_threads"]

Step = TypeVar("Step", bound=Info)
_NO_LIMITS = Limits()
_ONE_SECOND = Limits(time=1)


def machine_threads() -> int:
    """The cores that this process may use."""
    return min(usable_cores(), MAX_THREADS)


class Engine:
    """A search with a table of its own. It runs one search at a time, under any rules.

    Creating it compiles the kernels for `rules` if need be and allocates the table, so that no
    move pays for either. `move_overhead` seconds are kept back from every time limit. A position
    may be text under `rules`.

    A new search ends an unfinished one, whose iterator then raises `FastsearchError`. So does a
    call while another thread is searching.
    """

    def __init__(
        self,
        rules: Rules = FOUR,
        *,
        hash_mb: int = 128,
        threads: int = 1,
        book: bool = False,
        seed: int | None = None,
        move_overhead: float = 0.0,
    ) -> None:
        if not (is_number(move_overhead) and move_overhead >= 0):
            raise FastsearchError(f"the move overhead must be 0 or more, not {move_overhead!r}")
        self.rules = as_position("-", rules).rules
        self.book = book
        self.move_overhead = move_overhead
        self._seed = seed
        self._promise: tuple[Position, int] | None = None  # our last move's, and the win left
        self._random = random.Random(seed)
        self._workers = Workers(self.rules, hash_mb, threads)
        if book:
            shipped_book()

    def new_game(self) -> None:
        """Forget all earlier searches. It takes no time."""
        self._workers.clear()
        self._promise = None

    def choose(self, position: Position | str, limits: Limits = _ONE_SECOND) -> Move:
        with self._workers.exclusive():
            *_, last = self._choosing(self._begin(position, limits, None), limits)
        return last.best

    def search(
        self, position: Position | str, limits: Limits = _NO_LIMITS, stop: Stop | None = None
    ) -> Iterator[Info]:
        """Yield after each iteration, and at least once. The last `Info` is the answer."""
        with self._workers.exclusive():
            infos = self._choosing(self._begin(position, limits, stop), limits)
            return self._while_current(infos, self._workers.budget)

    def _while_current(self, steps: Iterator[Step], budget: Budget) -> Iterator[Step]:
        """Between steps the engine is free, so an abandoned iterator holds nothing up."""
        while True:
            with self._workers.exclusive():
                if self._workers.budget is not budget:
                    raise FastsearchError(
                        "a newer search on this engine has ended this one: finish it first, "
                        "or use a second Engine"
                    )
                step = next(steps, None)
            if step is None:
                return
            yield step

    def _choosing(self, position: Position, limits: Limits) -> Iterator[Info]:
        # Without a clock, the same call must give the same answer.
        timed = limits.time is not None
        rng = self._random if timed else random.Random(f"{self._seed} {position.board_string()}")
        infos: Iterable[Info]
        if known := self._look_up(position, rng):
            infos = [Info(1, known[0], (known[1],), 0, self._workers.budget.seconds)]
        else:
            kept = self._promise and _follows(position, self._promise[0])
            promised = self._promise[1] if self._promise and kept else None
            infos = Choice(self._workers, position, limits.depth, rng, promised)
        mirror = rng.choice(position.mirrors)  # for variety
        for info in infos:
            info = replace(info, line=tuple(Move(mirror[move]) for move in info.line))
            won = info.value.result is Result.WIN and info.value.moves
            self._promise = (position.play(info.best), won - 1) if won else None
            yield info

    def _look_up(self, position: Position, rng: random.Random) -> tuple[Value, Move] | None:
        return look_up(position, rng) if self.book else None

    def solve(
        self,
        position: Position | str,
        limits: Limits = _NO_LIMITS,
        *,
        weak: bool = False,
        stop: Stop | None = None,
        progress: Callable[[Solution], None] | None = None,
    ) -> Solution:
        """The proven value, or an unknown one if the limits come first.

        `weak` stops at the first proof. A depth limit bounds the plies of the wins looked for.
        """
        with self._workers.exclusive():
            position = self._begin(position, limits, stop)
            longest = MAX_MOVES if limits.depth is None else max(1, (limits.depth + 1) // 2)
            value, best = solve_position(
                self._workers, position, self._known, longest, weak, progress
            )
            return Solution(value, best, self._workers.nodes, self._workers.budget.seconds)

    def analyze(
        self,
        position: Position | str,
        limits: Limits = _NO_LIMITS,
        stop: Stop | None = None,
        *,
        weak: bool = False,
    ) -> Iterator[Analysis]:
        """Yield the value of every move after each iteration, and at least once."""
        with self._workers.exclusive():
            position = self._begin(position, limits, stop)
            steps = analyses(self._workers, position, limits.depth, self._known, weak)
            return self._while_current(steps, self._workers.budget)

    @contextmanager
    def searching(self, position: Position, limits: Limits = _NO_LIMITS) -> Iterator[Workers]:
        """The engine's table and threads, for a search that the library adds."""
        with self._workers.exclusive():
            self._begin(position, limits, None)
            yield self._workers

    def _known(self, position: Position) -> tuple[Value, Move] | None:
        return look_up(position, random.Random(0)) if self.book else None

    def _begin(self, given: Position | str, limits: Limits, stop: Stop | None) -> Position:
        position = as_position(given, self.rules if isinstance(given, str) else None)
        position.require_unfinished()
        if position.rules != self._workers.rules:
            self._workers.load(position.rules)
        self._workers.begin(position.rules, Budget.start(limits, stop, self.move_overhead))
        return position


def _follows(position: Position, before: Position) -> bool:
    return (
        position.rules == before.rules
        and position.stones == before.stones + 1
        and position.mover == before.opponent
        and position.opponent & before.mover == before.mover
    )
