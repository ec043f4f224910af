import json

import pytest

from fastsearch import Position

PLENTY = ("--time", 600, "--threads", 1)


def test_json_has_the_fields_of_solve_and_a_line_to_the_winning_stone(call_cli):
    found = json.loads(call_cli("explain", "e5 d5 e4 e3", "--json", *PLENTY).stdout)
    assert list(found)[:7] == ["position", "result", "in", "exact", "best", "nodes", "seconds"]
    assert list(found.values())[1:5] == ["win", 5, True, "d4"]
    assert found["line"][0]["reason"] == "prepares a fork at c4 or f4"
    end = Position.parse(" ".join([found["position"], *(step["move"] for step in found["line"])]))
    assert (end.winner, end.stones) == ("x", 13)
    assert [defence["move"] for defence in found["defences"]["tried"]] == ["c4", "f4"]


def test_json_of_a_draw_has_the_pairing_at_the_end_of_its_line(call_cli):
    found = json.loads(call_cli("explain", "b2 d4 d3 e3", "--json", *PLENTY).stdout)
    moves = [step["move"] for step in found["line"]]
    pairing, *_ = found["pairings"]
    assert (found["best"], pairing["position"]) == (moves[0], " ".join(["b2 d4 d3 e3", *moves]))
    assert {pairing["side"], found["attacker"]} == {"x", "o"}
    assert found["tempting"]["result"] == "loss"


def test_a_move_of_a_saved_game_is_refuted_and_drawn(call_cli, tmp_path):
    (game := tmp_path / "game").write_text("rules: 3x3:3d\nb2 a2 a1 c3 b1 b3 c1")
    image = tmp_path / "why.svg"
    output = call_cli("explain", game, "--move", "A2", "--image", image, *PLENTY).stdout
    assert "a2 loses in 3 for O." in output.splitlines()[0]
    assert " 6. X " in output
    assert "a2 loses in 3 for O." in image.read_text(encoding="utf-8")


def test_a_draw_shows_what_holds_and_its_pairing(call_cli, tmp_path):
    image = tmp_path / "draw.svg"
    output = call_cli("explain", "a1 c3", "--rules", "5x5:4", "--image", image, *PLENTY).stdout
    for text in (output, image.read_text(encoding="utf-8")):
        assert "X holds the draw with any move." in text
        assert "X cannot win against this pairing." in text
    assert max(map(len, output.splitlines())) < 80


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["e5", "--move", "e5"], "--move: e5 is already taken"),
        (["e5", "--move", "z"], "--move: 'z' is not a row letter"),
        (["e5 e9"], "e9 is off the board"),
        (["a1 b1 a2 b2 a3 b3 a4"], "already over"),
    ],
)
def test_bad_input_gets_one_line(call_cli, args, cause):
    result = call_cli("explain", *args)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr
