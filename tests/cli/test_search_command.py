import json
import signal
import subprocess
import sys

import pytest

from fastsearch_cli.main import run


@pytest.fixture
def search(capsys):
    def printed(words):
        assert run(["search", "--hash", "8", *words.split()]) == 0
        return capsys.readouterr().out.splitlines()

    return printed


def test_plain_reports_every_depth_even_in_the_book_and_repeats(search):
    first, second = ([*map(json.loads, search("b2 --plain --depth 7 --json"))] for _ in range(2))
    assert [line["depth"] for line in first] == [1, 2, 3, 4, 5, 6, 7]
    assert {(line["result"], line["in"], line["exact"]) for line in first} == {
        ("unknown", None, False)
    }
    assert all(isinstance(line["estimate"], int) and line["seconds"] > 0 for line in first)
    assert [(a["nodes"], a["line"]) for a in first] == [(b["nodes"], b["line"]) for b in second]


def test_it_goes_from_estimates_to_the_exact_value(search):
    first, *_, last = map(json.loads, search("- --no-book --threads 1 --json"))
    assert (first["depth"], first["basis"]) == (1, "estimate")
    assert (last["result"], last["in"], last["exact"], last["basis"]) == ("win", 7, True, "proof")
    assert last["estimate"] is None


def test_the_book_is_named_and_claims_no_depth(search):
    *_, row, _, conclusion = search("b2")
    assert (row.split()[0], *row.split()[4:6]) == ("0", "book", "draw")
    assert "The book has it as a draw" in conclusion


@pytest.mark.parametrize(
    ("words", "cause"), [("e5 e5", "taken"), ("--depth 0", "--depth"), ("--time soon", "seconds")]
)
def test_mistakes_are_named(capsys, words, cause):
    assert run(["search", *words.split()]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.posix
def test_ctrl_c_ends_it_with_what_is_known():
    command = [sys.executable, "-m", "fastsearch_cli", "search", "b4", "d5", "--plain"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while "estimate" not in process.stdout.readline():
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert "Nothing is proven" in process.stdout.read()
    assert process.returncode == 130
