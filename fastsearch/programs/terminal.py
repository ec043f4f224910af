"""An outside program on a pseudo-terminal, where even a C program flushes its prompts."""

import codecs
import os
import selectors
import sys
import time
from contextlib import ExitStack, suppress

from ..core.forfeit import ForfeitKind
from .command import Command
from .process import INVISIBLE, MAX_OUTPUT, Process
from .troubles import ForfeitError, ShortageError, shortage

_SPLIT = 200  # characters at the end of the output that may be the start of a colour code
_OFFER = 0.1  # seconds in which a program that waits reads a line


class Terminal(Process):
    """With `errors_apart`, its standard error goes to the transcript only.

    Of the output that is `unread`, the last `kept` characters are kept.
    """

    def __init__(
        self, command: Command, errors_apart: bool = False, kept: int = MAX_OUTPUT
    ) -> None:
        import termios

        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._kept = kept
        with ExitStack() as ours, ExitStack() as theirs:
            try:
                lines = []
                for connect in (os.openpty, os.pipe) if errors_apart else (os.openpty,):
                    lines.append(connect())
                    ours.callback(os.close, lines[-1][0])
                    theirs.callback(os.close, lines[-1][1])
                self._line, far_end = lines[0]
                # Our own hold on the program's end, until it has exited: when the last one closes,
                # macOS may drop output that is still unread.
                flags = os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY
                self._far_end = os.open(os.ttyname(far_end), flags)
                ours.callback(os.close, self._far_end)
            except OSError as error:  # ENOSPC on Linux, ENXIO on a Mac, and never its fault
                lack = ShortageError("the referee ran out of pseudo-terminals")
                raise shortage(error) or lack from None
            modes = termios.tcgetattr(far_end)
            modes[3] &= ~termios.ECHO
            termios.tcsetattr(far_end, termios.TCSANOW, modes)
            super().__init__(command, far_end, far_end, lines[-1][1])
            self._files = ours.pop_all()
        for near_end, _ in lines:
            os.set_blocking(near_end, False)
        self._output = _selector(*(near_end for near_end, _ in lines))
        self._input = _selector(self._far_end)
        self._active = time.monotonic()
        self._arrivals: list[tuple[int, float]] = []  # how long `unread` was, and when

    def send(self, line: str) -> None:
        """Type `line`. The output so far is done with."""
        self._write(f"{line}\n".encode())
        self._sent(line)

    def offer(self, line: str) -> bool:
        """Type `line`, and take it back unless the program reads it at once."""
        self._write(typed := f"{line}\n".encode())
        for _ in range(10):
            if self.exit_code is not None or not self._input.select(0):
                break
            time.sleep(_OFFER / 10)
        else:
            with suppress(BlockingIOError):
                if (left := os.read(self._far_end, len(typed))) == typed:
                    self._active = time.monotonic()
                    return False
                self._write(left)  # it has begun on the line, key by key
        self._sent(line)
        return True

    def press_enter(self) -> None:
        """End a pause. The output before it stays unread."""
        self._write(b"\n")
        self.note("<<< \n")
        self.unread += "<<< \n"
        self._active = time.monotonic()

    @property
    def quiet(self) -> float:
        """The seconds since the program last printed or was told anything."""
        return time.monotonic() - self._active

    def arrival(self, length: int) -> float:
        """When `unread` first had this `length`, on the `time.monotonic` clock."""
        return next((at for reached, at in self._arrivals if reached >= length), self._active)

    def is_reading(self) -> bool:
        """Whether it is known to wait for a line, with all of its output read.

        Only Linux tells, and only of a plain read: there, a second reader finds the terminal busy.
        """
        if sys.platform != "linux" or self.exit_code is not None:
            return False
        try:
            os.read(self._far_end, 0)
        except BlockingIOError:
            return not self._input.select(0) and not self._output.select(0)
        return False

    def edits_line(self) -> bool:
        """Whether it takes single keys, as readline does. Then `is_reading` may miss its wait."""
        import termios

        return self.exit_code is None and not termios.tcgetattr(self._line)[3] & termios.ICANON

    def _write(self, data: bytes) -> None:
        if self.exit_code is None:  # else the next read tells, after its last words
            try:
                os.write(self._line, data)
            except BlockingIOError:
                raise ForfeitError.of(ForfeitKind.SILENCE, "it does not read its input") from None

    def _sent(self, line: str) -> None:
        self.note(f"<<< {line}\n")
        self.unread, self._arrivals, self._active = "", [], time.monotonic()

    def _disconnect(self) -> None:
        self._files.close()

    def _take(self, seconds: float) -> int:
        count = 0
        for key, _ in self._output.select(seconds):
            try:
                data = os.read(key.fd, 65_536)
            except BlockingIOError:
                continue
            except OSError:  # how Linux tells that a terminal was hung up
                data = b""
            if not data:
                self._output.unregister(key.fd)
            elif key.fd == self._line:
                count += self._add(self._decode(data))
            else:
                self.note(data.decode(errors="replace"))
        return count

    def _add(self, text: str) -> int:
        self.note(text)
        settled, end = self.unread[-self._kept : -_SPLIT], self.unread[-_SPLIT:]
        self.unread = settled + INVISIBLE.sub("", end + text)
        self._active = time.monotonic()
        self._arrivals.append((len(self.unread), self._active))
        return len(text)


def _selector(*files: int) -> selectors.BaseSelector:
    # Only select works on the terminals of macOS.
    selector = selectors.PollSelector() if sys.platform == "linux" else selectors.SelectSelector()
    for file in files:
        selector.register(file, selectors.EVENT_READ)
    return selector
