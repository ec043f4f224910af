"""What the engine announces it keeps, and its commands agree with one another."""

import random

import pytest

import fastsearch
from bench.suites import read_suite
from fastsearch import FOUR, Engine, Limits, Position, Result, Rules, Side
from fastsearch.engine.certify.strategy import format_proof
from fastsearch.engine.certify.writing import win_claim
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.solver import Solver
from fastsearch.players.noisy import NoisyPlayer
from fastsearch.proofs.prooffile import verify_proof

NO_TIME = Limits(nodes=0)


def last(steps):
    *_, step = steps
    return step


def play_out(engine, position, moves, defender, forget=lambda position: position):
    """The engine has no time to search, and must win within `moves`."""
    winner = position.turn
    while True:
        info = last(engine.search(forget(position), NO_TIME))
        assert info.value.result is Result.WIN and info.value.moves <= moves, position
        position, moves = position.play(info.best), info.value.moves - 1
        if position.is_over:
            assert position.winner is winner
            return position
        position = position.play(defender.choose(position, Limits()))


@pytest.mark.parametrize("moves", ["a4 g2", "a3 c1", "a2 c1", "b7 a4", "h8 h2", "-"])
def test_a_win_of_the_book_is_won_without_searching(moves):
    position = Position.parse(moves)
    value = fastsearch.solve(position, weak=True).value
    for seed in range(6 if value.result is Result.WIN else 0):
        play_out(
            Engine(hash_mb=1, seed=seed), position, value.moves, NoisyPlayer(1 + seed, seed=seed)
        )
    assert value.proven


def found_wins(count):
    for position, known in read_suite("wins"):
        engine = Engine(hash_mb=1, book=False)
        info = last(engine.search(position, Limits(nodes=600_000)))
        if info.value.result is Result.WIN:
            assert known.result is Result.WIN
            yield engine, position, info.value.moves
            if not (count := count - 1):
                return
    raise AssertionError("too few wins were found")


def test_a_win_found_in_play_outlasts_the_table_and_an_undo():
    for engine, position, moves in found_wins(6):
        engine.solve("b2 d4", Limits(nodes=1_000_000))  # overwrites the table
        for seed in range(3):
            play_out(engine, position, moves, NoisyPlayer(3, seed=seed, noise=100))


def test_a_win_is_kept_without_the_moves_that_led_there_and_by_another_engine():
    for engine, position, moves in found_wins(3):
        other = Engine(hash_mb=1, book=False)
        other.adopt(engine.strategy(position))
        play_out(
            other,
            position,
            moves,
            NoisyPlayer(2, seed=1),
            lambda p: Position.parse(p.board_string()),
        )


def test_a_win_is_kept_whatever_is_searched_between_its_moves():
    others = [case.position for case in read_suite("deep")]
    for engine, position, moves in found_wins(3):

        def search_elsewhere(position, engine=engine):
            engine.choose(others[position.stones], Limits(nodes=50_000))  # another win
            engine.choose(Position(Rules.parse("three")), NO_TIME)
            return Position.parse(position.board_string())

        after = position.play(last(engine.search(position, NO_TIME)).best)
        defender = NoisyPlayer(2, seed=1)
        after = after.play(defender.choose(after, Limits()))
        play_out(engine, after, moves - 1, defender, search_elsewhere)


def test_a_damaged_strategy_proves_nothing_false():
    (engine, position, _), dice = next(found_wins(1)), random.Random(1)
    strategy, drawn = engine.strategy(position), read_suite("draws")
    for trial in range(300):
        damaged = bytearray(
            strategy[: dice.randrange(len(strategy))] if trial % 5 == 0 else strategy
        )
        for _ in range(min(len(damaged), 1 + trial % 9)):
            damaged[dice.randrange(len(damaged))] ^= 1 << dice.randrange(8)
        engine.new_game()
        engine.adopt(bytes(damaged))
        case = dice.choice(drawn)
        case.check(last(engine.search(case.position, NO_TIME)).value)


def test_a_strategy_is_built_after_the_table_has_lost_the_proof():
    position, workers = Position.parse("f4 d4 c5 g5 d3 f5"), Workers(FOUR, 1)
    workers.begin(FOUR, Budget.start(Limits()))
    solver = Solver(workers, boards(position))
    solver.advance(weak=True)
    solver.proven.strategy = None
    workers.clear()
    workers.begin(FOUR, Budget.start(Limits()))
    solver.secure(2 * 10**8)
    claim = win_claim(position, Result.WIN, solver.proven.strategy.moves)
    assert verify_proof(format_proof(workers, claim, solver.proven.strategy.packed)[0])


def test_all_searches_share_one_store():
    engine = Engine(hash_mb=16)
    won = engine.solve("a1 a7", weak=True)
    after = Position.parse("a1 a7").play(won.best)
    assert Engine(hash_mb=1).solve(after, NO_TIME).value.before_move().moves <= won.value.moves
    assert last(engine.analyze("a1 a7", NO_TIME)).moves[won.best].result is Result.WIN
    engine.book = False
    assert engine.solve("e6 e4 d5", weak=True).value.result is Result.DRAW
    assert last(engine.search("e6 e4 d5", Limits(depth=1))).value.result is Result.DRAW
    engine.new_game()
    assert not engine.solve("e6 e4 d5", NO_TIME).value.proven


def test_a_weak_analysis_agrees_with_solving_each_move(engine):
    for case in read_suite("draws")[:12] + read_suite("quick")[200:440:12]:
        if case.position.stones > 9:
            engine.new_game()
            analysis = last(engine.analyze(case.position, weak=True))
            case.check(analysis.value)
            engine.new_game()
            for move, value in analysis.moves.items():
                if not (after := case.position.play(move)).is_over:
                    assert engine.solve(after, weak=True).value.before_move().result is value.result


def test_a_forced_block_in_a_drawn_game_has_its_value():
    engine, before = Engine(hash_mb=16, book=False), Position.parse("h5 e5 h4 h6 f4 d5 h3")
    after = before.play("h2")
    assert not last(Engine(hash_mb=16, book=False).search(before)).value.proven
    engine.solve(before.undo(), weak=True)
    info = last(engine.search(before))
    assert (before.play(info.best), info.value.result) == (after, Result.DRAW)


def game_against(engine, opponent):
    position = Position.parse("e5")
    engine.new_game()
    while not position.is_over:
        player = engine if position.turn is Side.SECOND else opponent
        position = position.play(player.choose(position, Limits(nodes=100_000)))
    engine.learn(position, Side.SECOND)
    return position


def test_it_does_not_lose_the_same_way_twice():
    engine = Engine(hash_mb=1, seed=1)
    games = [game_against(engine, Engine(hash_mb=1, seed=1)) for _ in range(5)]
    assert all(game.winner is Side.FIRST for game in games)
    assert len({game.history[:4] for game in games}) == 5


def test_it_tries_new_traps_after_a_draw():
    engine = Engine(hash_mb=1, seed=1)
    games = [game_against(engine, NoisyPlayer(2, noise=0)) for _ in range(6)]
    drawn = [game.history for game in games if not game.winner]
    assert len(set(drawn)) == len(drawn) > 1


def test_it_repeats_what_won():
    engine = Engine(hash_mb=1, seed=1)
    games = [game_against(engine, NoisyPlayer(1, noise=0)) for _ in range(10)]
    points = [[Side.FIRST, None, Side.SECOND].index(game.winner) for game in games]
    assert points == sorted(points) and points[-2:] == [2, 2]
    assert games[-1].history[:8] == games[-2].history[:8]
