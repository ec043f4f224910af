"""What `match` and `tournament` share: options, notices and live progress."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.arena.checking import Checked
from fastsearch.records.resultsfile import PlayedGame
from fastsearch.system.executor import MAX_WORKERS

from ..arguments import notify
from ..display.tables import defused

DepthOption = Annotated[int | None, typer.Option(metavar="PLIES", help="Depth for a move.")]
NodesOption = Annotated[int | None, typer.Option(metavar="N", help="Nodes for a move.")]
GraceOption = Annotated[float, typer.Option(metavar="SECONDS", help="How late a move may be.")]
ConcurrencyOption = Annotated[
    int, typer.Option(min=1, max=MAX_WORKERS, metavar="N", help="Games to play at once.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play the games on this Dask cluster.")
]
ResultsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save each game here, and resume from it.")
]
CsvOption = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Write the standings as CSV.")
]
HtmlOption = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Write a page of results and games.")
]
LOG_SECONDS = 5.0
MOST_FORFEITS_SHOWN = 20


def tell_findings(findings: Iterable[Checked]) -> None:
    for checked in findings:
        for note in checked.notes:
            notify(f"{checked.entrant.name} {note}")
        for trouble in checked.troubles:
            notify(defused(f"{checked.entrant.name} {trouble}"))
            for line in last_lines(trouble.transcript):
                print(line, file=sys.stderr)


def last_lines(transcript: str | None) -> list[str]:
    """The end of a dialogue, to be printed under the trouble that it led to."""
    return [f"  | {defused(line[:200])}" for line in (transcript or "").splitlines()[-14:]]


@contextmanager
def live_progress(
    total: int, results: Path | None, bar: bool = True, resume: str = "The same command"
) -> Iterator[Callable[[PlayedGame, str], None]]:
    """A function to call with each game and a note: a bar on a terminal, else a line at times."""
    from rich.console import Console as Screen
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
    from rich.table import Column

    console = Screen(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    progress = Progress(
        TextColumn("{task.completed}/{task.total}"),
        BarColumn(bar_width=20),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
        console=console,
        transient=True,
        refresh_per_second=2,
        disable=not (bar and console.is_interactive),
    )
    task = progress.add_task("", total=total)
    logged, forfeits = time.monotonic(), 0

    def show(game: PlayedGame, note: str) -> None:
        nonlocal logged, forfeits
        if not (progress.disable or progress.live.is_started):
            progress.start()  # only now, since a question may come before the first game
        progress.update(task, completed=game.number, description=note)
        if game.forfeit and (forfeits := forfeits + 1) <= MOST_FORFEITS_SHOWN:
            console.print(defused(f"Game {game.number}: {game.remark}"))
            if results is None:  # or the transcript would be lost
                for line in last_lines(game.transcript):
                    console.print(line)
        if progress.disable and time.monotonic() - logged >= LOG_SECONDS:
            logged = time.monotonic()
            console.print(f"{game.number}/{total} {note}")

    try:
        yield show
    except KeyboardInterrupt:
        if results is not None:
            print(f"\nStopped. {resume} goes on from {results}.", file=sys.stderr)
        raise
    finally:
        if not progress.disable:
            progress.stop()
