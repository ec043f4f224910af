import random
from collections import Counter
from functools import cache

import pytest

from fastsearch import FOUR, Engine, Limits, Position, Result, Value
from fastsearch.core.errors import FastsearchError
from fastsearch.engine.book.building import first_moves, following, replies
from fastsearch.engine.book.shrinking import shrink_entry
from fastsearch.engine.certify.strategy import format_proof
from fastsearch.engine.certify.writing import win_claim
from fastsearch.engine.kernel.abi.context_words import ANY_LENGTH
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.book import (
    BOOK_FILE,
    HEADER,
    QUICK_NODES,
    Entry,
    canonical,
    format_book,
    parse_book,
    shipped_entry,
)
from fastsearch.proofs.prooffile import verify_proof
from fastsearch.system.outputs import reserved


@cache
def shipped_book():
    return parse_book(BOOK_FILE.read_text(encoding="utf-8"))


def lines_of_play():
    return {position: entry for position, entry in shipped_book().items() if not entry.leaf}


def sample(entries, count):
    return random.Random(1).sample(list(entries), count)


def test_the_shipped_book_holds_every_reply_to_the_ten_first_moves():
    assert len(first_moves()) == 10
    answers = {position for opening in first_moves() for position in replies(opening).values()}
    assert {p for p in shipped_book() if p.stones < 3} == {Position(), *first_moves(), *answers}
    assert format_book(shipped_book()) == BOOK_FILE.read_text(encoding="utf-8")


def test_quickly_proven_entries_agree_with_the_solver(engine):
    confirmed = 0
    for position, entry in sample(shipped_book().items(), 400):
        value = engine.solve(position, Limits(nodes=30_000), weak=True).value
        if value.proven and entry.value.proven:
            confirmed += 1
            assert value.result is entry.value.result
            assert not entry.value.exact or value.moves >= entry.value.moves
    assert confirmed > 100


def test_replies_to_a_first_move_keep_what_is_proven():
    book = shipped_book()
    for opening in first_moves():
        for move in book[opening].moves:
            after = book[canonical(opening.play(move))]
            assert after.value.result is not Result.WIN or not book[opening].cannot_lose


def test_moves_are_turned_to_fit_the_position(engine):
    for symmetry in Position().rules.symmetries:
        position = Position.parse("e5 b2").transformed(symmetry)
        entry = shipped_entry(position.mover, position.opponent)
        assert engine.solve(position.play(entry.moves[0])).value.before_move() == entry.value


def test_the_book_holds_the_least_image_of_a_position():
    chance = random.Random(1)
    for _ in range(300):
        position = Position()
        for _ in range(chance.randrange(7)):
            position = position.play(chance.choice(position.legal_moves()))
        images = map(position.transformed, FOUR.symmetries)
        assert canonical(position) == min(images, key=lambda image: (image.x, image.o))


def test_every_entry_is_found_without_reading_the_book():
    first, *others, last = shipped_book().items()
    for position, entry in first, last, *sample(others, 1000):
        assert shipped_entry(position.mover, position.opponent) == entry
    for absent in map(Position.parse, ("a1 a2 a3 a4 a5", "h8 h7 h6 h5")):
        assert shipped_entry(absent.mover, absent.opponent) is None


def test_every_line_of_the_second_player_is_closed_and_every_entry_checked():
    for position, entry in lines_of_play().items():
        assert entry.checked and entry.value.proven
        assert entry.strategy or entry.value.result is not Result.DRAW
        assert entry.closed or entry.ends_line(position) or position.stones in (0, 2)
    assert BOOK_FILE.stat().st_size < 11_500_000


def test_a_late_entry_is_played_and_solved_without_a_search():
    position = max(shipped_book(), key=lambda each: each.stones)
    entry, few = shipped_book()[position], Limits(nodes=1000)
    assert Engine(hash_mb=1).choose(position, few) in entry.moves
    assert Engine(hash_mb=1).solve(position, few).value == entry.value
    *_, analysis = Engine(hash_mb=1).analyze(position, few)
    assert analysis.value == entry.value


