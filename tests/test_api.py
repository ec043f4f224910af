import doctest
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import pytest

import fastsearch
from fastsearch import THREE, Engine, Limits, Position, Result, solve
from fastsearch.engine.spares import spare_engine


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


def test_solve_repeats_itself_on_any_thread():
    def answer(game):
        found = solve(Position.parse(*game), Limits(nodes=10**6))
        return found.value, found.best, found.nodes

    games = [("e5 d5 e4 e3", "four"), ("b2 a1", "three"), ("d6 c6 d4 d5 e4 f4 b4", "four")]
    expected = list(map(answer, games))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(answer, games * 10)) == expected * 10


def test_rules_may_be_text_wherever_they_are_taken(tmp_path):
    position, file = Position.parse("b2 a1", THREE), tmp_path / "game.txt"
    assert Position("three").play("b2").play("a1") == Position.parse("b2 a1", " Three") == position
    assert Engine("4x4:3d", hash_mb=1).rules == THREE
    assert fastsearch.Move.parse("d4", "three") == 27
    assert solve("b2 a1", rules="three").value == solve(position).value
    assert fastsearch.explain("b2 a1", time=600, rules="three").value == solve(position).value
    assert len(fastsearch.review_game("b2 a1", time=600, rules="three")) == 2
    assert fastsearch.prove("b2 a1", tmp_path / "a.proof", rules="three").position == position
    fastsearch.save_game(file, "b2 a1", rules="three")
    assert fastsearch.load_game(file, "three").position == position
    assert fastsearch.play_match("random", "random", openings=["b2"], rules="three").games == 2
    planes = fastsearch.to_planes(["b2 a1"], "three")
    assert fastsearch.from_planes(planes, "three") == [position]
    assert fastsearch.label_planes(planes, "three").shape == (1, 4, 4)
    assert fastsearch.make_dataset(2, "three", seed=1).rules == THREE


@pytest.mark.parametrize("rules", ["thre", 3, b"three"])
def test_other_rules_are_refused(rules):
    for call in (
        Engine,
        Position,
        partial(Position.parse, "-"),
        partial(fastsearch.Move.parse, "a1"),
    ):
        with pytest.raises(fastsearch.FastsearchError, match="rules"):
            call(rules)


def test_an_engine_takes_text_wherever_it_takes_a_position():
    engine, won = Engine(hash_mb=1), "e5 d5 e4 e3"
    engine.load("four")
    engine.learn("e5 d5 e4 e3 d4", fastsearch.Side.FIRST)
    assert str(engine.choose(won, Limits(nodes=10**6))) == "d4"
    assert engine.strategy(won) == engine.strategy(Position.parse(won)) is not None
    assert Position.parse(won).stone_at("d5") is fastsearch.Side.SECOND


@pytest.mark.parametrize(("game", "side"), [(None, fastsearch.Side.FIRST), ("e5 d5", "x")])
def test_a_game_that_cannot_be_learned_is_refused_at_once(game, side):
    with pytest.raises(fastsearch.FastsearchError):
        Engine(hash_mb=1).learn(game, side)


def test_one_spare_engine_outlasts_calls_that_overlap():
    with ExitStack() as calls:
        engines = [weakref.ref(calls.enter_context(spare_engine(THREE))) for _ in range(3)]
        assert len({engine() for engine in engines}) == 3
    assert sum(engine() is not None for engine in engines) == 1
