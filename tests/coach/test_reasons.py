"""Every fact about a move is checked by playing it out with the naive rules."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fastsearch import Move, Position, Rules
from fastsearch.coach.reasons import Idea, describe
from fastsearch.coach.threats import find_pairing
from tests import naive
from tests.naive import cells, winning_cells


def last_threats(rules, own, other, run):
    """The threats after a run in which each move leaves one reply, and the last leaves none."""
    for move in run:
        if move in own | other:
            return set()
        own = own | {move}
        threats = winning_cells(rules, own, other)
        if winning_cells(rules, other, own) or not threats:
            return set()
        if len(threats) > 1:
            return threats
        other = other | threats
    return set()


def check_facts(step):
    rules, move = step.position.rules, step.move
    before, other = cells(step.position.mover), cells(step.position.opponent)
    own = before | {move}
    lines = [set(line) for line in naive.lines(rules)]
    ideas = {fact.idea for fact in step.facts}
    for fact in step.facts:
        named = set(fact.cells)
        match fact.idea:
            case Idea.WINS:
                assert named == {cell for line in lines if line <= own for cell in line} != set()
            case Idea.FILLS_BOARD:
                assert own | other == cells(rules.board)
            case Idea.BLOCKS:
                assert named == {move} <= winning_cells(rules, other, before)
            case Idea.LEAVES_THREAT:
                assert named == winning_cells(rules, other, own)
            case Idea.FORKS | Idea.FORCES:
                assert named == winning_cells(rules, own, other)
                assert (len(named) > 1) == (fact.idea is Idea.FORKS)
                assert not winning_cells(rules, other, own)
                assert not named & winning_cells(rules, before, other)
            case Idea.MISSES_WIN:
                assert named == winning_cells(rules, before, other)
            case Idea.STOPS_FORK:
                forks = naive.fork_cells(rules, other, before), naive.fork_cells(rules, other, own)
                assert named == forks[0] - forks[1]
            case Idea.LEAVES_FORK:
                assert named == naive.fork_cells(rules, other, own)
            case Idea.PREPARES_FORK:
                forks = naive.fork_cells(rules, before, other), naive.fork_cells(rules, own, other)
                assert named == forks[1] - forks[0]
            case Idea.PREPARES_RUN:
                assert last_threats(rules, own, other, fact.cells) == set(fact.threats) != set()
            case Idea.LEAVES_RUN:
                assert last_threats(rules, other, own, fact.cells) == set(fact.threats) != set()
            case Idea.STOPS_RUN:
                assert last_threats(rules, other, before, fact.cells)
                assert not last_threats(rules, other, own, fact.cells)
            case Idea.AIMS:
                aimed = own | {fact.cells[0]}
                for reply in cells(rules.board) - aimed - other:
                    assert naive.fork_cells(rules, aimed, other | {reply})
            case Idea.ALLOWS:
                check_facts(describe(step.after, *fact.cells))
            case Idea.TAKES_SPACE:
                free = [line for line in lines if move in line and not line & (before | other)]
                assert named == set().union(*free) - {move}
                continue
            case Idea.BUILDS | Idea.OBSTRUCTS:
                stones, rest = (before, other) if fact.idea is Idea.BUILDS else (other, before)
                shared = [line & stones for line in lines if move in line and not line & rest]
                assert named == set().union(*shared)
        assert all(str(cell) in step.reason for cell in {*named, *fact.threats} - {move})
    assert step.facts
    # Nothing urgent goes unsaid.
    if any(line <= own for line in lines):
        assert ideas == {Idea.WINS}
    elif winning_cells(rules, other, own):
        assert Idea.LEAVES_THREAT in ideas
    elif winning_cells(rules, own, other):
        assert ideas & {Idea.FORKS, Idea.FORCES, Idea.MISSES_WIN}
    elif naive.fork_cells(rules, other, own):
        assert Idea.LEAVES_FORK in ideas


@pytest.mark.parametrize(("k", "diagonals"), naive.VARIANTS)
@settings(max_examples=25)
@given(st.data())
def test_every_fact_holds_by_the_naive_rules(k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals))
    assume(not position.is_over)
    for move in position.legal_moves()[:: 1 + position.empty.bit_count() // 12]:
        check_facts(describe(position, move))


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("e5", "takes open space, on 8 lines that held no stone"),
        ("e5 a1", "takes open space, on 2 lines that held no stone"),
        ("e5 d5", "closes a line through e5"),
        ("e5 d5 e4 e3 d4", "prepares a fork at c4 or f4"),
        ("e5 d5 e4 e3 d4 c4", "stops the forks at c4 and f4"),
        (
            "e5 d5 e4 e3 d4 c4 f6",
            "prepares two runs of threes that end in a fork: e6, d6 (threatening c6 and g6), "
            "or f4, f5 (threatening f3 and f7)",
        ),
        (
            "e5 d5 e4 e3 d4 c4 f6 e6",
            "stops the run e6, d6, but leaves a run of threes that ends in a fork: "
            "f4, f5 (threatening f3 and f7)",
        ),
        (
            "c4 e3 e5",
            "closes a line through e3, and aims at c5, "
            "which would prepare more forks than one stone can stop",
        ),
        ("e5 d5 e4 e3 e6", "makes a three and forces the block at e7"),
        ("e5 d5 e4 e3 e6 a1", "leaves the win at e7"),
        ("e5 d5 e4 e3 e6 a1 h8", "misses the win at e7"),
        ("e5 a1 e4 h8 e3", "makes a fork: it threatens e2 and e6, and only one can be blocked"),
        ("e5 a1 e4 h8 e3 e2", "blocks the three, but leaves the win at e6"),
        ("e5 a1 e4 h8 e3 e2 e6", "completes the line e3, e4, e5 and e6"),
    ],
)
def test_the_words(moves, reason):
    position = Position.parse(moves)
    step = describe(position.undo(), position.history[-1])
    check_facts(step)
    assert step.reason == reason
    assert not any(str(Move(cell)) in step.hint for cell in range(64))


def check_pairing(rules, attacker, defender, pairs):
    paired = [cell for pair in pairs for cell in pair]
    assert len(set(paired)) == len(paired)
    assert not set(paired) & (attacker | defender)
    for line in naive.lines(rules):
        assert defender.intersection(line) or any(set(pair) <= set(line) for pair in pairs)


@pytest.mark.parametrize(("k", "diagonals"), naive.VARIANTS)
@settings(max_examples=40)
@given(st.data())
def test_a_pairing_is_found_where_there_is_one(k, diagonals, data):
    position = data.draw(naive.positions(k, diagonals, most_empty=12))
    rules, attacker, defender = position.rules, cells(position.x), cells(position.o)
    lines = [set(line) for line in naive.lines(rules) if defender.isdisjoint(line)]
    pairs = find_pairing(rules, position.x, position.o)
    assert (pairs is not None) == naive.has_pairing(lines, cells(position.empty))
    if pairs is not None:
        check_pairing(rules, attacker, defender, pairs)


def test_the_search_for_a_pairing_ends_on_an_open_board():
    assert find_pairing(Rules(8, 8, 5, diagonals=True), 0, 0) is None
