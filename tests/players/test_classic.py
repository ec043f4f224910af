from collections import Counter

import pytest

from fastsearch import THREE, FastsearchError, GameOverError, Limits, Position, Rules
from fastsearch.engine.settings import EngineSettings
from fastsearch.players.classic import Advanced, Beginner, Master
from fastsearch.players.names import PlayerName
from fastsearch.players.registry import make_player

LIMITS = Limits(time=0.01)


def choice(player, moves, rules=THREE):
    return str(player.choose(Position.parse(moves, rules), LIMITS))


@pytest.mark.parametrize(
    ("moves", "plain", "with_gaps"),
    [
        ("-", "a1", "a1"),
        ("a1 a2", "a3", "a3"),
        ("d1 a1 d2 a2", "d3", "d3"),  # winning comes before blocking
        ("a1 d1 b4 d2", "d3", "d3"),
        ("a4 b2 d1 c3", "a1", "a1"),  # the first of two ends
        ("d1 a4 d3 b1", "a1", "d2"),
        ("a4 d1 b1 d3", "a1", "d2"),
    ],
)
def test_beginner(moves, plain, with_gaps):
    assert choice(Beginner(), moves) == plain
    assert choice(Beginner(gaps=True), moves) == with_gaps


@pytest.mark.parametrize(("kind", "figures"), [(Advanced, (17, 257)), (Master, (3617, 47297))])
def test_figures_from_the_empty_board(kind, figures):
    player = kind()
    choice(player, "-")
    assert (player.last_search.expanded, player.last_search.visited) == figures


@pytest.mark.parametrize("kind", [Advanced, Master])
def test_minimax_wins_at_once_and_blocks(kind):
    for seed in range(10):
        assert choice(kind(seed=seed), "b2 a4 b3 d1") in ("b1", "b4")
        assert choice(kind(seed=seed), "a1 d1 b4 d3") == "d2"


def test_ties_are_broken_uniformly_over_all_best_moves():
    player = Advanced(seed=1)
    counts = Counter(choice(player, "-") for _ in range(1600))
    assert len(counts) == 16  # two plies make no open two, so every move ties
    assert all(60 < count < 140 for count in counts.values())


@pytest.mark.parametrize("name", PlayerName)
def test_every_built_in_player_finishes_a_game(name):
    for rules in (THREE, Rules(6, 5, 4)):
        player, position = (
            make_player(name, rules, EngineSettings(hash_mb=1), seed=1),
            Position(rules),
        )
        while not position.is_over:
            position = position.play(player.choose(position, LIMITS))
        with pytest.raises(GameOverError):
            player.choose(position, LIMITS)


def test_an_unknown_name_lists_the_players():
    with pytest.raises(FastsearchError, match="'grandmaster': use engine, beginner"):
        make_player("grandmaster")
