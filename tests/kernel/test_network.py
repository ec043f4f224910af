import random

import numpy as np
import pytest
from hypothesis import assume, given, settings

from fastsearch import FOUR, Limits, Position, Result
from fastsearch.engine.kernel.abi import network_words as net
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.model_file import NETWORK, read_model
from fastsearch.engine.runtime.network import NETWORK_FILE, shipped_network
from fastsearch.engine.runtime.trees import plant_trees
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.forecast import NODES_A_VISIT, Forecast
from tests import naive
from tests.naive import cells

WEIGHTS = np.frombuffer(read_model(NETWORK, NETWORK_FILE).dense, "<f4").astype(float)
WEIGHTS = WEIGHTS.reshape(-1, net.CHANNELS)


def times(vector, matrix):
    return vector @ WEIGHTS[matrix : matrix + net.CHANNELS]


def relu(vector):
    return np.maximum(vector, 0)


def exp(vector):
    return (1 + np.clip(vector, -40, 40) / 256) ** 256


def reference(position):
    """The sound head's points, and its odds for each useful cell, window by window."""
    own, other, kinds = cells(position.mover), cells(position.opponent), {}
    for line in map(tuple, naive.lines(position.rules)):
        mine, theirs = len(own.intersection(line)), len(other.intersection(line))
        if not (mine and theirs):
            kinds[line] = mine or (theirs and theirs + 2)
    windows = {line: WEIGHTS[net.WINDOW_BIASES + kind] for line, kind in kinds.items()}
    blanks = {cell: WEIGHTS[net.HINTS] for line in kinds for cell in set(line) - own - other}
    for stage in range(net.ROUNDS):
        for cell in blanks:
            row, column = (
                sum(v for line, v in windows.items() if cell in line and line[1] - line[0] == step)
                for step in (1, 8)
            )
            given = (
                row + column + WEIGHTS[net.CROSSING_GATES + stage] * np.maximum(row, column)
            ) / 4
            change = times(given, net.CELL_MATRICES + stage * net.CHANNELS)
            blanks[cell] = blanks[cell] + relu(change + WEIGHTS[net.CELL_BIASES + stage])
        for line, kind in kinds.items() if stage + 1 < net.ROUNDS else ():
            variant = stage * net.WINDOW_KINDS + kind
            given = sum(blanks.get(cell, 0) for cell in line) / 4
            change = times(given, net.WINDOW_MATRICES + variant * net.CHANNELS)
            bias = WEIGHTS[net.WINDOW_BIASES + net.WINDOW_KINDS + variant]
            windows[line] = windows[line] + relu(change + bias)
    stack = np.array(list(blanks.values()))
    summary = times(stack.sum(0) / 16, net.SUM_MATRIX) + times(relu(stack.max(0)), net.PEAK_MATRIX)
    summary = relu(summary + WEIGHTS[net.SUMMARY_BIAS])
    points = exp(times(summary, net.POINTS_MATRIX) + WEIGHTS[net.POINTS_BIAS])[net.SOUND]
    outlook = times(summary, net.OUTLOOK_MATRIX)
    odds = {c: exp(times(relu(v + outlook), net.ODDS_MATRIX))[net.SOUND] for c, v in blanks.items()}
    return points / (points + 1), odds


@pytest.fixture(scope="module")
def workers():
    return Workers(FOUR, 1)


def explore(workers, position, visits, gambling=False):
    """The forecast over every useful cell; None if there is none, or somebody has a three."""
    rules, own, other = position.rules, cells(position.mover), cells(position.opponent)
    if naive.winning_cells(rules, own, other) or naive.winning_cells(rules, other, own):
        return None
    live = (line for line in naive.lines(rules) if own.isdisjoint(line) or other.isdisjoint(line))
    useful = {cell for line in live for cell in line}
    if not (moves := [move for move in position.legal_moves() if move in useful]):
        return None
    workers.begin(rules, Budget.start(Limits()))
    forecast = Forecast(workers, position, random.Random(1), gambling)
    forecast.explore(moves, visits * NODES_A_VISIT)
    return forecast


@settings(max_examples=40)
@given(naive.positions(4, False))
def test_the_network_agrees_with_a_plain_reference(workers, position):
    assume(position.stones > 5 and explore(workers, position, 1))
    _, odds = reference(position)
    for move, edge in workers.trees[0].edges(untried=True).items():
        expected = 0.8 * odds[move] / sum(odds.values()) + 0.2 / len(odds)
        assert edge.prior == pytest.approx(expected, abs=0.001)
        after = position.play(move)
        forcing = naive.winning_cells(after.rules, cells(after.opponent), cells(after.mover))
        if edge.visits == 1 and not edge.settled and not forcing:
            assert edge.points == pytest.approx(1 - reference(after)[0], abs=0.001)


@settings(max_examples=60)
@given(naive.positions(4, False, most_empty=9, longest_side=6))
def test_what_the_sound_tree_settles_is_true(workers, position):
    assume(explore(workers, position, 100_000))
    edges = workers.trees[0].edges()
    assume(any(edge.settled for edge in edges.values()))
    for move, edge in edges.items():
        if edge.settled and position.empty.bit_count() > 1:
            result = naive.exhaustive_value(position.play(move)).result
            assert edge.points == {Result.WIN: 0, Result.DRAW: 0.5, Result.LOSS: 1}[result]


def test_the_network_knows_the_proven_first_moves():
    points = {move: 1 - reference(Position.parse(move))[0] for move in ("d4", "b3", "a1")}
    assert points["d4"] > 0.75 > points["b3"] > points["a1"]


def test_only_a_gamble_expects_anything_of_a_move_that_loses_to_threats(workers):
    position = Position.parse("e5 d5 e4")
    assert max(explore(workers, position, 2000).chances().values()) < 0.3
    assert max(explore(workers, position, 2000, gambling=True).chances().values()) > 0.3


def test_a_full_tree_stops_growing():
    workers, position = Workers(FOUR, 1), Position.parse("c4 e5")
    workers.trees = plant_trees(shipped_network(), 200_000)
    forecast = explore(workers, position, 10**9)
    assert not forecast.explore(position.legal_moves(), 10**9)
    assert 100 < sum(edge.visits for edge in workers.trees[0].edges().values()) < 2000


def test_threads_share_the_trees_and_never_mix_up_two_searches():
    """Each search starts as the last is cut off, while its other threads may still be at work."""
    workers, chance = Workers(FOUR, 1, threads=4), random.Random(1)
    positions = [Position.parse(moves) for moves in ("c4 e5", "a3 d5", "b2 d4 g7")]
    for position in 30 * positions:
        workers.begin(FOUR, Budget.start(Limits()))
        visits = chance.randrange(50, 400)
        for tree in workers.trees:
            tree.clear(0.2, gambling=False)
        assert workers.grow_trees(workers.trees, *boards(position), position.empty, visits)
        edges = [tree.edges(untried=True) for tree in workers.trees]
        assert set().union(*edges) <= set(position.legal_moves())
        assert 0 < sum(e.visits for each in edges for e in each.values()) <= visits + 16
