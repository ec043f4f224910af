"""The engines behind the board, shared out so that no tab waits for another or disturbs it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from fastsearch import Engine, Stop
from fastsearch.core.errors import FastsearchError

MOST_ENGINES = 4
_HANDOVER_SECONDS = 1.0  # that a search waits for the engine of the one that it stopped


@dataclass(frozen=True)
class Ticket:
    """A tab numbers its requests, since they may arrive in any order."""

    tab: str = ""
    number: int = 0


@dataclass
class _Running:
    number: int
    stop: Stop = field(default_factory=Stop)
    ended: threading.Event = field(default_factory=threading.Event)


class Searches:
    """A search takes the engine that was last put back, which knows what was last proven."""

    def __init__(self, start_engine: Callable[[], Engine]) -> None:
        self._start_engine, self._idle = start_engine, [start_engine()]
        self._room = threading.Semaphore(MOST_ENGINES)
        self._lock = threading.Lock()
        self._newest: dict[str, int] = {}
        self._running: dict[str, _Running] = {}

    def stop_before(self, ticket: Ticket) -> None:
        """End that tab's earlier searches, and any that have yet to arrive."""
        with self._lock:
            self._newest[ticket.tab] = max(ticket.number, self._newest.get(ticket.tab, 0))
            if (old := self._running.get(ticket.tab)) and old.number <= ticket.number:
                old.stop.set()

    def stop_all(self) -> None:
        for running in [*self._running.values()]:
            running.stop.set()
            running.ended.wait(_HANDOVER_SECONDS)

    @contextmanager
    def engine(self, ticket: Ticket) -> Iterator[tuple[Engine, Stop]]:
        self.stop_before(ticket)
        running = _Running(ticket.number)
        with self._lock:
            if ticket.number < self._newest[ticket.tab]:
                raise FastsearchError("a newer request has taken the place of this one")
            old, self._running[ticket.tab] = self._running.get(ticket.tab), running
        if old:
            old.stop.set()
            old.ended.wait(_HANDOVER_SECONDS)
        try:
            with self._room:
                with self._lock:
                    engine = self._idle.pop() if self._idle else None
                engine = engine or self._start_engine()
                try:
                    yield engine, running.stop
                finally:
                    self._idle.append(engine)
        finally:
            running.ended.set()
