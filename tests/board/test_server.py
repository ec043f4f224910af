"""What the server refuses, and what it does that the page's tests cannot see."""

import json
import re
import shutil
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from fastsearch import Engine, FastsearchError, Position, Record, Rules
from fastsearch.game.kept import keep_game, kept_games, new_file
from fastsearch.records.resultsfile import FORMAT, VERSION, PlayedGame
from fastsearch_cli.board.access import KEY_HEADER, Access
from fastsearch_cli.board.searches import Searches, Ticket
from fastsearch_cli.board.server import create_app

OWN = {KEY_HEADER: "1"}


def ask(address, path, body=None, headers=OWN):
    """The status, and the last line of the answer."""
    data = body if isinstance(body, bytes) else json.dumps(body or {}).encode()
    root, _, token = address.partition("?")
    url = f"{root}{path}{'&' if '?' in path else '?'}{token}"
    try:
        response = build_opener(ProxyHandler({})).open(Request(url, data, headers))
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
    assert ask(address, "api/past", headers=OWN | {"Host": "localhost:9"})[0] == 200


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/drawing.css", "/api/file", "/none"])
@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=%C3%A9"])
def test_nothing_is_answered_without_the_secret(path, query):
    client = create_app([], Access("key")).test_client()
    assert client.get(path + query).status_code == 401
    assert client.post(path + query, headers=OWN).status_code == 401


def test_the_browsers_own_token_works_once_and_its_cookie_goes_on():
    app = create_app([], access := Access("key"))
    browser, other, path = app.test_client(), app.test_client(), "/drawing.css"
    once = f"{path}?token={access.token_for_once}"
    statuses = [browser.get(once), other.get(once), browser.get(path), other.get(path)]
    assert [each.status_code for each in statuses] == [200, 401, 200, 401]


def test_a_cookie_that_another_port_has_seen_gives_no_key_and_no_game():
    client = create_app([], access := Access("the-lasting-key")).test_client()
    first, again = client.get(f"/?token={access.token}"), client.get("/")
    assert (first.status_code, again.status_code) == (200, 200)
    assert access.key in first.text
    assert access.key not in again.text + str(first.headers)
    cookie = re.search(r"=(\w+);", first.headers["Set-Cookie"])[1]
    answers = [client.post("/api/file", headers={KEY_HEADER: k}) for k in ("", cookie, access.key)]
    assert [each.status_code for each in answers] == [401, 401, 200]


@pytest.mark.posix
def test_no_other_account_can_enter_the_folders(address, games_folder):
    assert [path.stat().st_mode & 0o77 for path in (games_folder, games_folder / ".board")] == [
        0,
        0,
    ]


def game_of(address, **line):
    """A game against the second player of `line`, as the fields of a request."""
    asked = {"place": {"line": line}, "person": "x", "opponent": line["second"], "seconds": 30}
    return {"place": ask(address, "api/begin", asked)[1]["place"]}


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("view", b"{", "truncated"),
        ("view", {"place": {"line": {"rules": "9x9:4"}}}, "outside the limits"),
        ("view", {"place": {"study": "../key"}}, "study"),
        ("move", {"typed": "e5"}, "no game is being played"),
        ("delete", {}, "can be deleted"),
        ("extend", {"typed": "?"}, "is not a row letter"),
        ("view", {"typed": "x" * 200_000}, "too large"),
        ("analyze", {"seconds": -1}, "seconds"),
        ("analyze", {"place": {"line": {"moves": ["e5", "e5"]}}}, "already taken"),
        ("review", {}, "no move to review"),
        ("puzzle", {"kind": "own"}, "no mistake was found"),
        ("open", b"\x89PNG\r\n\x1a\n\0\0\0\r", "not Unicode text"),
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
        replied = ask(address, "api/reply", game_of(address, moves=["e5"], second=seated))[1]
        assert replied["lines"] == [["e5", "h8"]]
        assert ask(address, "api/reply", game_of(address, moves=["e5"], second=other))[0] == 400
    assert not (tmp_path / "ran").exists()


def test_a_stored_match_game_opens_with_its_opening_given(address, call_cli, tmp_path):
    (tmp_path / "openings.txt").write_text("a1 h8\n")
    options = (
        "--games",
        2,
        "--openings",
        tmp_path / "openings.txt",
        "--results",
        tmp_path / "r.jsonl",
    )
    assert call_cli("match", "random", "random", *options).returncode == 0
    data = (tmp_path / "r.jsonl").read_bytes()
    assert [number for number, *_ in ask(address, "api/open", data)[1]["choices"]] == [1, 2]
    game = ask(address, "api/open?number=2", data)[1]["place"]["line"]
    assert (game["moves"][:2], game["given"]) == (["a1", "h8"], 2)


def test_a_transcript_opens_whatever_board_is_shown(address):
    data = (Path(__file__).parents[1] / "records/games/boards-with-prompts.txt").read_bytes()
    usual, small = (ask(address, f"api/open?rules={rules}", data)[1] for rules in ("four", "three"))
    assert small["place"] == usual["place"]
    assert small["place"]["line"]["rules"] == "four"


