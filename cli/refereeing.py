"""What `match` and `tournament` share: options, notices and live progress."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.arena.checking import Checked
from fastsearch.arena.entrant import Console, Entrant, Ugi
from fastsearch.arena.event import Listener
from fastsearch.core.rules import Rules
from fastsearch.players.registry import compile_players
from fastsearch.programs.bot import Script
from fastsearch.programs.sandbox import protections
from fastsearch.records.resultsfile import PlayedGame
from fastsearch.system.executor import MAX_WORKERS

from .arguments import notify
from .display.progress import progress_bar
from .display.terminal import defused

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
MOST_FORFEITS_SHOWN = 20


def prepare(entrants: Sequence[Entrant], rules: Rules, say: Callable[[str], None] = notify) -> None:
    """Say how the outside programs are contained, and compile for those that cannot."""
    commands = {
        e.name: e.kind.command for e in entrants if isinstance(e.kind, Ugi | Console | Script)
    }
    for line in protections(commands):
        say(line)
    words = (
        word for e in entrants if isinstance(e.kind, Ugi | Console) for word in e.kind.command.words
    )
    if any(Path(word).name.startswith("fastsearch") for word in words):
        compile_players(["engine"], rules)
    if sys.stderr.isatty() and any(
        isinstance(e.kind, Console) and e.kind.unknown for e in entrants
    ):
        notify("Working out how to talk to each console program, off the clock...")


def tell_findings(findings: Iterable[Checked]) -> None:
    for checked in findings:
        for note in checked.notes:
            notify(f"{checked.entrant.name} {note}")
        for trouble in checked.troubles:
            notify(f"{checked.entrant.name} {trouble}")
            for line in last_lines(trouble.transcript):
                print(line, file=sys.stderr)


LISTENER = Listener(notify, tell_findings)


def last_lines(transcript: str | None) -> list[str]:
    """The end of a dialogue, to be printed under the trouble that it led to."""
    return [f"  | {defused(line[:200])}" for line in (transcript or "").splitlines()[-14:]]


@contextmanager
def live_progress(
    total: int,
    results: Path | None,
    bar: bool = True,
    resume: Callable[[], str] = lambda: "The same command",
) -> Iterator[Callable[..., None]]:
    """A function to call with each game, a note and any new total. It also names forfeits.

    `resume` says what goes on after Ctrl-C.
    """
    forfeits, done, advance = 0, 0, None

    def show(game: PlayedGame, note: str, total: int = total) -> None:
        nonlocal forfeits, done, advance
        if advance is None:  # only now, since a question may come before the first game
            advance = stack.enter_context(progress_bar("Playing", "games", total, hidden=not bar))
        advance(done := done + 1, defused(note), total)
        if game.forfeit and (forfeits := forfeits + 1) <= MOST_FORFEITS_SHOWN:
            lines = last_lines(game.transcript) if results is None else []  # or they would be lost
            print(defused(f"Game {game.number}: {game.remark}"), *lines, sep="\n", file=sys.stderr)

    try:
        with ExitStack() as stack:
            yield show
    except KeyboardInterrupt:
        if results is not None:
            print(f"\nStopped. {resume()} goes on from {results}.", file=sys.stderr)
        raise
