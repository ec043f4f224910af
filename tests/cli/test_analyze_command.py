import json

import pytest

from fastsearch import THREE, Position, Result, Value
from fastsearch.players.textbook import h
from fastsearch_cli.display.labels import short_value
from fastsearch_cli.main import run


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Value(Result.WIN, 5, True), "W5"),
        (Value(Result.LOSS, 12), "L<=12"),
        (Value(Result.DRAW, exact=True), "D"),
        (Value(estimate=0), "~+0"),
        (Value(estimate=-3000), "~?"),
    ],
)
def test_a_cell_tells_proofs_from_bounds_and_estimates(value, text):
    assert short_value(value) == text


def test_the_board_shows_every_cell(call_cli):
    lines = call_cli("analyze", "b2", "--rules", "3x3:3d", "--time", 60).stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[:6]] == [
        *("1 2 3", "A D L3 D", "B L3 X L3", "C D L3 D"),
        *("", "O to move: draw"),
    ]
    assert lines[6].startswith("Best line: ")


def test_json_and_image(call_cli, tmp_path):
    image = tmp_path / "board.svg"
    result = call_cli("analyze", "e5 d5 e4 e3", "--nodes", 300_000, "--json", "--image", image)
    analysis = json.loads(result.stdout)
    moves = analysis["moves"]
    assert len({move["move"] for move in moves}) == 60
    assert analysis["best"] == analysis["line"][0] == moves[0]["move"]
    assert analysis["result"] == moves[0]["result"] == "win"
    assert all((move["estimate"] is None) == (move["result"] != "unknown") for move in moves)
    assert "X (black) to move: win in" in image.read_text()


@pytest.mark.parametrize(("image", "cause"), [("a.jpg", ".png or .svg"), ("no/a.png", "no folder")])
def test_a_bad_image_name_is_refused_before_the_search(call_cli, image, cause):
    result = call_cli("analyze", "e5", "--time", 1000, "--image", image)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_saved_game_is_analyzed_with_its_rules_and_letters(call_cli, tmp_path):
    (tmp_path / "game").write_text("rules: 3x3:3d\nfirst: human\nsecond: engine\nb2 a2")
    output = call_cli("analyze", tmp_path / "game", "--time", 60).stdout
    assert "O to move: win in 3" in output
    assert "no-such.txt: No such file" in call_cli("analyze", "no-such.txt").stderr


def test_a_file_gets_an_object_a_position(call_cli, tmp_path):
    (file := tmp_path / "positions.txt").write_text("b2\nb2 b2\nb2 a2\n")
    options = "--file", file, "--rules", "3x3:3d", "--weak", "--nodes", 10**7, "--json"
    result = call_cli("analyze", *options)
    first, second = map(json.loads, result.stdout.splitlines())
    assert {m["move"] for m in first["moves"] if m["result"] == "draw"} == {"a1", "a3", "c1", "c3"}
    assert (second["position"], second["result"], result.returncode) == ("b2 a2", "win", 2)
    assert "line 2: illegal move 2" in result.stderr


def test_at_depth_one_a_classic_players_score_is_h(call_cli):
    position = Position.parse("b2 a1 d4 b1", THREE)
    options = "--rules", "three", "--player", "Advanced", "--depth", 1, "--json"
    moves = json.loads(call_cli("analyze", position, *options).stdout)["moves"]
    won = {"c3": 30_000}
    assert {each["move"]: each["score"] for each in moves} == {
        str(move): h(position.play(move), position.turn) for move in position.legal_moves()
    } | won


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--player beginner", "advanced or master, not 'beginner'"),
        ("--player master --time 1", "takes no --time"),
        ("--depth 3", "go with --player"),
        ("e5 --file -", "not both"),
    ],
)
def test_options_that_do_not_go_together(capsys, args, cause):
    assert run(["analyze", *args.split()]) == 2
    assert cause in capsys.readouterr().err
