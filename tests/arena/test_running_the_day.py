"""Checking entrants, mending one, overruling a result, and entering a game."""

import json
import os
import shutil
import tomllib
from contextlib import chdir, redirect_stderr
from io import StringIO
from pathlib import Path

import pytest

from fastsearch.arena import roster
from fastsearch.arena.checking import Checked, Trouble
from fastsearch.core.position import Side
from fastsearch.records.resultsfile import read_results
from fastsearch_cli.commands import tournament
from fastsearch_cli.main import run

RESULTS = Path("cup.results.jsonl")
BOTS = """
class Broken:
    def choose(self, position, limits):
        return 1 / 0
"""


def write_cup():
    Path("bots.py").write_text(BOTS)
    others = "".join(f'[[entrant]]\nname = "p{n}"\nplayer = "random"\n' for n in range(8))
    Path("cup.toml").write_text(
        f'format = "classroom"\nseed = 1\ngrace = 30\n{others}'
        '[[entrant]]\nname = "Ada"\nplayer = "bots.py:Broken"\n'
    )


@pytest.fixture(autouse=True)
def cup(in_a_folder):
    write_cup()


@pytest.fixture
def without_bots():
    edit("bots.py:Broken", "random")


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """The folder, the games and the notices of one run, since a bot's process is slow to start."""
    with chdir(folder := tmp_path_factory.mktemp("cup")), redirect_stderr(StringIO()) as notices:
        write_cup()
        return folder, play(), notices.getvalue()


@pytest.fixture
def played(first_run):
    """The games of that run, whose files are now here."""
    shutil.copytree(first_run[0], ".", dirs_exist_ok=True)
    return first_run[1]


def edit(old, new, file="cup.toml"):
    Path(file).write_text(Path(file).read_text().replace(old, new))


def play(*options):
    """The games that this run adds to the file, which must keep all that it had."""
    before = RESULTS.read_bytes() if RESULTS.exists() else b""
    assert run(["tournament", "cup.toml", *options]) == 0
    assert RESULTS.read_bytes().startswith(before)
    lines = map(json.loads, RESULTS.read_bytes()[len(before) :].splitlines())
    return [line for line in lines if "number" in line]


def outline(path):
    return [(game.first, game.second, game.moves, game.result) for game in standing_games(path)]


def test_mending_an_entrant_replays_its_games_and_what_follows_from_them(first_run, played, capsys):
    assert "Ada cannot move first or second: crash: ZeroDivisionError" in first_run[2]
    edit("bots.py:Broken", "beginner")
    again = play()
    assert "the entry of Ada has changed" in capsys.readouterr().err
    first_round = [game for game in again if game["number"] <= 18]
    assert ["Ada" in (game["first"], game["second"]) for game in first_round] == [True] * 4
    assert len(again) > 4
    assert run(["tournament", "cup.toml", "--results", "fresh"]) == 0
    assert outline(RESULTS) == outline("fresh")
    assert play() == []
    with read_results(RESULTS) as results:
        assert sum(bool(getattr(line, "forfeit", None)) for line in results.history()) == 4


def test_a_replay_can_be_asked_for_and_spares_a_game_played_by_hand(without_bots):
    numbers = [game["number"] for game in play() if "Ada" in (game["first"], game["second"])]
    play("--enter", str(numbers[0]), "--result", "draw")
    again = play("--replay", "Ada", "--replay", "24", "--note", "recompiled")
    assert [game["number"] for game in again] == sorted({*numbers[1:], 24})


def test_results_of_version_1_can_be_mended():
    for name in ("cup.toml", RESULTS):
        shutil.copy(Path(__file__).parents[1] / "released" / "v1" / name, name)
    edit('player = "random"', 'player = "beginner"')
    assert ["dice" in (game["first"], game["second"]) for game in play()] == [True] * 4
    edit("time = 1", "time = 2")
    assert run(["tournament", "cup.toml"]) == 2


def test_a_change_to_the_event_is_refused_once_it_has_games(played, capsys):
    edit("grace = 30", "grace = 31")
    assert run(["tournament", "cup.toml"]) == 2
    assert "other settings (clock)" in capsys.readouterr().err


def test_overruling_changes_the_standings_and_keeps_the_history(played, capsys):
    for game in [game for game in played if game["forfeit"]]:
        options = "--overrule", str(game["number"]), "--result", "ada", "--note", "our [b]fault"
        assert play(*options)[0]["ruling"] == "overruled"
        assert play(*options) == []
    capsys.readouterr()
    play("--json")
    assert "Ada" in json.loads(capsys.readouterr().out)["rounds"][0]["advancing"]
    assert run(["games", "cup.toml"]) == 0
    listed = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in listed] == ["Game", *map(str, range(1, 25))]
    assert sum("overruled: our [b]fault (was " in line for line in listed) == 4
    assert run(["games", str(RESULTS), "--history", "--player", "Ada"]) == 0
    assert capsys.readouterr().out.count("Ada forfeits: crash") >= 4


