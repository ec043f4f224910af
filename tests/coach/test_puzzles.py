from dataclasses import replace
from itertools import islice

import pytest

from fastsearch import (
    THREE,
    Engine,
    FastsearchError,
    Limits,
    Position,
    Record,
    Result,
    Rules,
    Value,
)
from fastsearch.coach import puzzles
from fastsearch.coach.puzzles import defence_to, make_defences, make_puzzles, own_mistakes
from fastsearch.coach.threats import threats
from fastsearch.game.puzzle import PuzzleInProgress
from tests.coach.test_explain import value_of_move


@pytest.mark.parametrize("moves", range(2, 8))
def test_a_puzzle_has_one_fastest_move_and_can_be_played_out(engine, moves):
    puzzle = next(make_puzzles(engine, moves, seed=moves))
    position = puzzle.position
    assert len(position.history) == position.stones
    assert not threats(position.rules, position.opponent, position.mover)
    assert engine.solve(position).value == Value(Result.WIN, moves, exact=True)
    answers = [
        m for m in position.legal_moves() if defence_to(engine, position.play(m), moves) is not None
    ]
    assert answers == [puzzle.best]
    for left in range(moves, 1, -1):
        solution = engine.solve(position, Limits(depth=2 * left))
        assert solution.value.moves == left  # the defence has lost no time
        position = position.play(solution.best)
        position = position.play(defence_to(engine, position, left))
    assert threats(position.rules, position.mover, position.opponent)


@pytest.mark.parametrize("seed", [1, 2])
def test_puzzles_hold_by_exhaustive_search(engine, seed):
    puzzle = next(make_puzzles(engine, 2, seed, rules=Rules(3, 3, 3, True)))
    values = {m: value_of_move(puzzle.position, m) for m in puzzle.position.legal_moves()}
    assert values.pop(puzzle.best) == Value(Result.WIN, 2, exact=True)
    assert all(value.result is not Result.WIN or value.moves > 2 for value in values.values())


@pytest.mark.parametrize("seed", [1, 2])
def test_a_defence_has_one_move_that_holds(engine, seed):
    puzzle = next(make_defences(engine, seed))
    *_, analysis = engine.analyze(puzzle.position, weak=True)
    held = {m: v.result for m, v in analysis.moves.items() if v.result is not Result.LOSS}
    assert held == {puzzle.best: Result.DRAW}
    assert (puzzle.saves, puzzle.task[1:]) == ((puzzle.best,), " to move and hold the draw.")


def test_a_persons_mistakes_become_puzzles_once(engine):
    game = Position.parse("b2 a2 c2 a1", Rules.parse("3x3:3d"))
    records = [Record(game, "human", "engine"), Record(game, "engine", "human")]
    win, defence = own_mistakes(engine, [*records, *records, Record(game)])
    assert (str(win.position), win.task) == ("b2 a2", "O to move and win in 3.")
    assert sorted(map(str, defence.saves)) == ["a1", "a3", "c1", "c3"]


def test_a_win_that_is_too_long_for_a_puzzle_is_to_be_kept(engine, monkeypatch):
    monkeypatch.setattr(puzzles, "LONGEST", 2)
    game = Position.parse("b2 a2 c2", Rules.parse("3x3:3d"))
    [puzzle] = own_mistakes(engine, [Record(game, "human", "engine")])
    assert puzzle.task == "O to move and keep the win."
    for move in puzzle.position.legal_moves():
        wins = value_of_move(puzzle.position, move).result is Result.WIN
        attempt = PuzzleInProgress(engine, replace(puzzle, saves=()))
        assert attempt.try_move(move).right == wins == (move in puzzle.saves)


def test_a_seed_repeats_its_different_puzzles():
    first, again, other = (
        list(islice(make_puzzles(Engine(hash_mb=4), 3, seed), 4)) for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len(set(first)) == 4


@pytest.mark.parametrize(("moves", "cause"), [(1, "wins in 2 to 7"), (7, "gave no win in 7")])
def test_a_puzzle_that_cannot_be_made_is_refused(engine, monkeypatch, moves, cause):
    monkeypatch.setattr(puzzles, "_MOST_GAMES", 20)
    with pytest.raises(FastsearchError, match=cause):
        next(make_puzzles(engine, moves, rules=THREE))
