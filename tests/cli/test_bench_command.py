import json

from fastsearch_cli.commands import bench
from fastsearch_cli.main import run


def test_the_signature_repeats_and_the_figures_add_up(run_cli):
    first, second = (json.loads(run_cli("bench", "--json", "--depth", 8).stdout) for _ in range(2))
    assert first["signature"] == second["signature"] == first["nodes"]
    assert first["nodes"] == sum(position["nodes"] for position in first["positions"])
    assert abs(first["nodes_per_second"] * first["seconds"] / first["nodes"] - 1) < 0.01
    for position in first["positions"]:
        assert position["depth"] == len(position["seconds_to_depth"]) == 8


def test_text_a_picture_and_other_rules(run_cli, tmp_path):
    picture = tmp_path / "depths.png"
    finished = run_cli("bench", "--nodes", 20_000, "--rules", "three", "--image", picture)
    assert "nodes a second" in finished.stdout
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_the_solver_is_timed_on_more_and_more_threads(run_cli):
    finished = run_cli("bench", "--json", "--depth", 2, "--solver", "--threads", 2)
    one, two = json.loads(finished.stdout)["solver"]
    assert (one["threads"], one["speedup"], two["threads"]) == (1, 1, 2)
    assert abs(two["speedup"] - one["seconds"] / two["seconds"]) < 0.01
    for each in one, two:
        assert [row["value"].split()[0] for row in each["positions"]] == ["win"] * 2 + [
            "loss"
        ] * 2 + ["draw"] * 4


def test_with_no_limit_it_gives_the_plies_reached_in_a_moves_time(monkeypatch, capsys):
    monkeypatch.setattr(bench, "_DEFAULT_NODES", 1000)
    monkeypatch.setattr(bench, "_MOVE_SECONDS", 0.2)
    assert run(["bench", "--json", "--no-solver"]) == 0
    report = json.loads(capsys.readouterr().out)
    timed, depths = report["in_5_s"], [position["depth"] for position in report["positions"]]
    assert report["plies"] == round(sum(depths) / len(depths), 2) < timed["plies"]
    assert abs(timed["plies_per_second"] * timed["seconds"] / 3 - timed["plies"]) < 0.1
