"""Every line that might hold a stone or a move is accounted for."""

import pytest

from fastsearch import THREE, FastsearchError, Position, Side
from fastsearch.arena.rulings import Ruling
from fastsearch.records.gamefile import load_game, parse_record
from fastsearch_cli.arguments import read_position, read_record
from tests.records.test_transcripts import GAMES, G, boards


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("inner-grid.txt", "b2 a1 b3 b1 b4"),
        ("variations.pgn", G),
        ("two-word-names.txt", "d4 c3 d5 d6"),
    ],
)
def test_a_file_that_is_read_without_a_notice(name, moves):
    record = load_game(GAMES / name)
    assert (str(record.position), record.notices) == (moves, ())


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("zero-for-o.txt", "line 13: '0 - - -' looks like part of a board"),
        ("one-column.csv", "the second player's moves are missing"),
        ("other-encoding.txt", "save it as UTF-8"),
        ("hex-board.txt", "line 4: .* looks like part of a board.* as in A - X O -"),
        ("digit-board.txt", "line 1: .* looks like part of a board.* as in A - X O -"),
        ("abridged.txt", "line 36: the board adds d3 d5 d6 h8.* as in d4 c3 d5"),
    ],
)
def test_a_file_that_is_refused_with_its_cause(name, message):
    with pytest.raises(FastsearchError, match=message):
        load_game(GAMES / name)


