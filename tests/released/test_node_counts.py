"""One thread without a clock repeats itself, so these change only when a search is meant to."""

import json

import pytest

from fastsearch import Engine, Limits, Position

SIGNATURE = 3214842
SOLVES = [
    ("-", False, "win in 7", 20147),
    ("e5 d5 e4 e3", False, "win in 5", 1923),
    ("a1", True, "win in at most 8", 12698),
    ("e6 e4 d5", True, "draw", 282544),
    ("h1 a4 e5 h7 d5 c5 e1 c4 c3 f5 f1", True, "draw", 91720),
]


def test_the_bench_signature(run_cli):
    assert json.loads(run_cli("bench", "--json", "--depth", 10).stdout)["signature"] == SIGNATURE


@pytest.mark.parametrize(("moves", "weak", "value", "nodes"), SOLVES)
def test_the_solver(moves, weak, value, nodes):
    solution = Engine(book=False).solve(Position.parse(moves), weak=weak)
    assert (str(solution.value), solution.nodes) == (value, nodes)


def test_a_new_game_forgets_even_how_a_crowded_table_was_used():
    used, fresh = Engine(hash_mb=1, book=False), Engine(hash_mb=1, book=False)
    used.solve("b2 d4", Limits(nodes=1_000_000))
    used.new_game()
    fresh.new_game()
    assert used.solve("e6 e4 d5", weak=True).nodes == fresh.solve("e6 e4 d5", weak=True).nodes
