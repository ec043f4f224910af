"""An outside program on a pseudo-terminal, where even a C program flushes its prompts."""

import codecs
import os
import selectors
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from .command import Command
from .process import INVISIBLE, Process
from .troubles import LateError, ShortageError, shortage

_UNREAD = 12_000  # characters of old output kept for a match that spans chunks


class Terminal(Process):
    """With `errors_apart`, its standard error goes to the transcript only."""

    def __init__(self, command: Command, errors_apart: bool = False) -> None:
        import termios

        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        with ExitStack() as ours, ExitStack() as theirs:
            lines = []
            for connect in (os.openpty, os.pipe)[: 1 + errors_apart]:
                try:
                    lines.append(connect())
                except OSError as error:  # ENOSPC on Linux, ENXIO on a Mac, and never its fault
                    lack = ShortageError("the referee ran out of pseudo-terminals")
                    raise shortage(error) or lack from None
                ours.callback(os.close, lines[-1][0])
                theirs.callback(os.close, lines[-1][1])
            self._line, far_end = lines[0]
            self._name = os.ttyname(far_end)
            modes = termios.tcgetattr(far_end)
            modes[3] &= ~termios.ECHO
            termios.tcsetattr(far_end, termios.TCSANOW, modes)
            super().__init__(command, far_end, far_end, lines[-1][1])
            self._files = ours.pop_all()
        # Only select works on the terminals of macOS.
        linux = sys.platform == "linux"
        self._selector = selectors.PollSelector() if linux else selectors.SelectSelector()
        for near_end, _ in lines:
            os.set_blocking(near_end, False)
            self._selector.register(near_end, selectors.EVENT_READ)
        self._active = time.monotonic()

    def send(self, line: str) -> None:
        self.note(f"<<< {line}\n")
        self.unread += "\n"  # as on a screen, where Enter ends the prompt's line
        self._active = time.monotonic()
        if self.exit_code is not None:
            return
        try:
            os.write(self._line, f"{line}\n".encode())
        except BlockingIOError:
            raise LateError("silence: it does not read its input") from None
        except OSError:
            pass  # it has died, which the next read tells after its last words

    def offer(self, line: str, seconds: float) -> bool:
        """Send `line`, and take it back unless the program reads it within `seconds`."""
        import termios

        before = self.unread, self.transcript, self._active
        self.send(line)
        with self._far_end() as far_end:
            for _ in range(10):
                time.sleep(seconds / 10)
                if not _pending(far_end):
                    return True
            termios.tcflush(far_end, termios.TCIFLUSH)
        self.unread, self.transcript, self._active = before
        return False

    @property
    def quiet(self) -> float:
        """The seconds since the program last printed or was told anything."""
        return time.monotonic() - self._active

    def is_reading(self) -> bool:
        """Whether it is known to wait for a line, with all of its output read.

        Only Linux tells, and only of a plain read: there, a second reader finds the terminal busy.
        """
        if sys.platform != "linux" or self.exit_code is not None:
            return False
        with self._far_end() as far_end:
            try:
                os.read(far_end, 0)
            except BlockingIOError:
                return not _pending(far_end) and not self._selector.select(0)
        return False

    def edits_line(self) -> bool:
        """Whether it takes single keys, as readline does. Then `is_reading` may miss its wait."""
        import termios

        return self.exit_code is None and not termios.tcgetattr(self._line)[3] & termios.ICANON

    def _disconnect(self) -> None:
        self._files.close()

    def _take(self, seconds: float) -> int:
        count = 0
        for key, _ in self._selector.select(seconds):
            try:
                data = os.read(key.fd, 65_536)
            except BlockingIOError:
                continue
            except OSError:  # how Linux ends a terminal's output
                data = b""
            if not data:
                self._selector.unregister(key.fd)
                self._hung_up |= key.fd == self._line
            elif key.fd == self._line:
                text, self._active = self._decode(data), time.monotonic()
                self.note(text)
                self.unread = INVISIBLE.sub("", self.unread[-_UNREAD:] + text)
                count += len(text)
            else:
                self.note(data.decode(errors="replace"))
        return count

    @contextmanager
    def _far_end(self) -> Iterator[int]:
        """The program's own end of the terminal. Held for long, it would hide a hang-up."""
        far_end = os.open(self._name, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            yield far_end
        finally:
            os.close(far_end)


def _pending(far_end: int) -> bool:
    """Whether something typed is still unread."""
    import fcntl
    import termios

    return any(fcntl.ioctl(far_end, termios.FIONREAD, bytes(4)))
