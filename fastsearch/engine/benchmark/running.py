"""Runs the benchmark."""

from dataclasses import dataclass

from ... import __version__
from ...core.errors import FastsearchError
from ...core.position import Position
from ...core.rules import FOUR, Rules
from ...core.values import Limits
from ...system.cores import usable_cores
from ...system.processor import LoadMeter, processor_name
from ..compiler.loader import instructions
from ..engine import Engine
from ..kernel.abi.units import ALPHA_BETA_UNITS
from ..runtime.workers import Workers
from ..search.benchmark import Timing, fixed_positions, time_searches
from ..settings import machine_threads
from .report import FORMAT, Report, SearchedPosition, SolvedPosition, SolverRun, Totals

# Each ply costs more than the last, so plies a second mean something only on one fixed task.
STANDARD_DEPTH = 14
MOVE_SECONDS = 5.0
_DECISIVE = "-", "a1", "h4 a7 e5", "f1 a6 d4"
_DRAWS = "e6 e4 d5", "f6 d5 d4", "c2 e4 d3 e3", "b2 d4"


@dataclass(frozen=True)
class Benchmark:
    """Without `threads`, alpha-beta has one, and the solver goes up to every core."""

    rules: Rules
    limits: Limits
    threads: int | None
    hash_mb: int
    solver: bool

    def __post_init__(self) -> None:
        if self.solver and self.rules != FOUR:
            raise FastsearchError("the solver's positions are for the main game: leave out --rules")

    def run(self) -> Report:
        meter = LoadMeter()
        solver = self._time_solver(meter) if self.solver else []
        workers = Workers(self.rules, self.hash_mb, self.threads or 1, ALPHA_BETA_UNITS)
        positions = fixed_positions(self.rules)

        def search(positions: list[Position], limits: Limits) -> list[Timing]:
            with meter.watching(workers.threads):
                return list(time_searches(workers, positions, limits))

        timings = standard = search(positions, Limits(depth=STANDARD_DEPTH))
        in_a_move = None
        if self.limits == Limits():
            in_a_move = search(positions[::2], Limits(time=MOVE_SECONDS))
        else:
            timings = search(positions, self.limits)
            if self.limits == Limits(time=MOVE_SECONDS):
                in_a_move = timings
        totals = _totals(timings)
        return Report(
            totals.nodes,
            totals.seconds,
            totals.nodes_per_second,
            totals.plies,
            plies_per_second=round(_plies(standard) / _seconds(standard), 2),
            format=FORMAT,
            version=__version__,
            processor=processor_name(),
            instructions=instructions(),
            cores=usable_cores(),
            threads=workers.threads,
            hash=self.hash_mb,
            rules=str(self.rules),
            limits=self.limits,
            busy=meter.was_busy,
            signature=sum(timing.depths[-1][0] for timing in timings if timing.depths),
            positions=list(map(_searched, timings)),
            solver=solver,
            in_5_s=_totals(in_a_move) if in_a_move else None,
        )

    def _time_solver(self, meter: LoadMeter) -> list[SolverRun]:
        """The first proof of each position, from an empty table."""
        runs: list[SolverRun] = []
        for threads in _thread_counts(self.threads or machine_threads()):
            engine = Engine(threads=threads, hash_mb=self.hash_mb, book=False)
            with meter.watching(threads):
                solved = [_solved(engine, moves) for moves in _DECISIVE + _DRAWS]
            seconds = round(sum(each.seconds for each in solved), 6)
            speedup = runs[0].seconds / seconds if runs else 1.0
            runs.append(SolverRun(threads, seconds, round(speedup, 3), solved))
        return runs


def _thread_counts(most: int) -> list[int]:
    """1 to 4, then twice as many each time, and `most`."""
    return [count for count in (1, 2, 3, 4, 8, 16, 32) if count < most] + [most]


def _solved(engine: Engine, moves: str) -> SolvedPosition:
    engine.new_game()
    solution = engine.solve(moves, weak=True)
    return SolvedPosition(moves, str(solution.value), solution.nodes, round(solution.seconds, 6))


def _searched(timing: Timing) -> SearchedPosition:
    times = [round(seconds, 6) for _, seconds in timing.depths]
    seconds = round(timing.seconds, 6)
    return SearchedPosition(str(timing.position), len(times), timing.nodes, seconds, times)


def _plies(timings: list[Timing]) -> int:
    return sum(len(timing.depths) for timing in timings)


def _seconds(timings: list[Timing]) -> float:
    return max(sum(timing.seconds for timing in timings), 1e-6)


def _totals(timings: list[Timing]) -> Totals:
    nodes, seconds = sum(timing.nodes for timing in timings), _seconds(timings)
    plies = _plies(timings) / len(timings)
    return Totals(nodes, round(seconds, 6), round(nodes / seconds), round(plies, 2))
