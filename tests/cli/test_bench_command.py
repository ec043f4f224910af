import json
from pathlib import Path

import pytest

from fastsearch import __version__
from fastsearch.engine.benchmark import running
from fastsearch.system import processor
from fastsearch_cli.main import run

RELEASED = Path(__file__).parents[1] / "released" / "v3" / "bench.json"


@pytest.fixture
def bench(monkeypatch, capsys):
    monkeypatch.setattr(running, "STANDARD_DEPTH", 5)
    monkeypatch.setattr(running, "MOVE_SECONDS", 0.01)
    monkeypatch.setattr(running, "_DRAWS", ("e6 e4 d5",))

    def printed(*words, code=0):
        assert run(["bench", *map(str, words)]) == code
        output = capsys.readouterr()
        return json.loads(output.out) if "--json" in words else output.out + output.err

    return printed


@pytest.fixture
def nodes_as_time(monkeypatch):
    """Each search takes a second for each million of its nodes."""
    timed = running.time_searches

    def time_searches(*arguments):
        for each in timed(*arguments):
            yield running.Timing(each.position, each.nodes, each.nodes / 1e6, each.depths)

    monkeypatch.setattr(running, "time_searches", time_searches)


def row(text, name):
    return next(line for line in text.splitlines() if line.startswith(name))[len(name) :].split()


def test_the_figures_add_up_and_name_their_setting(bench):
    report = bench("--json", "--depth", 7, "--hash", 4)
    assert report["signature"] == report["nodes"] == sum(p["nodes"] for p in report["positions"])
    assert report["nodes_per_second"] == pytest.approx(report["nodes"] / report["seconds"], 0.01)
    assert {(p["depth"], len(p["seconds_to_depth"])) for p in report["positions"]} == {(7, 7)}
    assert (report["version"], report["threads"], report["hash"]) == (__version__, 1, 4)
    assert report["processor"]


def test_plies_a_second_do_not_depend_on_the_limits(bench, nodes_as_time):
    standard = bench("--json", "--no-solver", "--hash", 1)
    assert standard["plies_per_second"] == round(6 * 5 / (standard["nodes"] / 1e6), 2)
    assert "plies_per_second" not in standard["in_5_s"]
    for limit in ("--nodes", 3000), ("--depth", 2), ("--time", 0.001):
        report = bench("--json", "--hash", 1, *limit)
        assert report["plies_per_second"] == standard["plies_per_second"]


def test_a_short_summary_a_picture_and_other_rules(bench, tmp_path):
    text = bench("--rules", "three", "--image", picture := tmp_path / "depths.png")
    assert text.startswith(f"fastsearch {__version__} on ")
    assert len(text.splitlines()) < 15 and row(text, "Plies a second")
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_the_solver_is_timed_on_more_and_more_threads(bench):
    one, two = bench("--json", "--depth", 2, "--solver", "--threads", 2, "--hash", 8)["solver"]
    assert (one["threads"], one["speedup"], two["threads"]) == (1, 1, 2)
    assert two["speedup"] == pytest.approx(one["seconds"] / two["seconds"], abs=0.01)
    results = [each["value"].split()[0] for each in two["positions"]]
    assert results == ["win", "win", "loss", "loss", "draw"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])  # as PowerShell redirects
def test_compare_repeats_the_earlier_settings(bench, nodes_as_time, tmp_path, encoding):
    before = bench("--json", "--depth", 3, "--hash", 2, "--rules", "6x6:4")
    before["nodes_per_second"] //= 2
    (file := tmp_path / "before.json").write_text(json.dumps(before), encoding)
    text = bench("--compare", file)
    assert row(text, "Nodes a second") == ["1,000,000", "500,000", "2.00"]
    assert row(text, "Plies a second")[-1] == "1.00"
    assert "searched the same nodes" in text
    assert "differ in their" in bench("--compare", file, "--depth", 4)
    assert bench("--compare", file, "--json")["comparison"]["Nodes a second"]["ratio"] == 2


def test_a_released_report_compares_but_for_its_other_plies_a_second(bench):
    text = bench("--compare", RELEASED, "--hash", 1, "--no-solver")
    assert row(text, "Nodes a second")[1] == "6,815,400"
    assert row(text, "Plies a second")[1:] == ["-", "-"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"nodes_per_second": "fast"}, "$.nodes_per_second"),
        ({"rules": "chess"}, "unknown rules"),
        ({"limits": {"depth": -1}}, "depth limit"),
        ({"format": 3}, "newer fastsearch"),
        (None, "is not the output of bench --json"),
    ],
)
def test_a_file_that_is_no_report_is_refused(bench, tmp_path, changes, cause):
    report = json.loads(RELEASED.read_text())
    (file := tmp_path / "bad").write_text(json.dumps(report | changes) if changes else "Plies 55")
    assert cause in bench("--compare", file, code=2)


@pytest.mark.parametrize(
    ("threads", "used", "idle", "busy"),
    [(1, 9.8, 0, False), (1, 6, 10, True), (2, 14, 6, False), (2, 14, 0, True), (8, 20, 0, False)],
)
def test_a_machine_is_busy_when_our_threads_go_short(monkeypatch, threads, used, idle, busy):
    meter = processor.LoadMeter()
    with monkeypatch.context() as patch:
        patch.setattr(processor, "usable_cores", lambda: 2)
        patch.setattr(processor, "perf_counter", iter([0, 10]).__next__)
        patch.setattr(processor, "process_time", iter([0, used]).__next__)
        patch.setattr(processor, "_idle_seconds", iter([0, idle]).__next__)
        with meter.watching(threads):
            pass
    assert meter.was_busy == busy


def test_a_busy_machine_is_named(bench, monkeypatch):
    monkeypatch.setattr(processor, "perf_counter", iter(range(0, 1000, 100)).__next__)
    assert "too busy" in bench("--depth", 1, "--hash", 1)
