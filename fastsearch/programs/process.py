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

from . import watchdog
from .command import Command
from .meter import Meter, family_usage
from .sandbox import JVM_NOTICE, Enclosure
from .troubles import PAUSES, ForfeitError, KilledError, LateError, shortage

T = TypeVar("T")
MAX_OUTPUT = 1_000_000  # characters in one answer
TRANSCRIPT = 4000  # characters kept of a dialogue's end
INVISIBLE = re.compile(rf"\x1b\[[0-?]*[ -/]*[@-~]|[\r\0\a]|{JVM_NOTICE}")
_GLANCE = 0.05  # seconds between looks at a silent program
_STALL = 0.25  # a look this much overdue means that the referee itself stood still
# The last keeps `fastsearch play` from saving refereed games among the user's own.
_ENVIRONMENT = {"TERM": "dumb", "NO_COLOR": "1", "FASTSEARCH_GAMES": "off"}
_CANNOT_START = (126, 127)  # as any launcher tells it
_KILLED = -9  # by SIGKILL, as when the system runs out of memory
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
            cannot_start = ForfeitError(f"crash: cannot start {self._program}: {error}")
            raise shortage(error) or cannot_start from None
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
        received, meter = 0, Meter(self._usage)
        self.meter, started = meter, time.monotonic()
        now, glance = started, min(_GLANCE, max((deadline - started) / 8, 0.002))
        quick = started + max(glance, (deadline - started) / 50)
        while (found := find(self.unread)) is None:
            if self.exit_code is not None:
                raise self._crash(self.exit_code)
            if now > deadline + meter.held_up:
                raise _late(what, now - started, meter.processor)
            if (received := received + self._listen(glance)) > MAX_OUTPUT:
                raise ForfeitError(f"endless output: over {MAX_OUTPUT:,} characters and no {what}")
            before, now = now, time.monotonic()
            if now - before > _GLANCE + _STALL and self.exit_code is None:
                PAUSES.note()
                deadline += now - before
            # Looking takes milliseconds, so a quick answer goes without.
            if now > (quick if meter.began is None else deadline):
                meter.look()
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
        count = self._take(seconds)
        if self._hung_up:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_STALL)  # it closes its output before it has an exit code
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
            return ForfeitError(f"crash: it used over {self._enclosure.memory_mb} MB of memory")
        ending = f"it exited with code {code}"
        if code in _CANNOT_START:
            ending = f"cannot start {self._program}, or what it runs: exit code {code}"
        with suppress(ValueError):
            ending = f"it was ended by {signal.Signals(-code).name}"
        starved = code == _KILLED or not self._has_answered
        return (KilledError if starved else ForfeitError)(f"crash: {ending}")


def _late(what: str, seconds: float, processor: float) -> LateError:
    kind = "too slow" if processor > seconds / 4 else "silence"
    return LateError(f"{kind}: no {what} after {seconds:.2f} s", processor)