def test_an_overruled_game_opens(address):
    played = PlayedGame(1, "Ann", "Bo", "four", "-", "e5", 1, "1-0", (0, 0), forfeit="too slow")
    ruled = replace(played, result="0-1", forfeit=None, ruling="overruled")
    lines = {"format": FORMAT, "version": VERSION}, played.as_dict(), ruled.as_dict()
    _, answer = ask(address, "api/open?number=1", "\n".join(map(json.dumps, lines)).encode())
    assert answer["place"]["line"]["ending"] == "the result was overruled to 0-1"


def test_a_tab_that_is_behind_changes_nothing_and_a_reply_counts_once(address):
    behind = game_of(address, second="beginner") | {"seen": []}
    moved = {"place": ask(address, "api/move", behind | {"typed": "e5"})[1]["place"]}
    answers = [ask(address, "api/reply", moved)[1] for _ in range(2)]
    answers.append(ask(address, "api/move", behind | {"typed": "d4"})[1])
    assert [each["lines"] for each in answers] == [[["e5", "a1"]]] * 3
    assert [str(game.position) for _, game in kept_games()] == ["e5 a1"]


def test_a_game_that_went_on_at_the_terminal_goes_on_from_there(address):
    game = game_of(address, second="beginner")
    moved = {"place": ask(address, "api/move", game | {"typed": "e5"})[1]["place"]}
    [(path, record)] = kept_games()
    keep_game(path, replace(record, position=Position.parse("e5 a1 d4 a2")))
    assert ask(address, "api/latest", moved)[1]["place"]["at"] == 4


@pytest.mark.parametrize("action", ["move", "begin"])
def test_no_player_is_blamed_for_a_move_that_was_only_tried_out(address, action):
    game = game_of(address, moves=["e5", "a1"], first="human", second="beginner")
    tried = {"place": ask(address, "api/extend", game | {"typed": "e4 h8"})[1]["place"]}
    assert "beginner" not in ask(address, "api/save", tried)[1]["text"]
    played = ask(address, f"api/{action}", tried | {"typed": "e3", "opponent": "beginner"})[1]
    line = played["place"]["line"]
    assert (line["first"], line["second"], line["given"]) == ("human", "beginner", 4)


def test_each_analysis_is_listed_once_and_a_damaged_one_hides_none(address, games_folder):
    for typed in ("e5 d5", "e5 d5", "a1"):
        ask(address, "api/extend", {"typed": typed})
    ask(address, "api/move", game_of(address, second="beginner") | {"typed": "h8"})
    (games_folder / ".board" / "20200101-000000-abcd.json").write_text("{")
    listed = ask(address, "api/past")[1]["analyses"]
    assert sorted(each["titles"][0] for each in listed) == ["a1", "e5 d5"]


def test_a_take_back_leaves_a_finished_game_as_it_was(address):
    game = game_of(
        address, moves=["a1", "b1", "a2", "b2", "a3", "b3"], first="human", second="beginner"
    )
    won = {"place": ask(address, "api/move", game | {"typed": "a4"})[1]["place"]}
    assert ask(address, "api/undo", won)[1]["place"]["study"] != won["place"]["study"]
    assert sorted(game.position.stones for _, game in kept_games()) == [6, 7]


@pytest.mark.parametrize("release", ["v2", "v3"])
def test_an_unfinished_game_of_a_release_goes_on(address, games_folder, release):
    games = Path(__file__).parents[1] / "released" / release / "games"
    shutil.copytree(games, games_folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    places = [game["place"] for game in ask(address, "api/past")[1]["games"]]
    games = [ask(address, "api/latest", {"place": place})[1]["game"] for place in places]
    assert [game["opponent"] for game in games if not game["over"]] == ["level2"]


def test_a_game_is_played_where_none_can_be_kept(serve, games_folder, capsys):
    games_folder.touch()
    with serve() as address:
        game = game_of(address, second="beginner")
        assert ask(address, "api/move", game | {"typed": "e5"})[1]["lines"] == [["e5"]]
    assert "games are not kept in" in capsys.readouterr().err


def test_an_own_mistake_becomes_a_puzzle(address):
    record = Record(Position.parse("b2 a2", Rules.parse("3x3:3d")), "engine", "human")
    keep_game(new_file(), record)
    found = ask(address, "api/puzzle", {"kind": "own"})[1]
    assert (found["lines"], found["puzzle"]["task"]) == ([["b2"]], "O to move and hold the draw.")
    tries = [
        ask(address, "api/solve", {"place": found["place"], "typed": move})[1]
        for move in ("b1", "c3")
    ]
    assert [(each["wrong"], each["puzzle"]["solved"]) for each in tries] == [
        ("b1", False),
        ("", True),
    ]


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
            address = re.search(r"http://127\.0\.0\.1:\d+/\?token=\w+", process.stdout.readline())[
                0
            ]
            game = ask(address, "api/start")[1]["place"]["line"]
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)
    assert (game["first"], len(game["moves"])) == ("Ann", 7)


def test_a_port_that_is_taken_gets_one_line(call_cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = call_cli("board", "--no-open", "--port", taken.getsockname()[1])
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "cannot use port" in result.stderr
