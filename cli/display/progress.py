"""Progress on standard error: a bar on a terminal, and elsewhere a note at times."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

LOG_SECONDS = 5.0


@contextmanager
def progress_bar(
    label: str, unit: str = "", total: int | None = None, *, hidden: bool = False
) -> Iterator[Callable[..., None]]:
    """Yields a function that takes how many `unit` are done, any note, and any new total.

    Printed lines go above the bar.
    """
    logged = monotonic()

    def log(done: int, note: str = "", total: int | None = total) -> None:
        nonlocal logged
        if note and monotonic() - logged >= LOG_SECONDS:
            logged = monotonic()
            count = f"{done:,}/{total:,}" if total else f"{done:,} {unit}"
            print(count, note, file=sys.stderr)

    if hidden or not sys.stderr.isatty():
        yield log
        return

    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TextColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    count = ""
    if unit:
        count = ("{task.completed:,}/{task.total:,} " if total else "{task.completed:,} ") + unit
    with Progress(
        label,
        BarColumn(20),
        count,
        TimeRemainingColumn() if total else TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        task = progress.add_task("", total=total)

        def advance(done: int, note: str = "", total: int | None = total) -> None:
            progress.update(task, completed=done, description=note, total=total)

        yield advance
