import doctest
from concurrent.futures import ThreadPoolExecutor

import pytest

import fastsearch
from fastsearch import THREE, Engine, Limits, Position, Result, solve


def test_every_public_name_exists_and_no_other():
    assert all(getattr(fastsearch, name) for name in fastsearch.__all__)
    with pytest.raises(AttributeError):
        fastsearch.Engin  # noqa: B018


def test_the_package_docstring():
    outcome = doctest.testmod(fastsearch)
    assert outcome.attempted
    assert not outcome.failed


def test_solve_takes_its_rules_from_the_position():
    assert solve(Position(THREE), weak=True).value.result is Result.WIN


def test_two_engines_do_not_disturb_each_other():
    def search(moves):
        *_, info = Engine(hash_mb=4, seed=1).search(Position.parse(moves), Limits(nodes=200_000))
        return info.line, info.value, info.nodes

    openings = ["a4 h5", "b2 e5 d4"]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(search, openings)) == [search(moves) for moves in openings]


def test_a_game_is_saved_loaded_reviewed_and_explained(tmp_path, engine):
    fastsearch.save_game(tmp_path / "game.txt", "b2 a2", rules=fastsearch.Rules.parse("3x3:3d"))
    game = fastsearch.load_game(tmp_path / "game.txt")
    moves = fastsearch.review_game(game, time=600, engine=engine)
    assert [(str(move.move), move.verdict) for move in moves] == [
        ("b2", None),
        ("a2", "throws-draw"),
    ]
    assert str(fastsearch.explain(game, time=600).value) == "win in 3"


def test_a_win_of_unknown_length_does_not_read_as_a_draw():
    results = fastsearch.Result.WIN, fastsearch.Result.LOSS, fastsearch.Result.DRAW
    assert [str(fastsearch.Value(result)) for result in results] == ["win", "loss", "draw"]
