"""`fastsearch bench`: the speed of the search."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from fastsearch.errors import FastsearchError
from fastsearch.rules import FOUR
from fastsearch.values import Limits

from .. import options
from ..arguments import ImageOption

if TYPE_CHECKING:
    from fastsearch.search.benchmark import Timing

_DEFAULT_NODES = 10_000_000


def bench(
    nodes: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Nodes for each position; 10 million.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="PLIES", help="Search to this depth instead.")
    ] = None,
    time: options.OptionalTimeOption = None,
    solver: Annotated[
        bool | None,
        typer.Option(
            "--solver/--no-solver",
            help="Time the solver too; by default, in the main game with no limit given.",
            show_default=False,
        ),
    ] = None,
    rules: options.RulesOption = FOUR,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
    image: ImageOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Time the solver and alpha-beta on fixed positions.

    With --threads N the solver runs on 1, 2, 4 and so on up to N threads. The signature counts the
    nodes of alpha-beta's finished plies. With one thread, the default, and no --time, it changes
    only when that search does.
    """
    from fastsearch.kernel.abi.units import ALPHA_BETA_UNITS
    from fastsearch.runtime.workers import Workers
    from fastsearch.search.benchmark import fixed_positions, time_searches

    if solver and rules != FOUR:
        raise FastsearchError("the solver's positions are for the main game: leave out --rules")
    if solver is None:
        solver = rules == FOUR and not (nodes or depth or time)
    options.prepare_kernel(rules, None if solver else ALPHA_BETA_UNITS)
    workers = Workers(rules, hash_mb, threads or 1, ALPHA_BETA_UNITS)
    limits = Limits(time, depth, nodes or (None if time or depth else _DEFAULT_NODES))
    solved = _time_solver(hash_mb, threads or 1, quietly=as_json) if solver else []
    timings = []
    for timing in time_searches(workers, fixed_positions(rules), limits):
        timings.append(timing)
        if not as_json:
            print(_describe(timing), flush=True)
    searched, seconds = sum(t.nodes for t in timings), sum(t.seconds for t in timings)
    speed = round(searched / max(seconds, 1e-9))
    signature = sum(timing.depths[-1][0] for timing in timings if timing.depths)
    if as_json:
        totals = {"nodes": searched, "seconds": round(seconds, 6), "nodes_per_second": speed}
        positions = [_as_json(timing) for timing in timings]
        details = {"signature": signature, "positions": positions, "solver": solved}
        print(json.dumps(totals | details))
    else:
        print(f"{searched:,} nodes in {seconds:.2f} s: {speed:,} nodes a second")
        print(f"Signature: {signature}")
    if image:
        from ..display.pictures import plot_depth_times

        plot_depth_times({str(t.position): list(enumerate(_times(t), 1)) for t in timings}, image)


def _time_solver(hash_mb: int, most_threads: int, quietly: bool) -> list[dict[str, object]]:
    """A run for each number of threads."""
    from fastsearch.runtime.workers import Workers
    from fastsearch.search.benchmark import time_solves

    def say(text: str) -> None:
        if not quietly:
            print(text, flush=True)

    runs: list[dict[str, object]] = []
    counts = sorted({most_threads, *(1 << power for power in range(most_threads.bit_length()))})
    for threads in counts:
        rows, seconds = [], 0.0
        for position, found in time_solves(Workers(FOUR, hash_mb, threads)):
            row = {"position": str(position), "value": str(found.value), "nodes": found.nodes}
            rows.append(row | {"seconds": round(found.seconds, 6)})
            seconds += found.seconds
            if threads == 1:
                say(f"{position}: {found.value}, {found.nodes:,} nodes, {found.seconds:.3f} s")
        if threads == 1:
            alone = seconds
            say(f"Solved in {seconds:.2f} s on one thread")
        else:
            say(f"Solved in {seconds:.2f} s on {threads} threads: {alone / seconds:.2f}x as fast")
        totals = {"seconds": round(seconds, 6), "speedup": round(alone / seconds, 3)}
        runs.append({"threads": threads, **totals, "positions": rows})
    say("")
    return runs


def _times(timing: "Timing") -> list[float]:
    return [round(seconds, 6) for _, seconds in timing.depths]


def _describe(timing: "Timing") -> str:
    import textwrap

    head = f"{timing.position}: depth {len(timing.depths)}, {timing.nodes:,} nodes"
    steps = " ".join(f"{ply}:{1000 * at:.1f}" for ply, at in enumerate(_times(timing), 1))
    body = textwrap.fill(
        f"ms to each depth {steps}", 79, initial_indent="  ", subsequent_indent="  "
    )
    return f"{head}, {timing.seconds:.2f} s\n{body}"


def _as_json(timing: "Timing") -> dict[str, object]:
    return {
        "position": str(timing.position),
        "depth": len(timing.depths),
        "nodes": timing.nodes,
        "seconds": round(timing.seconds, 6),
        "seconds_to_depth": _times(timing),
    }
