from types import SimpleNamespace

import pytest

from fastsearch import Info, Move, Position, Result, Value
from fastsearch.game.following import FollowedGame
from fastsearch.game.turn import Turn


@pytest.mark.parametrize("as_boards", [False, True])
@pytest.mark.parametrize(
    ("moves", "value", "learnt"),
    [
        ("e1 a1 e2 a3 e3 a5 e4", Value(), [("e1 a1 e2 a3 e3 a5 e4", "x")]),
        ("e1 a1 e2 a3 e3 a5", Value(), [("e1 a1 e2 a3 e3 a5 e4", "o")]),
        ("e4 a1 e5 a3", Value(Result.LOSS, 2), [("e4 a1 e5 a3", "o")]),
        ("e4 a1", Value(), []),
        ("e4 a1 e5", Value(Result.WIN, 5), []),
    ],
)
def test_a_decided_game_is_learnt_once_when_the_next_begins(moves, value, learnt, as_boards):
    told, moves = [], moves.split()
    game = FollowedGame(SimpleNamespace(learn=lambda game, side: told.append((str(game), side))))

    def mover(position):
        move = Move.parse(moves[position.stones])
        return Turn(move, info=Info(1, value, (move,), 0, 0))

    for ply in range(1 - len(moves) % 2, len(moves), 2):
        position = Position.parse(" ".join(moves[:ply]))
        game.move(
            Position.parse(position.board_string()) if as_boards and ply > 1 else position, mover
        )
    assert not told
    game.move(Position(), mover)
    assert told == learnt


def test_a_win_that_was_not_played_out_is_learnt_with_its_line():
    told, line = [], tuple(map(Move.parse, ["e3", "e2", "e6"]))
    game = FollowedGame(SimpleNamespace(learn=lambda game, side: told.append((game.winner, side))))
    turn = Turn(line[0], info=Info(1, Value(Result.WIN, 2), line, 0, 0))
    game.move(Position.parse("e4 a1 e5 a3"), lambda position: turn)
    game.end()
    assert told == [("x", "x")]
