"""The deep search says only what is true, at every depth."""

from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsearch import Engine, Limits, Move, Position, Result
from fastsearch.engine.search.deep import DeepSearch
from tests import naive


def assert_follows_from(value, truth):
    if value.proven:
        assert value.result is truth.result
        assert (value.moves or 0) >= (truth.moves or 0)
        assert not value.exact or value == truth


def truths(engine, position):
    """The solver's values of the position and its moves, which other tests check."""
    engine.new_game()
    *_, analysis = engine.analyze(position)
    engine.new_game()
    return analysis.value, analysis.moves


POSITIONS = st.one_of(naive.positions(4, False, most_empty=22), naive.positions(3, True, 12))


@settings(max_examples=60)
@given(POSITIONS, st.booleans())
def test_each_line_is_true_and_playable(engine, position, plain):
    truth, moves = truths(engine, position)
    infos = list(engine.search_deeply(position, Limits(depth=8 if plain else None), plain=plain))
    for info in infos:
        assert_follows_from(info.value, truth)
        assert not info.value.proven or moves[info.best].rank >= info.value.rank
        reduce(Position.play, info.line, position)
    depths = [info.depth for info in infos]
    if plain:
        assert depths == list(range(1, len(infos) + 1))
    else:
        assert depths == sorted(depths)
        assert infos[-1].value == truth


@settings(max_examples=40)
@given(POSITIONS, st.randoms())
def test_an_analysis_of_some_moves_has_the_value_of_the_best_of_them(engine, position, chance):
    _, moves = truths(engine, position)
    some = chance.sample(sorted(moves), min(len(moves), 3))
    *_, analysis = engine.analyze(position, moves=some)
    assert analysis.moves == {move: moves[move] for move in some}
    assert analysis.value == moves[analysis.best] == max(map(moves.get, some), key=lambda v: v.rank)


def test_a_loss_counts_the_moves_that_were_refuted_on_the_way(engine):
    position = Position.parse("e5 d5 e4")
    engine.new_game()
    with engine.searching(position) as (workers, knowledge):
        search = DeepSearch(workers, knowledge, position, None)
        search._refuted = {Move.parse("e3"): 9}
        proof = search._proof(winning=False, moves=2)
    assert (str(proof.value), str(proof.best)) == ("loss in at most 9", "e3")


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("limits", [Limits(time=0), Limits(nodes=1), Limits(depth=0)])
def test_no_time_still_gives_the_block(engine, limits, plain):
    engine.new_game()
    *_, last = engine.search_deeply("a1 h8 a2 h6 a3", limits, plain=plain)
    assert str(last.best) == "a4"


def test_a_win_that_it_announces_is_kept_with_no_time():
    engine, position = Engine(hash_mb=1, book=False), Position.parse("a1")
    info = next(info for info in engine.search_deeply(position) if info.value.proven)
    assert info.value.result is Result.WIN
    position, defender = position.play(info.best), Engine(hash_mb=1, book=False)
    while not position.is_over:
        position = position.play(defender.choose(position, Limits(nodes=20_000)))
        position = position.play(engine.choose(position, Limits(nodes=1)))
    assert position.stones % 2 == 0 and position.winner
