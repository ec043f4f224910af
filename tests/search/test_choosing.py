import signal
import subprocess
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.suites import read_suite
from fastsearch import Engine, Limits, Position, Result, Rules, Side
from fastsearch.arena import play_match
from fastsearch.engine.runtime.budget import Stop
from fastsearch.players.levels import LevelPlayer
from fastsearch.players.noisy import NoisyPlayer
from tests import naive
from tests.naive import VARIANTS, cells

OPEN = Position.parse("c4 e5")
SOME = Limits(nodes=200_000)


def last(infos):
    *_, info = infos
    return info


@pytest.mark.parametrize(("k", "diagonals"), VARIANTS)
@settings(max_examples=40)
@given(data=st.data())
def test_a_win_or_a_block_is_never_missed_and_lines_are_legal(engine, k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals))
    own, other = cells(position.mover), cells(position.opponent)
    wins = naive.winning_cells(position.rules, own, other)
    allowed = wins or naive.winning_cells(position.rules, other, own) or cells(position.empty)
    for limits in Limits(time=0), Limits(nodes=0), Limits(depth=0), Limits(nodes=30_000):
        for info in [*engine.search(position, limits), *engine.analyze(position, limits)]:
            played = position
            for move in info.line:
                played = played.play(move)
        assert engine.choose(position, limits) in allowed
        assert LevelPlayer(1, position.rules).choose(position, limits) in allowed


@pytest.mark.parametrize("plies", [1, 3, 6, None])
def test_moving_first_wins_within_seven_and_the_distance_falls(plies):
    for seed in range(6):
        engine, position, distances = Engine(hash_mb=1, seed=seed), Position(), []
        opponent = NoisyPlayer(plies, seed=seed) if plies else Engine(hash_mb=1, book=False)
        while not position.is_over:
            if position.turn is Side.FIRST:
                info = last(engine.search(position, Limits(nodes=3_000_000)))
                distances.append(info.value.moves)
                position = position.play(info.best)
            else:
                position = position.play(opponent.choose(position, Limits(nodes=50_000)))
        assert position.winner is Side.FIRST
        assert distances[0] == 7
        assert distances == sorted(set(distances), reverse=True)


def test_a_proven_line_runs_to_the_win(engine):
    position = Position.parse("e5 d5 e4 e3")
    for info in last(engine.search(position)), last(engine.analyze(position, Limits(depth=6))):
        assert len(info.line) == 9
        assert Position.parse(" ".join(map(str, position.history + info.line))).winner is Side.FIRST


def test_a_draw_is_kept(engine):
    for position, _ in read_suite("draws")[:40]:
        after = position.play(engine.choose(position, SOME))
        assert engine.solve(after, weak=True).value.result is Result.DRAW


def test_it_does_not_walk_into_a_loss_by_threats(engine):
    for position, known in read_suite("census"):
        if not known.proven and position.stones > 6:
            info = last(engine.search(position, SOME))
            reply = engine.solve(position.play(info.best), Limits(nodes=10_000), weak=True)
            assert info.value.rank < -500 or reply.value.result is not Result.WIN


def test_a_lost_game_is_announced_and_still_defended(engine):
    position = Position.parse("e5")
    info = last(engine.search(position, Limits(nodes=2_000_000)))
    assert info.value.result is Result.LOSS
    assert engine.solve(position.play(info.best)).value.moves >= 5


def test_traps_win_most_theoretically_lost_games_against_a_shallow_searcher():
    engine, wins = Engine(hash_mb=8, book=False), 0
    for seed in range(12):
        position, opponent = Position.parse("e5"), NoisyPlayer(1, seed=seed, noise=40)
        while not position.is_over:
            player = engine if position.turn is Side.SECOND else opponent
            position = position.play(player.choose(position, SOME))
        wins += position.winner is Side.SECOND
    assert wins >= 8


def test_without_a_network_a_lost_game_gets_the_longest_defence():
    rules = Rules.parse("7x7:4d")
    engine, position = Engine(rules, hash_mb=8), Position.parse("d4 a1 d3", rules)
    info = last(engine.search(position))
    assert (info.value.result, info.value.exact) == (Result.LOSS, True)
    assert engine.solve(position.play(info.best)).value.before_move() == info.value


@pytest.mark.parametrize("limits", [Limits(depth=9), Limits(nodes=1_500_000)])
@pytest.mark.parametrize("moves", ["c4 e5", "e5", "d6 c6 d4 d5 e4 f4 b4"])
def test_one_thread_without_a_clock_repeats_itself(limits, moves):
    def trace(engine):
        infos = engine.search(Position.parse(moves), limits)
        return [(info.depth, info.value, info.line, info.nodes) for info in infos]

    used, other = Engine(hash_mb=4, book=False), Engine(hash_mb=4, book=False)
    expected = trace(used)
    used.new_game()
    disturbance = threading.Thread(target=other.choose, args=(OPEN, limits))
    disturbance.start()
    assert trace(used) == expected
    disturbance.join()
    assert all(depth <= (limits.depth or 64) for depth, *_ in expected)


def test_seeds_vary_the_choice():
    moves = {Engine(hash_mb=1, seed=seed).choose(Position(), SOME) for seed in range(16)}
    assert {str(move) for move in moves} == {"d4", "d5", "e4", "e5"}


@pytest.mark.parametrize("threads", [1, 2])
def test_stop_ends_an_endless_search(threads):
    stop = Stop()
    threading.Timer(0.2, stop.set).start()
    assert (
        last(Engine(hash_mb=8, threads=threads).search(OPEN, stop=stop)).best in OPEN.legal_moves()
    )


@pytest.mark.posix
def test_ctrl_c_ends_an_endless_search_and_the_engine_goes_on():
    script = """
from fastsearch import *
engine = Engine(hash_mb=8, threads=2, book=False)
try:
    for info in engine.search(Position.parse("c4 e3")):
        if info.depth == 4:
            print("thinking", flush=True)
except KeyboardInterrupt:
    print(engine.solve(Position()).value)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, text=True
    ) as child:
        assert child.stdout.readline() == "thinking\n"
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[0].endswith("win in 7\n")


@pytest.mark.parametrize("level", [2, 3, 4])
def test_each_level_beats_the_one_below(level):
    result = play_match(
        LevelPlayer(level, seed=1), LevelPlayer(level - 1, seed=2), games=60, time=30
    )
    assert result.points > 33


def test_a_proven_win_is_played_by_the_shortest_way(engine):
    for position, known in read_suite("quick"):
        if known.result is Result.WIN and known.moves > 1:
            engine.new_game()
            after = position.play(engine.choose(position, Limits()))
            assert engine.solve(after).value.before_move() == known, position
