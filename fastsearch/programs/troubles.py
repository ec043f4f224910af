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

from ..core.errors import FastsearchError, quoted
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
    """A player crashed, was too slow or answered with nonsense."""


class IllegalAnswerError(ForfeitError):
    """What it gave for a move is none, or is not legal."""


class LateError(ForfeitError):
    """The time ran out. `processor` is the seconds for which it really ran, if that is known."""

    def __init__(self, reason: str, processor: float | None = None) -> None:
        used = "" if processor is None else f" ({processor:.2f} s of processor time)"
        super().__init__(reason + used)
        self.reason, self.processor = reason, processor


class CrashError(ForfeitError):
    """A bot in Python raised an exception."""

    def __init__(self, reason: str, traceback: str = "") -> None:
        super().__init__(reason)
        self.traceback = traceback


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
        raise IllegalAnswerError(f"illegal move: {error}") from None
    except TypeError:
        raise IllegalAnswerError(f"illegal move: {quoted(repr(move))} is not a move") from None


def crash(error: BaseException) -> CrashError:
    """The forfeit of a bot that raised `error`, with the bot's own part of the traceback."""
    report = traceback.TracebackException.from_exception(error, limit=-_MOST_FRAMES)
    ours = (str(Path(__file__).parents[1]) + os.sep, "<frozen")
    while report.stack and report.stack[0].filename.startswith(ours):
        del report.stack[0]
    reason = f"crash: {type(error).__name__}: {quoted(str(error), 200)}"
    return CrashError(reason, "".join(report.format()))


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
