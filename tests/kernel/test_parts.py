"""The table, the cell scores and the evaluation, each beside a plain reference."""

import ctypes

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsearch import FOUR, Limits, Rules
from fastsearch.engine.compiler.unit import Unit, Words
from fastsearch.engine.kernel.abi import context_words as layout
from fastsearch.engine.kernel.abi.features import Features
from fastsearch.engine.kernel.loader import load_unit
from fastsearch.engine.runtime.blocks import words_of
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.memory import Context, Setup, Table
from fastsearch.engine.runtime.parameters import Parameters
from fastsearch.engine.runtime.weights import TUNED
from fastsearch.engine.runtime.workers import Workers, boards
from tests import naive
from tests.naive import VARIANTS, cells

BITBOARDS = st.integers(0, 2**64 - 1)
SCORES, WINS = 2, 4  # kinds of entry


class Probes(Unit):
    sources = ("tests.kernel.probes",)

    def put(
        self, context: Words, kind: int, own: int, other: int, word: int, priority: int
    ) -> None: ...
    def get(self, context: Words, kind: int, own: int, other: int) -> int: ...
    def add_win(self, context: Words, moves: int, cell: int) -> int: ...
    def best_by_bytes(self, scores: Words, cells: int, bonus: int, moves: int) -> int: ...
    def best_by_windows(self, own: int, other: int, weights: Words, moves: int) -> int: ...


class OneBucket:
    """A table in which every position collides."""

    def __init__(self):
        self.table, self.context = Table(layout.BUCKET_BYTES), Context()
        self.kernel = load_unit(Probes, FOUR)
        self.at_age(1, oldest=1)

    def at_age(self, age, oldest):
        self.context.prepare(Setup(self.table, FOUR, age, oldest, TUNED, Parameters()))

    def put(self, key, word, priority=0):
        self.kernel.put(self.context.memory, *key, word, priority)

    def get(self, *keys):
        return [self.kernel.get(self.context.memory, *key) for key in keys]


A, B, C = (SCORES, 1, 2), (WINS, 1, 2), (SCORES, 2, 1)
KEYS = [(kind, own, other) for kind in (SCORES, WINS) for own in (0, 1, 2**63) for other in (0, 2)]


@given(st.lists(st.tuples(st.sampled_from(KEYS), st.integers(1, 2**63 - 1), st.integers(0, 255))))
def test_a_hit_is_the_last_word_stored_for_that_very_position(stores):
    bucket, latest = OneBucket(), {}
    for key, word, priority in stores:
        bucket.put(key, word, priority)
        latest[key] = word
        found = {key: word for key, word in zip(KEYS, bucket.get(*KEYS), strict=True) if word}
        assert key in found and found.items() <= latest.items()
        assert len(found) == min(len(latest), 2)


def test_the_older_or_else_the_cheaper_entry_gives_way():
    bucket = OneBucket()
    bucket.put(A, 1, priority=200)
    bucket.put(B, 2, priority=5)
    bucket.put(C, 3)
    assert bucket.get(A, B, C) == [1, 0, 3]
    bucket.at_age(2, oldest=1)
    bucket.put(C, 4)
    bucket.put(B, 5)
    assert bucket.get(A, B, C) == [0, 5, 4]
    bucket.at_age(3, oldest=3)
    assert bucket.get(A, B, C) == [0, 0, 0]


def test_an_entry_that_is_being_written_is_neither_read_nor_replaced():
    bucket = OneBucket()
    bucket.put(A, 1)
    bucket.put(B, 2)
    words = (ctypes.c_int64 * 8).from_address(bucket.table.address)
    words[0], words[4] = words[0] | 1, words[4] | 1
    bucket.put(C, 3)
    assert bucket.get(A, B, C) == [0, 0, 0]
    words[0], words[4] = words[0] ^ 1, words[4] ^ 1
    assert bucket.get(A, B, C) == [1, 2, 0]


@given(st.lists(st.tuples(st.integers(2, layout.MAX_MOVES), st.integers(0, 63))))
def test_the_table_keeps_the_shortest_win_with_its_own_move(wins):
    """Threads finish the same position in any order."""
    bucket = OneBucket()
    for count, win in enumerate(wins, 1):
        moves = bucket.kernel.add_win(bucket.context.memory, *win)
        assert moves == min(wins[:count])[0]
        assert (moves, bucket.context.words[layout.BEST]) in wins[:count]


