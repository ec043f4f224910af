import random
from collections import Counter
from functools import cache

import pyspiel
import pytest

from fastsearch.core.errors import RulesError
from fastsearch.core.move import Move, moves_in
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import FOUR, THREE, Rules

SIDES, LENGTHS = range(3, 9), range(3, 6)
SHAPES = [(rows, columns, k) for rows in SIDES for columns in SIDES for k in LENGTHS]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("four", Rules(8, 8, 4, False)),
        (" THREE ", Rules(4, 4, 3, True)),
        ("6x5:4d", Rules(6, 5, 4, True)),
        ("3 X 8 : 5", Rules(3, 8, 5, False)),
        ("7\u00d77:5D", Rules(7, 7, 5, True)),
    ],
)
def test_rules_are_read_and_written(text, rules):
    assert Rules.parse(text) == rules == Rules.parse(str(rules))


@pytest.mark.parametrize(
    "text", ["9x8:4", "8x2:3", "8x8:6", "8x8:2", "0x0:0", "five", "8x8", "", "8x8:" + "9" * 5000]
)
def test_bad_rules_state_the_limits(text):
    with pytest.raises(RulesError, match="sides run from 3 to 8 and lines from 3 to 5"):
        Rules.parse(text)


def test_window_counts():
    assert len(FOUR.windows) == 80
    assert len(THREE.windows) == 24
    assert len(Rules(6, 7, 4, True).windows) == 69  # Connect Four's board
    assert Rules(3, 4, 5, True).windows == ()


@pytest.mark.parametrize(("rules", "count"), [(FOUR, 8), (THREE, 8), (Rules(6, 5, 4, True), 4)])
def test_symmetries_map_windows_onto_windows(rules, count):
    assert len({tuple(sorted(symmetry.items())) for symmetry in rules.symmetries}) == count
    assert all(cell == image for cell, image in rules.symmetries[0].items())
    for symmetry in rules.symmetries:
        images = {sum(1 << symmetry[cell] for cell in moves_in(w)) for w in rules.windows}
        assert images == set(rules.windows)


def test_tic_tac_toe_has_the_published_counts():
    @cache
    def endings(position):
        if position.is_over:
            return Counter([position.winner])
        return sum((endings(position.play(move)) for move in position.legal_moves()), Counter())

    games = endings(Position(Rules.parse("3x3:3d")))
    assert games.total() == 255_168
    assert games == {Side.FIRST: 131_184, Side.SECOND: 77_904, None: 46_080}
    assert endings.cache_info().currsize == 5_478


def random_games(rules, count):
    dice = random.Random(str(rules))
    for _ in range(count):
        position = Position(rules)
        while not position.is_over:
            position = position.play(dice.choice(position.legal_moves()))
        yield position


def test_diagonal_rules_agree_with_openspiel():
    for rows, columns, k in SHAPES:
        reference = pyspiel.load_game("mnk", {"m": columns, "n": rows, "k": k})
        for game in random_games(Rules(rows, columns, k, True), 8):
            state = reference.new_initial_state()
            for move in game.history:
                assert not state.is_terminal(), (game.rules, str(game))
                state.apply_action(move.row * columns + move.column)
            assert state.is_terminal(), (game.rules, str(game))
            assert state.returns()[0] == {Side.FIRST: 1, Side.SECOND: -1, None: 0}[game.winner]


def test_straight_rules_agree_with_reading_the_rows_and_columns():
    def has_line(position, side):
        rules = position.rules
        grid = [
            [position.stone_at(Move.at(row, column)) or "." for column in range(rules.columns)]
            for row in range(rules.rows)
        ]
        return any(side * rules.k in "".join(line) for line in [*grid, *zip(*grid, strict=True)])

    for shape in SHAPES:
        for game in random_games(Rules(*shape), 4):
            for side in Side:
                assert has_line(game, side) == (game.winner is side)
                assert not has_line(game.undo(), side)
