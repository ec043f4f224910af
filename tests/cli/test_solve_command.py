import json
import os
import signal
import subprocess
import sys
from threading import Timer

import pytest

from fastsearch import Limits, solve

WIN, LOSS = "e5 d5 e4 e3", "b7 d6 c6 d7 d5 e7 f7 e5 e6 f4 c5"


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_has_the_documented_fields(call_cli):
    [answer] = answers(call_cli("solve", WIN, "--json", "--no-book"))
    assert list(answer) == ["position", "result", "in", "exact", "best", "nodes", "seconds"]
    assert list(answer.values())[:5] == [WIN, "win", 5, True, "d4"]


def test_moves_need_no_quotes(call_cli):
    result = call_cli("solve", *WIN.upper().split())
    assert result.stdout.startswith(f"{WIN} ; x to move: win in 5, best d4 (")


def test_the_empty_board_is_the_default(call_cli):
    [answer] = answers(call_cli("solve", "--rules", "3x3:3d", "--weak", "--json"))
    assert (answer["position"], answer["result"], answer["in"]) == ("-", "draw", None)


def test_the_value_is_unknown_when_the_limit_is_reached(call_cli):
    [answer] = answers(
        call_cli("solve", "--rules", "8x8:5d", "--nodes", 1000, "--no-book", "--json")
    )
    assert list(answer.values())[1:5] == ["unknown", None, False, None]


@pytest.mark.parametrize("piped", [False, True])
def test_bad_lines_are_named_and_the_rest_solved(call_cli, run_cli, tmp_path, piped):
    text = f"Puzzles\r\n{WIN} ; W 5\r\ne5 e5\r\n\r\na1 b1 a2 b2 a3 b3 a4\r\n{LOSS} # hard\r\n"
    (file := tmp_path / "puzzles.txt").write_bytes(text.encode("utf-16"))
    if piped:
        result = run_cli("solve", "--file", "-", "--json", input=text)
    else:
        result = call_cli("solve", "--file", file, "--json")
    assert [(a["result"], a["in"]) for a in answers(result)] == [("win", 5), ("loss", 3)]
    assert "line 3: illegal move 2: e5 is already taken" in result.stderr
    assert "line 5: the game is already over: x has won" in result.stderr
    assert result.returncode == 2


def test_each_answer_comes_before_the_next_line_is_written():
    command = [sys.executable, "-m", "fastsearch_cli", "solve", "--file", "-", "--json"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        guard = Timer(120, process.kill)
        guard.start()
        try:
            for position in (WIN, LOSS):
                print(position, file=process.stdin, flush=True)
                assert json.loads(process.stdout.readline())["position"] == position
        finally:
            guard.cancel()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["e5 e9"], "e9 is off the board"),
        (["a1 b1 a2 b2 a3 b3 a4"], "already over"),
        (["e5", "--file", "-"], "not both"),
        (["--file", os.devnull], "holds no position"),
        (["--file", "no-such-file.txt"], "No such file"),
        (["--rules", "9x9:5"], "sides run from 3 to 8"),
    ],
)
def test_bad_input_gets_one_line(call_cli, args, cause):
    result = call_cli("solve", *args)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


def test_the_function_gives_the_commands_answer_from_the_book(call_cli):
    [answer] = answers(call_cli("solve", "a4 g2", "--weak", "--json"))
    solution = solve("a4 g2", Limits(nodes=1), weak=True)
    assert (solution.value.result, solution.value.moves) == ("win", answer["in"])
    assert str(solution.best) == answer["best"]


def test_a_node_limit_gives_one_answer_alone_or_in_a_file(call_cli, tmp_path):
    (file := tmp_path / "positions.txt").write_text("a2\nb2\na2\n")
    options = "--nodes", 50_000, "--no-book", "--json"
    [alone] = answers(call_cli("solve", "a2", *options))
    listed = answers(call_cli("solve", "--file", file, "--threads=1", *options))
    assert 0 < alone["nodes"] == listed[0]["nodes"] == listed[2]["nodes"] < 60_000


@pytest.fixture
def ctrl_c_at_the_first_report(monkeypatch):
    def notify(text):
        print(text, file=sys.stderr)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("fastsearch_cli.commands.solve._QUIET_SECONDS", 0)
    monkeypatch.setattr("fastsearch_cli.commands.solve.notify", notify)


def test_a_long_search_shows_progress_and_answers_ctrl_c(call_cli, ctrl_c_at_the_first_report):
    result = call_cli("solve", "--rules", "8x8:5d", "--threads=1")
    assert result.stderr.startswith("so far unknown (")
    assert result.stdout.startswith("- ; x to move: unknown (")
    assert result.returncode == 130


def test_a_long_search_in_a_file_names_its_position_and_the_way_out(
    call_cli, ctrl_c_at_the_first_report, tmp_path
):
    (file := tmp_path / "positions.txt").write_text("b2 b4\n")
    told = call_cli("solve", "--file", file, "--rules", "8x8:5d", "--threads=1").stderr
    assert told.startswith("b2 b4: so far unknown (")
    assert "--time" in told and "--weak" in told


def test_a_file_may_name_its_rules(call_cli, tmp_path):
    (file := tmp_path / "positions.txt").write_text("# rules: 3x3:3d\nb2 a2\n")
    options = "solve", "--file", file, "--json"
    assert [a["in"] for a in answers(call_cli(*options))] == [3]
    assert "rules are 3x3:3d, not four" in call_cli(*options, "--rules", "four").stderr


def test_a_game_file_is_a_position_too(call_cli, tmp_path):
    (file := tmp_path / "game.txt").write_text("rules: 3x3:3d\n1. b2 a2")
    assert call_cli("solve", file).stdout.startswith("b2 a2 ; x to move: win in 3")