@pytest.mark.parametrize(
    "text",
    [
        (GAMES / "stones-by-side.txt").read_text(),
        "O: d4, e5, b2\nX: c3, c4, f6",
        "X c3 c4 f6; O d4 e5 b2",
        "X,c3,c4,f6\nO,d4,e5,b2",
        "Player X moves: c3 c4 f6\nPlayer O moves: d4 e5 b2",
        "X:\nc3 c4 f6\nO:\nd4 e5 b2",
        "First: c3 c4 f6\nSecond: d4 e5 b2",
        "You: c3 c4 f6\nComputer: d4 e5 b2",
    ],
)
def test_stones_by_side_keep_their_sides(text):
    record = parse_record(text)
    assert (str(record.position), record.x_side) == ("c3 d4 c4 e5 f6 b2", Side.FIRST)
    assert "listed by side" in record.notices[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X: d4 d5 d3", "d5 is marked as out of turn"),
        ("X: d4 d5 d3 d2\nO: c3", "out of turn"),
        ("X\nd4\nd5\nO\nc3\nd6", "line 3: d5 is marked as out of turn"),
        ("Your move: d4\nYour move: d5", "line 2: d5 is marked as out of turn"),
        ("Ann: d4\nAnn: d5", "line 2: d5 is marked as out of turn"),
        ("Ann played d4\nBo played c3\nIf Bo played d5", "line 3: d5 is a move of 'if bo'"),
        ("Round,Ann,Bo\n1,d4,\n2,d5,", "the second player's moves are missing"),
        ("Round,Player,Computer\n1,d4,\n2,d5,", "the second player's moves are missing"),
        ("Round,Move,Reply\n1,d4,cs", "the second player's moves are missing"),
        ("Round First Second\n1     d4\n2     d5", "the second player's moves are missing"),
        ("Round,First,Second\n1,d4,c3\n2,,d6", "is a move missing"),
        ("Round,O,X\n1,c3,d4\n2,d6,d5,!!x\n3,h8,d3", "line 3: .* is not a row of the table"),
        ("Round 1: d4 c3\nRound 3: d3 h8", "line 2: d3 is numbered 3"),
        ("1. d4 c3 a1\n2. d5 d6", "line 2: d5 is numbered 2 but is the reply of round 2"),
        ("X,O\nd4,c3\n#NAME?,#NAME?\ne4,c4", "line 3: a move is missing from this row"),
        ("Move,Time\nd4,1\n,2\n,3\ne4,1", "line 3: a move is missing from this row"),
        ("Player,Row,Col\nX,4,4\nO,3,3\nX,4,5", "line 1: the rows and the columns are given"),
        ("d4\nc3\nh8\nundo\nd5", "line 4: illegal move 'undo'"),
        ("X: d4\nO: c3\nYour move: take back\nX: d5", "line 3: illegal move"),
        ("d4\nc3\npass\nd6", "line 3: illegal move 'pass'"),
        ("d4 \u04413", "Cyrillic"),
        ("{\\rtf1\\ansi{\\fonttbl}\nd4 c3}", "save it as plain text"),
        ("Time,Move\n2026-10-01 14:03,c3\n2026-10-01 14:02,d4", "line 1: .* sort the rows"),
        ("d4 c3 2 d6", "illegal move '2'"),
        ("d4 {good c3 {bad} d5", "never closed"),
        (boards(G, 1).replace("X", "\u25cf"), "line 5: .* looks like part of a board"),
        ('{"moves": ["d4", "", "d5"]}', "not a cell"),
        ("- - - -\n- X - -\n- - - -\n- - - -\n\n- - - -\n- X Q -\n- - - -\n- - - -\n", "line 7"),
    ],
)
def test_what_would_be_another_game_is_refused(text, message):
    with pytest.raises(FastsearchError, match=message):
        parse_record(text)


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("d4 c3 ... d3 h8", "line 1: skipped '...'"),
        ("d4 c3 d5\n\ne5 a1", "line 3: the game is taken to go on with e5"),
        ("1. d4 c3\n-----\ne5 a1 e4 a2", "line 3: the game is taken to go on with e5"),
        ("X: d4\nO: c3\n\n===\nX: e5\nO: a1", "line 5: the game is taken to go on"),
        ("First,Second\nd4,c3\n,\ne5,a1", "line 4: the game is taken to go on"),
        ("d4 d5 d3\nc3 d6 h8", "line 2: this row is taken to follow"),
        ("d4,d5,d3,d2\nc3,d6,h8,", "line 2: this row is taken to follow"),
        ("Zeit,Move\n1:01,e1\n1:00,d6\n12:59,d5\n12:58,c3\n12:9,d4", "'Zeit' runs backwards"),
        ("Time      Move\n14:03:10  c3\n14:02:55  d4", "'Time' runs backwards"),
        ("First,Second,Elapsed\nd5,d6,10.5\nd4,c3,9.75", "'Elapsed' runs backwards"),
        ("When,Move\n1 min ago,c3\n2 min ago,d4", "'When' runs backwards"),
        ("[(3, 3), (2, 2)]", "counted from 1"),
        ("X - - -   X - - -\n- - - -   - O - -\n" + "- - - -   - - - -\n" * 2, "to the right"),
        ("d4\nc3\n#N/A\n#N/A\ne4", "line 3: skipped '#N/A'"),
        ("d4 c3 #5 d6", "line 1: skipped 'Comment: #5 d6'"),
        ("White: Ann\nBlack: Bo\n1. d4 c3", "line 2: skipped 'Black: Bo'"),
        ("d4 c3 1-0 e5 d5", "the moves go on after the result"),
        ('[Moves "d4 c3"]\nd5 d6', "line 1: skipped the tag moves"),
        ("Round,Ann,Bo\n1,c3,d4\n2,,d5", "by the gap in the table, 'Bo' moved first"),
        (boards(G, 1, 2, 2), "line 19: the last board adds no stone"),
        (boards(G, 1).replace("H -", "H *"), "'*' on this board is taken for an empty cell"),
        (boards(G, 1, 2) + "I play e1\n" + boards(G, 3), "line 19: skipped 'e1'"),
        ('[White "Ann"]\nd4 c3\n' + boards(G, 3), "the boards are skipped"),
    ],
)
def test_what_may_be_left_out_is_noticed(text, notice):
    assert any(notice in each for each in parse_record(text).notices)


