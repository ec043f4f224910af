"""The draw prover's parts: the cost model, fixed pairs, and calling off a thread."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bench.suites import read_suite
from fastsearch import FOUR, Limits, Position, Result, Rules
from fastsearch.engine.compiler.unit import Unit, Words
from fastsearch.engine.kernel.abi import cost_words as net
from fastsearch.engine.kernel.abi.context_words import BUSY_WORDS
from fastsearch.engine.runtime.blocks import words_of
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.cost_model import cost_file
from fastsearch.engine.runtime.model_file import COSTS, read_model
from fastsearch.engine.runtime.workers import Workers, boards
from tests import naive
from tests.naive import cells

STEPS = 1_000_000
WORKERS = Workers(FOUR, hash_mb=1, units=())
LINES = [range(8 * row, 8 * row + 8) for row in range(8)] + [range(c, 64, 8) for c in range(8)]


class DrawProbes(Unit):
    sources = ("tests.kernel.draw_probes",)

    def costs(
        self, context: Words, attacker: int, defender: int, extras: Words, cells: int
    ) -> int: ...
    def distinct(self, context: Words, own: int, other: int) -> int: ...
    def fork_zone(self, context: Words, attacker: int, defender: int) -> int: ...
    def resumed_at(self, context: Words, shared: Words, ended: int) -> int: ...
    def lists_recalled(self, context: Words, keep: int) -> int: ...
    def spare(self, attacker: int, defender: int) -> int: ...


def quiet_kernels(position):
    WORKERS.begin(position.rules, Budget.start(Limits()))
    assume(not WORKERS.kernel.find_forced(*boards(position)))
    return WORKERS.unit(DrawProbes)


def plain_costs(attacker, defender):
    """The position's cost, and each useful cell's, for lines of four in rows and columns."""
    weights = read_model(COSTS, cost_file(FOUR))
    dense = np.frombuffer(weights.dense, "<f4").reshape(-1, net.CHANNELS).astype(float)
    table = np.frombuffer(weights.shapes, np.int8).reshape(-1, 8, 2, net.CHANNELS) / 64
    numbers = {key: number for number, key in enumerate(weights.keys, 2)}
    embedded, useful = np.zeros((64, 2, net.CHANNELS)), set()
    for line in LINES:
        key, blanks = 0, set()
        for other in defender, attacker:
            starts = [start for start in range(5) if other.isdisjoint(line[start : start + 4])]
            key = key << 5 | sum(1 << start for start in starts)
            blanks |= {cell for start in starts for cell in line[start : start + 4]}
        blanks -= attacker | defender
        number = numbers.get(key << 8 | sum(1 << line.index(cell) for cell in blanks), 0)
        embedded[line] += table[number // 2][:: -1 if number % 2 else 1]
        useful |= blanks

    def layer(vector, matrix, bias):
        return vector @ dense[matrix : matrix + net.CHANNELS] + dense[bias]

    first = np.maximum(embedded[:, 0], 0) / 2
    sums = [first[[cell for cell in line if cell in useful]].sum(0) for line in LINES]
    messages = np.maximum(layer(np.array(sums), net.LINE_MATRIX, net.LINE_BIAS), 0)
    pooled = messages.sum(0) / 8
    summary = np.maximum(layer(pooled, net.SUMMARY_MATRIX, net.SUMMARY_BIAS), 0)
    board, extras = layer(pooled, net.BOARD_MATRIX, net.BOARD_BIAS), {}
    for cell in useful:
        informed = embedded[cell, 1] + board + messages[cell // 8] + messages[8 + cell % 8]
        extras[cell] = net.COST_SCALE * np.maximum(informed, 0) @ dense[net.CELL_HEAD]
    return net.USUAL_COST + net.COST_SCALE * summary @ dense[net.ATTACKER_HEAD], extras


@given(st.integers(0, 24), st.integers(0, 10**6))
def test_the_cost_model_agrees_with_numpy(stones, seed):
    position = naive.quiet_game(FOUR, stones, seed)
    kernel, found = quiet_kernels(position), words_of([0] * 64)
    cost, extras = plain_costs(cells(position.mover), cells(position.opponent))
    useful = sum(1 << cell for cell in extras)
    whole = WORKERS.call_plainly(kernel.costs, *boards(position), found, useful)
    # The kernel rounds to 16 bits. Costs range over some 20 doublings, and 100 if hopeless.
    assert whole / STEPS == pytest.approx(cost, abs=0.4, rel=0.01)
    assert {cell: found[cell] / STEPS for cell in extras} == pytest.approx(extras, abs=0.25)


@given(st.integers(0, 40), st.integers(0, 10**6))
def test_a_fork_takes_only_cells_that_the_attacker_could_use(stones, seed):
    position = naive.quiet_game(FOUR, stones, seed)
    live = [line for line in naive.lines(FOUR) if cells(position.opponent).isdisjoint(line)]
    zone = WORKERS.call_plainly(quiet_kernels(position).fork_zone, *boards(position))
    assert cells(zone % 2**64) == set().union(*live) - cells(position.mover)


@pytest.mark.parametrize("rules", ["four", "6x6:4d", "7x7:5d"])
def test_a_spare_cell_is_one_whose_windows_all_hold_its_partner(rules):
    rules, found = Rules.parse(rules), 0
    WORKERS.begin(rules, Budget.start(Limits()))
    for seed in range(400):
        position = naive.quiet_game(rules, rules.rows * rules.columns * (3 + seed % 4) // 10, seed)
        own, other = boards(position)
        if WORKERS.kernel.find_forced(own, other) or WORKERS.kernel.find_forks(own, other):
            continue
        windows = [set(line) for line in naive.lines(rules)]
        attacks = [w - cells(own) for w in windows if w.isdisjoint(cells(other))]
        counters = [w - cells(other) for w in windows if w.isdisjoint(cells(own))]
        spares = [
            cell
            for two in attacks
            if len(two) == 2
            for cell in two
            if all(two <= blanks for blanks in attacks if cell in blanks)
            and not any(len(c) == 2 and c & two == {cell} for c in counters)
        ]
        spare = WORKERS.unit(DrawProbes).spare(own, other) % 2**64
        assert spare == (1 << min(spares) if spares else 0), position
        found += bool(spares)
    assert found > 10


def test_a_wall_breaks_a_symmetry():
    WORKERS.begin(FOUR, Budget.start(Limits()))
    distinct, corner = WORKERS.unit(DrawProbes).distinct, 1 << 7
    assert WORKERS.call_plainly(distinct, 0, 0).bit_count() == 10
    assert len(cells(WORKERS.call_plainly(distinct, corner, corner) % 2**64)) == 36


def test_a_thread_leaves_its_work_as_far_up_as_the_position_that_another_has_ended():
    WORKERS.begin(FOUR, Budget.start(Limits()))
    resumed_at, shared = WORKERS.unit(DrawProbes).resumed_at, words_of([0] * BUSY_WORDS)
    found = [WORKERS.call_plainly(resumed_at, shared, ended) for ended in range(1, 8)]
    assert found == [1, 2, 3, 4, 5, 0, 0]


def in_slices(workers, prove, position, turns=3000):
    """Stopped every few nodes, or sent back by its limit, the search resumes from its lists."""
    for turn in range(turns):
        workers.begin(position.rules, Budget.start(Limits()))
        found = prove(*boards(position), turn**3 - 8, nodes=200 + 10 * turn)
        if found and (found.holds or found.moves):
            return found


@pytest.mark.parametrize("rules", ["4x4:3", "3x5:3", "four"])
def test_a_search_in_slices_agrees_with_brute_force(rules):
    rules, workers = Rules.parse(rules), Workers(FOUR, 1, units=())
    for seed in range(12):
        position = naive.quiet_game(rules, rules.rows * rules.columns - 10 + seed % 2, seed)
        truth = naive.exhaustive_value(position).result
        assert in_slices(workers, workers.prove_no_win, position).holds == (truth != Result.WIN)
        assert in_slices(workers, workers.prove_no_loss, position).holds == (truth != Result.LOSS)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_search_in_slices_agrees_with_the_known_values(threads):
    workers = Workers(FOUR, 4, threads, units=())
    for moves in "e6 e4 d5", "d7 e4 f5", "g5 e5 c4", "e2 e4 d4 d3 e3 c5 f2":
        for prove in workers.prove_no_win, workers.prove_no_loss:
            assert in_slices(workers, prove, Position.parse(moves)).holds
    refuted = 0
    for position, known in read_suite("quick")[::10]:
        prove = workers.prove_no_win if known.result is Result.WIN else workers.prove_no_loss
        if found := in_slices(workers, prove, position, turns=100):
            assert not found.holds and found.moves >= known.moves
            refuted += 1
    assert refuted > 20


def test_a_list_of_replies_serves_only_its_own_position_and_game():
    for keep in 0, 1, 0:
        WORKERS.clear()
        WORKERS.begin(FOUR, Budget.start(Limits()))
        assert WORKERS.call_plainly(WORKERS.unit(DrawProbes).lists_recalled, keep) == keep