def test_every_won_opening_is_announced_in_any_hurry():
    engine = Engine(hash_mb=1)
    for position, entry in shipped_book().items():
        if position.stones <= 2 and entry.value.result is Result.WIN:
            engine.new_game()
            *_, info = engine.search(position, Limits(time=0.0001))
            assert info.value.result is Result.WIN, position


def test_a_win_that_ends_a_line_has_a_strategy_that_is_as_quick_as_its_claim():
    engine = Engine(hash_mb=1)
    for position, entry in sample(lines_of_play().items(), 400):
        if entry.value.result is Result.WIN and not entry.closed:
            *_, info = engine.search(position, Limits(nodes=0))
            assert info.value.result is Result.WIN and info.value.moves <= entry.value.moves


def test_a_strategy_of_the_draw_prover_shrinks_and_still_wins():
    position, workers = Position.parse("e5 e3 f4 d3 f3 f5"), Workers(FOUR, 256)  # it loses no entry
    workers.begin(FOUR, Budget.start(Limits()))
    best = workers.prove_no_win(*boards(position)).best
    found = workers.strategies.build(*boards(position), best, ANY_LENGTH, 10**8)
    entry = Entry(Value(Result.WIN, found.moves), True, False, (best,)).with_strategy(found.packed)
    smaller = shrink_entry(position, entry, 16)
    assert len(smaller.strategy) < len(entry.strategy) and smaller.value.moves <= found.moves
    claim = win_claim(position, Result.WIN, smaller.value.moves)
    assert verify_proof(format_proof(workers, claim, smaller.packed_strategy())[0]).claim == claim


def test_a_closed_entry_leads_to_the_book_or_to_a_quick_position(engine):
    enough = Limits(nodes=10 * QUICK_NODES)  # the solver may have changed since
    entry = shipped_book()[opening := canonical(Position.parse("e5"))]
    assert entry.closed
    for position in following(opening, entry)[::6]:
        engine.new_game()
        assert position in lines_of_play() or engine.solve(position, enough, weak=True).value.proven


def test_the_book_answers_at_once_unless_it_is_shut():
    position, few = Position.parse("b4"), Limits(nodes=1000)
    assert Engine(hash_mb=1, book=True).solve(position, few).value.result is Result.DRAW
    assert not Engine(hash_mb=1, book=False).solve(position, few).value.proven
    assert Engine(hash_mb=1, book=True).solve(Position.parse("e5")).value.exact


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fastsearch book 5\n", "a book starts with"),
        (f"{HEADER}\ne5 ; won ; d4 ; 1\n", "line 2"),
        (f"{HEADER}\n\nz9 ; open ; ; 1\n", "line 3"),
        (f"{HEADER}\ne5 ; no loss ; ; 1\n", "line 2"),
        (f"{HEADER}\ne5 ; draw ; d4 e5 ; 1\n", "line 2 of the book: e5 is already taken"),
        (f"{HEADER}\ne5 ; win in 0 ; d4 ; 1\n", "line 2"),
    ],
)
def test_a_damaged_book_is_refused(text, cause):
    with pytest.raises(FastsearchError, match=cause):
        parse_book(text)


def test_the_command_resumes_and_leaves_other_files_alone(run_cli, tmp_path):
    file, options = tmp_path / "book.txt", ["--concurrency", 2, "--hash", 4]
    assert run_cli("book", "--out", file, "--nodes", 500, *options).returncode == 0
    before = parse_book(file.read_text())
    finished = run_cli("book", "--out", file, "--nodes", 3000, *options)
    after = parse_book(file.read_text())
    assert "Of 529 positions" in finished.stdout
    solved = [
        position for position in before if position.stones == 2 and before[position].value.proven
    ]
    assert solved and all(after[position] == before[position] for position in solved)
    assert sum(entry.value.proven for entry in after.values()) > len(solved) + 10

    file.write_text(f"{HEADER}\na2 b2 c2 ; draw ; d4 ; 1 ; closed\n")
    assert run_cli("book", "--out", file, "--nodes", 1, "--retry", *options).returncode == 0
    assert "a2 b2 c2 ; draw ; d4 ; 1\n" in file.read_text()

    file.write_text("my notes\n")
    assert run_cli("book", "--out", file).returncode == 2
    assert file.read_text() == "my notes\n"


