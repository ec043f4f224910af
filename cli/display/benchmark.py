"""The benchmark's report as text, alone or beside an earlier one."""

from fastsearch.core.values import Limits
from fastsearch.engine.benchmark.report import FORMAT, Report
from fastsearch.engine.benchmark.running import STANDARD_DEPTH

from .columns import print_table
from .terminal import defused

_BUSY = "too busy for {} figures to count"


def print_report(report: Report) -> None:
    print(_setting(report), end="\n\n")
    rows = [[name, _number(figure)] for name, figure in report.figures().items()]
    print_table([["Figure", "Value"], *rows, ["Signature", str(report.signature)]], left=[0])
    _print_notes(report, [])


def print_comparison(now: Report, before: Report) -> None:
    print(f"Now:    {_setting(now)}\nBefore: {_setting(before)}\n")
    rows = [
        [name, _number(each["now"]), _number(each["before"]), _number(each["ratio"])]
        for name, each in comparison(now, before).items()
    ]
    print_table([["Figure", "Now", "Before", "Ratio"], *rows], left=[0])
    _print_notes(now, _differences(now, before))


def comparison(now: Report, before: Report) -> dict[str, dict[str, float | None]]:
    """Each figure of either run. The ratio is now over before."""
    ours, theirs = now.figures(), before.figures()
    compared = {}
    for name in ours | theirs:
        new, old = ours.get(name), theirs.get(name)
        ratio = round(new / old, 3) if new is not None and old else None
        compared[name] = {"now": new, "before": old, "ratio": ratio}
    return compared


def _setting(report: Report) -> str:
    if report.format < FORMAT:
        return "fastsearch 0.1 or earlier, which did not name its machine or settings"
    threads = "1 thread" if report.threads == 1 else f"{report.threads} threads"
    return defused(
        f"fastsearch {report.version} on {report.processor} ({report.instructions}), "
        f"{threads}, {report.hash} MB table, rules {report.rules}"
    )


def _number(figure: float | None) -> str:
    if figure is None:
        return "-"
    return f"{figure:,.0f}" if figure >= 1000 else f"{figure:.2f}"


def _differences(now: Report, before: Report) -> list[str]:
    """What makes the ratios say less than they seem to."""
    notes = []
    if before.format < FORMAT:
        notes.append("The earlier release defined plies a second in another way.")
    elif (now.rules, now.limits, now.hash) != (before.rules, before.limits, before.hash):
        notes.append("The runs differ in their rules, limits or table.")
    elif now.threads == before.threads == 1 and now.limits.time is None:
        same = now.signature == before.signature
        notes.append(
            f"Both runs searched the same nodes: the signature is {now.signature}."
            if same
            else f"The search has changed: its signature was {before.signature}, "
            f"and is {now.signature}."
        )
    if before.busy:
        notes.append(f"The earlier machine was {_BUSY.format('its')}.")
    return notes


def _print_notes(report: Report, notes: list[str]) -> None:
    positions = len(report.positions)
    print(f"\nPlies a second: alpha-beta searches {positions} positions to depth {STANDARD_DEPTH}.")
    if report.limits != Limits():
        print("The limits that you gave apply to its other figures.")
    for note in notes:
        print(note)
    if report.busy:
        print(f"This machine was {_BUSY.format('these')}. Close other programs, and run it again.")
