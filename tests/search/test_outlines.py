"""An announced draw is kept, with a proof at every move and no time to search."""

import random

import pytest

from bench.suites import read_suite
from fastsearch import FOUR, Engine, Limits, Position, Result, Rules
from fastsearch.engine.book.building import first_moves
from fastsearch.engine.runtime import outlines
from fastsearch.players.noisy import NoisyPlayer
from tests.naive import exhaustive_value, quiet_game

NO_TIME = Limits(nodes=0)


def hold(engine, position, attacker, between=lambda: None):
    """The attacker is to move. The engine gets boards without their moves, and must not lose."""
    side = position.turn
    while not (position := position.play(attacker.choose(position, Limits()))).is_over:
        between()
        *_, info = engine.search(Position.parse(position.board_string()), NO_TIME)
        assert info.safe, position
        if (position := position.play(info.best)).is_over:
            break
    assert position.winner is not side


def empty_table(engine):
    with engine.searching(Position()) as (workers, knowledge):
        workers.clear()
        knowledge.forget()


@pytest.mark.parametrize("opening", [*map(str, first_moves()[1:-1]), "c4 e4", "g7 e5"])
def test_a_draw_of_the_book_is_announced_and_kept_in_no_time(opening):
    engine = Engine(hash_mb=1, seed=1)
    for seed in range(3):
        position = Position.parse(opening).transformed(FOUR.symmetries[3 * seed])
        *_, info = engine.search(position, NO_TIME)
        assert info.value.result is Result.DRAW
        attacker = NoisyPlayer(1 + seed, seed=seed, noise=40)
        hold(engine, position.play(info.best), attacker, lambda: empty_table(engine))


def test_a_new_engine_keeps_a_draw_of_the_book_by_the_moves_that_led_there():
    engine, attacker = Engine(hash_mb=1, seed=1), NoisyPlayer(3, seed=1, noise=40)
    position = Position.parse("c4")
    while not position.is_over:
        engine.new_game()
        *_, info = engine.search(position, NO_TIME)
        assert info.safe, position
        if not (position := position.play(info.best)).is_over:
            position = position.play(attacker.choose(position, Limits()))


def test_a_draw_found_in_play_outlasts_the_table_and_other_searches():
    engine, announced = Engine(hash_mb=1, book=False, seed=1), 0

    def search_elsewhere():
        engine.choose(Position(Rules.parse("three")), NO_TIME)

    for position, known in read_suite("frontier")[::12]:
        *_, info = engine.search(position, Limits(nodes=1_000_000))
        if info.value.result is Result.DRAW:
            assert known.result in (Result.DRAW, Result.UNKNOWN)
            announced += 1
            for seed in range(3):
                attacker = NoisyPlayer(1 + seed, seed=seed, noise=60)
                hold(engine, position.play(info.best), attacker, search_elsewhere)
    assert announced >= 3


def test_a_draw_is_not_announced_without_its_outline():
    engine = Engine(hash_mb=16, book=False)
    assert engine.solve("e6 e4 d5", weak=True).value.result is Result.DRAW
    *_, hurried = engine.search("e6 e4 d5", NO_TIME)
    *_, unhurried = engine.search("e6 e4 d5", Limits(depth=1))
    *_, again = engine.search("e6 e4 d5", NO_TIME)
    assert not (hurried.value.proven or hurried.safe)
    assert unhurried.value.result is again.value.result is Result.DRAW


def test_every_move_that_an_outline_calls_safe_is_safe(engine, monkeypatch):
    monkeypatch.setattr(outlines, "QUICK_REPLY", 1)  # so that small proofs have many facts
    chance, judged = random.Random(1), 0
    for seed in range(40):
        rules = Rules.parse(chance.choice(["5x4:4", "4x6:4", "5x5:4", "4x4:3d"]))
        position = quiet_game(rules, rules.rows * rules.columns - 10, seed)
        with engine.searching(position) as (workers, _):
            outline = outlines.write_outline(workers, position)
            assert (outline is None) == (exhaustive_value(position).result is Result.WIN)
            # Random moves of both sides leave the outline too, where it must claim nothing false.
            while outline and not position.is_over:
                for move in outlines.safe_moves(workers, outline, position)[:2]:
                    after, judged = position.play(move), judged + 1
                    assert after.is_over or exhaustive_value(after).result is not Result.WIN
                position = position.play(chance.choice(position.legal_moves()))
    assert judged > 50
