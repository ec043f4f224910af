"""No use of an `Engine` gives a false result, a lost limit or a crash."""

import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsearch import (
    FOUR,
    THREE,
    Engine,
    FastsearchError,
    Limits,
    Move,
    Position,
    Result,
    Rules,
    Stop,
    Value,
)
from tests import naive
from tests.naive import VARIANTS

OPEN, WON = Position.parse("b2 d4"), Position.parse("e5 d5 e4 e3")
LIMITS = st.one_of(
    st.builds(Limits, depth=st.integers(0, 12)),
    st.builds(Limits, nodes=st.sampled_from([0, 300, 3000, 100_000])),
    st.builds(Limits, time=st.sampled_from([0, 0.001, 10])),
    st.just(Limits()),
)


def true_value_of(position, move):
    after = position.play(move)
    if after.is_over:
        return Value(Result.WIN, 1, True) if after.winner else Value(Result.DRAW, exact=True)
    return naive.exhaustive_value(after).before_move()


@pytest.mark.parametrize(("k", "diagonals"), VARIANTS)
@settings(max_examples=60)
@given(data=st.data(), limits=LIMITS, stopped=st.booleans())
def test_the_move_named_with_a_proven_value_keeps_it(engine, k, diagonals, data, limits, stopped):
    position = data.draw(naive.positions(k, diagonals, most_empty=8).filter(is_small))
    truth, stop = naive.exhaustive_value(position), Stop()
    if stopped:
        stop.set()
    engine.new_game()
    answers = [
        engine.solve(position, limits, stop=stop),
        engine.solve(position, limits, weak=True, stop=stop),
        *engine.search(position, limits, stop),
        *engine.analyze(position, limits, stop),
    ]
    for value, best in {(each.value, each.best) for each in answers if each.value.proven}:
        kept = true_value_of(position, best)
        assert value.result is truth.result is kept.result
        if value.exact:
            assert value == truth == kept
        else:
            assert max(truth.moves, kept.moves) <= value.moves


def is_small(position):
    return position.empty.bit_count() <= 8


def test_a_draw_by_a_low_potential_names_a_move_that_keeps_it(engine):
    position = Position.parse("1x1oox2/1oox1oxx/xxooxo1o/ooxo1xo1/xxoxooxx/xoxoxx2/x1xox3/o1xoxoo1")
    engine.new_game()
    solution = engine.solve(position, Limits(depth=9))
    assert solution.value.result is Result.DRAW
    assert engine.solve(position.play(solution.best)).value.result is Result.DRAW


def test_an_analysis_of_a_draw_starts_with_a_move_that_is_proven_to_keep_it():
    *_, analysis = Engine(hash_mb=1, book=True).analyze(OPEN, Limits(depth=3))
    assert analysis.value == analysis.moves[analysis.best] == Value(Result.DRAW, exact=True)


@pytest.mark.parametrize("method", ["search", "analyze"])
@pytest.mark.parametrize("started", [False, True])
def test_a_newer_search_works_and_ends_the_older_one(engine, method, started):
    older = getattr(engine, method)(OPEN, Limits(depth=5))
    if started:
        next(older)
    assert engine.solve(Position.parse("b2", THREE)).value.result is Result.LOSS
    with pytest.raises(FastsearchError, match="newer search"):
        next(older)
    assert str(engine.solve(WON).value) == "win in 5"


def test_a_refused_request_leaves_the_search_alone(engine):
    infos = engine.search(OPEN, Limits(depth=5))
    next(infos)
    with pytest.raises(FastsearchError):
        engine.solve(WON, stop=threading.Event())
    assert list(infos)[-1].depth == 5


def test_threads_that_share_an_engine_get_the_truth_or_an_error():
    engine, outcomes = Engine(hash_mb=1, book=False), []

    def work():
        for _ in range(40):
            try:
                engine.new_game()
                engine.choose(OPEN, Limits(nodes=5000))
                outcomes.append(str(engine.solve(WON).value))
            except FastsearchError as error:
                outcomes.append(str(error).partition(":")[0])

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(outcomes) == 120
    assert set(outcomes) <= {"win in 5", "this engine is busy with a search"}
    assert str(engine.solve(WON).value) == "win in 5"


def test_a_call_during_another_threads_search_is_refused(engine):
    entered, leave = threading.Event(), threading.Event()

    class Waiting(Stop):
        def is_set(self):
            entered.set()
            return leave.wait()

    thread = threading.Thread(target=engine.solve, args=(OPEN,), kwargs={"stop": Waiting()})
    thread.start()
    try:
        entered.wait()
        with pytest.raises(FastsearchError, match="busy"):
            engine.choose(WON)
    finally:
        leave.set()
        thread.join()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: Position(Rules.parse("3x3:3d"), x=7, o=0x10300), "play went on"),
        (lambda _: Position(FOUR, x=1.5), "whole number"),
        (lambda _: Position(FOUR, x=-1), "off the board"),
        (lambda _: Position("e5 d5"), "parse"),
        (lambda _: Position(FOUR, 1, 2, history=(1, 0)), "history"),
        (lambda _: Position(FOUR, history=(5,)), "history"),
        (lambda _: Move.at(0, 8), "0 to 7"),
        (lambda _: Move.at(-1, 0), "0 to 7"),
        (lambda _: Move.at(0.5, 0), "whole number"),
        (lambda _: Position().play(3.7), "whole number"),
        (lambda _: Position().play(None), "whole number"),
        (lambda _: Rules(4.5, 4, 3), "whole number"),
        (lambda _: Limits(depth=3.5), "whole number"),
        (lambda _: Limits(time="1"), "time limit"),
        (lambda _: Engine(3), "Rules"),
        (lambda _: Engine(threads=1.5), "whole number"),
        (lambda _: Engine(move_overhead="1"), "overhead"),
        (lambda engine: engine.search(OPEN, stop=threading.Event()), "fastsearch.Stop"),
        (lambda engine: engine.choose(OPEN, 5), "Limits"),
        (lambda engine: engine.solve(["e5"]), "Position or text"),
    ],
)
def test_impossible_input_is_named(engine, call, cause):
    with pytest.raises(FastsearchError, match=cause):
        call(engine)


def test_whole_numbers_of_other_types_still_serve(engine):
    assert Position().play(np.int64(36)) == Position().play(36.0) == Position.parse("e5")
    assert engine.solve(WON, Limits(depth=9.0, nodes=1e6)).value.moves == 5


def test_text_is_a_position_under_the_engines_rules():
    engine = Engine(THREE, hash_mb=1)
    assert engine.solve("b2").value == engine.solve(Position.parse("b2", THREE)).value
    assert str(engine.choose("a1 d4 a2")) == str(next(engine.search("a1 d4 a2")).best) == "a3"
    assert len(next(engine.analyze("b2")).moves) == 15
