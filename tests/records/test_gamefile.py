import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsearch import FOUR, THREE, FastsearchError, Position, Rules, Side
from fastsearch.records.gamefile import format_record, load_game, parse_record, rounds
from fastsearch.records.record import Record
from fastsearch_cli.display.render import screen

MOVES = "e5 d5 e4 e3 f4 d4 e6 e7 g4 h4 d6 d3 d2 c3 f3 b3"
GAME = Position.parse(MOVES)
SCREEN = screen(GAME)
NUMBERED = "\n".join(rounds(GAME))
SAVED = format_record(Record(GAME, "engine", "human"))


def results(*games):
    usual = {"first": "", "second": "", "rules": "four", "opening": "-", "result": "1-0"}
    usual |= {"plies": 0, "slowest": [0, 0], "note": ""}
    lines = [{"format": "fastsearch-results", "version": 1}, *(usual | game for game in games)]
    return "".join(json.dumps(line) + "\n" for line in lines)


@st.composite
def games(draw):
    position = Position(draw(st.sampled_from([FOUR, THREE, Rules(3, 8, 5), Rules(7, 3, 4, True)])))
    for _ in range(draw(st.integers(0, 64))):
        if not position.is_over:
            position = position.play(draw(st.sampled_from(position.legal_moves())))
    return position


def test_the_saved_format():
    assert format_record(Record(Position.parse("b2 a1 c3", THREE), "human", "master")) == (
        "fastsearch game 1\nrules: three\nfirst: human\nsecond: master\n\n1. b2 a1\n2. c3\n"
    )


@settings(max_examples=30)
@given(games(), st.integers(0, 64))
def test_a_saved_game_reads_back(game, set_up):
    game = Position(game.rules, game.x, game.o, game.history[set_up:])
    record = parse_record(format_record(Record(game, "Ann Lee", "human")))
    assert record == Record(game, "Ann Lee", "human")
    assert record.position.history == game.history


@settings(max_examples=30)
@given(games(), st.sampled_from(Side), st.booleans())
def test_a_screen_reads_back_with_its_sides(game, computer, flattened):
    text = screen(game, computer)
    record = parse_record(" ".join(text.split()) if flattened else text, game.rules)
    assert record.position.history == game.history
    if game.stones:
        assert (record.first == "computer") == (computer is Side.FIRST)


FORMS = {
    **{repr(gap): MOVES.replace(" ", gap) for gap in (" ", ",", ", ", ";", "\t", "\n", "\xa0")},
    "upper case": SAVED.upper(),
    "rounds": NUMBERED,
    "tight rounds": NUMBERED.replace(". ", "."),
    "brackets": NUMBERED.replace(".", ")"),
    "numbered moves": "\n".join(f"{n}. {move}" for n, move in enumerate(MOVES.split(), 1)),
    "spreadsheet": "Round,X,O\n" + NUMBERED.replace(". ", ",").replace(" ", ","),
    "title": f"My e5 opening, game 2 of 2024-05-01\n\n{MOVES}",
    "title and signature": f"Against Ann\n{SAVED}",
    "label": f"Moves: {MOVES}",
    "comments": f"# a1 a2\n{MOVES} # a3",
    "ending": f"{MOVES}\nYou win!",
    "score": f"{MOVES} 0-1",
    "list": str(MOVES.split()),
    "screen": SCREEN,
    "flat screen": SCREEN.replace("\n", " "),
    "transcript": f"{screen(GAME.undo())}\nMy current move is: f3\nChoose: b3\n{SCREEN}\nYou win!",
    "JSON": json.dumps({"moves": MOVES.split()}, indent=2),
    "results": results({"number": 1, "moves": MOVES}) + '{"number": 2, "mov',
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_games_as_people_have_them(tmp_path, form, encoding, newline):
    (tmp_path / "game").write_text(FORMS[form], encoding=encoding, newline=newline)
    assert str(load_game(tmp_path / "game").position) == MOVES


def test_a_game_of_a_tournament_by_its_number(tmp_path):
    path = tmp_path / "results.jsonl"
    path.write_text(
        results(
            {"number": 2, "first": "A", "second": "B", "rules": "three", "moves": "b2 a1"},
            {"number": 1, "moves": "e5"},
        )
    )
    stored = load_game(f"{path}:2")
    assert (stored.position, stored.first, stored.second) == (Position.parse("b2 a1", THREE), *"AB")
    with pytest.raises(FastsearchError, match="holds 2 games: add :N"):
        load_game(path)
    with pytest.raises(FastsearchError, match="there is no game 3"):
        load_game(f"{path}:3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\ne5 d5\n\ne4 E5", "line 4: illegal move 'e5': e5 is already taken"),
        (f"{NUMBERED}\n9. a1", "line 9: illegal move 'a1': the game is already over"),
        ("e55 d5\ne4", "line 1: illegal move 'e55'"),
        ("ee5\nd5", "line 1: illegal move 'ee5'"),
        ("oops d5\ne4", "line 1: illegal move 'oops'"),
        ("e5 d5\nthen e4", "line 2: illegal move 'then'"),
        ("1. e5 d5\n4. e4 e3", "line 2: e4 is numbered 4 but falls in round 2"),
        (SCREEN.replace("f4 d4", "f4 d9"), "line 4: illegal move 'd9'"),
        (SCREEN.replace("8. f3 b3 wins", ""), "16 stones, does not match the 14 moves"),
        (screen(Position(Rules(5, 6, 4))), "the board is 5x6: give the rules"),
        (SAVED.replace("game 1", "game 2"), "format '2'"),
        (results({"moves": "e5"}).replace('"version": 1', '"version": 9'), "version '9'"),
        ("rules: 9x9:4\ne5", "outside the limits"),
        ("", "no moves found"),
        ("Dear diary", "no moves found"),
        ('{"moves": e5}', "line 1: the JSON is malformed"),
        pytest.param('{"a":' * 50_000, "line 1: the JSON is malformed", id="deep"),
        pytest.param("e5 " * 200_000, "at most 200,000 characters", id="long"),
        pytest.param("{}" * 200_000, "the JSON is malformed", id="many"),
    ],
)
def test_what_is_wrong_is_named(text, message):
    with pytest.raises(FastsearchError) as error:
        parse_record(text)
    assert message in str(error.value)


def test_rules_that_contradict_the_file_are_refused():
    with pytest.raises(FastsearchError, match="rules are four, not three"):
        parse_record(SAVED, THREE)


@given(st.text(' \n{}[]():,.#"-xoae159') | st.text())
def test_any_text_is_a_game_or_a_one_line_error(text):
    try:
        parse_record(text)
    except FastsearchError as error:
        assert "\n" not in str(error)


def test_results_of_any_size_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr("fastsearch.records.gamefile.MAX_FILE_BYTES", 10)
    (tmp_path / "results").write_text(results({"number": 1, "moves": MOVES}))
    assert load_game(tmp_path / "results").position == GAME
