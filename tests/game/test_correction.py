import pytest

from fastsearch import FastsearchError, Move, Position, Side
from fastsearch.game.correction import corrected

GAME = Position.parse("e1 a1 e2 a3 e3 a5 h8 a7 g8 b1")


def test_only_the_one_move_changes():
    fixed = corrected(GAME, Side.SECOND, 2, Move.parse("c3"))
    assert str(fixed) == "e1 a1 e2 c3 e3 a5 h8 a7 g8 b1"


def test_rounds_count_from_a_set_up_board_as_in_the_move_list():
    game = Position.parse("x7/8/8/8/8/8/8/8 o").play("b1").play("c1").play("d1")
    assert corrected(game, Side.FIRST, 1, Move.parse("h8")).history[1] == Move.parse("h8")
    with pytest.raises(FastsearchError, match="a1 was taken from the start"):
        corrected(game, Side.SECOND, 2, Move.parse("a1"))


@pytest.mark.parametrize(
    ("round", "cell", "cause"),
    [
        (3, "a1", "a1 is played in round 1"),
        (1, "a7", "a7 is played in round 4"),
        (4, "e4", "would have ended with e4 in round 4"),
        (6, "c3", "no move of yours in round 6"),
        (0, "c3", "no move of yours in round 0"),
    ],
)
def test_what_is_no_legal_game_is_refused(round, cell, cause):
    with pytest.raises(FastsearchError, match=cause):
        corrected(GAME, Side.FIRST, round, Move.parse(cell))
