"""Deadlines and timings, on a system whose ordinary clocks tick as slowly as Windows' do."""

import json
import time

import pytest

from fastsearch import THREE, Engine, Limits, Position
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.clock import system_clock
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.players.minimax import minimax
from fastsearch_cli.main import run

OPEN = Position.parse("c4 e5")


@pytest.fixture(autouse=True, params=[0.015625, 1000], ids=["windows", "frozen"])
def coarse_clocks(request, monkeypatch):
    """A tick of 1000 s makes any use of these clocks fail for certain, and not just sometimes."""
    tick = request.param
    for name in ("monotonic", "thread_time", "process_time", "time"):

        def coarse(fine=getattr(time, name)):  # noqa: B008
            return fine() // tick * tick

        monkeypatch.setattr(time, name, coarse)
        monkeypatch.setattr(time, f"{name}_ns", lambda coarse=coarse: int(1e9 * coarse()))


def test_the_kernels_clock_keeps_step_with_pythons():
    """Converting a moment can err only by the time that the conversion took."""
    clock, moment = system_clock(), time.perf_counter_ns()
    first = clock.ticks_at(moment)
    middle = time.perf_counter_ns()
    time.sleep(0.02)
    resumed = time.perf_counter_ns()
    second = clock.ticks_at(moment + 10**9)
    slack = (middle - moment + time.perf_counter_ns() - resumed) / 1e9 + 1e-4
    assert (second - first) / clock.ticks_a_second == pytest.approx(1, abs=slack)


def test_a_kernel_stops_at_its_first_poll_after_the_deadline():
    workers = Workers(OPEN.rules, 1)
    workers.begin(OPEN.rules, Budget.start(Limits(time=0.0001)))
    time.sleep(0.001)
    assert workers.is_spent()
    assert workers.prove_no_win(*boards(OPEN), nodes=10**6) is None
    assert workers.nodes < 5000


def test_a_kernel_runs_until_its_deadline():
    workers = Workers(OPEN.rules, 1)
    workers.begin(OPEN.rules, Budget.start(Limits(time=0.01)))
    assert workers.prove_win(*boards(OPEN), 20, 4) is None
    assert workers.budget.seconds_left < 1e-4


def test_a_brief_search_ends_and_reports_its_time():
    *_, info = Engine(hash_mb=1, book=False).search(OPEN, Limits(time=0.01))
    assert info.seconds > 0


def test_the_classic_players_report_their_time():
    assert minimax(Position(THREE), 2).cpu_seconds > 0


def test_a_shallow_bench_has_a_speed(capsys):
    assert run(["bench", "--depth", "3", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert all(position["seconds"] > 0 for position in report["positions"])
