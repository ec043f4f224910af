import os
import re
import shlex
import sys

import pexpect
import pytest

from fastsearch import Info, Position, Result, Value
from fastsearch.records.gamefile import load_game
from fastsearch_cli.display import render

pytestmark = pytest.mark.posix
PROMPT = "Choose your next move: "
STYLE = re.compile(r"\x1b\[[0-9;]*m")


@pytest.fixture
def spawn(tmp_path, engine):
    children = []

    def spawn(*args, start=("--hash", "1", "--threads", "1"), **variables):
        command = ["-m", "fastsearch_cli", *start, *args]
        env = {
            **os.environ,
            "TERM": "xterm",
            "NO_COLOR": "",
            "FASTSEARCH_GAMES": "kept",
            **variables,
        }
        children.append(
            pexpect.spawn(
                sys.executable, command, cwd=tmp_path, env=env, encoding="utf-8", timeout=120
            )
        )
        return children[-1]

    yield spawn
    for child in children:
        child.close(force=True)


def answer(child, prompt, typed):
    child.expect_exact(prompt)
    child.sendline(typed)
    return child.before


def exit_code(child):
    child.expect(pexpect.EOF)
    return child.wait()


def test_a_verdict_a_last_save_and_another_game(spawn, tmp_path):
    (tmp_path / "old").write_text("e5")
    child = spawn("--time", "5", "--first", "computer", "--moves", "e4 a1 e5 h8")
    shown = answer(child, PROMPT, "a3")
    assert "I win in 1." in shown
    assert re.search(r"\rproven \| win in 2 \| [\d.]+M nodes/s \| e[36]", STYLE.sub("", shown))
    assert "Computer wins!" in answer(child, "Play again?", "save old")
    answer(child, "Replace old?", "n")
    answer(child, "Play again?", "save new")
    answer(child, "Play again?", "y")
    answer(child, "go first?", "y")
    assert "X" not in answer(child, PROMPT, "qu\t")
    assert exit_code(child) == 0
    assert (tmp_path / "old").read_text() == "e5"
    assert load_game(tmp_path / "new").position.winner == "x"


def test_hints_come_in_grades_and_why_steps_through_the_line(spawn):
    child = spawn(
        "--opponent", "beginner", "--first", "human", "--moves", "e4 a1 e5 h8", NO_COLOR="1"
    )
    assert "How long" not in answer(child, PROMPT, "hint")
    assert "Hint: Look for a fork: one move that makes two threats." in answer(
        child, PROMPT, "hint"
    )
    assert re.search(r"Hint: e[36] \(win in 2\) makes a fork", answer(child, PROMPT, "why"))
    assert "O to move wins in 2." in answer(child, "[1/4]", "")
    assert re.search(r"E( +-)+ +!  O  O  O  !", answer(child, "[2/4]", "b"))
    answer(child, "[1/4]", "e3")
    assert "3. e3 e2" in answer(child, PROMPT, "quit")


def test_the_closing_prompt_reviews_retries_undoes_and_fixes(spawn, tmp_path):
    (tmp_path / "game").write_text("e4 a1 e5 a2 h8 a3 h1")
    child = spawn("--opponent", "beginner", "--first", "human", "--load", "game", NO_COLOR="1")
    assert "Computer wins!" in answer(child, "Play again?", "why")
    assert "h1 loses in 1 for O." in answer(child, "q done", "review")
    assert re.search(r"4\. O h1\?\? .*human \(O\) moved first", answer(child, "[1/9]", "m"), re.S)
    answer(child, "q done", "retry")
    assert "Back in round 4, where h1 threw away a" in answer(child, PROMPT, "redo")
    assert "Computer wins!" in answer(child, "Play again?", "undo")
    assert "3. h8 a3\r\n" in answer(child, PROMPT, "resign")
    answer(child, "Play again?", "n")
    assert exit_code(child) == 0
    assert "fastsearch review kept" in child.before


def test_a_draw_is_offered_once_no_line_is_open(spawn):
    dead = "--rules", "3x3:3d", "--moves", "b2 a1 a2 c2 b1 b3 c3 a3"
    child = spawn("--opponent", "human", *dead)
    assert "Type draw to end the game" in answer(child, PROMPT, "draw")
    assert "Draw!" in answer(child, "Play again?", "n")


def test_a_finished_game_is_not_written_over(spawn, tmp_path):
    child = spawn("--opponent", "beginner", "--first", "human")
    for typed in ("e5", "resign"):
        answer(child, PROMPT, typed)
    child.expect_exact("Play again?")
    [kept] = (tmp_path / "kept").glob("*.txt")
    child.sendline("undo")
    again = spawn("--load", str(kept))
    for each in (child, again):
        answer(each, PROMPT, "d4")
        answer(each, PROMPT, "quit")
    assert (load_game(kept).position.stones, load_game(kept).ending) == (2, "human resigned")


