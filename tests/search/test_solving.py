import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bench.suites import read_suite
from fastsearch import FOUR, Engine, Limits, Position, Result, Rules, Value
from fastsearch.core.errors import FastsearchError, GameOverError
from fastsearch.engine.runtime.budget import Budget, Stop
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.solver import Solver
from tests import naive
from tests.naive import VARIANTS

AMPLE = Limits(nodes=300_000_000)


def value_after(engine, position, move, **options):
    after = position.play(move)
    if after.is_over:
        return Value(Result.WIN, 1, True) if after.winner else Value(Result.DRAW, exact=True)
    return engine.solve(after, AMPLE, **options).value.before_move()


@pytest.mark.parametrize("suite", ["quick", "deep", "census"])
def test_known_distances_match_and_the_best_move_keeps_them(engine, suite):
    for position, known in read_suite(suite):
        if known.moves:
            solution = engine.solve(position, AMPLE)
            assert solution.value == known, position
            assert value_after(engine, position, solution.best) == known, position


@pytest.mark.parametrize("suite", ["draws", "long", "census"])
def test_known_results_match_and_the_best_move_keeps_them(engine, suite):
    for position, known in read_suite(suite):
        if known.proven and not known.moves:
            solution = engine.solve(position, AMPLE, weak=True)
            assert solution.value.result is known.result, position
            assert value_after(engine, position, solution.best, weak=True).result is known.result


@pytest.mark.parametrize(("k", "diagonals"), VARIANTS)
@settings(max_examples=30)
@given(data=st.data())
def test_solve_and_analyze_agree_with_exhaustive_minimax(engine, k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals, most_empty=9))
    assume(position.empty.bit_count() <= 9)
    truth, solution = naive.exhaustive_value(position), engine.solve(position)
    assert solution.value == truth
    *_, analysis = engine.analyze(position)
    assert analysis.value == analysis.moves[solution.best] == analysis.moves[analysis.best] == truth
    for move, value in analysis.moves.items():
        if not (after := position.play(move)).is_over:
            assert value == naive.exhaustive_value(after).before_move()


@pytest.mark.parametrize("rules", ["four", "7x5:4d", "4x6:3"])
def test_symmetric_positions_have_one_value(engine, rules):
    rules, proven = Rules.parse(rules), 0
    for seed in range(40):
        position = naive.quiet_game(rules, 2 + seed % 12, seed)
        value = engine.solve(position, Limits(nodes=100_000)).value
        if value.exact:
            proven += 1
            for symmetry in rules.symmetries:
                assert engine.solve(position.transformed(symmetry), AMPLE).value == value
    assert proven > 15


@pytest.mark.parametrize(
    ("rules", "result"),
    [
        *[(rules, Result.DRAW) for rules in ("3x3:3d", "4x4:4d", "5x5:4d", "6x6:4", "7x7:5d")],
        *[(rules, Result.WIN) for rules in ("4x4:3d", "6x5:4d", "7x7:4", "four")],
    ],
)
def test_published_results(engine, rules, result):
    assert engine.solve(Position(Rules.parse(rules)), AMPLE, weak=True).value.result is result


@pytest.mark.parametrize("options", [{"hash_mb": 1}, {"hash_mb": 1, "threads": 4}, {"threads": 2}])
def test_stopped_searches_and_shared_or_tiny_tables_leave_nothing_false(options):
    engine = Engine(**options)
    for case in read_suite("deep")[4:40] + read_suite("draws")[:30]:
        for nodes in (300, 3000, 30_000):
            case.check(engine.solve(case.position, Limits(nodes=nodes)).value)
            for info in engine.search(case.position, Limits(nodes=nodes)):
                case.check(info.value)
        assert engine.solve(case.position, AMPLE).value == case.known


def test_one_table_serves_other_rules_with_the_same_stones(engine):
    games = ["7x7:4", "6x6:4", "6x6:4d", "6x6:5d", "7x7:4", "6x6:4"]
    results = [
        engine.solve(Position.parse("c3", Rules.parse(r)), AMPLE, weak=True).value.result
        for r in games
    ]
    alone = [
        Engine(hash_mb=8, book=False)
        .solve(Position.parse("c3", Rules.parse(r)), AMPLE, weak=True)
        .value.result
        for r in games
    ]
    assert results == alone
    assert {Result.LOSS, Result.DRAW} <= set(results)


def test_an_unfinished_search_says_unknown():
    engine, stop = Engine(hash_mb=1, book=False), Stop()
    stop.set()
    hard = Position.parse("c4 e5")
    for solution in engine.solve(hard, Limits(nodes=5000)), engine.solve(hard, stop=stop):
        assert (solution.value, solution.best) == (Value(), None)


def test_a_depth_limit_bounds_the_wins_looked_for(engine):
    engine.new_game()
    assert not engine.solve(Position(), Limits(depth=11)).value.proven
    assert engine.solve(Position(), Limits(depth=13)).value == Value(Result.WIN, 7, True)


def test_bad_requests_are_named(engine):
    with pytest.raises(GameOverError, match="x has won"):
        engine.solve(Position.parse("a1 b1 a2 b2 a3 b3 a4"))
    for options in {"hash_mb": 0}, {"hash_mb": 10**9}, {"threads": 0}, {"move_overhead": -1}:
        with pytest.raises(FastsearchError):
            Engine(**options)


def test_a_deep_win_is_found_beyond_the_reach_of_the_plain_prover():
    solution = Engine(book=False).solve("a4 b8", Limits(nodes=5_000_000), weak=True)
    assert solution.value.result is Result.WIN and solution.value.moves >= 9


def test_a_hopeless_search_for_a_deep_win_is_dropped():
    """The mover wins by threats, so the search for its loss fails at once."""
    workers = Workers(FOUR, 1)
    workers.begin(FOUR, Budget.start(Limits()))
    solver = Solver(workers, boards(Position.parse("e5 a1 e4 h8")))
    assert not solver.advance(winning=False).proven and solver.proven.cannot_lose
