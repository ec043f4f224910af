"""Judging a policy, the environment to train one in, and the perfect opponent."""

import copy
import json
import pickle
from collections import Counter

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from fastsearch import (
    Engine,
    FastsearchError,
    Limits,
    Position,
    Rules,
    from_planes,
    load_dataset,
    policy_accuracy,
    write_dataset,
)
from fastsearch.players.names import PlayerName
from fastsearch.players.perfect import PerfectPlayer
from fastsearch.research.environment import env

RULES = Rules.parse("3x4:3d")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    write_dataset(path := tmp_path_factory.mktemp("data") / "test.npz", 60, RULES, seed=1)
    return path


class FirstCell:
    def choose(self, position, limits):
        return position.legal_moves()[0]


def test_every_form_of_one_policy_has_the_same_accuracy(file):
    data = load_dataset(file)
    moves = [position.legal_moves()[0] for position in from_planes(data.planes, RULES)]
    kept = sum(
        v[m.row, m.column] == np.nanmax(v) for v, m in zip(data.move_values, moves, strict=True)
    )
    forms = [
        FirstCell(),
        [4 * move.row + move.column for move in moves],
        lambda planes: np.tile(-np.arange(12.0).reshape(3, 4), (len(planes), 1, 1)),
        np.full((60, 12), -np.inf),
    ]
    [result] = {policy_accuracy(form, data) for form in forms}
    assert (result.kept, result.illegal) == (kept, 0)
    assert 0 < result.critical_kept == kept - (60 - result.critical) < result.critical


def test_the_labels_score_full_marks_and_illegal_moves_none(file):
    data = load_dataset(file)
    assert policy_accuracy(data.move_values, data).share == 1
    taken = data.planes[:, 1].reshape(60, -1).argmax(axis=1)
    for cells in taken, np.full(60, 12), np.full(60, -1):
        result = policy_accuracy(cells, data)
        assert (result.share, result.illegal) == (0, 60)


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (np.zeros((60, 9)), "12 scores"),
        (np.zeros(60), "12 scores"),
        (np.full((60, 12), np.nan), "NaN"),
    ],
)
def test_predictions_that_do_not_fit(file, policy, cause):
    with pytest.raises(FastsearchError, match=cause):
        policy_accuracy(policy, load_dataset(file))


def test_the_command_takes_a_bot_or_predictions(call_cli, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "class Bot:\n    def choose(self, p, limits):\n        return p.legal_moves()[0]\n"
    (tmp_path / "bot.py").write_text(source)
    np.save(tmp_path / "scores.npy", np.zeros((60, 3, 4)))
    expected = policy_accuracy(FirstCell(), load_dataset(file))
    bot = call_cli("accuracy", "bot.py:Bot", file, "--time", 60, "--json")
    assert json.loads(bot.stdout)["share"] == expected.share
    assert call_cli("accuracy", "scores.npy", file).stdout == f"{expected}\n"


def test_a_bots_illegal_moves_are_counted(file, tmp_path):
    (tmp_path / "bot.py").write_text("class Bot:\n    def choose(self, *_):\n        return 'a1'\n")
    data = load_dataset(file)
    result = policy_accuracy(f"{tmp_path / 'bot.py'}:Bot", data, Limits(time=60))
    assert 0 < result.illegal == data.planes[:, :, 0, 0].sum()


def test_the_perfect_player_keeps_the_value_and_tries_every_way_to(file):
    player, limits = PerfectPlayer(Engine(RULES, hash_mb=1), seed=1), Limits(nodes=10**7)
    assert policy_accuracy(player, load_dataset(file), limits).share == 1
    position = Position.parse("b2", Rules.parse("3x3:3d"))
    counts = Counter(str(player.choose(position, limits)) for _ in range(80))
    assert sorted(counts) == ["a1", "a3", "c1", "c3"]
    assert min(counts.values()) > 10


def test_the_perfect_player_moves_where_nothing_is_proven():
    position = Position.parse("a2 h7 h2")
    move = PerfectPlayer(Engine(hash_mb=1)).choose(position, Limits(nodes=1))
    assert move in position.legal_moves()


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice against masks in observations
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"rules": "3x5:3d", "render_mode": "ansi"},
        {"rules": "three", "opponent": "master"},
        {"rules": "four", "opponent": "level1", "first": False},
    ],
)
def test_pettingzoos_own_tests(settings):
    api_test(env(**settings), num_cycles=100)
    seed_test(lambda: env(**settings), num_cycles=30)


def rewards(game, actions):
    game.reset(seed=1)
    actions, earned = iter(actions), Counter()
    for agent in game.agent_iter():
        _, reward, over, _, _ = game.last()
        earned[agent] += reward
        game.step(None if over else next(actions))
    return dict(earned)


def test_rewards():
    assert rewards(env(RULES), [0, 4, 1, 5, 2]) == {"player_0": 1, "player_1": -1}
    assert rewards(env(RULES), [0, 0]) == {"player_0": 1, "player_1": -1}
    assert rewards(env("3x3:3"), [0, 1, 2, 3, 4, 5, 7, 6, 8]) == {"player_0": 0, "player_1": 0}
    assert rewards(env(RULES, opponent=FirstCell(), first=False), [11, 4]) == {"player_1": -1}
    with pytest.raises(FastsearchError, match="from 0 to 11"):
        rewards(env(RULES), [12])


@pytest.mark.parametrize("name", PlayerName)
def test_every_built_in_player_is_an_opponent_that_repeats_from_a_seed(name):
    game, histories = env(RULES, opponent=name, first=False), []
    for _ in range(2):
        game.reset(seed=5)
        while not game.terminations["player_1"]:
            observation = game.observe("player_1")
            assert from_planes([observation["observation"]], RULES) == [game.unwrapped.position]
            game.step(observation["action_mask"].argmax())
        histories.append(game.unwrapped.position.history)
    assert histories[0] == histories[1]


def test_both_render_modes(capsys):
    render_test(env)
    capsys.readouterr()
    game = env("3x3:3", render_mode="human")
    game.reset()
    game.step(4)
    assert capsys.readouterr().out.endswith("\n\n- - -\n- X -\n- - -\n\n")


@pytest.mark.parametrize("opponent", [*PlayerName, "an Engine"])
def test_a_copy_plays_on_by_itself_as_the_original_would(opponent):
    def play_out(game):
        while not game.terminations["player_0"]:
            game.step(game.observe("player_0")["action_mask"].argmax())
        return game.unwrapped.position.history

    opponent = Engine(RULES, hash_mb=1) if opponent == "an Engine" else opponent
    game = env(RULES, opponent=opponent)
    game.reset(seed=1)
    game.step(0)
    before = game.unwrapped.position
    ends = [play_out(copy.deepcopy(game)), play_out(pickle.loads(pickle.dumps(game)))]
    assert game.unwrapped.position == before
    assert ends == [play_out(game)] * 2