@pytest.mark.parametrize(
    "text",
    [
        "1. d4 c3\n\n2. d5 d6",
        "d4\n\nc3\n\nd5\n\nd6",
        "Time,Move\n9:58,d4\n9:59,c3\n10:00,d5\n10:00,d6",
        "Time left,Move\n5:00,d4\n4:58,c3\n4:50,d5\n4:41,d6",
    ],
)
def test_a_layout_that_leaves_no_doubt(text):
    record = parse_record(text)
    assert (str(record.position), record.notices) == ("d4 c3 d5 d6", ())


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("1. d4 c3 2. d5 resigns", "1-0"),
        ("d4 c3 d5\nX resigns", "0-1"),
        ("O: d4\nX: c3\nX: resigns", "1-0"),
        ('[Result "0-1"]\n1. d4 c3', "0-1"),
        ("d4 c3 draw", "1/2-1/2"),
        ("first: Ann\nsecond: Bo\nending: Bo resigned\nd4 c3", "1-0"),
        ("ending: the result is given as 1-0\nd4 c3", "1-0"),
        ("ending: Zed resigned\nd4 c3", None),
    ],
)
def test_a_stated_result_is_entered(text, result):
    game = parse_record(text)
    if result is None:
        with pytest.raises(FastsearchError, match="needs its result"):
            Ruling(1, None, by_hand=game)
    else:
        assert Ruling(1, None, by_hand=game).apply("Ann", "Bo", None).result == result
        assert Ruling(1, "Bo", by_hand=game).apply("Ann", "Bo", None).result == "0-1"


MIDWAY = "  1 2 3 4\nA\nB    X\nC\nD\n"


@pytest.mark.parametrize(
    "text",
    [
        MIDWAY,
        "1 2 3 4\nA\nB   X\nC\nD\n",
        " 1 2 3 4\nA\nB X\nC\nD\n",
        "  1 2 3 4\nA - - - -\nB - X -\nC - - - -\nD - - - -\n",
        ",1,2,3,4\nA,,,,\nB,,,X,\nC,,,,\nD,,,,\n",
        "| |1|2|3|4|\n|A|||||\n|B|||X||\n|C|||||\n|D|||||\n",
    ],
    ids=["midway", "indent lost", "spaces merged", "cell lost", "csv", "markdown"],
)
def test_a_stone_in_no_clear_column_is_refused(text):
    with pytest.raises(FastsearchError, match=r"line 1: the column of the stone near b. is unc"):
        parse_record(text)


def test_a_stone_in_no_clear_column_counts_if_its_cell_is_named():
    assert str(parse_record(f"What now? b2\n{MIDWAY}").position) == "b2"
    with pytest.raises(FastsearchError, match="unclear"):
        parse_record(f"What now? b3\n{MIDWAY}")


@pytest.mark.parametrize(
    "text",
    [
        "  4 3 2 1\nA - - - -\nB - X - -\nC - - - -\nD - - - -\n",
        "4 - - - -\n3 - X - -\n2 - - - -\n1 - - - -\n  a b c d\n",
        "1 - - - -\n2 - - - -\n3 - - X -\n4 - - - -\n  d c b a\n",
        ";1;2;3;4\nA;-;-;-;-\nB;-;-;X;-\nC;-;-;-;-\nD;-;-;-;-\n",
    ],
)
def test_the_labels_of_the_columns_are_obeyed(text):
    assert str(parse_record(text).position) == "b3"


def test_the_text_may_say_that_o_is_to_move():
    record = parse_record(boards(G, 4) + "O to move")
    assert record.x_side is record.position.turn.other


@pytest.mark.parametrize("text", ["Match,Move\nA,a1\nB,d4\nB,c3", "a1\nSecond game\nd4 c3"])
def test_two_unfinished_games_stay_apart(text):
    assert str(parse_record(text).position) == "d4 c3"


def test_each_sign_keeps_its_side_from_board_to_board():
    text = boards(G, *range(1, 8)).replace("X", "K").replace("O", "P")
    assert str(parse_record(text).position) == G


def test_the_game_argument_is_typed_or_a_file(tmp_path):
    typed = read_record(["1. e5 d5 2. e4 e3 1-0"], None)
    assert (str(typed.position), typed.ending) == ("e5 d5 e4 e3", "the result is given as 1-0")
    (tmp_path / "my games").write_text("rules: three\nb2\n\nrules: three\nc3")
    assert read_position([f"{tmp_path / 'my games'}:1"], None) == Position.parse("b2", THREE)
    with pytest.raises(FastsearchError, match="is a move missing"):
        read_record(["1. e5 2. e4 e3"], None)
    with pytest.raises(FileNotFoundError):
        read_record(["games/missing"], None)
