"""Each prover alone, and the ways in which one could lie."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bench.suites import read_suite
from fastsearch import FOUR, Limits, Position, Result, Rules
from fastsearch.engine.certify.strategy import format_proof
from fastsearch.engine.certify.writing import win_claim
from fastsearch.engine.kernel.abi import step_words
from fastsearch.engine.kernel.abi.context_words import FULL_WIDTH, HOPELESS, MAX_MOVES
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.deepening import Deepening
from fastsearch.engine.search.solver import Solver
from fastsearch.proofs.prooffile import verify_proof
from tests import naive
from tests.naive import VARIANTS, cells

every_variant = pytest.mark.parametrize(("k", "diagonals"), VARIANTS)
WORKERS = Workers(FOUR, hash_mb=1, units=())


def run(name, position, *arguments, nodes=None):
    WORKERS.begin(position.rules, Budget.start(Limits(nodes=nodes)))
    return getattr(WORKERS, name)(*boards(position), *arguments)


@every_variant
@settings(max_examples=50)
@given(data=st.data())
def test_each_search_agrees_with_exhaustive_minimax(k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals, most_empty=9))
    assume(position.empty.bit_count() <= 10)
    truth = naive.exhaustive_value(position)
    for name, result in ("prove_win", Result.WIN), ("prove_loss", Result.LOSS):
        for moves in range(1, 7):
            possible = truth.result is result and truth.moves <= moves
            assert bool(run(name, position, moves, FULL_WIDTH).moves) == possible
            assert possible or run(name, position, moves, 1).moves is None
    for name, result in ("prove_no_win", Result.WIN), ("prove_no_loss", Result.LOSS):
        found = run(name, position)
        assert found.holds == (truth.result is not result) == (found.moves is None)
        assert found.holds or found.moves >= truth.moves
        if name == "prove_no_win" and not found.holds and found.moves > 1:
            after = naive.exhaustive_value(position.play(found.best))
            assert after.result is Result.LOSS and after.moves < found.moves
    if truth.plies != 1:
        search = Deepening(WORKERS, position, position.empty)
        for _ in range(10):
            search.deepen()
            if search.value.proven:
                assert search.value.result is truth.result
                assert search.value.moves >= truth.moves


@every_variant
@settings(max_examples=100)
@given(data=st.data())
def test_pairings_are_real_and_small_ones_are_found(k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals, most_empty=22))
    defender, free = cells(position.opponent), cells(position.empty)
    windows = [set(line) for line in naive.lines(position.rules) if defender.isdisjoint(line)]
    zone = run("pairing_cells", position)
    if zone is not None:
        assert cells(zone) <= free
        assert naive.has_pairing(windows, cells(zone))
    elif len(free) <= 12:
        assert not naive.has_pairing(windows, free)


@pytest.mark.parametrize("rules", ["four", "7x7:4", "6x5:4d", "3x8:3", "6x6:5d"])
def test_the_draw_prover_agrees_with_full_width_search_in_the_middle_game(rules):
    rules, compared = Rules.parse(rules), 0
    for seed in range(120):
        position = naive.quiet_game(rules, rules.rows * rules.columns * (2 + seed % 4) // 10, seed)
        for claim in ("win", "loss"):
            held = run(f"prove_no_{claim}", position, nodes=30_000)
            won = run(f"prove_{claim}", position, MAX_MOVES, FULL_WIDTH, nodes=30_000)
            if held and held.holds and won:
                assert won.never, position
                compared += 1
    assert compared > 10


def test_the_draw_prover_never_holds_a_known_win():
    for position, known in read_suite("deep") + read_suite("long"):
        name = "prove_no_win" if known.result is Result.WIN else "prove_no_loss"
        defence = run(name, position, nodes=200_000)
        assert not (defence and defence.holds), position


@settings(max_examples=100)
@given(naive.positions(4, False, most_empty=10))
def test_the_deep_search_agrees_with_exhaustive_minimax(position):
    assume(position.empty.bit_count() <= 10)
    truth = naive.exhaustive_value(position)
    for result in Result.WIN, Result.LOSS:
        WORKERS.clear()
        found = run("prove_deeply", position, result is Result.WIN).strategy
        assert (found is not None) == (truth.result is result)
        assert found is None or found.moves >= truth.moves


@pytest.mark.parametrize("threads", [1, 3])
def test_deep_wins_pass_the_checker(threads):
    """These are too long for the narrow search that finishes its lines."""
    workers, cases = Workers(FOUR, 16, threads), read_suite("long") + read_suite("deep")
    found = 0
    for position, known in [case for case in cases if (case.known.moves or 9) > 8][:40]:
        workers.begin(FOUR, Budget.start(Limits()))
        winning = known.result is Result.WIN
        assert not getattr(
            workers.prove_deeply(*boards(position), not winning, nodes=100_000), "strategy", None
        )
        attack = workers.prove_deeply(*boards(position), winning, nodes=1_000_000)
        if attack and (strategy := attack.strategy):
            found += 1
            assert strategy.moves >= (known.moves or 0), position
            claim = win_claim(position, known.result, strategy.moves)
            assert verify_proof(format_proof(workers, claim, strategy.packed)[0]).claim == claim
    assert found > 25


def test_the_table_names_no_step_of_a_block_that_was_full():
    workers, wins = Workers(FOUR, 16), read_suite("long")[:12]
    for position, known in wins + wins:
        workers.begin(FOUR, Budget.start(Limits()))
        workers.strategies.steps().words[step_words.FULL] = 1
        attack = workers.prove_deeply(*boards(position), known.result is Result.WIN)
        claim = win_claim(position, known.result, attack.strategy.moves)
        assert verify_proof(format_proof(workers, claim, attack.strategy.packed)[0]).claim == claim


def test_the_deep_search_finds_no_win_in_a_draw():
    for position, _ in read_suite("draws") + [
        case for case in read_suite("frontier") if case.known.result is Result.DRAW
    ]:
        for winning in True, False:
            attack = run("prove_deeply", position, winning, nodes=100_000)
            assert not (attack and attack.strategy), position


def test_the_provers_use_one_anothers_proofs():
    workers, won, drawn = Workers(FOUR, 16), Position.parse("a4 b8"), Position.parse("e6 e4 d5")
    workers.begin(FOUR, Budget.start(Limits()))
    win = workers.prove_deeply(*boards(won), True).strategy
    assert workers.prove_no_win(*boards(won), nodes=300)[:3] == (False, win.moves, win.best)
    assert workers.prove_no_win(*boards(drawn)).holds
    assert workers.prove_deeply(*boards(drawn), True, nodes=300).difficulty == HOPELESS


def test_many_threads_hold_hard_draws_and_no_loss():
    workers = Workers(FOUR, 32, threads=8)
    for moves in "b2 d4", "e6 e4 d5":
        workers.begin(FOUR, Budget.start(Limits()))
        assert workers.prove_no_win(*boards(Position.parse(moves))).holds
        assert workers.prove_no_loss(*boards(Position.parse(moves))).holds
    for case in read_suite("long")[:10]:
        workers.begin(FOUR, Budget.start(Limits(nodes=1_000_000)))
        deny = workers.prove_no_win if case.known.result is Result.WIN else workers.prove_no_loss
        found = deny(*boards(case.position))
        assert not (found and found.holds)


def test_a_helper_finishes_the_proof_that_a_call_began(eventually):
    workers, drawn = Workers(FOUR, 32, threads=2), boards(Position.parse("e6 e4 d5"))
    workers.begin(FOUR, Budget.start(Limits()))
    first = workers.prove_no_loss(*drawn, nodes=0, helpers=1)
    eventually(lambda: first or workers.helpers_have_finished)
    assert (first or workers.prove_no_loss(*drawn, nodes=0, helpers=1)).holds
    assert not workers.helpers_at_work


@pytest.mark.parametrize("threads", [2, 16])
def test_no_thread_goes_on_after_a_solver_has_advanced(eventually, threads):
    workers = Workers(FOUR, 32, threads)
    workers.begin(FOUR, Budget.start(Limits()))
    Solver(workers, boards(Position.parse("c4 e5"))).advance(300_000)
    eventually(lambda: workers.is_idle)


def test_a_short_solve_that_is_stopped_claims_only_what_it_has_proven():
    stopped = 0
    for position, known in read_suite("quick")[::3]:
        for nodes in 1, 600, 5000:
            WORKERS.clear()
            WORKERS.begin(FOUR, Budget.start(Limits()))
            if found := WORKERS.solve_short(*boards(position), 7, True, nodes=nodes):
                (value, best), stopped = found, stopped + (not found[0].exact)
                assert value == known if value.exact else value.moves >= known.moves
                assert value.result is known.result
                if value.result is Result.WIN and value.moves > 2:
                    after = run("prove_loss", position.play(best), value.moves - 1, FULL_WIDTH)
                    assert after.moves
    assert stopped > 5


def test_a_block_that_makes_a_three_spoils_a_win_by_threats():
    """d5 makes a three and e5 a fork, unless the block at d4 makes a three that x must answer."""
    assert run("prove_win", Position.parse("8/8/8/oxx5/8/4x3/8/o6o x"), 3, 0).moves == 3
    spoiled = Position.parse("3o4/3o4/8/oxx5/8/4x3/8/8 x")
    assert run("prove_win", spoiled, 3, FULL_WIDTH).moves is None


def test_a_counter_three_delays_a_fork():
    quiet = Position.parse("e5 a1 e4 h8 b2 a8 b3")
    assert run("prove_loss", quiet, 2, FULL_WIDTH).moves == 2
    with_two = Position.parse("e5 h1 e4 h2 b2 a8 b3")
    assert run("prove_loss", with_two, 2, FULL_WIDTH).moves is None
    assert run("prove_loss", with_two, 3, FULL_WIDTH).moves == 3


def test_alpha_beta_reads_a_win_from_the_table_at_its_own_ply():
    WORKERS.clear()
    game = ["e5", "d5", "e4", "e3", "d4", "c4"]
    for length, moves in (6, 4), (4, 5), (6, 4), (5, 4):
        position = Position.parse(" ".join(game[:length]))
        WORKERS.begin(FOUR, Budget.start(Limits()))
        search = Deepening(WORKERS, position, position.empty)
        while search.depth < 12:
            search.deepen()
            assert search.value.moves is None or search.value.moves >= moves
        assert search.value.moves in (moves, moves + 1)


def test_alpha_beta_claims_no_loss_before_it_has_tried_every_move():
    for position, known in read_suite("draws")[:30]:
        for nodes in (300, 1000, 3000):
            WORKERS.begin(FOUR, Budget.start(Limits(nodes=nodes)))
            search = Deepening(WORKERS, position, position.empty)
            while search.depth < 20 and search.deepen():
                pass
            assert not search.value.proven, (position, known)
