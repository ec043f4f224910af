"""Runs a kernel on one or more threads, over one shared table and within a budget."""

import contextlib
import os
import queue
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypedDict, TypeVar, TypeVarTuple

from ...core.errors import FastsearchError, whole_number
from ...core.rules import Rules
from ...core.values import Limits
from ...system.cores import start_thread
from ...system.interrupts import ctrl_c_deferred, take
from ..compiler.loader import U
from ..compiler.unit import Unit, Words
from ..kernel.abi import context_words as layout
from ..kernel.loader import Units, engine_units, load_unit, load_units
from .budget import UNLIMITED, Budget
from .memory import Context, Job, Outcome, Root, Setup, Table
from .parameters import Parameters
from .weights import TUNED

Arguments = TypeVarTuple("Arguments")
Answer = TypeVar("Answer")
MAX_HASH_MB = 16_384
MAX_THREADS = 64
# Python handles Ctrl-C only between calls, so a longer call goes to another thread.
_BRIEF_NODES, _BRIEF_SECONDS = 1_000_000, 0.1
_SOLO_NODES = 3000  # for each further thread; with fewer, waking it costs more than it adds
# On a busy machine a further thread may take the first one's core for longer than such a search.
_SOLO_NANOSECONDS = 15_000_000


class Turn(TypedDict, total=False):
    """How much work a prover gets, as `Team.take_turn` takes it."""

    nodes: int
    budget: Budget | None
    helpers: int | None


class _Thread:
    """Runs jobs in the background. It starts on first use, and again in a forked process."""

    def __init__(self) -> None:
        self._process = 0
        self._done = [True]  # of the last job
        self._jobs: queue.SimpleQueue[Callable[[], object] | None]

    def start(self) -> None:
        if self._process == os.getpid():
            return
        with ctrl_c_deferred():
            self._jobs = queue.SimpleQueue()
            start_thread(partial(_serve, self._jobs))
            self._process = os.getpid()
            weakref.finalize(self, self._jobs.put, None)

    def submit(self, work: Callable[[], object]) -> None:
        self.start()
        done = self._done = [False]

        def job() -> None:
            work()
            done[0] = True

        self._jobs.put(job)

    @property
    def is_idle(self) -> bool:
        return self._done[0]


def _serve(jobs: "queue.SimpleQueue[Callable[[], object] | None]") -> None:
    while work := jobs.get():
        work()
        del work  # an idle thread must not keep the table alive


