"""The solver beside solver.c, in one run. Every position starts from an empty table.

python -m bench.solving [baseline|decided|boards ...]
"""

import tempfile
from pathlib import Path

from fastsearch import FOUR, Engine, Limits, Position, Rules, Solution
from fastsearch.engine.runtime.workers import Workers
from fastsearch.engine.search.benchmark import fixed_positions, time_searches

from .parts import chosen
from .suites import NO_COMPILER, Case, build_baseline, read_suite, run_baseline

_BOARDS = (
    "3x3:3d 4x3:3d 4x4:3d 4x4:4d 5x4:4d 5x5:4d 6x5:4d 6x6:4d 8x4:4d 8x8:4d 6x6:4 7x6:4 7x7:4 8x8:4 "
    "5x5:5d 6x6:5d 7x6:5d 7x7:5d 8x7:5d 8x8:5d"
)


def solve_all(
    engine: Engine, cases: list[Case], weak: bool = False, seconds: float | None = None
) -> list[Solution]:
    solutions = []
    for case in cases:
        engine.new_game()
        solutions.append(engine.solve(case.position, Limits(time=seconds), weak=weak))
        case.check(solutions[-1].value)
    return solutions


def _total(engine: Engine, cases: list[Case], weak: bool = False) -> float:
    return sum(solution.seconds for solution in solve_all(engine, cases, weak))


def baseline() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if not (program := build_baseline(Path(folder))):
            print(NO_COMPILER)
            return
        engine = Engine(book=False)
        empty = [Case(Position(), engine.solve(Position()).value)]
        for name, cases in ("empty", empty), *((n, read_suite(n)) for n in ("quick", "deep")):
            theirs = run_baseline(program, cases)
            for case, value in zip(cases, theirs.values, strict=True):
                case.check(value)
            exact, weak = _total(engine, cases), _total(engine, cases, weak=True)
            print(
                f"{name}: solver.c {theirs.seconds:.3f} s; exact {exact:.3f} s "
                f"({theirs.seconds / exact:.1f}x); weak {weak:.4f} s ({theirs.seconds / weak:.1f}x)"
            )
    timings = list(time_searches(Workers(FOUR, 128), fixed_positions(FOUR), Limits(time=1)))
    ours = sum(timing.nodes for timing in timings) / sum(timing.seconds for timing in timings)
    speed = theirs.nodes / theirs.seconds
    print(f"nodes a second: solver.c {speed:,.0f}; alpha-beta {ours:,.0f} ({ours / speed:.2f}x)")


def decided() -> None:
    engine = Engine(book=False)
    for name, seconds in ("draws", 1), ("long", 1), ("census", 5):
        solutions = solve_all(engine, read_suite(name), weak=True, seconds=seconds)
        proven = sum(solution.value.proven for solution in solutions)
        print(f"{name}: {proven} of {len(solutions)} decided in {seconds} s each")


def boards() -> None:
    for rules in map(Rules.parse, _BOARDS.split()):
        solution = Engine(rules, hash_mb=1024, book=False).solve(
            Position(rules), Limits(time=60), weak=True
        )
        print(f"{rules}: {solution.value}, {solution.seconds:.3f} s", flush=True)


if __name__ == "__main__":
    for part in chosen(baseline, decided, boards):
        part()
