"""`fastsearch dataset`: distinct positions with every move's proven result."""

import re
from typing import Annotated

import typer

from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.move import plain
from fastsearch.core.rules import FOUR, Rules
from fastsearch.system.cores import usable_cores

from .. import options
from ..arguments import OutOption, notify
from ..display.progress import progress_bar
from ..searching import NodeLimitOption


def dataset(
    count: Annotated[int, typer.Option(metavar="N", help="Labelled positions to write.")],
    out: OutOption,
    rules: options.RulesOption = FOUR,
    seed: options.SeedOption = None,
    stones: Annotated[
        str | None,
        typer.Option(metavar="RANGE", help="Stones on the board: 12, 10-20 or 10- (the default)."),
    ] = None,
    play: Annotated[
        str, typer.Option(metavar="STYLE", help="Sample from random or plausible play.")
    ] = "random",
    nodes: NodeLimitOption = None,
    workers: Annotated[
        int | None,
        typer.Option("--workers", "--threads", "--concurrency", min=1, metavar="N", help="Cores."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Label on this Dask cluster.")
    ] = None,
) -> None:
    """Write distinct positions, with the proven result of every move, as a .npz file.

    If it is stopped, the same command goes on from there.

    \b
    Examples:
      fastsearch dataset --count 100000 --seed 1 --out train.npz
      fastsearch dataset --count 5000 --play plausible --stones 12-30 --out test.npz
    """
    from fastsearch.research.generation import write_dataset
    from fastsearch.research.journal import RESUMING, journal_path
    from fastsearch.research.labelling import DEFAULT_NODES

    try:
        with progress_bar("Labelling", "positions", count) as advance:
            done = write_dataset(
                out,
                count,
                rules,
                seed=seed,
                stones=None if stones is None else _parse_range(stones, rules),
                play=plain(play),
                nodes=nodes or DEFAULT_NODES,
                workers=workers or usable_cores(),
                scheduler=scheduler,
                progress=lambda s: advance(s.labelled, f"labelled, {s.undecided:,} undecided"),
            )
    except (KeyboardInterrupt, OSError):
        if journal_path(out).exists():
            notify(f"the labels so far are in {journal_path(out)}; {RESUMING}")
        raise
    if done.damaged:
        notify(f"{journal_path(out)} was damaged, so the labels in that part were made again")
    print(f"Wrote {count:,} positions to {out}, from seed {done.seed}.")
    share = done.undecided / (count + done.undecided)
    print(f"Undecided, and so left out: {done.undecided:,} ({share:.2%} of those drawn).")
    if done.undecided:
        print("They are the hardest ones, so the set leans to the easy. More --nodes decide more.")


def _parse_range(text: str, rules: Rules) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6}) ?(?:(\.\.|to|[-\u2013:,+]) ?([0-9]{1,6})?)?", plain(text))
    if not match:
        raise FastsearchError(f"--stones is such as 12, 10-20 or 10-, not {quoted(text)}")
    most = match[3] or (rules.rows * rules.columns - 1 if match[2] else match[1])
    return int(match[1]), int(most)
