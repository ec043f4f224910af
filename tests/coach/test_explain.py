from functools import cache
from itertools import pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fastsearch import FastsearchError, Move, Position, Result, Rules, Value, explain
from tests import naive
from tests.coach.test_reasons import check_facts, check_pairing
from tests.naive import cells

PLENTY = 600  # seconds, so that no test depends on the clock
value_of = cache(naive.exhaustive_value)


def value_of_move(position, move):
    after = position.play(move)
    if after.is_over:
        return Value(Result.WIN, 1, True) if after.winner else Value(Result.DRAW, exact=True)
    return value_of(after).before_move()


def check_line(line, value):
    """After its first move, which is worth `value`, the line is best play to the end."""
    assert value_of_move(line[0].position, line[0].move) == value
    for earlier, step in pairwise(line):
        assert step.position == earlier.after
        assert value_of_move(step.position, step.move) == value_of(step.position)
    for step in line:
        check_facts(step)
    if value.moves:
        assert len(line) == abs(value.plies)
        assert line[-1].after.winner


@pytest.mark.parametrize(("k", "diagonals"), [(3, True), (4, False)])
@settings(max_examples=40)
@given(st.data())
def test_every_statement_holds_by_exhaustive_search(engine, k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals, most_empty=9, longest_side=5))
    assume(not position.is_over)
    move = data.draw(st.none() | st.sampled_from(position.legal_moves()))
    found = explain(position, move, time=PLENTY, engine=engine)
    assert found.solution.value == value_of(position) == value_of_move(position, found.best)
    assert found.line[0].move == (found.best if move is None else move)
    assert found.is_best_play
    check_line(found.line, found.value)
    if defences := found.defences:
        tried = {defence.line[0].move: defence for defence in defences.tried}
        for each in defences.position.legal_moves():
            worth = value_of_move(defences.position, each)
            assert worth.result is Result.LOSS
            assert (each in tried) == (worth.moves > defences.others)
        for defence in tried.values():
            check_line(defence.line, defence.value)
    if holds := found.holds:
        moves = holds.position.legal_moves()
        assert sorted(holds.draw + holds.lose) == moves
        assert [m for m in moves if not value_of_move(holds.position, m).moves] == [*holds.draw]
    for pairing in found.pairings:
        sides = {"x": cells(pairing.position.x), "o": cells(pairing.position.o)}
        check_pairing(position.rules, sides[pairing.side.other], sides[pairing.side], pairing.pairs)


def test_the_only_defences_and_how_each_fails(engine):
    found = explain("e5 d5 e4 e3", time=PLENTY, engine=engine)
    assert (str(found.best), str(found.value), len(found.line)) == ("d4", "win in 5", 9)
    assert [(str(d.line[0].move), d.value.moves, len(d.line)) for d in found.defences.tried] == [
        ("c4", 4, 8),
        ("f4", 4, 8),
    ]
    assert found.defences.others == 2


def test_a_bad_move_is_refuted(engine):
    found = explain("e5 d5 e4", "a1", time=PLENTY, engine=engine)
    assert found.move == found.line[0].move == Move.parse("a1")
    assert (str(found.solution.value), str(found.value)) == ("loss in 5", "loss in 2")
    assert (len(found.line), found.line[-1].after.winner) == (4, "x")


def test_a_draw_has_its_pairing(engine):
    found = explain(Position.parse("a1 c3", Rules.parse("5x5:4")), time=PLENTY, engine=engine)
    assert (found.value.result, len(found.holds.draw)) == (Result.DRAW, 23)
    assert "o" in [pairing.side for pairing in found.pairings]


def test_without_a_proof_nothing_is_claimed(engine):
    found = explain("a2 h5", time=0, engine=engine)
    assert (found.value.proven, found.best, found.line) == (False, None, ())
    assert (found.defences, found.holds, found.pairings) == (None, None, ())


@pytest.mark.parametrize(
    ("position", "options", "cause"),
    [
        ("e5", {"move": "e5"}, "already taken"),
        ("a1 b1 a2 b2 a3 b3 a4", {}, "already over"),
        ("e5", {"time": -1}, "time limit"),
        (5, {}, "not int"),
    ],
)
def test_bad_input(engine, position, options, cause):
    with pytest.raises(FastsearchError, match=cause):
        explain(position, engine=engine, **options)
