import io
import json
import sys

import pytest

from fastsearch import Move, Position, Record
from fastsearch.coach.puzzles import Puzzle
from fastsearch.game.kept import keep_game, new_file
from fastsearch_cli.main import run


def test_json_repeats_for_a_seed_and_asks_nothing(call_cli):
    first, again = (
        call_cli("puzzle", "--win-in", 4, "--count", 3, "--seed", 1, "--json") for _ in "12"
    )
    assert first.stdout == again.stdout
    puzzles = [json.loads(line) for line in first.stdout.splitlines()]
    assert [puzzle["in"] for puzzle in puzzles] == [4, 4, 4]
    assert all(Position.parse(puzzle["position"]).play(puzzle["best"]) for puzzle in puzzles)


@pytest.fixture
def attempt(monkeypatch, capsys):
    puzzle = Puzzle(Position.parse("d4 b2 d5 d6 b4 d2 h8 h1"), 2, Move.parse("c4"))
    monkeypatch.setattr(
        "fastsearch_cli.commands.puzzle.make_puzzles", lambda *_: iter([puzzle] * 2)
    )

    def attempt(typed, count=1):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        assert run(["puzzle", "--count", str(count)]) == 0
        return capsys.readouterr().out

    return attempt


def test_the_engine_defends_until_it_is_beaten(attempt):
    output = attempt("c4\ne4\n")
    assert "Right: c4 makes a fork" in output
    assert "The engine answers a4." in output
    assert output.endswith("You solved 1 of 1 without a slip or a hint.\n")


def test_a_wrong_move_is_explained_without_giving_the_answer_away(attempt):
    output = attempt("d4\nh2\n")
    assert "Move already taken!" in output
    assert "No: h2 does not win in 2." in output
    assert "h2 loses in 2 for X." in output
    assert "c4 wins" not in output
    assert "Try again" in output


def test_hints_come_in_grades_and_the_solution_on_request(attempt):
    output = attempt("hint\nhint\nshow\nskip\n", count=2)
    assert output.index("Hint: Look for a fork") < output.index("Hint: c4 makes a fork")
    assert "X to move wins in 2." in output
    assert output.endswith("You solved 0 of 2 without a slip or a hint.\n")


def test_a_defence_is_solved_by_its_one_move(monkeypatch, capsys):
    args = ["puzzle", "--defend", "--seed", "1", "--count", "1"]
    assert run([*args, "--json"]) == 0
    puzzle = json.loads(capsys.readouterr().out)
    assert (puzzle["in"], puzzle["saves"]) == (0, [puzzle["best"]])
    moves = map(str, Position.parse(puzzle["position"]).legal_moves())
    wrong = next(move for move in moves if move != puzzle["best"])
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{wrong}\n{puzzle['best']}\n"))
    assert run(args) == 0
    output = capsys.readouterr().out
    assert f"No: {wrong} does not hold the draw." in output
    assert f"Solved: {puzzle['best']}" in output


def test_puzzles_from_ones_own_games(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("FASTSEARCH_GAMES", str(tmp_path))
    game = Position.parse("e1 a1 e2 a2 e3 a3 h8 a4")
    keep_game(new_file(), Record(game, "human", "engine", given=6))
    monkeypatch.setattr(sys, "stdin", io.StringIO("e4\n"))
    assert run(["puzzle", "--mine"]) == 0
    output = capsys.readouterr().out
    assert "O to move and win in 1." in output
    assert "No further mistake was found in your kept games.\nYou solved 1 of 1" in output
