"""What the provers leave out of a search with a limit on its moves, against brute force."""

import random

import pytest

from bench.suites import read_suite
from fastsearch import FOUR, Limits, Position, Result, Rules
from fastsearch.core.move import empty_cells, moves_in
from fastsearch.engine.compiler.unit import Unit, Words
from fastsearch.engine.kernel.abi.context_words import FULL_WIDTH
from fastsearch.engine.kernel.abi.prover_parameters import BoundedParameters
from fastsearch.engine.kernel.loader import load_kernel, load_unit
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.parameters import Parameters
from fastsearch.engine.runtime.workers import Workers, boards

# The draw prover usually joins only searches that are far beyond brute force.
ALWAYS_LONG = Parameters(BoundedParameters(long_from=3, defence_limit=300))
some_rules = pytest.mark.parametrize("rules", ["four", "6x6:3", "7x7:5d"])


class CutProbes(Unit):
    sources = ("tests.kernel.cut_probes",)

    def fork_preparers(self, attacker: int, defender: int) -> int: ...
    def quiet_moves_cut(self, context: Words, attacker: int, defender: int, moves: int) -> int: ...
    def first_winning_move(self, attacker: int, defender: int, moves: int, cells: int) -> int: ...


def tense_boards(rules, count):
    """Pairs of boards with many twos, and neither a three nor a fork for the first."""
    chance, kernel, (walls, _) = random.Random(1), load_kernel(rules), boards(Position(rules))
    cells = moves_in(rules.board)
    for _ in range(count):
        stones = [walls, walls]
        for cell in chance.sample(cells, chance.randint(3, len(cells) * (rules.k - 2) // 5)):
            side = chance.getrandbits(1)
            attacker, defender = stones[0] | (side == 0) << cell, stones[1] | side << cell
            threes = kernel.find_forced(attacker, defender)
            if not threes and not kernel.find_forks(attacker, defender):
                stones = [attacker, defender]
        yield stones


def started(rules, threads=1, parameters=None):
    workers = Workers(rules, 1, threads, units=(), parameters=parameters or Parameters())
    workers.begin(rules, Budget.start(Limits()))
    return workers


@some_rules
def test_no_three_that_prepares_a_fork_is_left_out(rules):
    rules, prepared = Rules.parse(rules), 0
    kernel, probes = load_kernel(rules), load_unit(CutProbes, rules)
    for attacker, defender in tense_boards(rules, 1000):
        kept = probes.fork_preparers(attacker, defender)
        for three in moves_in(kernel.find_threes(attacker, defender) & rules.board):
            after = attacker | 1 << three
            if kernel.find_forks(after, defender | kernel.find_wins(after, defender)):
                assert kept >> three & 1
                prepared += 1
    assert prepared > 50


@some_rules
@pytest.mark.parametrize(("moves", "count"), [(3, 3000), (4, 1000), (5, 30)])
def test_no_quiet_move_that_wins_in_time_is_left_out(rules, moves, count):
    rules, cuts = Rules.parse(rules), 0
    workers, probes = started(rules), load_unit(CutProbes, rules)
    for attacker, defender in tense_boards(rules, count):
        cut = workers.call_plainly(probes.quiet_moves_cut, attacker, defender, moves)
        assert not probes.first_winning_move(attacker, defender, moves, cut)
        cuts += cut != 0
    assert cuts > count // 10


def test_no_quiet_move_that_wins_in_five_despite_a_counter_is_left_out():
    """These are too rare for brute force, so the search for a win in four stands in for it."""
    workers, probes, kernel = started(FOUR), load_unit(CutProbes, FOUR), load_kernel(FOUR)
    for attacker, defender in tense_boards(FOUR, 2500):
        cut = workers.call_plainly(probes.quiet_moves_cut, attacker, defender, 5)
        # A fork threat of the defender's leaves no time for a quiet move.
        for move in moves_in(0 if kernel.find_forks(defender, attacker) else cut & FOUR.board):
            assert not workers.prove_loss(defender, attacker | 1 << move, 4, FULL_WIDTH).moves


@some_rules
@pytest.mark.parametrize("threads", [1, 2])
def test_the_full_width_search_agrees_with_brute_force(rules, threads):
    rules, wins = Rules.parse(rules), 0
    probes = load_unit(CutProbes, rules)
    teams = started(rules, threads), started(rules, threads, ALWAYS_LONG)

    def is_true(win, attacker, defender):
        return probes.first_winning_move(attacker, defender, win.moves, 1 << win.best)

    for attacker, defender in tense_boards(rules, 150):
        empty, won = empty_cells(attacker, defender), False
        for moves in 3, 4:
            wins += (won := probes.first_winning_move(attacker, defender, moves, empty) != 0)
            for workers in teams:
                found = workers.prove_win(attacker, defender, moves, FULL_WIDTH)
                assert bool(found.moves) == won
                assert not won or is_true(found, attacker, defender)
        for workers in teams if won else ():  # a longer search reads that win from the table
            found = workers.prove_win(attacker, defender, 5, FULL_WIDTH)
            assert found.moves == 5 or is_true(found, attacker, defender)
    assert wins > 10


def test_ruling_out_moves_that_do_not_win_hides_no_win():
    probes, workers = load_unit(CutProbes, FOUR), started(FOUR, parameters=ALWAYS_LONG)
    chance, wins = random.Random(1), 0
    for attacker, defender in tense_boards(FOUR, 150):
        empty = moves_in(empty_cells(attacker, defender))
        won = [m for m in empty if probes.first_winning_move(attacker, defender, 3, 1 << m)]
        ruled_out = sum(1 << move for move in empty if move not in won and chance.getrandbits(2))
        found = workers.prove_win(attacker, defender, 3, FULL_WIDTH, ruled_out=ruled_out)
        assert found.best in won if won else not found.moves
        wins += bool(won)
    assert wins > 10


def test_moves_that_are_ruled_out_get_no_search():
    position = Position.parse("e5 d5 e4 e3")
    assert started(FOUR, 1, ALWAYS_LONG).prove_win(*boards(position), 5, FULL_WIDTH).moves == 5
    workers = started(FOUR, 1, ALWAYS_LONG)
    assert not workers.prove_win(*boards(position), 5, FULL_WIDTH, ruled_out=position.empty).moves
    assert workers.nodes < 5


@pytest.mark.parametrize("threads", [1, 2])
def test_a_long_search_finds_the_baselines_distances(threads):
    """Those are from `solver.c`. Stopped runs come first, and must leave nothing false."""
    workers = started(FOUR, threads, ALWAYS_LONG)
    for position, known in read_suite("deep")[::2] + read_suite("quick")[::4]:
        prove = workers.prove_win if known.result is Result.WIN else workers.prove_loss
        for moves in known.moves - 1, known.moves:
            for nodes in 300, 7000:
                prove(*boards(position), moves, FULL_WIDTH, nodes=nodes)
            found = prove(*boards(position), moves, FULL_WIDTH)
            assert found.moves == (moves if moves == known.moves else None), position
            assert not found.never


@pytest.mark.parametrize("threads", [1, 2])
def test_a_deep_win_keeps_to_its_limit_on_moves(threads):
    workers, found = started(FOUR, threads), 0
    cases = read_suite("deep")[::2]
    for position, known in cases:
        winning = known.result is Result.WIN
        for moves in known.moves + 3, known.moves - 1, known.moves:
            attack = workers.prove_deeply(*boards(position), winning, moves=moves, nodes=60_000)
            if attack and attack.strategy:
                assert known.moves <= attack.strategy.moves <= moves, position
                found += moves == known.moves
    assert found > 0.8 * len(cases)
