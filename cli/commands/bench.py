"""`fastsearch bench`: the speed of the search."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from fastsearch.core.errors import FastsearchError
from fastsearch.core.position import Position
from fastsearch.core.rules import FOUR
from fastsearch.core.values import Limits

from .. import options
from ..arguments import ImageOption

if TYPE_CHECKING:
    from fastsearch.engine.search.benchmark import Timing
    from fastsearch.engine.speedup import SolverRun

_DEFAULT_NODES, _MOVE_SECONDS = 10_000_000, 5
_SUMMARY = """\
{nodes:,} nodes in {seconds:.2f} s: {nodes_per_second:,} nodes a second
{plies:.1f} plies on average: {plies_per_second:,.1f} plies a second"""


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

    The solver runs on more and more threads, up to --threads or every core. Alpha-beta runs on
    --threads or one. With no limit given, it also shows the plies that it reaches in 5 seconds.

    The signature counts the nodes of alpha-beta's finished plies. With one thread and no --time,
    it changes only when that search does.
    """
    from fastsearch.engine.search.benchmark import fixed_positions, time_alpha_beta
    from fastsearch.engine.settings import machine_threads
    from fastsearch.engine.speedup import time_solver

    if solver and rules != FOUR:
        raise FastsearchError("the solver's positions are for the main game: leave out --rules")
    is_standard, positions = not (nodes or depth or time), fixed_positions(rules)

    def say(text: str) -> None:
        if not as_json:
            print(text, flush=True)

    def search(positions: list[Position], limits: Limits) -> list["Timing"]:
        timings = []
        for timing in time_alpha_beta(positions, limits, threads or 1, hash_mb):
            timings.append(timing)
            say(_describe(timing))
        say(_SUMMARY.format(**_totals(timings)))
        return timings

    runs = []
    if solver or (solver is None and is_standard and rules == FOUR):
        for run in time_solver(threads or machine_threads(), hash_mb):
            runs.append(_run_json(run))
            say(_describe_run(run))
        say("")
    timings = search(positions, Limits(time, depth, _DEFAULT_NODES if is_standard else nodes))
    signature = sum(timing.depths[-1][0] for timing in timings if timing.depths)
    say(f"Signature: {signature}")
    timed = timings if (time, depth, nodes) == (_MOVE_SECONDS, None, None) else []
    if is_standard:
        say("")
        timed = search(positions[::2], Limits(time=_MOVE_SECONDS))
    reach = _totals(timed) if timed else {}
    if reach:
        say(f"Plies reached in {_MOVE_SECONDS} s: {reach['plies']:.1f}")
    if as_json:
        details = {"signature": signature, "positions": list(map(_as_json, timings))}
        print(json.dumps(_totals(timings) | details | {"solver": runs, "in_5_s": reach or None}))
    if image:
        from ..display.chart import plot_depth_times

        plot_depth_times({str(t.position): list(enumerate(_times(t), 1)) for t in timings}, image)


def _totals(timings: list["Timing"]) -> dict[str, float]:
    nodes, plies = sum(t.nodes for t in timings), sum(len(t.depths) for t in timings)
    seconds = max(sum(timing.seconds for timing in timings), 1e-6)
    return {
        "nodes": nodes,
        "seconds": round(seconds, 6),
        "nodes_per_second": round(nodes / seconds),
        "plies": round(plies / len(timings), 2),
        "plies_per_second": round(plies / seconds, 2),
    }


def _describe_run(run: "SolverRun") -> str:
    solved = f"Solved in {run.seconds:.2f} s on"
    if run.threads > 1:
        return f"{solved} {run.threads} threads: {run.speedup:.2f}x as fast"
    lines = (
        f"{p}: {s.value}, {s.nodes:,} nodes, {s.seconds:.3f} s" for p, s in run.solutions.items()
    )
    return "\n".join([*lines, f"{solved} one thread"])


def _run_json(run: "SolverRun") -> dict[str, object]:
    rows = [
        {"position": p, "value": str(s.value), "nodes": s.nodes, "seconds": round(s.seconds, 6)}
        for p, s in run.solutions.items()
    ]
    totals = {"seconds": round(run.seconds, 6), "speedup": round(run.speedup, 3)}
    return {"threads": run.threads, **totals, "positions": rows}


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
