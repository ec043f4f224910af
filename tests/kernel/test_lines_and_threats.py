import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fastsearch import Position, Rules
from fastsearch.engine.kernel.loader import load_kernel
from fastsearch.engine.runtime.workers import boards
from tests import naive
from tests.naive import VARIANTS, cells

every_variant = pytest.mark.parametrize(("k", "diagonals"), VARIANTS)


@every_variant
def test_every_line_of_every_board_is_detected_and_nothing_else(k, diagonals):
    for rows in range(3, 9):
        for columns in range(3, 9):
            rules = Rules(rows, columns, k, diagonals)
            has_line, (walls, _) = load_kernel(rules).has_line, boards(Position(rules))
            lines = {sum(1 << cell for cell in line) for line in naive.lines(rules)}
            for step in (1, 7, 8, 9):
                for start in range(64 - (k - 1) * step):
                    run = sum(1 << start + i * step for i in range(k))
                    assert has_line(run | walls, walls) == (run in lines)


@every_variant
@settings(max_examples=120)
@given(data=st.data())
def test_threats_and_open_twos_match_the_reference(k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals))
    rules, kernel = position.rules, load_kernel(position.rules)
    mover, opponent = boards(position)
    for pair in (mover, opponent), (opponent, mover):
        own, other = (cells(board & rules.board) for board in pair)
        wins = naive.winning_cells(rules, own, other)
        assert cells(kernel.find_wins(*pair)) == wins
        assert cells(kernel.find_threes(*pair)) == naive.three_cells(rules, own, other)
        assert cells(kernel.find_forced(*pair)) == (wins or naive.winning_cells(rules, other, own))
        if not wins:
            assert cells(kernel.find_forks(*pair)) == naive.fork_cells(rules, own, other)
        for gaps in (False, True):
            ends = naive.open_twos(rules, own, other, gaps)
            assert kernel.count_open_twos(*pair, gaps) == len(ends)


@every_variant
@settings(max_examples=60)
@given(data=st.data())
def test_only_moves_that_lose_to_a_fork_or_pass_are_left_out(k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals))
    rules, own, other = position.rules, cells(position.mover), cells(position.opponent)
    assume(not naive.winning_cells(rules, own, other) | naive.winning_cells(rules, other, own))
    if naive.fork_cells(rules, other, own):
        stopping = {
            c for c in cells(position.empty) if not naive.fork_cells(rules, other, own | {c})
        }
        expected = stopping | naive.three_cells(rules, own, other)
    else:
        live = [
            line for line in naive.lines(rules) if own.isdisjoint(line) or other.isdisjoint(line)
        ]
        expected = {cell for line in live for cell in line} - own - other
    assert cells(load_kernel(rules).find_sensible_moves(*boards(position))) == expected
