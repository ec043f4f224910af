"""`plies_seen` against a plain search of known depth."""

import random
from itertools import count

import pytest

from fastsearch import Move, Position, Side
from fastsearch.classroom.partner import Goal, Plan
from fastsearch.classroom.sight import DEPTHS, Chance, by_depth, judge_chance, plies_seen
from fastsearch.core.move import moves_in
from tests.classroom.lookahead import best_moves


def cells(stones):
    return frozenset((move.row, move.column) for move in moves_in(stones))


def chances(plies, depth, engine):
    """Those that a search of `plies` meets, game after game, when it is offered `depth`."""
    for seed in count():
        plan, position = Plan(Side.SECOND, Goal.OFFER, depth=depth, seed=seed), Position()
        pick = random.Random(seed).choice
        while position.stones < 30 and not position.is_over:
            if position.turn is Side.FIRST:
                move = plan.choose(position, engine)
            else:
                best = best_moves(cells(position.mover), cells(position.opponent), plies)
                move = Move.at(*pick(best))
                yield judge_chance(position, move, engine)
            position = position.play(move)


@pytest.mark.parametrize("plies", [0, *DEPTHS])
def test_a_search_is_seen_to_its_depth_and_no_further(engine, plies):
    met = []
    for depth in {plies, plies + 1} & set(DEPTHS):
        games = chances(plies, depth, engine)
        while sum(chance.depth == depth for chance in met) < 4:
            met += filter(None, [next(games)])
    assert plies_seen(by_depth(met)) == plies


def test_a_slower_win_counts_only_against_one_that_otherwise_hurries():
    def chance(depth, played, slower=False):
        return Chance(depth, Position(), Move(played), Move(0), slower)

    assert by_depth([chance(5, 1, slower=True), chance(1, 0)])[5].missed
    assert not by_depth([chance(5, 1, slower=True), chance(1, 1, slower=True)])[5].missed


def test_too_few_chances_tell_nothing():
    assert plies_seen(by_depth([Chance(5, Position(), Move(0), Move(0))])) is None
