import pytest

from fastsearch import Engine, Record, review_game
from fastsearch.coach.judging import ReviewedMove, Verdict
from fastsearch.coach.review import review_record, turning_point
from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import Rules
from fastsearch.core.values import Info, Result, Solution, Value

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
        (win(5), UNKNOWN, Verdict.MISSES_WIN, "may miss a win in 5 (d4)"),
        (win(5), win(7), Verdict.SLOWER_WIN, "misses a win in 5 (d4)"),
        (DRAW, loss(4, False), Verdict.THROWS_DRAW, "throws away a draw (d4)"),
        (UNKNOWN, loss(4), Verdict.LOSES, "loses; try d4 (unproven)"),
        (loss(6), loss(2), Verdict.FASTER_LOSS, "d4 holds out longer"),
        (loss(6), loss(3, False), Verdict.FASTER_LOSS, "d4 holds out longer"),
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

    def solve(self, position, limits, stop=None, weak=False):
        value = self.values[position.stones]
        return Solution(value, BEST if value.proven else None, 0, 0)

    def search(self, position, limits, stop=None, weak=False):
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
    [move] = review_game(Position().play(PLAYED), engine=ScriptedEngine(first, second))
    assert (move.before, move.after, move.best) == (before, after, best)


@pytest.mark.parametrize("later", [UNKNOWN, loss(20, False)])
def test_a_proven_move_keeps_its_value_through_the_later_moves(later):
    engine = ScriptedEngine(win(16, False), later, UNKNOWN, UNKNOWN)
    first, second, third = review_game("d4 e5 a1", engine=engine)
    assert (first.after, first.verdict) == (win(16, False), None)
    assert second.before == second.after == loss(15, False)
    assert (third.before, third.best) == (win(15, False), None)
    assert third.comment == "may miss a win in at most 15"


def test_the_move_of_the_book_is_no_mistake():
    *_, last = review_game("a1 a7 d3", time=0.05, engine=Engine(hash_mb=4, book=True))
    assert (last.after.result, last.after, last.comment) == (Result.WIN, last.before, "")


def test_nobody_is_blamed_for_an_imposed_opening(engine):
    game = Position.parse("b2 a2 c2 a1", Rules.parse("3x3:3d"))
    moves = review_record(engine, Record(game, given=2), 30).moves
    assert [f"{move.move}{move.mark}" for move in moves] == ["c2??", "a1"]


def test_a_game_of_tic_tac_toe(engine):
    game = Position.parse("b2 a2 c2 a1 a3 c1 b1 b3 c3", Rules.parse("3x3:3d"))
    moves = review_game(game, time=30, engine=engine)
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


def test_a1_is_named_as_the_longer_defence():
    move = ReviewedMove(Position(), PLAYED, loss(6), loss(2), Move.parse("a1"))
    assert move.comment == "a1 holds out longer"
