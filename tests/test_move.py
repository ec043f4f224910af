import pytest

from fastsearch.core.errors import MalformedMoveError
from fastsearch.core.move import Move, moves_in
from fastsearch.core.rules import FOUR, THREE


@pytest.mark.parametrize(
    "text",
    [
        *("b3", "B3", " b 3\r\n", "b3.", "(2,3)", "( 2, 3 )", "2,3", "2 3", "b3 (2,3)"),
        *("\uff42\uff13", "\ufeffb3", "b\u00a03\u200b"),
    ],
)
def test_a_move_is_read_as_people_type_it(text):
    assert Move.parse(text, THREE) == Move.at(1, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "not a row letter") for text in ("", "3b", "bb", "b3 c4", "23", "b" + "9" * 5000)),
        *((text, "runs from a1 to d4") for text in ("e1", "a5", "a0", "(0,1)", "(5,1)", "b33")),
        ("b3 (3,2)", "two different cells"),
    ],
)
def test_a_bad_move_is_refused_with_its_cause(text, cause):
    with pytest.raises(MalformedMoveError, match=cause) as error:
        Move.parse(text, THREE)
    assert len(str(error.value)) < 120


def test_every_cell_prints_as_it_is_read():
    moves = moves_in(FOUR.board)
    assert [Move.parse(str(move)) for move in moves] == list(range(64))
    assert f"{moves[36]:>3}|{moves[36]!r}" == " e5|Move.parse('e5')"


def test_a1_is_not_taken_for_no_move():
    assert (Move.parse("a1") or None) == 0