class Team:
    """The table, and a context for each thread. `Workers` adds a method for each kernel.

    `units` are loaded before each search, by default all the engine's. Others load on first use.
    """

    def __init__(
        self, rules: Rules, hash_mb: int, threads: int, units: Units | None, parameters: Parameters
    ) -> None:
        hash_mb, threads = whole_number(hash_mb, "the hash size"), whole_number(threads, "threads")
        if not 1 <= hash_mb <= MAX_HASH_MB:
            raise FastsearchError(f"the hash size runs from 1 to {MAX_HASH_MB} MB, not {hash_mb}")
        if not 1 <= threads <= MAX_THREADS:
            raise FastsearchError(f"threads run from 1 to {MAX_THREADS}, not {threads}")
        self._bound: dict[type[Unit], Any] = {}  # for the present rules
        self._units = None if units is None else list(units)
        self.load(rules)
        self.budget = Budget.start(Limits())
        self.parameters = parameters  # for the next search
        self._setup = Setup(Table(hash_mb << 20), rules, 1, 1, TUNED, parameters)
        self._contexts = [Context() for _ in range(threads)]
        self._threads = [_Thread() for _ in range(threads)]
        for thread in self._threads if threads > 1 else ():
            thread.start()  # so that a refusal comes now, and not in the middle of a game
        self._nodes_before = 0
        self._forget = False
        self._helped: Job | None = None  # the search that helpers stay with, in `take_turn`
        self._helping = 0
        self._lock = threading.Lock()
        self._hash_mb = hash_mb

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A copy has the same settings and an empty table, so that players can be copied."""
        return type(self), (self.rules, self._hash_mb, self.threads, self._units, self.parameters)

    @property
    def rules(self) -> Rules:
        return self._setup.rules

    @property
    def threads(self) -> int:
        return len(self._contexts)

    def load(self, rules: Rules) -> None:
        """Compile what a search will need, before its clock starts."""
        load_units(engine_units(rules) if self._units is None else self._units, rules)

    def unit(self, unit: type[U]) -> U:
        """Its kernels for the rules of this search."""
        if unit not in self._bound:
            self._bound[unit] = load_unit(unit, self._setup.rules)
        bound: U = self._bound[unit]
        return bound

    def exclusive(self) -> "threading.Lock":
        """Hold this while searching, wherever callers might share the team among threads."""
        if self._lock.locked():  # waiting would break the caller's time limit
            raise FastsearchError("this engine is busy with a search: give each thread its own")
        return self._lock

    def clear(self) -> None:
        """Start the next search as if new."""
        self._forget = True

    def begin(self, rules: Rules, budget: Budget, weights: Sequence[int] = TUNED) -> None:
        """Start a search. `nodes` counts from here."""
        if len(weights) != layout.FEATURES:
            raise FastsearchError(f"there are {layout.FEATURES} weights, not {len(weights)}")
        old, weights = self._setup, tuple(weights)
        if other_rules := rules is not old.rules and rules != old.rules:  # `is` takes far less
            self.load(rules)
            self._bound = {}
        self.budget = budget
        forget = self._forget or other_rules or weights != old.weights
        age = old.age % layout.LAST_AGE + 1
        if age == 1:
            old.table.wipe()
        oldest_age = age if forget or age == 1 else old.oldest_age
        rules = rules if other_rules else old.rules
        self._setup = Setup(old.table, rules, age, oldest_age, weights, self.parameters)
        self._forget = False
        self._nodes_before += self.nodes

    @property
    def nodes(self) -> int:
        nodes = -self._nodes_before
        for context in self._contexts:  # thrice as fast as `sum`, which short solves feel
            nodes += context.words[layout.NODES]
        return nodes

    @property
    def is_idle(self) -> bool:
        """Whether every further thread has left its last search. Nobody waits for a late one."""
        return all(thread.is_idle for thread in self._threads[1:])

    @property
    def own_nodes(self) -> int:
        """The first thread's, since it was made."""
        return self._contexts[0].words[layout.NODES]

    @property
    def oldest_age(self) -> int:
        """It changes whenever the table is forgotten."""
        return self._setup.oldest_age

    @property
    def fresh(self) -> bool:
        """Whether the table holds nothing of an earlier search."""
        return self._setup.oldest_age == self._setup.age

    def is_spent(self, budget: Budget | None = None) -> bool:
        budget = budget or self.budget
        return (
            time.perf_counter_ns() >= budget.deadline
            or budget.stop.is_set()
            or self.nodes >= budget.nodes
        )

    def read(self, start: int, count: int = 1) -> list[int]:
        """Words of the first thread's context, for what a call on one thread left there."""
        return self._contexts[0].words[start : start + count].tolist()

    def call_plainly(
        self, function: Callable[[Words, *Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        """The result of a kernel that never polls for a stop."""
        context = self._contexts[0]
        context.prepare(self._setup)
        return function(context.memory, *arguments)

    def call(
        self,
        function: Callable[[Words, *Arguments], int],
        *arguments: *Arguments,
        nodes: int = UNLIMITED,
        root: Root | None = None,
        budget: Budget | None = None,
        brief: bool = False,
        threads: int = MAX_THREADS,
    ) -> Outcome:
        """Every thread runs the same search, and the first to finish answers.

        A `brief` call gets one thread, and others at most `threads`.
        """
        budget = budget or self.budget
        threads = 1 if brief else min(threads, 1 + self.helpers_for(nodes, budget))
        nodes = min(nodes, budget.nodes - self.nodes) // threads
        job = Job(function, arguments, self._setup, budget, nodes, root, threads > 1)
        try:
            self._start(job, range(1, threads))
            outcome = self._run(job, brief)
        finally:
            # Nobody waits for the other threads: one that is kept off its core would make us late.
            job.halt.value = 1
        return job.finished or outcome

    def helpers_for(self, nodes: int, budget: Budget | None = None) -> int:
        """How many threads besides the first are worth waking for so much work."""
        if (budget or self.budget).nanoseconds < _SOLO_NANOSECONDS:
            return 0
        return min(len(self._contexts) - 1, max(nodes, 0) // _SOLO_NODES)

    @property
    def helpers_at_work(self) -> int:
        return 0 if self.helpers_have_finished else self._helping

    @property
    def helpers_have_finished(self) -> bool:
        """If so, the same call again gets their answer."""
        return self._helped is not None and self._helped.finished is not None

    def rest(self) -> None:
        """Call off the helpers."""
        if self._helped:
            self._helped.halt.value = 1
        self._helped, self._helping = None, 0

    def take_turn(
        self,
        function: Callable[[Words, *Arguments], int],
        *arguments: *Arguments,
        nodes: int = UNLIMITED,
        budget: Budget | None = None,
        helpers: int | None = None,
    ) -> Outcome:
        """A prover's `call`, which may leave so many `helpers` on its search until that ends.

        Meanwhile the first thread is free for other searches, with 0 helpers. `nodes` then limit
        only the first thread, and it also stops when the helpers finish.
        """
        if helpers is None:
            return self.call(function, *arguments, nodes=nodes, budget=budget)
        budget = budget or self.budget
        share = (budget.nodes - self.nodes) // (1 + max(helpers, self._helping))
        job = Job(function, arguments, self._setup, budget, min(nodes, share), None, False)
        helped = self._helped
        if helpers and not (
            helped and (helped.function, helped.arguments) == (function, arguments)
        ):
            self.rest()
            helped = self._helped = Job(function, arguments, self._setup, budget, share, None, True)
        if not helped:
            return self._run(job, brief=False)
        job.shared, job.interrupt = True, helped.halt
        if not helpers:
            return self._run(job, brief=False)
        self._start(helped, range(1 + self._helping, 1 + helpers))
        self._helping = max(self._helping, helpers)
        outcome = helped.finished or self._run(job, brief=False)
        outcome = helped.finished or outcome
        if outcome.result is not None:
            self.rest()
        return outcome

    def _start(self, job: Job, threads: range) -> None:
        for index in threads:
            self._threads[index].submit(partial(self._contexts[index].run, job))

    def _run(self, job: Job, brief: bool) -> Outcome:
        if brief or job.nodes <= _BRIEF_NODES or job.budget.seconds_left <= _BRIEF_SECONDS:
            return self._contexts[0].run(job)
        return self._run_in_background(job)

    def _run_in_background(self, job: Job) -> Outcome:
        answer: queue.SimpleQueue[Outcome | Exception] = queue.SimpleQueue()

        def work() -> None:
            try:
                answer.put(context.run(job))
            except Exception as error:
                answer.put(error)

        context = self._contexts[0]
        self._threads[0].start()
        try:
            self._threads[0].submit(work)
            outcome = take(answer)
        except BaseException:
            job.interrupt.value = 1
            with contextlib.suppress(queue.Empty):
                answer.get(timeout=1)  # the context must be free before the next search
            raise
        if isinstance(outcome, Exception):
            raise outcome
        return outcome
