"""Files that a released version wrote open whole. `v1` has one in each format, as written."""

import json
import shutil
from pathlib import Path

import pytest

from fastsearch import Position, Result
from fastsearch.engine.search.book import format_book, parse_book
from fastsearch.records.gamefile import load_game

V1 = Path(__file__).parent / "v1"
V2 = V1.with_name("v2")


@pytest.fixture
def copies(tmp_path):
    return shutil.copytree(V1, tmp_path / "v1")


def test_a_game():
    record = load_game(V1 / "game.txt")
    assert (str(record.position), record.first, record.second) == ("e5 c5 e4 e6", "human", "level2")


def test_a_proof(run_cli):
    assert run_cli("verify", V1 / "win.proof").stdout.startswith("Verified: x wins in 5 from e5 d5")


def test_a_book_of_version_2():
    book = parse_book((V2 / "book.txt").read_text(encoding="utf-8"))
    assert (len(book), sum(entry.checked for entry in book.values())) == (529, 525)
    assert parse_book(format_book(book)) == book
    assert str(book[Position.parse("a1 a7")].value) == "win in at most 16"


def test_a_book_of_version_3():
    book = parse_book((V2.parent / "v3" / "book.txt").read_text(encoding="utf-8"))
    assert parse_book(format_book(book)) == book
    won = book[Position.parse("d4")]
    assert (len(book), str(won.value), won.leaf) == (529, "loss in at most 7", False)
    assert won.packed_strategy()


def test_a_book():
    book = parse_book((V1 / "book.txt").read_text(encoding="utf-8"))
    assert len(book) == 529
    assert sum(p.stones == 2 and entry.value.proven for p, entry in book.items()) == 320
    assert book[Position.parse("c4 e4")].value.result is Result.DRAW


def test_a_game_of_a_results_file():
    assert str(load_game(f"{V1 / 'match.jsonl'}:2").position) == "f1 a1 c2 a2 h8 a3 a5 a4"


def test_a_match_is_extended(run_cli, copies):
    results = copies / "match.jsonl"
    options = "--games", 6, "--seed", 3, "--results", results, "--json"
    assert json.loads(run_cli("match", "beginner", "random", *options).stdout)["games"] == 6
    assert results.read_text().startswith((V1 / "match.jsonl").read_text())


def test_a_finished_tournament_plays_nothing_again(run_cli, copies):
    report = json.loads(run_cli("tournament", copies / "cup.toml", "--json").stdout)
    assert report["champion"] == "advanced"
    assert report["rounds"][0]["groups"][0][0]["slowest_move"] == 0.000263


def test_a_game_with_every_field():
    record = load_game(V1.with_name("v3") / "game.txt")
    assert (record.first, record.second, record.ending) == ("b2", "Zoë (2) #1", "b2 resigned")
    assert [str(move) for move in record.position.history] == ["c3", "d5", "d6", "e4"]
    assert (record.given, record.seconds, record.x_side, record.notices) == (1, 2.5, "o", ())
