"""Whose fault it is when a game cannot go on: a player's, or the referee's own."""

import errno
import operator
import os
import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from ..core.errors import FastsearchError, quoted
from ..core.forfeit import Forfeit, ForfeitKind
from ..core.move import Move
from ..core.position import Position

_SHORTAGES = {
    errno.EMFILE: "open files",
    errno.ENFILE: "open files",
    errno.ENOMEM: "memory",
    errno.EAGAIN: "processes",
    errno.ENOSPC: "pseudo-terminals or disk space",
}
_MOST_FRAMES = 40


class ForfeitError(FastsearchError):
    """A player has lost its game. A bot in Python that raised an exception has a `traceback`."""

    def __init__(self, forfeit: Forfeit, traceback: str = "") -> None:
        super().__init__(str(forfeit))
        self.forfeit, self.traceback = forfeit, traceback

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.forfeit, self.traceback), {"args": self.args}

    @classmethod
    def of(cls, kind: ForfeitKind, detail: str) -> Self:
        return cls(Forfeit(kind, detail))


class KilledError(ForfeitError):
    """A program was killed or never got going, as on a machine short of memory or processes."""


class ShortageError(FastsearchError):
    """The referee's machine ran out of something. That is nobody's loss."""


def shortage(error: BaseException) -> ShortageError | None:
    """`error` as the referee's own trouble, if it is one."""
    lack = _SHORTAGES.get(error.errno or 0) if isinstance(error, OSError) else None
    if isinstance(error, MemoryError):
        lack = "memory"
    return ShortageError(f"the referee ran out of {lack}") if lack else None


def after_answer(position: Position, move: Move | str) -> Position:
    """The position after whatever a bot returned."""
    try:
        return position.play(move if isinstance(move, str) else operator.index(move))
    except FastsearchError as error:
        raise ForfeitError.of(ForfeitKind.ILLEGAL_MOVE, str(error)) from None
    except TypeError:
        detail = f"{quoted(repr(move))} is not a move"
        raise ForfeitError.of(ForfeitKind.ILLEGAL_MOVE, detail) from None


def crash(error: BaseException) -> ForfeitError:
    """The forfeit of a bot that raised `error`, with the bot's own part of the traceback."""
    report = traceback.TracebackException.from_exception(error, limit=-_MOST_FRAMES)
    ours = (str(Path(__file__).parents[1]) + os.sep, "<frozen")
    while report.stack and report.stack[0].filename.startswith(ours):
        del report.stack[0]
    detail = f"{type(error).__name__}: {quoted(str(error), 200)}"
    return ForfeitError(Forfeit(ForfeitKind.CRASH, detail), "".join(report.format()))


class Pauses:
    """Counts the times that this process stood still, as after Ctrl-Z, while clocks ran on."""

    def __init__(self) -> None:
        self.count = 0

    def note(self, *_: object) -> None:
        self.count += 1

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Hear of each pause in this block from the system, where it tells."""
        if not hasattr(signal, "SIGCONT") or threading.current_thread() != threading.main_thread():
            yield
            return
        before = signal.signal(signal.SIGCONT, self.note)
        try:
            yield
        finally:
            signal.signal(signal.SIGCONT, before or signal.SIG_DFL)


PAUSES = Pauses()
