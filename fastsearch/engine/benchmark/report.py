"""The figures of one run. `bench --json` writes them, and `bench --compare` reads them again."""

import os

import msgspec

from ...core.errors import FastsearchError, blame
from ...core.rules import Rules
from ...core.values import Limits
from ...system.textfile import read_text

# Format 1 names no machine and no settings, and its plies a second depend on the limits given.
FORMAT = 2


class SearchedPosition(msgspec.Struct):
    position: str
    depth: int
    nodes: int
    seconds: float
    seconds_to_depth: list[float]


class SolvedPosition(msgspec.Struct):
    position: str
    value: str
    nodes: int
    seconds: float


class SolverRun(msgspec.Struct):
    threads: int
    seconds: float
    speedup: float
    positions: list[SolvedPosition]


class Totals(msgspec.Struct):
    """Of alpha-beta's searches. `plies` is the average depth."""

    nodes: int
    seconds: float
    nodes_per_second: float
    plies: float


class Report(Totals, kw_only=True):
    """The totals, `signature` and `positions` are under `limits`. `plies_per_second` never is."""

    plies_per_second: float
    format: int = 1
    version: str = ""
    processor: str = ""
    instructions: str = ""  # that the kernels were compiled for
    cores: int = 0
    threads: int = 1
    hash: int = 128
    rules: str = "four"
    limits: Limits = Limits()
    busy: bool = False
    signature: int
    positions: list[SearchedPosition]
    solver: list[SolverRun] = []
    in_5_s: Totals | None = None

    def figures(self) -> dict[str, float]:
        """Those that can be set beside another run's, by their names."""
        figures = {"Plies a second": self.plies_per_second} if self.format == FORMAT else {}
        figures["Nodes a second"] = self.nodes_per_second
        if self.limits != Limits():
            figures["Plies reached within the limits"] = self.plies
        if self.in_5_s:
            figures["Plies reached in 5 s"] = self.in_5_s.plies
        for run in self.solver:
            threads = "1 thread" if run.threads == 1 else f"{run.threads} threads"
            figures[f"Seconds to solve, {threads}"] = run.seconds
        return figures


def read_report(path: str | os.PathLike[str]) -> Report:
    text = read_text(path)
    with blame(f"{os.fspath(path)} is not the output of bench --json"):
        try:
            report = msgspec.json.decode(text, type=Report)
        except (msgspec.DecodeError, RecursionError) as error:
            raise FastsearchError(str(error)) from None
        Rules.parse(report.rules)
    if report.format > FORMAT:
        raise FastsearchError(f"{os.fspath(path)} is from a newer fastsearch: upgrade this one")
    return report
