import csv
import json
import os
import shlex
import signal
import subprocess
import sys

import psutil
import pytest

from fastsearch import Position
from fastsearch_cli.main import run

FASTSEARCH = [sys.executable, "-m", "fastsearch_cli"]
RANDOM = ["match", "random", "random", "--rules", "three", "--seed", "1"]


def games_in(path):
    games = [json.loads(line) for line in path.read_text().splitlines()[1:]]
    return sorted((game["number"], game["first"], game["opening"], game["moves"]) for game in games)


def write_cup(path, names, header):
    entries = "".join(f'[[entrant]]\nname = "{name}"\nplayer = "random"\n' for name in names)
    path.write_text(f'rules = "three"\nseed = 1\n{header}\n{entries}')
    return path


def test_a_match_plays_each_opening_from_both_sides_at_any_concurrency(call_cli, tmp_path):
    (tmp_path / "openings").write_text("a1\nb2 c3\nd4 a1\n")
    for workers in (1, 2):
        options = (
            f"--games 6 --openings openings --results {workers} --concurrency {workers} --json"
        )
        done = call_cli(*RANDOM, *options.split())
    games = games_in(tmp_path / "2")
    assert games == games_in(tmp_path / "1")
    assert len({(first, opening) for _, first, opening, _ in games}) == 6
    assert all(moves.startswith(opening) for *_, opening, moves in games)
    report = json.loads(done.stdout)
    assert sum(player["points"] for player in report["players"]) == report["games"] == 6
    assert report["players"][0]["as_second"]["games"] == 3


def test_side_keeps_a_player_second(call_cli, mock):
    done = call_cli("match", f"ugi:{mock('ugi')}", "random", "--side", "second", "--json")
    player = json.loads(done.stdout)["players"][0]
    assert (player["as_first"]["games"], player["as_second"]["games"]) == (0, 2)


@pytest.mark.parametrize(
    ("players", "verdict"), [("engine random", "passed"), ("random engine", "failed")]
)
def test_sprt_stops_with_a_plain_verdict(call_cli, players, verdict):
    done = call_cli(
        "match", *players.split(), *["--sprt=0,200", "--seed=1", "--depth=2", "--hash=1"]
    )
    assert f"SPRT {verdict}: {players.split()[0]} is" in done.stdout


@pytest.mark.posix
def test_the_engine_meets_itself_through_ugi_and_the_standard_dialogue(call_cli, engine, tmp_path):
    command = shlex.join(FASTSEARCH)
    options = ["--time", "0.02", "--grace", "30", "--results", tmp_path / "games"]
    done = call_cli("match", f"ugi:{command} ugi", f"console:{command}", *options)
    assert "forfeit" not in done.stdout + done.stderr
    assert [Position.parse(game[3]).is_over for game in games_in(tmp_path / "games")] == [True] * 2


def test_a_human_may_play_or_leave(call_cli):
    match = ["match", "human", "beginner", "--games", "1"]
    typed = ["nonsense", *map(str, Position().legal_moves())]  # some of which are taken by then
    assert "human: 0/1" in call_cli(*match, input="\n".join(typed)).stdout
    assert call_cli(*match, input="h1\n").returncode == 130


def test_a_tournament_prints_a_crosstable_and_writes_csv_and_json(call_cli, tmp_path):
    names = ["=1+1", "[bold]b", "c, d", "e", "f"]
    cup = write_cup(tmp_path / "cup.toml", names, 'format = "classroom"')
    table = call_cli("tournament", cup, "--csv", tmp_path / "cup.csv").stdout
    saved = (tmp_path / "cup.results.jsonl").read_text()
    report = json.loads(call_cli("tournament", cup, "--json").stdout)
    assert (tmp_path / "cup.results.jsonl").read_text() == saved
    assert f"Champion: {report['champion']}\n" in table
    assert all(name in table for name in [*names, "Round 1, group 2", "Final"])
    rows = list(csv.DictReader((tmp_path / "cup.csv").read_text().splitlines()))
    assert {row["name"] for row in rows} == {"'=1+1", *names[1:]}
    groups = [group for each in report["rounds"] for group in each["groups"]]
    assert [float(row["points"]) for row in rows] == [row["points"] for g in groups for row in g]


@pytest.mark.posix
def test_an_event_resumes_after_ctrl_c_and_kill_9(call_cli, tmp_path, eventually):
    cup = write_cup(tmp_path / "cup.toml", "abcdefg", 'format = "classroom"\ngames = 60')
    results, kept = tmp_path / "cup.results.jsonl", b""
    results.touch()
    for ending, code in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        command = [*FASTSEARCH, "tournament", cup, "--concurrency", "2"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as referee:
            eventually(lambda kept=kept: results.stat().st_size > len(kept) + 10_000)
            os.killpg(referee.pid, ending)
            assert b"Traceback" not in referee.stderr.read()
        assert referee.returncode == code
        assert results.read_bytes().startswith(kept)
        kept = results.read_bytes().rpartition(b"\n")[0]
    assert call_cli("tournament", cup).returncode == 0
    call_cli("tournament", cup, "--results", tmp_path / "unbroken")
    assert games_in(results) == games_in(tmp_path / "unbroken")


@pytest.mark.parametrize(("workers", "ending"), [(1, "SIGKILL"), (2, "SIGINT"), (2, "SIGKILL")])
def test_no_process_outlives_the_referee(mock, tmp_path, eventually, gone, workers, ending):
    (pids := tmp_path / "pids").touch()
    program = f"console:{mock('console', 'standard', 'stubborn', pids)}"
    command = [*FASTSEARCH, "match", "random", program, "--time", "100", f"--concurrency={workers}"]
    with subprocess.Popen(command) as referee:
        eventually(lambda: len(pids.read_text().split()) == 2)  # while it is learned, once
        family = [child.pid for child in psutil.Process(referee.pid).children(recursive=True)]
        referee.send_signal(signal.Signals[ending])
    assert len(family) > len(pids.read_text().split())  # whose ids are a sandbox's own
    eventually(lambda: gone(family))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--games 0", "number of games"),
        ("--sprt 5", "two Elo bounds"),
        ("--sprt 5,0", "the lower first"),
        ("--grace nan", "grace"),
        ("--depth 0", "depth must be above 0"),
        ("--openings missing", "No such file"),
        ("--csv missing/out.csv", "cannot write"),
        ("--csv same --results same", "would overwrite"),
        ("--csv same --html ./same", "would overwrite"),
        ("--rules three --openings level", "level openings are for the rules four"),
        ("--results .", "not a plain file"),
    ],
)
def test_bad_arguments_are_refused_before_any_game(tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    assert run([*RANDOM, *options.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])
    assert cause in err