@pytest.mark.parametrize("moves", ["1. E5 a1 2. e4 a2 3. e3 a3 4. e2", "game.txt", "old.jsonl:2"])
def test_a_game_played_by_hand_is_entered_before_its_turn(without_bots, moves):
    Path("game.txt").write_text("e5 a1 e4 a2 e3 a3 e2\n")
    options = "--enter", "2", "--moves", "game.txt", "--results", "old.jsonl"
    assert run(["tournament", "cup.toml", *options]) == 0
    game = play("--enter", "2", "--moves", moves)[0]
    assert (game["moves"], game["result"]) == ("e5 a1 e4 a2 e3 a3 e2", "1-0")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--overrule 1 --result 1-0", "a note"),
        ("--overrule 25 --result 1-0 --note n", "no game 25"),
        ("--overrule 1 --result Zed --note n", "not 'Zed'"),
        ("--enter 1 --moves e5", "needs its result"),
        ("--enter 1 --moves e5e5 --result 1-0", "already taken"),
        ("--enter 1 --moves e5a1e4a2e3a3e2 --result 0-1", "give 1-0 and not 0-1"),
        ("--result 1-0", "go with --overrule"),
        ("--replay Zed", "neither an entrant nor a game"),
        ("--csv cup.toml", "is not a table"),
        ("--html bots.py", "is not a page"),
        ("--html cup.results.jsonl", "is not a page"),
        ("--results link", "not a results file"),
    ],
)
def test_a_bad_request_changes_nothing(played, capsys, options, cause):
    os.link("cup.toml", "link")
    before = {path: path.read_bytes() for path in Path().glob("*.*") if path.is_file()}
    assert run(["tournament", "cup.toml", *options.split()]) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.parametrize(
    "command",
    [
        "tournament cup.toml --csv starts.txt",
        "match cup.toml:Ada random --csv cup.toml",
        "match bots.py:Broken random --html bots.py",
        "rate bots.py:Broken --mistakes bots.py",
    ],
)
def test_no_output_replaces_an_input(capsys, command):
    Path("starts.txt").write_text("e5\n")
    edit("seed = 1", 'openings = "starts.txt"')
    assert run(command.split()) == 2
    assert "exists and is not" in capsys.readouterr().err


def test_a_check_prints_entries_and_obstacles_and_stores_nothing(mock, capsys):
    commands = {"good": mock("student"), "lost": "./nowhere", "typo": mock("studnet")}
    with open("cup.toml", "a") as file:
        file.writelines(
            f'[[entrant]]\nname = "{n}"\ncommand = "{c}"\n' for n, c in commands.items()
        )
    assert run(["tournament", "cup.toml", "--check"]) == 1
    out = capsys.readouterr().out
    entries = tomllib.loads(out)["entrant"]
    assert [entry["name"] for entry in entries] == [*(f"p{n}" for n in range(8)), "good"]
    assert "lost cannot move first or second: crash: cannot start ./nowhere" in out
    assert "can't open file" in out
    assert not RESULTS.exists()
    Path("cup.toml").write_text(out)
    assert run(["tournament", "cup.toml", "--check"]) == 0


def test_a_terminal_is_asked_whether_to_go_on(without_bots, monkeypatch):
    crash = (Trouble(tuple(Side), "it crashed"),)
    monkeypatch.setattr(roster, "check_entrant", lambda entrant, _: Checked(entrant, crash))
    monkeypatch.setattr(tournament, "is_interactive", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: "n")
    assert run(["tournament", "cup.toml"]) == 1
    assert standing_games(RESULTS) == []
    edit("grace = 30", "grace = 31")
    monkeypatch.setattr("builtins.input", lambda prompt: "y")
    assert run(["tournament", "cup.toml"]) == 0
    assert len(standing_games(RESULTS)) == 24


def test_several_limits_for_a_ugi_program_get_a_notice(mock, capsys):
    assert run(["match", f"ugi:{mock('ugi')}", "random", "--time=30", "--depth=2"]) == 0
    assert capsys.readouterr().err.count("only one kind of limit") == 1


def test_a_terminal_gets_a_drawn_table_in_which_names_stay_text(without_bots, monkeypatch, capsys):
    for module in "tables", "columns":
        monkeypatch.setattr(f"fastsearch_cli.display.{module}.is_terminal", lambda: True)
    edit('"p1"', '"[red]:cat:"')
    play()
    assert run(["match", "cup.toml:[red]:cat:", "random"]) == 0
    tournament_report, match_report = capsys.readouterr().out.split("Champion")
    assert all(
        "[red]:cat:" in each and "\u2500" in each for each in (tournament_report, match_report)
    )


def standing_games(path):
    with read_results(path) as results:
        return list(results.games())


@pytest.mark.parametrize("tags", ['[White "{second}"]', '[White "?"]\n[Black "{first}"]'])
def test_a_file_with_the_players_swapped_is_not_entered(without_bots, capsys, tags):
    game = play("--enter", "1", "--result", "draw")[0]
    options = "tournament", "cup.toml", "--enter", "1", "--moves", "game.txt"
    Path("game.txt").write_text(tags.format(**game).upper() + "\ne5 a1 e4 a2 e3 a3 e2")
    assert run(list(options)) == 2
    assert "the other way round" in capsys.readouterr().err
    assert standing_games(RESULTS)[0].result == "1/2-1/2"
    Path("game.txt").write_text(f'[White "{game["first"]}"]\ne5 a1 e4 a2 e3 a3 e2')
    assert run(list(options)) == 0


def test_what_is_skipped_in_an_entered_game_is_named(without_bots, capsys):
    Path("game.txt").write_text("Played on Friday\ne5 a1 e4 a2 e3 a3 e2\n")
    assert run(["tournament", "cup.toml", "--enter", "2", "--moves", "game.txt"]) == 0
    assert "line 1: skipped 'Played on Friday'" in capsys.readouterr().err
