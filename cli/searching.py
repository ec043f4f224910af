"""What `solve` and `analyze` share: their options, files of positions, and Ctrl-C."""

import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Annotated, TypeVar

import typer

import fastsearch
from fastsearch.core.errors import FastsearchError
from fastsearch.core.position import Position
from fastsearch.core.rules import FOUR, Rules
from fastsearch.engine.bulk import PositionSearch, search_each
from fastsearch.records.positionfile import MAX_FILE_BYTES, Line, position_lines
from fastsearch.system.cores import start_thread, usable_cores
from fastsearch.system.interrupts import take
from fastsearch.system.textfile import read_text, stream_lines

from .arguments import notify
from .display.progress import progress_bar

T = TypeVar("T")
FileOption = Annotated[
    str | None,
    typer.Option("--file", metavar="FILE", help="One position a line; - is standard input."),
]
NodeLimitOption = Annotated[
    int | None,
    typer.Option("--nodes", min=1, max=10**15, metavar="N", help="A limit that repeats exactly."),
]
WeakOption = Annotated[
    bool, typer.Option("--weak", help="Stop at the first proof, not the fastest win.")
]
_BATCH = 2000  # lines


def search_threads(threads: int | None, nodes: int | None) -> int:
    """For one position. A node limit repeats only on one."""
    from fastsearch.engine.settings import machine_threads

    return threads or (1 if nodes else machine_threads())


@contextmanager
def stopped_by_ctrl_c() -> Iterator["fastsearch.Stop"]:
    """Ctrl-C sets the stop, so that the block can print what is known. Then it takes effect."""
    stop, handler = fastsearch.Stop(), signal.getsignal(signal.SIGINT)
    if callable(handler):
        signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, handler)
    if stop.is_set():
        raise KeyboardInterrupt


def answer_file(
    file: str,
    rules: Rules | None,
    search: PositionSearch[T],
    describe: Callable[[Position, T], str],
    threads: int | None,
    nodes: int | None = None,
) -> None:
    """Print the answer to each line. A bad line is named, and the others are still answered."""
    batches: Iterable[list[Line]]
    if file == "-":
        total, is_typed, batches = None, sys.stdin.isatty(), _arriving_lines()
    else:
        lines = list(position_lines(read_text(file, MAX_FILE_BYTES).split("\n")))
        total, is_typed = sum(not line.is_title for line in lines), False
        batches = (lines[start : start + _BATCH] for start in range(0, len(lines), _BATCH))
    answered = bad = 0

    def positions(batch: list[Line]) -> Iterator[Position]:
        nonlocal bad
        for line in batch:
            if line.notice:
                notify(line.notice)
            try:
                if rules and line.rules not in (None, rules):
                    raise FastsearchError(f"the file's rules are {line.rules}, not {rules}")
                if not line.is_title:
                    position = Position.parse(line.text, line.rules or rules or FOUR)
                    position.require_unfinished()
                    yield position
            except FastsearchError as error:
                notify(f"line {line.number}: {error}")
                bad += 1

    answers = search_each(
        (list(positions(batch)) for batch in batches),
        search,
        threads or usable_cores(),
        search_threads(None if nodes else threads, nodes),
    )
    with (
        progress_bar("Searching", "positions", total, hidden=is_typed) as advance,
        closing(answers),
    ):
        for answered, (position, answer) in enumerate(answers, 1):
            print(describe(position, answer), flush=True)
            advance(answered + bad)
    if bad:
        raise typer.Exit(2)
    if not answered:
        raise FastsearchError("the file holds no position")


def _arriving_lines() -> Iterator[list[Line]]:
    """The lines of standard input that have come so far. The next may wait for their answers."""
    # A thread that is still reading must hold up neither a worker's start nor our own exit.
    stream = open(os.dup(sys.stdin.fileno()), "rb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    arrived: queue.SimpleQueue[Line | Exception] = queue.SimpleQueue()
    room = threading.Semaphore(_BATCH)

    def read() -> None:
        try:
            for line in position_lines(stream_lines(stream)):
                room.acquire()
                arrived.put(line)
            raise EOFError
        except Exception as error:
            arrived.put(error)

    start_thread(read)
    while True:
        batch = [take(arrived), *(arrived.get() for _ in range(arrived.qsize()))]
        yield [line for line in batch if isinstance(line, Line)]
        if isinstance(batch[-1], EOFError):
            return
        if isinstance(batch[-1], Exception):
            raise batch[-1]
        room.release(len(batch))
