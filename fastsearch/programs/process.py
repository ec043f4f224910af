"""A running program: its start, what it says by a deadline, and its end."""

import re
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from ..core.forfeit import Forfeit, ForfeitKind
from . import watchdog
from .command import Command
from .meter import Meter, family_usage
from .sandbox import JVM_NOTICE, Enclosure
from .troubles import PAUSES, ForfeitError, KilledError, shortage

T = TypeVar("T")
MAX_OUTPUT = 1_000_000  # characters in one answer
TRANSCRIPT = 4000  # characters kept of a dialogue's end
INVISIBLE = re.compile(rf"\x1b\[[0-?]*[ -/]*[@-~]|[\r\0\a]|{JVM_NOTICE}")
_GLANCE = 0.05  # seconds between looks at a silent program
_SHORTEST_GLANCE = 0.001
_LOOK = 0.4  # seconds between readings of the meter, since a program that has ended has none
_STALL = 0.25  # a look this much overdue means that the referee itself stood still
# The last keeps `fastsearch play` from saving refereed games among the user's own.
_ENVIRONMENT = {"TERM": "dumb", "NO_COLOR": "1", "FASTSEARCH_GAMES": "off"}
_CANNOT_START = (126, 127)  # as any launcher tells it
_KILLING_SIGNALS = (1, 2, 9, 15)  # HUP, INT, KILL and TERM
_SHELL_SIGNAL = 128  # a shell or a sandbox adds this to the signal that ended its program
_SIGNALLED = range(_SHELL_SIGNAL + 1, _SHELL_SIGNAL + 32)


class Process(ABC):
    """Nothing here waits without a deadline. `meter` has what the last slow `read` used."""

    def __init__(self, command: Command, stdin: int, stdout: int, stderr: int) -> None:
        self.unread = self.transcript = ""
        self.exit_code: int | None = None
        self._program = command.words[0]
        self._enclosure: Enclosure | None = None
        try:
            self._enclosure = enclosure = Enclosure(command)
            watchdog.start()
            self._process = subprocess.Popen(
                enclosure.words,
                bufsize=0,
                cwd=enclosure.folder,
                env=_ENVIRONMENT | enclosure.environment,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
                creationflags=watchdog.OWN_GROUP,
            )
        except OSError as error:
            if self._enclosure:
                self._enclosure.close()
            cannot_start = f"cannot start {self._program}: {error}"
            raise shortage(error) or ForfeitError.of(ForfeitKind.CRASH, cannot_start) from None
        watchdog.watch(self._process.pid)
        enclosure.watch(self._process.pid)
        self._usage = partial(family_usage, self._process.pid)
        self.meter = Meter(self._usage)
        self._hung_up = self._has_answered = False

    @abstractmethod
    def _take(self, seconds: float) -> int:
        """Take in what it prints within `seconds`, and count the characters."""

    @abstractmethod
    def _disconnect(self) -> None: ...

    def read(self, find: Callable[[str], tuple[T, int] | None], deadline: float, what: str) -> T:
        """Wait until `find`, given the unread output, returns a value and how much to consume.

        `find` is also asked while the program is silent, and once more when it has ended.
        `deadline` is on the `time.monotonic` clock, and moves by as long as a busy machine holds
        the program up. `what` is named if it passes.
        """
        meter = self.meter = Meter(self._usage)
        now = started = heard = time.monotonic()
        longest_glance = min(_GLANCE, max((deadline - started) / 8, 0.002))
        next_look = started + longest_glance  # it takes milliseconds, so a quick answer has none
        received = 0
        while (found := find(self.unread)) is None:
            if self.exit_code is not None:
                raise self._crash(self.exit_code)
            if now > deadline + meter.held_up:
                raise _late(what, now - started, meter)
            # What follows its output, such as its end or its wait for input, comes soon after it.
            count = self._listen(min(longest_glance, max(now - heard, _SHORTEST_GLANCE)))
            before, now = now, time.monotonic()
            if now - before > _GLANCE + _STALL:
                PAUSES.note()
                meter.stood_still += now - before
                count += self._listen(0)
            if count:
                received, heard = received + count, now
            if received > MAX_OUTPUT:
                detail = f"over {MAX_OUTPUT:,} characters and no {what}"
                raise ForfeitError.of(ForfeitKind.ENDLESS_OUTPUT, detail)
            if now > min(next_look, deadline + meter.held_up):
                meter.look()
                next_look = now + _LOOK
        value, end = found
        self.unread, self._has_answered = self.unread[end:], True
        return value

    def close(self, patience: float = 0.0) -> None:
        """Kill the program and all that it started, unless it ends within `patience` seconds."""
        deadline = time.monotonic() + patience
        try:
            while self.exit_code is None and time.monotonic() < deadline:
                self._listen(_GLANCE)
        finally:
            if self.exit_code is None:
                watchdog.kill(self._process.pid)
                self._process.kill()
                code = self._process.wait()
                self.exit_code = _SHELL_SIGNAL - code if code in _SIGNALLED else code
                self._disconnect()
                if self._enclosure:
                    self._enclosure.close()

    def _listen(self, seconds: float) -> int:
        """Like `_take`, and notice its end."""
        if self.exit_code is not None:
            return 0
        count = self._take(seconds)
        if self._hung_up:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GLANCE * 4)  # it closes its output before it has an exit code
        if self._hung_up or self._process.poll() is not None:  # a child may hold its output open
            while count < MAX_OUTPUT and (more := self._take(0)):
                count += more
            self.close()
        return count

    def note(self, text: str) -> None:
        """Add to the transcript."""
        self.transcript = (self.transcript + INVISIBLE.sub("", text))[-TRANSCRIPT:]

    def _crash(self, code: int) -> ForfeitError:
        if self._enclosure and self._enclosure.out_of_memory:
            detail = f"it used over {self._enclosure.memory_mb} MB of memory"
            return ForfeitError.of(ForfeitKind.CRASH, detail)
        ending = f"it exited with code {code}"
        if code in _CANNOT_START:
            ending = f"cannot start {self._program}, or what it runs: exit code {code}"
        with suppress(ValueError):
            ending = f"it was ended by {signal.Signals(-code).name}"
        starved = is_killed(code) or not self._has_answered
        return (KilledError if starved else ForfeitError).of(ForfeitKind.CRASH, ending)


def is_killed(exit_code: int | None) -> bool:
    """Whether a program was ended from outside: by a person, or by a system short of memory."""
    return exit_code is not None and -exit_code in _KILLING_SIGNALS


def _late(what: str, seconds: float, meter: Meter) -> ForfeitError:
    own = seconds - meter.held_up
    kind = ForfeitKind.TOO_SLOW if meter.processor > own / 4 else ForfeitKind.SILENCE
    return ForfeitError(Forfeit(kind, f"no {what}", own, meter.processor))
