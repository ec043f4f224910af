import json
import signal
import subprocess
import sys
from threading import Timer

import pytest

from fastsearch import Limits, solve

WIN, LOSS = "e5 d5 e4 e3", "b7 d6 c6 d7 d5 e7 f7 e5 e6 f4 c5"


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_has_the_documented_fields(run_cli):
    [answer] = answers(run_cli("solve", WIN, "--json", "--no-book"))
    assert list(answer) == ["position", "result", "in", "exact", "best", "nodes", "seconds"]
    assert list(answer.values())[:5] == [WIN, "win", 5, True, "d4"]


def test_moves_need_no_quotes(run_cli):
    result = run_cli("solve", *WIN.upper().split())
    assert result.stdout.startswith(f"{WIN} ; x to move: win in 5, best d4 (")


def test_the_empty_board_is_the_default(run_cli):
    [answer] = answers(run_cli("solve", "--rules", "3x3:3d", "--weak", "--json"))
    assert (answer["position"], answer["result"], answer["in"]) == ("-", "draw", None)


def test_the_value_is_unknown_when_time_runs_out(run_cli):
    [answer] = answers(run_cli("solve", "a2", "--time", "0.001", "--no-book", "--json"))
    assert list(answer.values())[1:5] == ["unknown", None, False, None]


@pytest.mark.parametrize("piped", [False, True])
def test_bad_lines_are_named_and_the_rest_solved(run_cli, tmp_path, piped):
    text = f"Puzzles\r\n{WIN} ; W 5\r\ne5 e5\r\n\r\na1 b1 a2 b2 a3 b3 a4\r\n{LOSS} # hard\r\n"
    (file := tmp_path / "puzzles.txt").write_bytes(text.encode("utf-16"))
    result = run_cli("solve", "--file", "-" if piped else file, "--json", input=text)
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
        (["--file", "-"], "holds no position"),
        (["--file", "no-such-file.txt"], "No such file"),
        (["--rules", "9x9:5"], "sides run from 3 to 8"),
    ],
)
def test_bad_input_gets_one_line(run_cli, args, cause):
    result = run_cli("solve", *args)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


def test_the_function_gives_the_commands_answer_from_the_book(run_cli):
    [answer] = answers(run_cli("solve", "a4 g2", "--weak", "--json"))
    solution = solve("a4 g2", Limits(nodes=1), weak=True)
    assert (solution.value.result, solution.value.moves) == ("win", answer["in"])
    assert str(solution.best) == answer["best"]


def test_a_node_limit_gives_one_answer_alone_or_in_a_file(run_cli):
    options = "--nodes", 200_000, "--no-book", "--json"
    [alone] = answers(run_cli("solve", "a2", *options))
    listed = answers(run_cli("solve", "--file", "-", *options, input="a2\nb2\na2\n"))
    assert alone["result"] == "unknown"
    assert 100_000 < alone["nodes"] == listed[0]["nodes"] == listed[2]["nodes"] < 220_000


@pytest.mark.posix
def test_an_endless_search_shows_progress_and_answers_ctrl_c():
    command = [sys.executable, "-m", "fastsearch_cli", "solve", "--rules", "8x8:5d", "--threads=1"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        guard = Timer(200, process.kill)
        guard.start()
        try:
            assert any("so far unknown (" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.communicate()[0].startswith("- ; x to move: unknown (")
        finally:
            guard.cancel()
    assert process.returncode == 130


def test_an_endless_search_in_a_file_names_its_position_and_the_way_out(tmp_path):
    file = tmp_path / "positions.txt"
    file.write_text("b2 b4\n")  # a win of the book, whose exact distance is out of reach
    command = [sys.executable, "-m", "fastsearch_cli", "solve", "--file", file, "--threads=1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        guard = Timer(100, process.kill)
        guard.start()
        told = next((line for line in process.stderr if "so far" in line), "")
        guard.cancel()
        process.kill()
    assert told.startswith("fastsearch: b2 b4: so far win in at most ")
    assert "--time" in told and "--weak" in told


def test_a_file_may_name_its_rules(run_cli):
    options, text = ("solve", "--file", "-", "--json"), "# rules: 3x3:3d\nb2 a2\n"
    assert [a["in"] for a in answers(run_cli(*options, input=text))] == [3]
    assert "rules are 3x3:3d, not four" in run_cli(*options, "--rules", "four", input=text).stderr
