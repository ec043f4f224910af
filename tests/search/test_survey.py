"""Every position of three stones: what is inferred, how the rest is solved, and what is shipped."""

import random

import pytest

from fastsearch import FOUR, Engine, Limits, Position, Result, Value
from fastsearch.core.move import Move, moves_in
from fastsearch.engine.book.building import following, replies
from fastsearch.engine.book.inference import Defences
from fastsearch.engine.book.leaves import solve_leaf
from fastsearch.engine.book.pairs import defend_pairs
from fastsearch.engine.book.survey import every_position, solve_leaves
from fastsearch.engine.kernel.abi.context_words import FULL_WIDTH
from fastsearch.engine.runtime.workers import boards
from fastsearch.engine.search.book import (
    Entry,
    canonical,
    format_book,
    moves_that_cannot_win,
    parse_book,
)
from fastsearch.engine.search.proven import DRAW
from tests.search.test_book import lines_of_play, sample, shipped_book


def quiet_position(chance, stones):
    while True:
        position = Position()
        while position.stones < stones and not position.is_over:
            position = position.play(chance.choice(position.legal_moves()))
        if not position.is_over:
            return position


def neighbours(position, chance):
    """Positions that have a stone more or fewer, or in which the sides have changed places."""
    x, o = list(position.history[::2]), list(position.history[1::2])
    for _ in range(40):
        sides = chance.sample([x, o], 2)
        stones = position.stones + chance.choice((-1, 0, 1))
        spare = chance.sample(position.legal_moves(), 2)
        first, second = (
            sum(1 << cell for cell in (*chance.sample(side, len(side)), extra)[:count])
            for side, extra, count in zip(
                sides, spare, ((stones + 1) // 2, stones // 2), strict=True
            )
        )
        if not any(
            side & line == line for side in (first, second) for line in position.rules.windows
        ):
            yield Position(x=first, o=second).transformed(chance.choice(position.rules.symmetries))


def test_what_is_inferred_is_true(engine):
    chance, inferred = random.Random(1), 0
    for _ in range(60):
        position, defences = quiet_position(chance, chance.randint(20, 27)), Defences()
        solution = engine.solve(position, weak=True)
        result = solution.value.result
        facts = result is not Result.LOSS, result is not Result.WIN
        defences.add(position, Entry(solution.value, *facts, (solution.best,)))
        for other in neighbours(position, chance):
            if defences.cannot_win(other):
                assert engine.solve(other, weak=True).value.result is not Result.WIN
                inferred += 1
            if defences.cannot_lose(other):
                assert engine.solve(other, weak=True).value.result is not Result.LOSS
                inferred += 1
            if (move := defences.safe_move(other)) is not None and not other.play(move).is_over:
                assert engine.solve(other.play(move), weak=True).value.result is not Result.WIN
                inferred += 1
    assert inferred > 500


def test_no_move_wins_but_the_possible_wins(engine):
    chance, ruled_out = random.Random(1), 0
    for _ in range(30):
        position, defences = quiet_position(chance, chance.randint(20, 27)), Defences()
        *_, analysis = engine.analyze(position, weak=True)
        harmless = [
            move for move, value in analysis.moves.items() if value.result is not Result.WIN
        ]
        for move in harmless[::2]:
            after = position.play(move)
            defences.add(
                after, Entry(cannot_lose=True, moves=(engine.solve(after, weak=True).best,))
            )
        possible = defences.possible_wins(position)
        assert set(harmless[::2]) <= set(position.legal_moves()) - set(possible) <= set(harmless)
        ruled_out += len(harmless[::2])
    assert ruled_out > 100


def test_leaves_are_solved_and_resumed_and_agree_with_the_shipped_ones():
    book = {position: entry for position, entry in lines_of_play().items() if position.stones < 3}
    positions = sample((p for p in shipped_book() if p.stones == 3), 60)
    for nodes in 2000, 40_000:
        solved = {position: entry for position, entry in book.items() if entry.is_solved}
        worked = list(solve_leaves(book, positions, None, nodes, 4, 1))
        assert worked and solved.keys().isdisjoint(worked)
        book = parse_book(format_book(book))
    assert not list(solve_leaves(book, positions, None, 40_000, 4, 1))
    assert sum(book[position].value.proven for position in positions) > 25
    for position in positions:
        entry, shipped = book[position], shipped_book()[position]
        assert not entry.cannot_win or shipped.value.result is not Result.WIN
        assert not entry.cannot_lose or shipped.value.result is not Result.LOSS
        assert entry.checked == bool(entry.value.moves)
        assert not entry.value.moves or entry.value.result is shipped.value.result
        assert following(position, entry) == []


def test_one_proof_defends_every_position_of_a_weak_pair_and_none_of_a_strong_one(engine):
    weak = [canonical(Position.parse(f"a1 {cell} h8")) for cell in ("a2", "d4", "e4", "h1")]
    strong = [canonical(Position.parse(f"d4 {cell} e5")) for cell in ("a1", "a2", "b1", "b2")]
    book, defences = dict.fromkeys(weak + strong, Entry(leaf=True)), Defences()
    assert list(defend_pairs(book, weak + strong, defences, None, 5_000_000, 16)) == [weak]
    for position in weak:
        after = position.play(defences.safe_move(position))
        assert engine.solve(after, Limits(nodes=200_000), weak=True).value.result is not Result.WIN
    assert all(defences.safe_move(position) is None for position in strong)


def test_a_leaf_is_decided_by_its_few_possible_wins(engine):
    chance, results = random.Random(2), set()
    for _ in range(40):
        position = quiet_position(chance, 25)
        *_, analysis = engine.analyze(position, weak=True)
        attacks = sorted(list(analysis.moves)[:5])  # they include the best
        if not any(position.play(move).is_over for move in attacks):
            entry = solve_leaf(position, Entry(), [], attacks, 10**7, 4)
            assert entry.value.result is analysis.value.result
            assert analysis.moves[entry.moves[0]].result is entry.value.result
            assert entry.checked == bool(entry.value.moves)
            results.add(entry.value.result)
    assert results == {Result.WIN, Result.DRAW, Result.LOSS}


def test_attacks_that_run_out_of_nodes_prove_nothing():
    position = Position.parse("a3 c1 b1")
    entry = solve_leaf(position, Entry(), [], [Move.parse("d4"), Move.parse("e5")], 1000, 4)
    assert not (entry.cannot_win or entry.value.proven)


def test_the_book_rules_out_moves_in_every_mirror_image():
    for symmetry in FOUR.symmetries:
        position = Position.parse("a4 g2").transformed(symmetry)
        left = moves_in(position.empty & ~moves_that_cannot_win(*boards(position)))
        assert set(left) == {symmetry[Move.parse(win)] for win in ("a3", "a5", "c4", "d4")}


def test_a_distance_is_the_same_with_the_moves_that_the_book_rules_out(engine):
    won = [p for p, e in lines_of_play().items() if p.stones == 2 and e.value.moves in (9, 10, 11)]
    for position in sample((p for p in won if not shipped_book()[p].value.exact), 3):
        assert Engine(hash_mb=16).solve(position).value == engine.solve(position).value


@pytest.mark.parametrize("book", [True, False])
def test_a_lost_position_names_a_defence_that_lasts(engine, book):
    lost = (p for p, e in shipped_book().items() if e.leaf and e.value.result is Result.LOSS)
    hurried, given_up = Engine(hash_mb=4, book=book), []
    for position in sample((p for p in lost if shipped_book()[p].value.moves < 10), 25):
        position = position.transformed(FOUR.symmetries[len(given_up) % 8])
        after = position.play(hurried.solve(position, weak=True).best)
        given_up.append(engine.solve(position).value.moves - engine.solve(after).value.moves)
    assert given_up.count(0) >= 20 and sum(given_up) <= 8  # only an exact solve is never off


def test_a_followed_strategy_names_a_defence_in_every_mirror_image(engine):
    position = Position.parse("a7 h6 c4")
    with engine.searching(position) as (workers, _):
        found = workers.prove_deeply(*boards(position), False).strategy
        for symmetry in FOUR.symmetries:
            image = boards(position.transformed(symmetry))
            followed = workers.strategies.follow(found.packed, *image, False)
            after = image[1], image[0] | 1 << followed.defence
            assert not workers.prove_win(*after, 6, FULL_WIDTH).moves


def test_the_shipped_book_solves_every_position_of_three_stones():
    assert len(every_position(2)) == 518
    three = [entry for position, entry in shipped_book().items() if position.stones == 3]
    assert len(three) == 15_722 and all(entry.is_solved for entry in three)
    assert all(entry.checked for entry in three if entry.value.moves)


def test_each_opening_has_the_result_of_its_best_move():
    book = shipped_book()
    for opening in (position for position in book if position.stones == 2):
        later = (book[position].value.before_move() for position in replies(opening).values())
        assert max(later, key=lambda value: value.rank).result is book[opening].value.result


def test_the_shipped_entries_do_not_contradict_what_the_others_imply():
    defences = Defences()
    early = {position: entry for position, entry in shipped_book().items() if position.stones < 4}
    for position, entry in early.items():
        defences.add(position, entry)
    for position, entry in early.items():
        if entry.value.result is Result.WIN:
            assert not defences.cannot_win(position)
        elif entry.value.result is Result.LOSS:
            assert not defences.cannot_lose(position) and defences.safe_move(position) is None


def test_an_analysis_of_two_stones_has_the_results_of_the_book_at_once():
    engine = Engine(hash_mb=1)
    for opening in sample((p for p in shipped_book() if p.stones == 2), 10):
        *_, analysis = engine.analyze(opening, Limits(nodes=0))
        for move, value in analysis.moves.items():
            entry = shipped_book()[canonical(opening.play(move))]
            assert value.result is entry.value.before_move().result


def test_a_draw_without_a_known_move_gives_no_move_to_play(monkeypatch):
    position = Position.parse("g7 h6 a8")
    entry = Entry(DRAW, cannot_lose=True, cannot_win=True, leaf=True)
    monkeypatch.setattr(
        "fastsearch.engine.search.knowledge.shipped_entry",
        lambda own, other: entry if (own, other) == (position.mover, position.opponent) else None,
    )
    *_, analysis = Engine(hash_mb=1).analyze(position.undo(), Limits(nodes=0))
    assert analysis.moves[position.history[-1]] == DRAW
    assert Engine(hash_mb=1).solve(position, Limits(nodes=0)).value == Value()
    assert Engine(hash_mb=16).solve(position).value == DRAW


@pytest.mark.parametrize("moves", ["a2 d6 d2", "b2 e7 e8", "b7 c6 h2"])
def test_play_finds_the_strategy_of_a_won_leaf(moves):
    *_, info = Engine(hash_mb=1).search(moves, Limits(nodes=2_000_000))
    assert info.value.result is Result.WIN
