"""The code that the report prints, against the compiled players and the naive rules."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsearch import THREE, FastsearchError, Position, Side
from fastsearch.players import textbook
from fastsearch.players.minimax import minimax
from fastsearch.players.minimax_trace import trace_minimax
from tests import naive


def test_the_worked_example_of_open_twos():
    position = Position.parse("1ox1/xoox/oxx1/4", THREE)
    assert [len(textbook.open_twos(position, side)) for side in Side] == [3, 1]
    assert textbook.h(position, Side.FIRST) == 2


@pytest.mark.parametrize(("k", "diagonals"), naive.VARIANTS)
@settings(max_examples=20)
@given(data=st.data(), gaps=st.booleans())
def test_open_twos_match_the_reference(k, diagonals, data, gaps):
    position = data.draw(naive.positions(k, diagonals))
    own, other = naive.cells(position.mover), naive.cells(position.opponent)
    found = textbook.open_twos(position, position.turn, gaps)
    assert sorted(b for b, _ in found) == sorted(naive.open_twos(position.rules, own, other, gaps))


@pytest.mark.parametrize(("k", "diagonals"), [(3, True), (4, False)])
@settings(max_examples=25)
@given(data=st.data(), gaps=st.booleans(), plies=st.integers(1, 4))
def test_the_compiled_search_is_the_printed_one(k, diagonals, data, gaps, plies):
    position = data.draw(naive.positions(k, diagonals, most_empty=7, longest_side=5))
    me, plain, pruned = position.turn, Counter(), Counter()
    score = textbook.minimax(position, me, plies, gaps, plain)
    assert textbook.alpha_beta(position, me, plies, gaps, pruned) == score
    search, trace = minimax(position, plies, gaps), trace_minimax(position, plies, gaps)
    assert plain == {"visited": search.visited, "expanded": search.expanded}
    assert 1 + sum(each.pruned_nodes for each in trace.values()) == pruned["visited"]
    assert next(iter(trace.values())).score == score
    for move, each in trace.items():
        nodes, end = Counter(), position
        assert each.score == textbook.minimax(position.play(move), me, plies - 1, gaps, nodes)
        assert each.nodes == nodes["visited"]
        for step in each.line:
            end = end.play(step)
        assert each.score == textbook.leaf_score(end, me, plies - len(each.line), gaps)


@pytest.mark.parametrize("plies", [0, 6, 10**9])
def test_a_depth_that_would_take_too_long_is_refused(plies):
    with pytest.raises(FastsearchError, match="from 1 to 5 here"):
        trace_minimax(Position(), plies)
