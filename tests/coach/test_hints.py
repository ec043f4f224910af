import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fastsearch import Engine, Limits, Position
from fastsearch.coach.hints import find_hint, natural_move
from fastsearch.coach.reasons import describe
from tests import naive
from tests.coach.test_explain import value_of, value_of_move


@pytest.mark.parametrize(
    ("moves", "idea", "cells"),
    [
        ("e5 a1 e4", "Your opponent threatens a fork. Find the cell that stops it", "e3 e6"),
        ("e5 a1 e4 h8 e3", "Your opponent has a fork", "e2 e6"),
        ("e5 d5 e4 e3 e6", "There is a three to block", "e7"),
    ],
)
def test_the_first_hint_names_the_danger(engine, moves, idea, cells):
    step, _ = find_hint(engine, Position.parse(moves), 0.5)
    assert step.hint.startswith(idea)
    assert str(step.move) in cells.split()


def test_a_counter_attack_does_not_hide_the_fork():
    step = describe(Position.parse("e5 a1 h8 a2 e4"), Position.parse("a3").history[0])
    assert step.hint == "Your opponent threatens a fork. Make a three, which forces the reply"


@settings(max_examples=30)
@given(st.data())
def test_the_natural_move_keeps_the_value(engine, data):
    position = data.draw(naive.positions(3, True, most_empty=8, longest_side=4))
    assume(not position.is_over)
    found = engine.solve(position)
    move = natural_move(engine, position, found.value, found.best)
    assert value_of_move(position, move) == value_of(position)


def test_a_hint_has_the_result_of_the_book_that_play_cannot_announce_yet():
    engine, position = Engine(hash_mb=1), Position.parse("a2 a5 b1")
    step, value = find_hint(engine, position, 0.001)
    booked = Engine(hash_mb=1).solve(position, Limits(nodes=0))
    assert booked.value.proven and (step.move, value) == (booked.best, booked.value)
