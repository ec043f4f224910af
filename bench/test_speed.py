"""pytest-benchmark suites: `pytest bench`. Each also checks the answer that it times."""

from pathlib import Path

import pytest
from pytest_benchmark.fixture import BenchmarkFixture

from fastsearch import FOUR, THREE, Engine, Limits, Position, Result
from fastsearch.engine.kernel.loader import load_kernel
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.benchmark import fixed_positions, time_searches
from fastsearch.players.minimax import minimax

from .solving import solve_all
from .suites import NO_COMPILER, build_baseline, read_suite, run_baseline


@pytest.fixture(scope="module")
def engine() -> Engine:
    return Engine(book=False)


@pytest.mark.benchmark(group="one kernel call, mostly the cost of calling from Python")
@pytest.mark.parametrize(
    ("name", "cells"), [("find_wins", 0), ("find_threes", 4), ("find_forks", 2)]
)
def test_threats(benchmark: BenchmarkFixture, name: str, cells: int) -> None:
    own, other = boards(Position.parse("e5 a1 e4 h8"))
    assert benchmark(getattr(load_kernel(FOUR), name), own, other).bit_count() == cells


@pytest.mark.benchmark(group="line detection and open twos, at every node of plain minimax")
@pytest.mark.parametrize(
    ("position", "plies", "visited"), [(Position(THREE), 4, 47_297), (Position(), 3, 254_081)]
)
def test_minimax(benchmark: BenchmarkFixture, position: Position, plies: int, visited: int) -> None:
    load_kernel(position.rules)
    assert benchmark(minimax, position, plies).visited == visited


@pytest.mark.benchmark(group="alpha-beta")
@pytest.mark.parametrize("depth", [6, 10])
def test_alpha_beta(benchmark: BenchmarkFixture, depth: int) -> None:
    workers, positions = Workers(FOUR, 128), fixed_positions(FOUR)
    timings = benchmark(lambda: list(time_searches(workers, positions, Limits(depth=depth))))
    assert {len(timing.depths) for timing in timings} == {depth}


@pytest.mark.benchmark(group="first proofs")
@pytest.mark.parametrize("suite", ["deep", "long", "draws"])
def test_weak_solving(benchmark: BenchmarkFixture, engine: Engine, suite: str) -> None:
    solutions = benchmark(solve_all, engine, read_suite(suite), weak=True)
    assert all(solution.value.result is not Result.UNKNOWN for solution in solutions)


@pytest.mark.benchmark(group="exact distances, the first 10 of deep.txt")
def test_exact_solving(benchmark: BenchmarkFixture, engine: Engine) -> None:
    cases = read_suite("deep")[:10]
    assert [s.value for s in benchmark(solve_all, engine, cases)] == [c.known for c in cases]


@pytest.mark.benchmark(group="exact distances, the first 10 of deep.txt", min_rounds=1)
def test_c_baseline(benchmark: BenchmarkFixture, tmp_path: Path) -> None:
    if not (program := build_baseline(tmp_path)):
        pytest.skip(NO_COMPILER)
    cases = read_suite("deep")[:10]
    assert benchmark(run_baseline, program, cases).values == [case.known for case in cases]
