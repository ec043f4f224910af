"""Keeping UGI programs and bots running from one game to the next."""

import threading
from typing import Any

from ..programs.program import Program
from ..system.interrupts import ctrl_c_deferred
from .entrant import Entrant

MOST_IDLE = 8
IDLE_SECONDS = 5.0


class IdlePrograms:
    """Programs between games, so that they need not start again.

    A cluster's worker is never told that an event is over, so they are closed after a while.
    Each holds files and memory, so only the `MOST_IDLE` that played last are kept.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[Program[Any], tuple[Entrant, threading.Timer]] = {}

    def keep(self, entrant: Entrant, player: Program[Any]) -> None:
        timer = threading.Timer(IDLE_SECONDS, self._expire, [player])
        timer.daemon = True
        with ctrl_c_deferred(), self._lock:
            self._waiting[player] = entrant, timer
            self._close_down_to(MOST_IDLE)
            try:
                timer.start()
            except RuntimeError:  # no thread can be had
                self._close_down_to(0)

    def take(self, entrant: Entrant) -> Program[Any] | None:
        with ctrl_c_deferred(), self._lock:
            for player, (owner, timer) in self._waiting.items():
                if owner == entrant:
                    timer.cancel()
                    del self._waiting[player]
                    return player
        return None

    def close(self) -> None:
        with self._lock:
            self._close_down_to(0)

    def _close_down_to(self, most: int) -> None:
        while len(self._waiting) > most:
            oldest = next(iter(self._waiting))
            self._waiting.pop(oldest)[1].cancel()
            oldest.close()

    def _expire(self, player: Program[Any]) -> None:
        with self._lock:
            if player in self._waiting and self._waiting[player][1] is threading.current_thread():
                del self._waiting[player]
                player.close()


IDLE_PROGRAMS = IdlePrograms()