def test_a_typo_that_ended_the_game_is_fixed(spawn):
    child = spawn("--opponent", "beginner", "--first", "human", "--moves", "e1 h1 e2 h3 e3 h5")
    answer(child, PROMPT, "e4")
    assert "You win!" in answer(child, "Play again?", "fix 4 d4")
    assert "My current move is: e4" in answer(child, PROMPT, "quit")


def test_a_killed_game_is_resumed_and_leaving_prints_how(spawn, tmp_path):
    child = spawn("--opponent", "beginner", "--first", "human", "--time", "0.7")
    answer(child, PROMPT, "e5")
    child.expect_exact(PROMPT)
    child.terminate(force=True)
    [kept] = (tmp_path / "kept").glob("*.txt")
    by_habit = spawn("--opponent", "beginner")
    assert "play --resume" in answer(by_habit, "go first?", "y")
    answer(by_habit, PROMPT, "c3")
    answer(by_habit, PROMPT, "quit")
    assert exit_code(by_habit) == 0
    child = spawn("--resume")
    assert re.search(r"also unfinished.*--load.*1\. e5 a1", answer(child, PROMPT, "h8"), re.S)
    answer(child, PROMPT, "quit")
    assert exit_code(child) == 0
    words = shlex.split(child.before.splitlines()[-1])
    assert words[:6] == ["fastsearch", "play", "--load", f"kept/{kept.name}", "--time", "0.7"]
    assert "2. h8 a2" in answer(spawn(*words[1:], start=()), PROMPT, "quit")


def test_an_announced_win_outlasts_a_crash_and_needs_no_time(spawn):
    hard = "--moves", "a2 a6 d4 a4", "--first", "computer", "--time", "30"
    child = spawn(*hard, start=("--threads", "1"), NO_COLOR="1")
    child.expect_exact(PROMPT)
    announced = int(re.search(r"win in \D*(\d+)", child.before)[1])
    child.terminate(force=True)
    child = spawn("--resume", "--time", "0.01", NO_COLOR="1")
    answer(child, PROMPT, "c5")
    assert int(re.search(r"win in \D*(\d+)", answer(child, PROMPT, "quit"))[1]) < announced


def test_a_folder_that_cannot_be_written_does_not_stop_the_game(spawn, tmp_path):
    (tmp_path / "kept").touch()
    child = spawn("--opponent", "beginner", "--first", "computer")
    assert "The game is not kept in" in answer(child, PROMPT, "e5")
    assert "not kept" not in answer(child, PROMPT, "quit")
    assert exit_code(child) == 0
    assert "saved" not in child.before


def test_no_color(spawn):
    child = spawn("--time", "0.05", "--first", "computer", NO_COLOR="1")
    shown = answer(child, PROMPT, "quit")
    assert "My current move" in shown
    assert not STYLE.search(shown)


def test_ctrl_c_ends_a_search_quietly(spawn):
    child = spawn("--time", "30", "--first", "computer", "--moves", "a4 h5", "--no-book")
    child.expect_exact("nodes/s")
    child.sendintr()
    assert exit_code(child) == 130
    assert "Traceback" not in child.before
    assert "My current move" not in child.before


@pytest.fixture
def on_terminal(monkeypatch):
    def switch(lines):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        for name, value in {"TERM": "xterm", "NO_COLOR": "", "LINES": str(lines)}.items():
            monkeypatch.setenv(name, value)

    return switch


def test_colour_marks_the_last_move_and_the_line_and_changes_no_character(on_terminal):
    position = Position.parse("h8 a1 e1 a3 e2 a5 e3 a7 e4")
    plain = render.screen(position)
    on_terminal(lines=24)
    painted = render.screen(position)
    assert STYLE.sub("", painted) == plain
    assert painted.count("\x1b[7m") == 1
    assert painted.count("\x1b[92m") == 4


def test_the_longest_game_fits_80_by_24(on_terminal):
    cells = Position().legal_moves()
    x, o = ([c for c in cells if (c.row + c.column) % 2 == parity] for parity in (0, 1))
    position = Position.parse(" ".join(f"{a} {b}" for a, b in zip(x, o, strict=True)))
    plain = render.screen(position)
    on_terminal(lines=24)
    lines = STYLE.sub("", render.screen(position)).split("\n")
    assert len(lines) <= 19
    assert max(map(len, lines)) < 80
    assert " ".join(lines).split() == plain.split()


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (Value(Result.WIN, 5, exact=True), "I win in 4."),
        (Value(Result.WIN, 9), "I win in at most 8."),
        (Value(Result.LOSS, 3, exact=True), "You can win in 3."),
        (Value(Result.DRAW, exact=True), "With best play, this is a draw."),
        (Value(estimate=900), "Nothing is proven; my estimate is +900. (depth 3, 0.0M nodes/s)"),
    ],
)
def test_verdicts(value, words):
    assert render.verdict(Info(3, value, (), 0, 0)) == words
