"""A program that answers on a pipe. It is read by threads, since Windows cannot poll a pipe."""

import codecs
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO

from ..core.errors import FastsearchError
from ..system.cores import start_thread
from .command import Command
from .process import INVISIBLE, MAX_OUTPUT, Process
from .troubles import ShortageError

_LAST_WORDS = 1.0  # seconds to wait for the rest of what it printed
_MOST_UNASKED = 100  # pieces of answers that may wait to be read


class Pipes(Process):
    """Its standard error goes to the transcript, and is passed on to the referee's."""

    def __init__(self, command: Command) -> None:
        super().__init__(command, subprocess.PIPE, subprocess.PIPE, subprocess.PIPE)
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr
        self._input = stdin
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._printed = self._counted = self._asked_at = 0
        self._readers: list[threading.Thread] = []
        try:
            self._readers.append(start_thread(lambda: self._collect(stdout)))
            self._readers.append(start_thread(lambda: self._pass_on(stderr)))
        except FastsearchError:
            self.close()
            raise ShortageError("the referee ran out of processes") from None

    def send(self, data: bytes) -> None:
        self._asked_at = self._printed
        # If it has died, the next read tells. The error is EPIPE, but on Windows EINVAL.
        with suppress(OSError, ValueError):
            self._input.write(data)

    def close(self, patience: float = 0.0) -> None:
        self._input.close()
        super().close(patience)

    def _take(self, seconds: float) -> int:
        data = b""
        with suppress(queue.Empty):
            data = self._answers.get(timeout=seconds)
            self._hung_up |= not data
        self.unread += data.decode(errors="replace")
        before, self._counted = self._counted, self._printed
        return len(data) + self._counted - before

    def _disconnect(self) -> None:
        for reader in self._readers:
            reader.join(_LAST_WORDS)

    def _collect(self, output: IO[bytes]) -> None:
        with output:
            while self._answers.qsize() < _MOST_UNASKED and (data := output.read(65_536)):
                self._answers.put(data)
        self._answers.put(b"")

    def _pass_on(self, errors: IO[bytes]) -> None:
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        with errors:
            while text := errors.read(65_536):
                self.note(shown := decode(text))
                self._printed += len(shown)
                if self._printed - self._asked_at < MAX_OUTPUT and sys.stderr:
                    with suppress(OSError, ValueError):
                        sys.stderr.write(INVISIBLE.sub("", shown).replace("\x1b", ""))
