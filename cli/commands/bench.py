"""`fastsearch bench`: the speed of the search."""

import json
from typing import Annotated

import typer

from fastsearch.core.rules import FOUR, Rules
from fastsearch.core.values import Limits

from .. import options
from ..arguments import ImageOption
from ..display.progress import progress_bar


def bench(
    compare: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Repeat the run of an earlier --json, and compare."),
    ] = None,
    nodes: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Also search so many nodes each.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="PLIES", help="Also search to this depth.")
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
    rules: options.OptionalRulesOption = None,
    threads: options.ThreadsOption = None,
    hash_mb: Annotated[
        int | None,
        typer.Option("--hash", min=1, metavar="MB", help="Size of the table; by default 128."),
    ] = None,
    image: ImageOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Measure plies a second, nodes a second and the solver's speed.

    Plies a second always come from the same work: alpha-beta searches six positions to depth 14,
    on --threads or one. With --nodes, --depth or --time, it searches them again within those
    limits for its other figures. The solver runs on more and more threads, up to --threads or
    every core.

    \b
    Examples:
      fastsearch bench
      fastsearch bench --json > laptop.json
      fastsearch bench --compare laptop.json
    """
    import msgspec

    from fastsearch.engine.benchmark.report import read_report
    from fastsearch.engine.benchmark.running import Benchmark

    from ..display.benchmark import comparison, print_comparison, print_report

    limits = Limits(time, depth, nodes)
    if before := None if compare is None else read_report(compare):
        # What the user did not choose is as in the earlier run.
        rules, hash_mb = rules or Rules.parse(before.rules), hash_mb or before.hash
        limits = before.limits if limits == Limits() else limits
        if threads is None and before.threads > 1:
            threads = before.threads
    rules = rules or FOUR
    if solver is None:
        solver = rules == FOUR and (bool(before.solver) if before else limits == Limits())
    benchmark = Benchmark(rules, limits, threads, hash_mb or options.DEFAULT_HASH_MB, solver)
    with progress_bar("Measuring, for about 20 s" if limits == Limits() else "Measuring"):
        report = benchmark.run()
    if as_json:
        compared = {"comparison": comparison(report, before)} if before else {}
        print(json.dumps(msgspec.to_builtins(report) | compared))
    elif before:
        print_comparison(report, before)
    else:
        print_report(report)
    if image:
        from ..display.chart import plot_depth_times

        series = {
            each.position: [*enumerate(each.seconds_to_depth, 1)] for each in report.positions
        }
        plot_depth_times(series, image)
