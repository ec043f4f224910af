"""`fastsearch book`: build, extend or certify an opening book."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fastsearch.core.errors import FastsearchError
from fastsearch.core.rules import FOUR

from .. import options
from ..arguments import ImageOption, OutOption, notify
from ..display.progress import progress_bar

if TYPE_CHECKING:
    from fastsearch.engine.search.book import Book

_DEFAULT_NODES = 16_000_000
_MOST_BYTES = 200_000_000
_SAVE_SECONDS = 2
_SAVE_SHARE = 50  # a large book is saved less often: saving takes at most one part in so many
_CLUSTER_TASKS = 4096  # handed out at a time


def book(
    context: typer.Context,
    out: OutOption,
    nodes: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**15,
            metavar="N",
            help="Most nodes for one position: 16 million, or no limit with --certify.",
        ),
    ] = None,
    retry: Annotated[
        bool,
        typer.Option(
            "--retry", help="Try open positions and close lines afresh, as after an upgrade."
        ),
    ] = False,
    certify: Annotated[
        bool, typer.Option("--certify", help="Check the proof behind each entry, and add none.")
    ] = False,
    stones: Annotated[
        int,
        typer.Option(
            min=0, max=35, metavar="N", help="Build or certify positions of up to N stones."
        ),
    ] = 35,
    complete: Annotated[
        int,
        typer.Option(min=2, max=4, metavar="N", help="Solve every position of up to N stones."),
    ] = 2,
    concurrency: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes; one a core by default.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
    ] = None,
    hash_mb: options.HashOption = 512,
    image: ImageOption = None,
) -> None:
    """Build an opening book for the main game, or go on with the one in FILE.

    With --certify, the exit code is 1 if an entry did not pass.
    """
    from dataclasses import replace

    from fastsearch.engine.book.building import extend_book
    from fastsearch.engine.book.certifying import OUT_OF_NODES, certify_book
    from fastsearch.engine.book.survey import survey
    from fastsearch.engine.search.book import parse_book
    from fastsearch.engine.settings import machine_threads
    from fastsearch.players.registry import compile_players
    from fastsearch.system.executor import open_executor
    from fastsearch.system.outputs import reserved
    from fastsearch.system.textfile import read_text

    context.with_resource(reserved(out, "book command"))
    entries = parse_book(read_text(out, _MOST_BYTES)) if out.exists() or certify else {}
    if certify and (retry or not entries):
        raise FastsearchError("--certify adds no entries: build the book first, without it")
    if retry:
        entries = {
            position: replace(entry, closed=False, nodes=entry.nodes if entry.is_solved else 0)
            for position, entry in entries.items()
        }
    failed, unfinished, processes = False, 0, concurrency or machine_threads()
    with _saving(entries, out) as save_in_time:
        compile_players(["engine"], FOUR)
        title = "Certifying" if certify else "Mapping the openings"
        with (
            open_executor(processes, scheduler) as executor,
            progress_bar(title, "positions") as advance,
        ):
            if certify:
                results = certify_book(entries, executor, stones, nodes, hash_mb)
            else:
                nodes = nodes or _DEFAULT_NODES
                at_once = _CLUSTER_TASKS if scheduler else 2 * processes
                changed = chain(
                    extend_book(entries, executor, nodes, hash_mb, stones),
                    survey(entries, executor, nodes, hash_mb, min(complete, stones), at_once),
                )
                results = ((position, "") for position in changed)
            for done, (position, obstacle) in enumerate(results, 1):
                save_in_time()
                advance(done, f"(the latest: {position})")
                if obstacle == OUT_OF_NODES:
                    unfinished += 1
                elif obstacle:
                    print(f"fastsearch: {position} is not certified: {obstacle}", file=sys.stderr)
                    failed = True
    _print_summary(entries)
    if unfinished:
        notify(f"entries that ran out of nodes: {unfinished}. Raise --nodes to check them")
    if image:
        from ..display.opening_map import draw_opening_map

        draw_opening_map(entries, image)
    if failed or unfinished:
        raise typer.Exit(1)


@contextmanager
def _saving(entries: "Book", out: Path) -> Iterator[Callable[[], None]]:
    """Save at the start and at the end. The function that it gives saves if it is time to."""
    from fastsearch.engine.search.book import format_book
    from fastsearch.system.textfile import write_atomically

    due = 0.0

    def save_in_time() -> None:
        nonlocal due
        if (began := time.monotonic()) >= due:
            write_atomically(out, format_book(entries))
            due = began + max(_SAVE_SECONDS, _SAVE_SHARE * (time.monotonic() - began))

    save_in_time()
    try:
        try:
            yield save_in_time
        finally:
            write_atomically(out, format_book(entries))
    except KeyboardInterrupt:
        notify(f"the book so far is in {out}; the same command goes on from there")
        raise


def _print_summary(entries: "Book") -> None:
    from fastsearch.engine.book.building import first_moves

    print("First move, what is proven for the second player, and its replies:")
    for opening in filter(entries.__contains__, first_moves()):
        entry = entries[opening]
        words = [f"{opening}  {entry.verdict:<18}", *entry.moves]
        if entry.checked:
            words.append("(checked)")
        print(*words)
    proven = sum(entry.value.proven for entry in entries.values())
    checked = sum(entry.checked for entry in entries.values())
    print(f"Of {len(entries)} positions, {proven} have a value, and {checked} are checked.")
    if undecided := len(entries) - proven:
        print(f"Undecided: {undecided}. To go on, run the command again with more --nodes.")
