import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsearch.core.errors import FastsearchError
from fastsearch.core.position import Position
from fastsearch.core.rules import Rules


@pytest.mark.parametrize(
    "text",
    [
        *("e5 d5 e4", " E5\tD5\r\nE4 ", "e5,d5, e4", "e5;d5;e4;", "e5-d5-e4", "e5d5e4"),
        *("1. e5 d5 2. e4", "1.e5 d5 2.e4.", "1) e5 d5 2) e4", "1: e5 1... d5 2: e4"),
        *("(5,5) (4,5) (5, 4)", "e5 (5,5) d5 (4,5) e4 (5,4)", "e5 (4,5) e4"),
        *("'e5 d5 e4'", "\u201ce5 d5 e4\u201d", '["e5", "d5", "e4"]', "\ufeffe5\u00a0d5 e4"),
        *("8/8/8/4o3/3xx3/8/8/8 o", "8/8/8/4O3/3XX3/8/8/8", "8/8/8/....o.../---xx---/8/8/8 o"),
    ],
)
def test_a_position_is_read_as_people_write_it(text):
    assert Position.parse(text) == Position().play("e5").play("d5").play("e4")


@pytest.mark.parametrize("text", ["-", "", " \u2013 ", "startpos", "8/8/8/8/8/8/8/8 x"])
def test_the_empty_board(text):
    assert str(Position.parse(text)) == "-"


def test_a_move_list_may_end_in_its_result():
    assert Position.parse("1. a1 b1 2. a2 b2 3. a3 b3 4. a4 wins").winner == "x"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("e5 e5", "move 2: e5 is already taken"),
        ("e5 d5 e9", "move 3: e9 is off the board"),
        ("e5 d5x", "move 2: 'd5x' is not a row letter"),
        ("e5 wins d5", "move 2: 'wins' is not"),
        ("a1 b1 a2 b2 a3 b3 a4 b4", "move 8: the game is already over"),
        ("1. ,", "holds no move"),
        ("8/8/8", "has 3 rows"),
        ("8/8/8/9/8/8/8/8", "row 4"),
        ("8/8/8/4q3/8/8/8/8", "row 4"),
        ("8/8/8/4o3/8/8/8/8", "x has 0 stones and o has 1"),
        ("8/8/8/4x3/8/8/8/8 x", "o is to move"),
        ("xxxx4/oooo4/8/8/8/8/8/8", "went on after x made a line"),
        ("xxxx4/8/xxxx4/8/ooo1ooo1/8/o7/8", "went on after x made a line"),
        ("e5 " * 1000, "at most 2000 characters"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(text, cause):
    with pytest.raises(FastsearchError, match=cause):
        Position.parse(text)


@given(st.sampled_from(["four", "three", "3x8:5", "7x4:4d"]), st.randoms(), st.integers(0, 64))
def test_both_written_forms_read_back(name, dice, length):
    position = Position(rules := Rules.parse(name))
    while position.stones < length and not position.is_over:
        position = position.play(dice.choice(position.legal_moves()))
    assert Position.parse(str(position), rules).history == position.history
    assert Position.parse(position.board_string(), rules) == position


@given(st.text("abxo0189/(),.- \n\u00b2\u0663") | st.text())
def test_any_text_is_a_position_or_a_one_line_error(text):
    try:
        position = Position.parse(text)
    except FastsearchError as error:
        assert str(error).isprintable()
    else:
        assert Position.parse(str(position)) == position