def test_ctrl_c_saves_the_book_and_says_so(call_cli, tmp_path, monkeypatch):
    def interrupted(book, *_):
        book[Position.parse("a1")] = Entry(nodes=7)
        raise KeyboardInterrupt

    monkeypatch.setattr("fastsearch.engine.book.building.extend_book", interrupted)
    finished = call_cli("book", "--out", file := tmp_path / "book.txt", "--concurrency", 1)
    assert finished.returncode == 130 and "the same command goes on" in finished.stderr
    assert parse_book(file.read_text()) == {Position.parse("a1"): Entry(nodes=7)}


def test_a_log_file_gets_the_progress(call_cli, tmp_path, monkeypatch):
    monkeypatch.setattr("fastsearch_cli.display.progress.LOG_SECONDS", 0)
    options = "--stones", 1, "--nodes", 1000, "--hash", 1, "--concurrency", 1
    finished = call_cli("book", "--out", tmp_path / "book.txt", *options)
    assert finished.returncode == 0 and "\n10 positions (the latest: " in finished.stderr


def test_a_second_command_does_not_write_over_the_first_ones_work(run_cli, tmp_path):
    with reserved(file := tmp_path / "book.txt", "test"):
        finished = run_cli("book", "--out", file, "--nodes", 1000, "--hash", 1)
    assert finished.returncode == 2 and "in use by another book command" in finished.stderr
    assert not file.exists()


def test_analysis_starts_from_the_book_unless_it_is_shut():
    def proven(book):
        *_, analysis = Engine(hash_mb=1, book=book).analyze(Position(), Limits(nodes=1000))
        return [value.result for value in analysis.moves.values() if value.proven]

    assert Counter(proven(True)) == {Result.WIN: 4, Result.DRAW: 56, Result.LOSS: 4}
    assert Result.DRAW not in proven(False)


def test_certifying_marks_what_passes_and_resumes(run_cli, tmp_path):
    (file := tmp_path / "book.txt").write_text(
        "fastsearch book 1\n"
        "e5 b2 ; win in 5 ; d5 ; 1\n"
        "e5 a1 ; no loss ; e4 ; 1\n"
        "e5 a2 ; no win ; ; 1\n"
        "e5 a3 ; win in 3 ; e4 ; 1\n"
        "c4 e4 ; open ; ; 1\n"
    )
    options = "book", "--out", file, "--certify", "--nodes", 2_000_000, "--hash", 8
    finished = run_cli(*options, "--concurrency", 1)
    assert (finished.returncode, finished.stderr.count("is not certified")) == (1, 2)
    assert "out of nodes" not in finished.stderr
    book = parse_book(file.read_text())
    assert {str(position) for position in book if book[position].checked} == {"e5 b2", "e5 a1"}

    file.write_text(f"{HEADER}\ne5 a2 ; no win ; ; 1 ; checked\n")
    assert run_cli(*options).returncode == 0


def test_entries_that_need_more_nodes_are_counted_apart_from_false_ones(run_cli, tmp_path):
    (file := tmp_path / "book.txt").write_text(
        f"{HEADER}\n"
        "a1 a2 a7 ; draw ; d4 ; 1 ; leaf\n"
        "a1 c3 b3 ; win in at most 21 ; e6 ; 1 ; leaf\n"
        "e5 a1 ; win in at most 9 ; a8 ; 1\n"
        "e5 a1 e4 ; win in at most 9 ; a8 ; 1\n"
    )
    finished = run_cli("book", "--out", file, "--certify", "--nodes", 5000, "--hash", 1)
    assert finished.returncode == 1 and finished.stderr.count("is not certified") == 1
    assert "e5 a1 e4 is not certified: the value after e5 a1 e4 a8 is win" in finished.stderr
    assert "entries that ran out of nodes: 3. Raise --nodes" in finished.stderr


def test_an_unfinished_book_says_how_to_go_on(run_cli, tmp_path):
    options = "--stones", 1, "--nodes", 1000, "--hash", 1, "--concurrency", 1
    finished = run_cli("book", "--out", file := tmp_path / "book.txt", *options)
    left = sum(not entry.value.proven for entry in parse_book(file.read_text()).values())
    assert left and f"Undecided: {left}. To go on, run the command again" in finished.stdout
