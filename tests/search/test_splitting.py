"""Giving each move of a costly position a solver of its own."""

import random

import pytest

from fastsearch import Limits, Position, Result
from fastsearch.engine.book import leaves, splitting
from fastsearch.engine.book.entries import book_engine
from fastsearch.engine.book.splitting import Question, settle
from fastsearch.engine.search.book import Entry
from tests.search.test_survey import quiet_position


@pytest.fixture
def splits(monkeypatch):
    """Makes every position split after its first turn, and lists those that do."""
    positions, split = [], Question.split

    def listing(question, moves):
        positions.append(question._position)
        split(question, moves)

    monkeypatch.setattr(Question, "split", listing)
    monkeypatch.setattr(splitting, "_FIRST_TURN", 5000)
    monkeypatch.setattr(splitting, "SPLIT_AFTER", 5000)
    monkeypatch.setattr(leaves, "SPLIT_AFTER", 5000)
    return positions


@pytest.mark.parametrize("winning", [True, False])
def test_a_split_position_has_the_answer_of_the_solver(engine, winning):
    chance, results = random.Random(3), set()
    for _ in range(60):
        position = quiet_position(chance, chance.randint(18, 25))
        if any(position.play(move).is_over for move in position.legal_moves()):
            continue
        *_, analysis = engine.analyze(position)
        with book_engine(4).searching(position) as (workers, _):
            question = Question(workers, position, winning)
            question.split(position.legal_moves())
            settle(workers, [question])
        proven, value = question.proven, analysis.value
        results.add(value.result)
        if value.result is (Result.WIN if winning else Result.LOSS):
            assert proven.value.result is value.result and proven.value.moves >= value.moves
        else:
            assert proven.rules_out(winning)
        if proven.value.result is Result.WIN:
            assert analysis.moves[proven.best].result is Result.WIN
        if proven.cannot_lose:
            assert analysis.moves[proven.best].result is not Result.LOSS
    assert results == {Result.WIN, Result.DRAW, Result.LOSS}


def test_a_leaf_that_splits_again_and_again_has_the_result_of_the_solver(engine, splits):
    chance, results, deepest = random.Random(4), [], 0
    while len(results) < 12:
        position = quiet_position(chance, 7)
        engine.new_game()
        solution = engine.solve(position, Limits(nodes=60_000), weak=True)
        if solution.nodes < 20_000 or not solution.value.proven:
            continue
        splits.clear()
        entry = leaves.solve_leaf(position, Entry(), [], position.legal_moves(), 10**8, 16)
        assert entry.value.result is solution.value.result
        assert entry.checked == bool(entry.value.moves)
        after = engine.solve(position.play(entry.moves[0]), weak=True)
        assert after.value.before_move().result is entry.value.result
        results.append(entry.value.result)
        deepest = max([deepest, *(each.stones for each in splits)])
    assert len(set(results)) == 3 and deepest > 7


def test_a_split_that_runs_out_of_nodes_proves_nothing(splits):
    position = Position.parse("c7 e8 e3")
    with book_engine(4).searching(position, Limits(nodes=500_000)) as (workers, _):
        questions = [Question(workers, position, False)]
        settle(workers, questions)
    assert splits and questions[0].is_open
