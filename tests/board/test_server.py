"""What the server refuses, and what it does that the page's tests cannot see."""

import json
import re
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from fastsearch import Engine, FastsearchError, Position, Record, Rules, load_game
from fastsearch.records.resultsfile import FORMAT, VERSION, PlayedGame
from fastsearch_cli.board.games import keep
from fastsearch_cli.board.searches import Searches, Ticket

OWN = {"X-Fastsearch": "1"}


def ask(address, path, body=None, headers=OWN):
    """The status, and the last line of the answer."""
    data = body if isinstance(body, bytes) else json.dumps(body or {}).encode()
    try:
        response = build_opener(ProxyHandler({})).open(Request(address + path, data, headers))
    except HTTPError as error:
        response = error
    with response:
        return response.status, json.loads(response.read().splitlines()[-1])


@pytest.mark.parametrize(
    "headers",
    [
        {},
        OWN | {"Host": "example.test"},
        OWN | {"Origin": "http://example.test"},
        OWN | {"Origin": "null"},
    ],
)
def test_only_the_own_page_is_answered(address, headers):
    assert ask(address, "api/past", headers=headers)[0] == 403
    assert ask(address, "api/past")[0] == 200


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("view", b"{", "truncated"),
        ("view", {"game": {"rules": "9x9:4"}}, "outside the limits"),
        ("view", {"typed": "?"}, "is not a row letter"),
        ("view", {"typed": "x" * 200_000}, "too large"),
        ("analyze", {"seconds": -1}, "seconds"),
        ("analyze", {"game": {"moves": ["e5", "e5"]}}, "already taken"),
        ("review", {}, "no move to review"),
        ("puzzle", {"kind": "own"}, "no mistake was found"),
        ("open", b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a text file"),
        ("_searches", {}, "no action"),
    ],
)
def test_bad_input_gets_its_cause(address, path, body, cause):
    assert cause in ask(address, f"api/{path}", body)[1]["error"]


def test_a_request_starts_no_program_but_may_choose_a_seated_one(serve, tmp_path):
    bot = "class Bot:\n def choose(self, position, limits):\n  return position.legal_moves()[-1]\n"
    (tmp_path / "seated.py").write_text(bot)
    (tmp_path / "other.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n{bot}")
    seated, other = (f"{tmp_path / name}.py:Bot" for name in ("seated", "other"))
    with serve(opponents=[seated]) as address:
        assert ask(address, "api/reply", {"game": {"first": seated}, "seconds": 30})[1] == {
            "move": "h8"
        }
        assert ask(address, "api/reply", {"game": {"first": other}})[0] == 400
    assert not (tmp_path / "ran").exists()


def test_a_stored_match_game_opens_with_its_opening_given(address, run_cli, tmp_path):
    (tmp_path / "openings.txt").write_text("a1 h8\n")
    options = (
        "--games",
        2,
        "--openings",
        tmp_path / "openings.txt",
        "--results",
        tmp_path / "r.jsonl",
    )
    assert run_cli("match", "random", "random", *options).returncode == 0
    data = (tmp_path / "r.jsonl").read_bytes()
    assert [number for number, *_ in ask(address, "api/open", data)[1]["choices"]] == [1, 2]
    game = ask(address, "api/open?number=2", data)[1]["game"]
    assert (game["moves"][:2], game["given"]) == (["a1", "h8"], 2)


def test_an_overruled_game_opens(address):
    played = PlayedGame(1, "Ann", "Bo", "four", "-", "e5", 1, "1-0", (0, 0), forfeit="too slow")
    ruled = replace(played, result="0-1", forfeit=None, ruling="overruled")
    lines = {"format": FORMAT, "version": VERSION}, played.as_dict(), ruled.as_dict()
    _, answer = ask(address, "api/open?number=1", "\n".join(map(json.dumps, lines)).encode())
    assert answer["game"]["ending"] == "the result was overruled to 0-1"


def test_a_kept_game_is_replaced_only_by_its_own_next_state(games_folder):
    one, two, other, won = (
        Record(Position.parse(moves, Rules.parse("3x3:3")), "human", "engine")
        for moves in ("a1", "a1 b1", "a1 c3", "a1 b1 a2 b2 a3")
    )
    name = keep(one, "../outside.txt", None)
    assert keep(two, name, one) == name
    assert keep(other, name, one) != name
    assert keep(won, name, two) == name
    assert keep(two, name, won) != name
    assert load_game(games_folder / name) == won
    assert [*games_folder.parent.iterdir()] == [games_folder]


def test_an_own_mistake_becomes_a_puzzle(address):
    keep(Record(Position.parse("b2 a2", Rules.parse("3x3:3d")), "engine", "human"), "", None)
    found = ask(address, "api/puzzle", {"kind": "own"})[1]
    assert (found["game"]["moves"], found["task"]) == (["b2"], "O to move and not lose.")
    tries = [ask(address, "api/solve", found | {"typed": move})[1] for move in ("b1", "c3")]
    assert [(each["right"], each["solved"]) for each in tries] == [(False, False), (True, True)]


def test_a_new_search_stops_that_of_its_own_tab_alone():
    searches = Searches(lambda: Engine(hash_mb=1))
    a, b = searches.engine(Ticket("a", 1)), searches.engine(Ticket("b", 7))
    with a as (first, stop_a), b as (second, stop_b):
        searches.stop_before(Ticket("a", 3))
        assert (stop_a.is_set(), stop_b.is_set(), first is second) == (True, False, False)
    with pytest.raises(FastsearchError, match="newer request"), searches.engine(Ticket("a", 2)):
        pass
    with searches.engine(Ticket("a", 4)) as (engine, stop):
        assert (engine, stop.is_set()) == (first, False)


@pytest.mark.posix
def test_the_command_serves_its_file_until_ctrl_c(tmp_path):
    (tmp_path / "game.txt").write_text("first: Ann\n\na1 b1 a2 b2 a3 b3 a4")
    words = "board", tmp_path / "game.txt", "--no-open", "--port", "0"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "fastsearch_cli", *words], **pipes) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            game = ask(address, "api/setup")[1]["start"]["game"]
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)
    assert (game["first"], len(game["moves"])) == ("Ann", 7)


def test_a_port_that_is_taken_gets_one_line(run_cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run_cli("board", "--no-open", "--port", taken.getsockname()[1])
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "cannot use port" in result.stderr