def top_cell(scores, moves):
    return {min(moves, key=lambda cell: (-min(scores[cell], 255), cell))} if moves else set()


@given(st.binary(min_size=64, max_size=64), BITBOARDS, st.integers(0, 255), BITBOARDS)
def test_cell_scores_saturate_and_the_first_best_move_wins(scores, favoured, bonus, moves):
    memory = (ctypes.c_int64 * 8).from_buffer_copy(scores)
    sums = [score + bonus * (favoured >> cell & 1) for cell, score in enumerate(scores)]
    best = load_unit(Probes, FOUR).best_by_bytes(memory, favoured, bonus, moves)
    assert cells(best) == top_cell(sums, cells(moves))


@pytest.mark.parametrize(("k", "diagonals"), [(3, True), (4, False), (5, True)])
@settings(max_examples=40)
@given(data=st.data(), weights=st.lists(st.integers(0, 40), min_size=5, max_size=5))
def test_a_cell_scores_the_weights_of_its_windows(k, diagonals, data, weights):
    position = data.draw(naive.positions(k, diagonals))
    rules, own, other = position.rules, cells(position.mover), cells(position.opponent)
    twos, ones, blanks, their_twos, their_ones = weights
    kinds = [(own, other, 2, twos), (own, other, 3, ones), (own, other, 4, blanks)]
    kinds += [(other, own, 2, their_twos), (other, own, 3, their_ones)]
    kinds += [(other, own, 4, blanks)] * (k > 4)
    scores = [0] * 64
    for stones, against, missing, weight in kinds:
        for _, line in naive.blanks(rules, stones, against, missing):
            for cell in line:
                scores[cell] += weight
    kernel, untried = load_unit(Probes, rules), position.empty
    while untried:
        best = kernel.best_by_windows(*boards(position), words_of(weights), untried)
        assert cells(best) == top_cell(scores, cells(untried))
        untried &= ~best


def features(rules, own, other):
    """Each set holds (cell, direction), where a direction is the step between cells."""

    def windows(*missing):
        return [tuple(w) for each in missing for _, w in naive.blanks(rules, own, other, each)]

    def within(lines):
        return {(cell, line[1] - line[0]) for line in lines for cell in line}

    def paired(lines):
        return [line for line in lines if (*line[1:], 2 * line[-1] - line[-2]) in lines]

    def opened(lines):
        return within(line[1:] for line in paired(lines))

    def meetings(strong, weak):
        met = {
            c for c, way in strong for d, other_way in strong | weak if c == d and way != other_way
        }
        return len(met - own - other)

    twos, ones, live = windows(2), windows(3), windows(1, 2, 3, 4, 5)
    return Features(
        twos=len(twos),
        ones=len(ones),
        blanks=len(windows(4)),
        live_meets_live=meetings(within(live), set()),
        one_meets_live=meetings(within(ones), within(live)),
        paired_ones_meet_open=meetings(within(paired(ones)), opened(live)),
        open_one_meets_open=meetings(opened(ones), opened(live)),
        open_one_meets_one=meetings(opened(ones), within(ones)),
        open_one_meets_open_one=meetings(opened(ones), set()),
        two_meets_open=meetings(within(twos), opened(live)),
    )


@pytest.fixture(scope="module")
def workers():
    return Workers(Rules(), 1, units=())


@pytest.mark.parametrize(("k", "diagonals"), VARIANTS)
@settings(max_examples=25)
@given(data=st.data())
def test_each_feature_of_the_evaluation_counts_what_its_name_says(workers, k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals))
    rules, own, other = position.rules, cells(position.mover), cells(position.opponent)
    scores = []
    for feature in range(layout.FEATURES):
        weights = [int(index == feature) for index in range(layout.FEATURES)]
        workers.begin(rules, Budget.start(Limits()), weights)
        scores.append(workers.static_score(*boards(position)))
    theirs = [-count for count in features(rules, other, own)]
    assert scores == [*features(rules, own, other), *theirs]
