"""Play in a lost position, and what earlier games teach about it."""

import random

import pytest

from fastsearch import FOUR, Engine, Limits, Move, Position, Side
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.experience import Experience
from fastsearch.engine.search.forecast import Forecast

LITTLE = Limits(nodes=30_000)
WON = "{} a1 h1 a3 h2 a5 h3 a7 h4"  # by the second player


def offset(one, other):
    """A naive shape of two stones."""
    return tuple(sorted((abs(one.row - other.row), abs(one.column - other.column))))


def offered(position, *games):
    experience, position = Experience(), Position.parse(position)
    for game in games:
        experience.add(Position.parse(game), Side.SECOND)  # an unfinished one was lost
    return {str(move) for move in experience.recall(position).defences(position.legal_moves())}


@pytest.mark.parametrize(("rules", "book"), [("four", True), ("four", False), ("7x7:4d", False)])
def test_after_each_loss_it_tries_a_new_shape(rules, book):
    engine, shapes = Engine(rules, hash_mb=1, book=book, seed=1), []
    for opening in ["d4", "e5", "d5", "d4"] * 2 if rules == "four" else ["d4"] * 8:
        position = Position.parse(opening, rules)
        engine.solve(position, weak=True)
        reply = engine.choose(position, LITTLE)
        shapes.append(offset(position.history[0], reply))
        engine.learn(position.play(reply), Side.SECOND)
    assert len(set(shapes)) == 8


def test_a_shape_that_lost_is_left_out_turned_mirrored_and_shifted():
    everything = offered("e5")
    assert everything - offered("e5", "d4 c3") == {"d4", "d6", "f4", "f6"}
    assert offered("e5 f6 f5") - offered("e5 f6 f5", "d4 c3 c4 e4") == {"d5"}


def test_a_shape_comes_back_once_all_have_lost():
    start = Position.parse("d4")
    one_of_each = {offset(Move.parse("d4"), move): move for move in start.legal_moves()}
    games = [f"d4 {move}" for move in one_of_each.values()]
    assert offered("d4", *games[:-1]) == {"h8"}
    assert offered("d4", *games) == offered("d4") - {"h8"}


def test_a_shape_that_held_is_played_again_and_rests_one_game_after_a_rare_loss():
    diagonals, won = {"c3", "c5", "e3", "e5"}, WON.format("d4 c3")
    assert offered("d4", "d4 c4", won) == diagonals
    assert not offered("d4", won, won, "d4 c3") & diagonals
    assert offered("d4", won, won, "d4 c3", "d4 c4") > diagonals


def test_the_very_move_that_won_is_repeated():
    engine = Engine(hash_mb=1, seed=1)
    engine.learn(Position.parse(WON.format("d4 e3")), Side.SECOND)
    assert str(engine.choose("d4", LITTLE)) == "e3"


def test_a_deep_searcher_is_not_expected_to_miss_a_win_by_threats_within_its_sight():
    position, workers = Position.parse("d4"), Workers(FOUR, 1)
    workers.begin(FOUR, Budget.start(Limits()))
    forecast = Forecast(workers, position, random.Random(1), gambling=True)
    forecast.explore([Move.parse("b4"), Move.parse("e4")], 200_000)
    hopeless = set()
    for tree, foresight in zip(workers.trees[-2:], (4, 5), strict=True):
        for move, edge in tree.edges().items():
            win = workers.prove_win(*boards(position.play(move)), foresight, 0)
            assert (edge.points == 0) == bool(win.moves), move
            hopeless.add(edge.points == 0)
    assert hopeless == {True, False}
