from functools import cache
from itertools import pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fastsearch import Engine, FastsearchError, Move, Position, Result, Rules, Value, explain
from fastsearch.coach.explain import Explanation, explain_game
from fastsearch.coach.story import Story
from fastsearch.core.values import Solution
from fastsearch.game.state import GameInProgress
from fastsearch.records.record import Record
from tests import naive
from tests.coach.test_reasons import check_facts, check_pairing
from tests.naive import cells
from tests.test_drawing import drawn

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


def check_pairings(found):
    """They stand at the end of the line, and the first is the defender's."""
    end = found.line[-1].after
    sides = {"x": cells(end.x), "o": cells(end.o)}
    assert found.pairings[0].side is found.attacker.other
    for pairing in found.pairings:
        assert pairing.position == end
        check_pairing(end.rules, sides[pairing.side.other], sides[pairing.side], pairing.pairs)


@pytest.mark.parametrize(("k", "diagonals"), [(3, True), (4, False)])
@settings(max_examples=25)
@given(st.data())
def test_every_statement_holds_by_exhaustive_search(engine, k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals, most_empty=9, longest_side=5))
    assume(not position.is_over)
    move = data.draw(st.none() | st.sampled_from(position.legal_moves()))
    found = explain(position, move, time=PLENTY, engine=engine)
    assert found.solution.value == value_of(position) == value_of_move(position, found.best)
    assert found.line[0].move == (found.best if move is None else move)
    assert found.is_best_play
    assert found.is_complete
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
        check_pairings(found)
    if tempting := found.tempting:
        assert tempting.value.result is Result.LOSS
        check_line(tempting.line, tempting.value)


def test_the_only_defences_and_how_each_fails(engine):
    found = explain("e5 d5 e4 e3", time=PLENTY, engine=engine)
    assert (str(found.best), str(found.value), len(found.line)) == ("d4", "win in 5", 9)
    assert [(str(d.line[0].move), d.value.moves, len(d.line)) for d in found.defences.tried] == [
        ("c4", 4, 8),
        ("f4", 4, 8),
    ]
    assert found.defences.others == 2


def test_the_loser_defends_where_a_person_would(engine):
    line = explain("e5 d5 e4 e3 d4 c4", time=PLENTY, engine=engine).line
    first_run, second_run = line[0].facts
    assert line[1].move in first_run.cells + second_run.cells


@pytest.mark.parametrize(("position", "move"), [("a1 a7", "d3"), ("c4 e3", None)])
def test_a_win_of_the_book_has_its_line_or_says_that_time_ran_out(position, move):
    found = explain(position, move, time=0.05, engine=Engine(hash_mb=4, book=True))
    words = " ".join(Story(found).overview().words)
    assert found.value.result is Result.WIN
    assert "wins in at most" in words
    assert ("Time ran out" in words) == (not (found.line[-1].after.winner and found.defences))


@pytest.mark.parametrize(("exact", "text"), [(False, ""), (True, " a1 wins in at most 9.")])
def test_a_bound_does_not_make_another_move_better(exact, text):
    solution = Solution(Value(Result.WIN, 9), Move(0), 0, 0)
    found = Explanation(Position(), Move(1), solution, Value(Result.WIN, 12, exact), ())
    assert Story(found).headline().partition("for X.")[2] == text


@pytest.mark.parametrize(
    ("move", "headline"),
    [(None, "a2 loses in 3 for O."), (Move.parse("a1"), "a1 wins in 3 for X.")],
)
def test_a_lost_game_is_explained_by_its_mistake_or_by_any_move(engine, move, headline):
    game = Position.parse("b2 a2 a1 c3 b1 b3 c1", Rules.parse("3x3:3d"))
    assert Story(explain_game(engine, game, PLENTY, move)).headline().startswith(headline)


def test_an_explanation_and_an_analysis_draw_themselves(engine):
    svg = explain("e5 d5 e4 e3", time=PLENTY, engine=engine)._repr_svg_()
    assert drawn(svg)["d4"][:2] == ("1", "first")
    assert "X to move wins in 5." in svg
    position = Position.parse("a1 c3", Rules.parse("5x5:4"))
    assert 'class="link"' in explain(position, time=PLENTY, engine=engine)._repr_svg_()
    *_, analysis = engine.analyze(Position.parse("b2 a2", Rules.parse("3x3:3d")))
    assert [drawn(analysis._repr_svg_())[cell][:2] for cell in ("a1", "c2")] == [
        ("W3", "win"),
        ("D", "draw"),
    ]


def test_a_bad_move_is_refuted(engine):
    found = explain("e5 d5 e4", "a1", time=PLENTY, engine=engine)
    assert found.move == found.line[0].move == Move.parse("a1")
    assert (str(found.solution.value), str(found.value)) == ("loss in 5", "loss in 2")
    assert (len(found.line), found.line[-1].after.winner) == (4, "x")


def test_a_draw_has_its_pairing(engine):
    found = explain(Position.parse("a1 c3", Rules.parse("5x5:4")), time=PLENTY, engine=engine)
    assert (found.value.result, len(found.holds.draw)) == (Result.DRAW, 23)
    assert "o" in [pairing.side for pairing in found.pairings]


def test_an_early_draw_is_played_out_to_a_pairing():
    engine = Engine(hash_mb=32, book=True)
    found = explain("b2 d4", time=PLENTY, engine=engine)
    check_pairings(found)
    for step in found.line:
        assert engine.solve(step.after, weak=True).value.result is Result.DRAW
    wrong, *_, last = found.tempting.line
    assert wrong.position in [step.position for step in found.line]
    assert last.after.winner is wrong.position.turn.other


def test_a_worse_move_leads_with_what_sets_it_apart(engine):
    drawing, winning = (
        explain("e5 f6", move, time=PLENTY, engine=engine).line[0].reason for move in ("e4", "f5")
    )
    assert drawing.startswith("allows e6, which stops the forks at e3 and e6, and prepares a fork")
    assert winning == "prepares a fork at d5 or g5"
    hasty = explain("e5 d5 e4 e3", "e6", time=PLENTY, engine=engine).line[0].reason
    assert hasty == "makes a three and forces the block at e7"
    careless = explain("e5 d5 e4", "d4", time=PLENTY, engine=engine).line[0].reason
    assert careless.startswith("leaves the fork at e3 or e6, though it ")


def test_a_resigned_game_is_explained_by_its_mistake(engine):
    game = GameInProgress(Record(Position.parse("b2 a2 a1", Rules.parse("3x3:3d"))))
    game.concede(game.position.turn)
    reopened = GameInProgress(game.record)
    assert str(explain_game(engine, game.record, PLENTY, loser=reopened.loser).move) == "a2"


def test_without_a_proof_nothing_is_claimed(engine):
    found = explain("a2 h5", time=0, engine=engine)
    assert (found.value.proven, found.best, found.line) == (False, None, ())
    assert (found.defences, found.holds, found.pairings) == (None, None, ())
    assert "Time ran out before anything was proven" in Story(found).gaps()[1]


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
