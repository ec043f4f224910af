"""The memory that kernels work in: one shared table, and a context for each thread."""

import contextlib
import ctypes
import mmap
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from ...core.errors import FastsearchError
from ...core.move import Move
from ...core.rules import Rules
from ..compiler.unit import Words
from ..kernel.abi import context_words as layout
from ..kernel.abi.draw_words import ANY_KEY
from .blocks import Block
from .budget import UNLIMITED, Budget
from .clock import system_clock
from .cost_model import cost_model
from .parameters import Parameters

_FREE_NODES = 200
_HUGE_PAGE = 2 << 20
_MOVES = *map(Move, range(layout.NO_CELL)), None


class Outcome(NamedTuple):
    """A kernel's answer. `result` is None if it was stopped."""

    result: int | None
    best: Move | None
    best_score: int


class Root(NamedTuple):
    """The moves that alpha-beta chooses among, and what to add to each cell's estimate."""

    moves: int
    biases: Sequence[int] = (0,) * 64


class Table:
    """The memory of the transposition table."""

    def __init__(self, size: int) -> None:
        total = size + 8 * layout.BUSY_WORDS + _HUGE_PAGE
        try:
            self._block = Block(total)
        except (OSError, OverflowError):
            raise FastsearchError(f"no memory for a table of {size >> 20} MB") from None
        with contextlib.suppress(AttributeError, OSError):
            self._block.memory.madvise(mmap.MADV_HUGEPAGE)
        start = self._block.address
        ctypes.memset(start, 0, total)  # so that no move pays for the page faults
        self.address = start + -start % _HUGE_PAGE
        self.buckets = size // layout.BUCKET_BYTES
        self.busy = self.address + size

    def wipe(self) -> None:
        ctypes.memset(self.address, 0, self.busy - self.address)


class Setup(NamedTuple):
    """What stays the same for a whole search. It keeps the table alive for late threads."""

    table: Table
    rules: Rules
    age: int
    oldest_age: int
    weights: Sequence[int]
    parameters: Parameters


@dataclass(slots=True)
class Job:
    """One kernel call, for any number of threads. The first to finish halts the others."""

    function: Callable[..., int]
    arguments: tuple[object, ...]
    setup: Setup
    budget: Budget
    nodes: int
    root: Root | None
    shared: bool
    halt: ctypes.c_int64 = field(default_factory=ctypes.c_int64)
    interrupt: ctypes.c_int64 = field(init=False)  # the flag that stops it: usually its own `halt`
    finished: Outcome | None = None

    def __post_init__(self) -> None:
        self.interrupt = self.halt


class Context:
    """One thread's words."""

    def __init__(self) -> None:
        self.words = array("q", bytes(8 * layout.CONTEXT_WORDS))
        self.memory: Words = (ctypes.c_int64 * len(self.words)).from_buffer(self.words)
        self.address, clock = ctypes.addressof(self.memory), system_clock()
        self.words[layout.CLOCK] = clock.address
        self.words[layout.CLOCK_ARGUMENT] = clock.argument(self.address + 8 * layout.CLOCK_READING)
        self._setup: Setup | None = None

    def run(self, job: Job) -> Outcome:
        words = self.words
        self.prepare(job.setup)
        end = job.budget.deadline
        words[layout.DEADLINE] = UNLIMITED if end == UNLIMITED else system_clock().ticks_at(end)
        words[layout.NODE_LIMIT] = words[layout.NODES] + job.nodes
        words[layout.USER_STOP] = job.budget.stop.address
        words[layout.TEAM_STOP] = ctypes.addressof(job.interrupt)
        words[layout.BUSY] = job.setup.table.busy if job.shared else 0
        if job.root is not None:
            words[layout.ROOT_MOVES] = ctypes.c_int64(job.root.moves).value
            self.write(layout.BIASES, job.root.biases)
        # A few nodes are always granted, so that even a spent budget yields a sound move.
        words[layout.NEXT_POLL] = words[layout.NODES] + _FREE_NODES
        words[layout.STOPPED] = 0
        result = job.function(self.memory, *job.arguments)
        cell, stopped = words[layout.BEST], words[layout.STOPPED]
        outcome = Outcome(None if stopped else result, _MOVES[cell], words[layout.BEST_SCORE])
        if not stopped:
            job.finished = outcome
            job.halt.value = 1
        return outcome

    def prepare(self, setup: Setup) -> None:
        words, old = self.words, self._setup
        if setup is old:
            return
        if old is None or old.oldest_age != setup.oldest_age:
            end = layout.CONTEXT_WORDS if words[ANY_KEY] else ANY_KEY
            ctypes.memset(self.address + 8 * layout.LEARNED, 0, 8 * (end - layout.LEARNED))
        if old is None or old.rules is not setup.rules:
            images = _symmetry_images(setup.rules)
            self.write(layout.SYMMETRIES, images)
            words[layout.SYMMETRY_COUNT] = len(images) // 64
            words[layout.COST_MODEL] = cost_model(setup.rules).address
        if old is None or old.weights != setup.weights:
            self.write(layout.WEIGHTS, setup.weights)
        if old is None or old.parameters is not setup.parameters:
            self.write(layout.BOUNDED[0], setup.parameters.bounded)
            self.write(layout.DEEP[0], setup.parameters.deep)
            self.write(layout.DRAW[0], setup.parameters.draw)
        words[layout.TABLE], words[layout.BUCKETS] = setup.table.address, setup.table.buckets
        words[layout.AGE], words[layout.OLDEST_AGE] = setup.age, setup.oldest_age
        self._setup = setup

    def write(self, start: int, values: Sequence[int]) -> None:
        self.words[start : start + len(values)] = array("q", values)


@cache
def _symmetry_images(rules: Rules) -> list[int]:
    return [images.get(cell, cell) for images in rules.symmetries[1:] for cell in range(64)]
