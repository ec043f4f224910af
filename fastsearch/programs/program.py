"""What the players that are outside programs have in common."""

import time
from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from ..core.move import Move
from ..core.position import Position, Side
from ..core.rules import Rules
from ..core.values import Limits
from .command import Command
from .meter import Meter
from .process import Process
from .troubles import after_answer

P = TypeVar("P", bound=Process)
QUIT_SECONDS = 0.5  # for a program to end by itself
GRACE = 1.0  # seconds that a move may run over its limit
START_SECONDS = 30.0  # to start up, which may mean compiling
UNTIMED_SECONDS = 600.0  # for a move that is limited only by depth or nodes


def allowance(limits: Limits, grace: float) -> float:
    """The seconds after which a move forfeits the game."""
    return (UNTIMED_SECONDS if limits.time is None else limits.time) + grace


class Program(ABC, Generic[P]):
    """A player in another process, started when it is needed. It raises `ForfeitError`."""

    def __init__(self, command: Command, grace: float, startup: float) -> None:
        self._command = command
        self._grace = grace
        self._startup = startup
        self._process: P | None = None
        self._seen: Position | None = None
        self._prepared: Position | None = None
        # The seconds of its last move, where they are not those for which `choose` waited.
        self.thought: float | None = None

    def start(self, rules: Rules) -> None:
        """Start it, if one process serves many games."""

    @abstractmethod
    def _begin(self, position: Position, side: Side, limits: Limits, deadline: float) -> None: ...

    def _prepare(self, position: Position, deadline: float) -> None:
        """What comes before the move's clock starts, if anything."""

    @abstractmethod
    def _ask(self, position: Position, limits: Limits, deadline: float) -> str: ...

    def new_game(self, position: Position, side: Side, limits: Limits) -> None:
        """Get ready, off the clock, to play `side` from `position`."""
        self._begin(position, side, limits, time.monotonic() + self._startup)
        self._seen, self._prepared = position, None

    def prepare(self, position: Position, limits: Limits) -> None:
        """Get ready, off the clock, to move in `position`."""
        position.require_unfinished()
        if not (self._seen == position or (position.history and self._seen == position.undo())):
            self.new_game(position, position.turn, limits)
        self._seen = None
        self._prepare(position, time.monotonic() + allowance(limits, self._grace))
        self._prepared = position

    def choose(self, position: Position, limits: Limits) -> Move:
        if self._prepared != position:
            self.prepare(position, limits)
        self._prepared = None
        answer = self._ask(position, limits, time.monotonic() + allowance(limits, self._grace))
        self._seen = after_answer(position, answer)
        return self._seen.history[-1]

    @property
    def transcript(self) -> str:
        """The end of the dialogue; `<<<` marks what the program was told."""
        return self._process.transcript if self._process else ""

    @property
    def meter(self) -> Meter:
        """What its last answer used, if that was slow."""
        return self._running.meter

    def close(self, patience: float = QUIT_SECONDS) -> None:
        if self._process:
            self._process.close(patience)
        self._process = self._seen = self._prepared = None

    @property
    def _running(self) -> P:
        assert self._process
        return self._process
