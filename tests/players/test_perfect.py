from random import Random

import pytest

from fastsearch import THREE, Engine, Limits, Position, Result, Rules, Stop
from fastsearch.engine.settings import EngineSettings
from fastsearch.players.perfect import PerfectPlayer
from fastsearch.players.registry import make_player

NOUGHTS, PLENTY = Rules.parse("3x3:3d"), Limits(nodes=10**7)


@pytest.fixture(scope="module")
def engine():
    return Engine(THREE, hash_mb=1)


@pytest.mark.parametrize(
    ("moves", "keeping"),
    [("b2", "a1 a3 c1 c3"), ("a1", "b2"), ("a1 b2 c3", "a2 b1 b3 c2"), ("a1 a2", "b1 b2 c1")],
)
def test_it_picks_every_move_that_keeps_the_value_and_no_other(engine, moves, keeping):
    position, player = Position.parse(moves, NOUGHTS), PerfectPlayer(engine, seed=1)
    assert {str(player.choose(position, PLENTY)) for _ in range(40)} == set(keeping.split())


@pytest.mark.parametrize("seed", range(8))
def test_a_win_comes_nearer_with_each_move(engine, seed):
    position, player, needs = Position(THREE), PerfectPlayer(engine, seed), []
    while not position.is_over:
        (info,) = player.search(position, PLENTY)
        assert info.value.result is Result.WIN
        needs.append(info.value.moves)
        if not (position := position.play(info.best)).is_over:
            position = position.play(Random(seed).choice(position.legal_moves()))
    assert (position.winner, needs) == ("x", sorted(set(needs), reverse=True))


def test_a_seed_repeats_its_choices():
    players = [make_player("perfect", NOUGHTS, EngineSettings(hash_mb=1), seed=5) for _ in "12"]
    one, other = ([each.choose(Position(NOUGHTS), PLENTY) for _ in range(6)] for each in players)
    assert (one, len(set(one)) > 1) == (other, True)


@pytest.mark.parametrize("limits", [Limits(time=0), Limits(nodes=0), Limits()])
def test_with_no_time_it_still_blocks(limits):
    (stop := Stop()).set()
    player = make_player("perfect", settings=EngineSettings(hash_mb=1))
    (info,) = player.search(Position.parse("a1 h8 a2 h6 a3"), limits, stop)
    assert str(info.best) == "a4"


@pytest.mark.parametrize("moves", ["d4", "d4 c3 c4", "e5 a1 e4", "e5 d5 e4 e3 d4"])
def test_a_lost_game_gets_a_longest_defence(engine, moves):
    position, judge = Position.parse(moves), Engine(hash_mb=1)
    longest = judge.solve(position).value
    assert (longest.result, longest.exact) == (Result.LOSS, True)
    for seed in range(4):
        (info,) = PerfectPlayer(engine, seed).search(position, PLENTY)
        assert info.value == judge.solve(position.play(info.best)).value.before_move() == longest


@pytest.mark.parametrize("line", ["d4 d5 d6 d7", "e5 d5 c5 b5"])
def test_a_blind_straight_line_does_not_beat_it(engine, line):
    for seed in range(3):
        position, player = Position(), PerfectPlayer(engine, seed)
        for cell in line.split():
            if cell not in map(str, position.legal_moves()):
                break
            position = position.play(cell)
            assert not position.is_over
            position = position.play(player.choose(position, Limits(nodes=200_000)))
