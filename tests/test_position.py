import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsearch.core.errors import (
    GameOverError,
    IllegalMoveError,
    MalformedMoveError,
    PositionError,
)
from fastsearch.core.move import moves_in
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import FOUR, THREE, Rules
from tests import naive


def test_play_leaves_the_old_position_and_undo_returns_to_it():
    start = Position.parse("e5")
    after = start.play("d5")
    assert (str(start), start.turn, len(start.legal_moves())) == ("e5", Side.SECOND, 63)
    assert (str(after), after.turn, after.stones) == ("e5 d5", Side.FIRST, 2)
    assert after.undo() == start
    with pytest.raises(IllegalMoveError, match="no move to take back"):
        Position().undo()


def test_move_order_does_not_tell_positions_apart():
    assert len({Position.parse("e5 d5 e4"), Position.parse("e4 d5 e5")}) == 1


def test_a_longer_line_wins_and_is_marked_whole():
    position = Position.parse("a1 h1 a2 h2 a4 h4 a5 h5 a3")
    assert position.winner is Side.FIRST
    assert " ".join(map(str, moves_in(position.winning_line))) == "a1 a2 a3 a4 a5"
    assert position.legal_moves() == []
    with pytest.raises(GameOverError, match="x has won"):
        position.play("h3")


@pytest.mark.parametrize("moves", ["a7 h1 a8 h3 b1 h5 b2", "a1 h1 b2 h3 c3 h5 d4"])
def test_lines_neither_wrap_nor_run_diagonally(moves):
    assert not Position.parse(moves).is_over


def test_a_full_board_is_a_draw_unless_the_last_move_wins():
    rules = Rules.parse("3x3:3d")
    draw, win = (Position.parse(board, rules) for board in ("xox/xoo/oxx", "xox/oxo/oxx"))
    assert (draw.is_over, draw.winner, win.winner) == (True, None, Side.FIRST)


def test_taken_and_off_board_cells_have_separate_errors():
    position = Position.parse("b2", THREE)
    with pytest.raises(IllegalMoveError, match="b2 is already taken"):
        position.play("b2")
    for cell in (-1, 4, 64):
        with pytest.raises(MalformedMoveError, match="off the board"):
            position.play(cell)


@pytest.mark.parametrize(("x", "o"), [(1, 1), (0, 1), (3, 0), (1 << 4, 0)])
def test_impossible_stones_are_refused(x, o):
    with pytest.raises(PositionError, match="illegal position"):
        Position(THREE, x, o)


def test_symmetries_move_the_history_with_the_stones():
    images = [Position.parse("a2 c3").transformed(symmetry) for symmetry in FOUR.symmetries]
    assert len(set(images)) == 8
    assert all(Position.parse(str(image)) == image for image in images)


@pytest.mark.parametrize(
    "text",
    [
        "startpos moves e5 d5",
        "position startpos moves e5 d5",
        "fen 8/8/8/8/4x3/8/8/8 o moves d5",
        "8/8/8/4o3/4x3/8/8/8 x moves",
        "8/8/8/4o3/4x3/8/8/8 // a note",
        "e5 d5 // wins 1/2 of its moves",
        "e5 d5// a note",
    ],
)
def test_the_spellings_of_ugi_and_a_note(text):
    assert Position.parse(text) == Position.parse("e5 d5")


@pytest.mark.parametrize(("k", "diagonals"), naive.VARIANTS)
@settings(max_examples=15)
@given(data=st.data())
def test_play_and_undo_agree_with_a_naive_board(k, diagonals, data):
    rules = Rules(data.draw(st.integers(3, 8)), data.draw(st.integers(3, 8)), k, diagonals)
    order, lines = data.draw(st.permutations(moves_in(rules.board))), naive.lines(rules)
    position = Position(rules)
    for played, move in enumerate(order, 1):
        assert position.legal_moves() == sorted(order[played - 1 :])
        before, position = position, position.play(move)
        stones = set(order[:played][::-2])
        won = {cell for line in lines if stones.issuperset(line) for cell in line}
        for each in (
            position,
            Position(rules, position.x, position.o),
            pickle.loads(pickle.dumps(position)),
        ):
            assert (each, naive.cells(each.winning_line)) == (position, won)
            assert each.is_over == (bool(won) or played == len(order))
        undone = position.undo()
        assert (undone, undone.empty, undone.is_over) == (before, before.empty, False)
        if position.is_over:
            break


def test_a_history_must_end_with_the_winning_move():
    won = Position.parse("h8 b1 a1 b2 a2 c5 a3 d7 a4")
    history = list(won.history)
    history[0], history[-1] = history[-1], history[0]
    with pytest.raises(PositionError, match="play went on"):
        Position(FOUR, won.x, won.o, history)


def test_a_position_cannot_be_changed_and_its_repr_makes_it_again():
    position = Position.parse("b2 a1", THREE)
    for name in "x", "o", "rules", "history", "is_over", "anything":
        with pytest.raises(AttributeError):
            setattr(position, name, 0)
    assert eval(repr(position)) == position
