"""The engine: choose a move, solve a position, or value every move."""

import random
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from ..core.errors import FastsearchError, is_number
from ..core.move import Move
from ..core.position import Position, Side, as_position
from ..core.rules import FOUR, Rules, as_rules
from ..core.values import Analysis, Info, Limits, Result, Solution
from .kernel.abi.context_words import MAX_MOVES
from .runtime.budget import Budget, Stop
from .runtime.workers import MAX_HASH_MB, MAX_THREADS, Workers, boards
from .search.analysis import Analyser
from .search.choice import Choice
from .search.deep import DeepSearch, PlainSearch
from .search.experience import Experience
from .search.knowledge import Knowledge
from .search.solver import solve_position
from .settings import DEFAULT_HASH_MB

__all__ = ["MAX_HASH_MB", "MAX_THREADS", "Engine"]

Step = TypeVar("Step", bound=Info)
_NO_LIMITS = Limits()
_ONE_SECOND = Limits(time=1)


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
        rules: Rules | str = FOUR,
        *,
        hash_mb: int = DEFAULT_HASH_MB,
        threads: int = 1,
        book: bool = True,
        seed: int | None = None,
        move_overhead: float = 0.0,
    ) -> None:
        if not (is_number(move_overhead) and move_overhead >= 0):
            raise FastsearchError(f"the move overhead must be 0 or more, not {move_overhead!r}")
        self.rules = as_rules(rules)
        self.move_overhead = move_overhead
        self._seed = seed
        self._random = random.Random(seed)
        self._workers = Workers(self.rules, hash_mb, threads)
        self._knowledge = Knowledge(self._workers, book)
        self._experience = Experience()

    @property
    def book(self) -> bool:
        return self._knowledge.book

    @book.setter
    def book(self, wanted: bool) -> None:
        if wanted != self.book:
            self._knowledge.book = wanted
            self._knowledge.forget()

    def load(self, rules: Rules | str) -> None:
        """Compile what a search under other rules will need, before any clock starts."""
        rules = as_rules(rules)
        if rules is not self._workers.rules:
            self._workers.load(rules)

    def new_game(self) -> None:
        """Forget all earlier searches. It takes no time."""
        self._workers.clear()
        self._knowledge.forget()
        self._knowledge.promises.clear()

    def learn(self, game: Position | str, side: Side) -> None:
        """Remember a game played as `side`: repeat what won, and try something else if it lost."""
        if not isinstance(side, Side):
            raise FastsearchError(f"a side is Side.FIRST or Side.SECOND, not {side!r:.40}")
        self._experience.add(self._read(game), side)

    def strategy(self, position: Position | str) -> bytes | None:
        """The strategy behind a win announced in this position, for `adopt`."""
        position = self._read(position)
        if position.rules != self._workers.rules:
            return None
        proven = self._knowledge.about(*boards(position))
        return proven.strategy.packed if proven.strategy and proven.cannot_lose else None

    def adopt(self, strategy: bytes) -> None:
        """Take over another engine's strategy. It is checked, and followed only where it wins."""
        self._knowledge.adopt(strategy)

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
        mirrors = position.mirrors
        lessons = self._experience.recall(position)
        rng.shuffle(mirrors)  # for variety
        choice = Choice(self._workers, self._knowledge, position, limits.depth, rng, lessons)
        for info in choice:
            lost = info.value.result is Result.LOSS
            mirror = max(mirrors, key=lambda each: lessons.merit(each[info.best], lost))
            yield replace(info, line=tuple(Move(mirror[move]) for move in info.line))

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
            return solve_position(self._workers, self._knowledge, position, longest, weak, progress)

    def analyze(
        self,
        position: Position | str,
        limits: Limits = _NO_LIMITS,
        stop: Stop | None = None,
        *,
        weak: bool = False,
        moves: Collection[Move | str] = (),
    ) -> Iterator[Analysis]:
        """Yield the value of every move, or of `moves`, after each iteration and at least once."""
        with self._workers.exclusive():
            position = self._begin(position, limits, stop)
            cells = [position.play(move).history[-1] for move in moves]
            steps = Analyser(self._workers, self._knowledge, position, limits.depth, weak, cells)
            return self._while_current(iter(steps), self._workers.budget)

    def search_deeply(
        self,
        position: Position | str,
        limits: Limits = _NO_LIMITS,
        stop: Stop | None = None,
        *,
        plain: bool = False,
    ) -> Iterator[Info]:
        """Yield what is known at each depth, until the value is exact. It sets no traps.

        `plain` is alpha-beta alone, without the book and the solver.
        """
        with self._workers.exclusive():
            position = self._begin(position, limits, stop)
            if plain:
                search = PlainSearch(self._workers, position, limits.depth)
            else:
                search = DeepSearch(self._workers, self._knowledge, position, limits.depth)
            return self._while_current(iter(search), self._workers.budget)

    @contextmanager
    def searching(
        self, position: Position, limits: Limits = _NO_LIMITS
    ) -> Iterator[tuple[Workers, Knowledge]]:
        """The engine's threads and what it knows, for a search that the library adds."""
        with self._workers.exclusive():
            self._begin(position, limits, None)
            yield self._workers, self._knowledge

    def _read(self, given: Position | str) -> Position:
        return as_position(given, self.rules if isinstance(given, str) else None)

    def _begin(self, given: Position | str, limits: Limits, stop: Stop | None) -> Position:
        position = self._read(given)
        position.require_unfinished()
        if position.rules is not self._workers.rules and position.rules != self._workers.rules:
            self._workers.load(position.rules)
            self._knowledge.forget()
        self._workers.begin(position.rules, Budget.start(limits, stop, self.move_overhead))
        return position
