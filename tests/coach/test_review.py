import pytest

from fastsearch.coach.review import ReviewedMove, Verdict, review_game, turning_point
from fastsearch.move import Move
from fastsearch.position import Position, Side
from fastsearch.rules import Rules
from fastsearch.values import Info, Result, Solution, Value

DRAW, UNKNOWN = Value(Result.DRAW, exact=True), Value(estimate=40)
PLAYED, BEST = Move.parse("e5"), Move.parse("d4")


def win(moves, exact=True):
    return Value(Result.WIN, moves, exact)


def loss(moves, exact=True):
    return Value(Result.LOSS, moves, exact)


@pytest.mark.parametrize(
    ("before", "after", "verdict", "comment"),
    [
        (win(5), loss(3), Verdict.THROWS_WIN, "throws away a win in 5 (d4)"),
        (win(9, False), DRAW, Verdict.THROWS_WIN, "throws away a win in at most 9 (d4)"),
        (win(5), UNKNOWN, Verdict.MISSES_WIN, "misses a win in 5 (d4)"),
        (win(5), win(7), Verdict.SLOWER_WIN, "misses a win in 5 (d4)"),
        (DRAW, loss(4, False), Verdict.THROWS_DRAW, "throws away a draw (d4)"),
        (UNKNOWN, loss(4), Verdict.LOSES, "loses; try d4 (unproven)"),
        (loss(6), loss(2), Verdict.FASTER_LOSS, "d4 holds out longer"),
        (win(5), win(5), None, ""),
        (win(7, False), win(9, False), None, ""),
        (loss(6, False), loss(2), None, ""),
        (DRAW, UNKNOWN, None, ""),
        (UNKNOWN, Value(estimate=-900), None, ""),
    ],
)
def test_a_verdict_claims_only_what_is_proven(before, after, verdict, comment):
    reviewed = ReviewedMove(Position(), PLAYED, before, after, BEST)
    assert (reviewed.verdict, reviewed.comment) == (verdict, comment)


class ScriptedEngine:
    """Knows the given value for each count of stones, and always suggests BEST."""

    def __init__(self, *values):
        self.values = values

    def solve(self, position, limits):
        value = self.values[position.stones]
        return Solution(value, BEST if value.proven else None, 0, 0)

    def search(self, position, limits):
        yield Info(1, self.values[position.stones], (BEST,), 0, 0)


@pytest.mark.parametrize(
    ("first", "second", "before", "after", "best"),
    [
        (UNKNOWN, loss(6), win(7, False), win(7), PLAYED),
        (win(7), loss(6, False), win(7), win(7), PLAYED),
        (loss(6), UNKNOWN, loss(6), loss(6, False), BEST),
        (DRAW, DRAW, DRAW, DRAW, PLAYED),
        (UNKNOWN, UNKNOWN, UNKNOWN, Value(estimate=-40), BEST),
    ],
)
def test_the_values_around_a_move_inform_each_other(first, second, before, after, best):
    [move] = review_game(ScriptedEngine(first, second), Position().play(PLAYED), 1)
    assert (move.before, move.after, move.best) == (before, after, best)


def test_a_game_of_tic_tac_toe(engine):
    game = Position.parse("b2 a2 c2 a1 a3 c1 b1 b3 c3", Rules.parse("3x3:3d"))
    moves = list(review_game(engine, game, 30))[::-1]
    assert [move.move for move in moves] == list(game.history)
    verdicts = [move.verdict for move in moves]
    assert verdicts == [None, Verdict.THROWS_DRAW, Verdict.THROWS_WIN] + [None] * 6
    assert (moves[2].before, moves[-1].after) == (win(3), DRAW)


def test_the_turning_point_is_the_last_mistake_that_changed_the_result():
    def moves(*values):
        return [ReviewedMove(Position(), PLAYED, before, after, BEST) for before, after in values]

    game = moves((loss(5), loss(4)), (loss(6), loss(2)), (DRAW, loss(6)), (win(4), DRAW))
    assert turning_point(game, Side.FIRST) is game[2]
    assert turning_point(game[:2], Side.FIRST) is game[1]
    assert turning_point(game, Side.SECOND) is None
