import json

import pytest

from fastsearch import Position, Record, ReviewedMove, Value
from fastsearch.coach.review import Review
from fastsearch_cli.display.reviewed import tell_review

GAME = "e5 d5 e4 e3 f4 d4 e6 e7 g4 h4 d6 d3 d2 c3 f3 b3"


def test_the_standard_game(call_cli, tmp_path):
    image = tmp_path / "game.svg"
    result = call_cli("review", "-", "--json", "--time", 0.3, "--image", image, input=GAME)
    review = json.loads(result.stdout)
    moves = review["moves"]
    assert ([move["move"] for move in moves], review["winner"]) == (GAME.split(), "o")
    assert (moves[4]["round"], moves[4]["best"], moves[4]["before"]["in"]) == (3, "d4", 5)
    assert "a win in 5 (d4)" in moves[4]["comment"]
    assert (moves[6]["after"]["result"], moves[6]["after"]["in"]) == ("loss", 5)
    assert [(m["after"]["in"], m["verdict"]) for m in moves[7::2]] == [
        (left, None) for left in (5, 4, 3, 2, 1)
    ]
    assert ">16<" in image.read_text()


def test_the_table(call_cli):
    lines = call_cli("review", "-", "--rules", "3x3:3d", input="b2 a2").stdout.splitlines()
    assert lines[:2] == ["Move         Before        After", " 1. X b2     draw          draw"]
    assert lines[2].startswith("    O a2??   draw          loss in 3     throws away a draw (")
    assert lines[4].startswith("Unfinished.")


@pytest.mark.parametrize(
    ("game", "summary"),
    [
        ("a1 a2 c1 b1 b2 a3 c3", "X had a win in 3 at 2. c1, and played it perfectly."),
        ("a1 a2 c1 a3 b2 b3 b1", "X had a win in 3 at 2. c1, and won."),
    ],
)
def test_the_summary_tells_where_the_win_began(call_cli, game, summary):
    assert summary in call_cli("review", "-", "--rules", "3x3:3d", input=game).stdout


def test_an_unproven_value_says_so(capsys):
    game = Position.parse("a2")
    move = ReviewedMove(Position(), game.history[0], Value(estimate=9), Value(estimate=5), None)
    tell_review(Review(Record(game), [move]))
    output = capsys.readouterr().out
    assert output.splitlines()[1].split()[-1].startswith("~")
    assert "not proven" in output


def test_an_illegal_move_is_named_with_its_line(call_cli):
    result = call_cli("review", "-", input="1. e5 d5\n2. e5")
    assert result.returncode == 2
    assert "line 2" in result.stderr


def test_the_players_have_their_names_and_letters(call_cli):
    game = "rules: 3x3:3d\nfirst: human\nsecond: [red]\x1b[2Jbot\na1 b2 a2 a3 b1 c1"
    output = call_cli("review", "-", input=game).stdout
    assert " 3. O b1??" in output
    assert "human (O) moved first, against [red]bot (X)." in output


@pytest.mark.parametrize("moves", ["-", "b2"])
def test_a_forfeit_has_its_reason(call_cli, moves):
    game = {"first": "A", "second": "B", "rules": "3x3:3d", "moves": moves, "result": "1-0"}
    result = call_cli("review", "-", input=json.dumps(game | {"forfeit": "crash: \x1b[2J"}))
    assert "B forfeited: crash: ?[2J." in result.stdout
    assert "Unfinished" not in result.stdout


def test_notices_go_to_standard_error(call_cli):
    result = call_cli("review", "-", "--rules", "3x3:3d", "--json", input="My game\nb2")
    assert "line 1: skipped 'My game'" in result.stderr
    assert json.loads(result.stdout)["moves"][0]["letter"] == "X"


def test_an_imposed_opening_is_the_start(call_cli):
    game = '[FEN "startpos moves b2 a2"]\n\n1. a1 c3'
    review = json.loads(call_cli("review", "-", "--rules", "3x3:3d", "--json", input=game).stdout)
    assert (review["start"], [move["move"] for move in review["moves"]]) == ("b2 a2", ["a1", "c3"])


def test_the_moves_may_be_typed_after_the_command(call_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def review(*words):
        return call_cli("review", *words, "--rules", "3x3:3d", input="b2 a2")

    table = review("-").stdout
    assert "a2??" in table
    assert review("b2", "a2").stdout == review("B2 a2").stdout == table
    (tmp_path / "b2").write_text("b2 a2")
    assert review("./b2").stdout == table
    assert "for the file, write ./b2" in review("b2").stderr
    assert "taken" in review("b2", "b2").stderr
    assert "missing: No such file" in review("missing").stderr
