"""Bots in Python files, and their rating."""

import json
import math
import random
import re
from pathlib import Path

import pytest

from fastsearch import FastsearchError, Limits, Position, Result, play_match
from fastsearch.arena import event, open_player
from fastsearch.arena.checking import Checked
from fastsearch.arena.entrant import BuiltIn, Conditions, Console, Entrant
from fastsearch.arena.event import RunOptions
from fastsearch.arena.gauntlet import EMPTY_BOARD_SPREAD, estimate, rate_player
from fastsearch.arena.ladder import RUNGS, shipped_ladder
from fastsearch.arena.mistakes import Audit
from fastsearch.arena.openings import load_openings, usual_openings
from fastsearch.arena.rating import expected_score
from fastsearch.arena.score import Tally
from fastsearch.core.rules import FOUR
from fastsearch.programs.command import Command
from fastsearch.records.resultsfile import PlayedGame
from fastsearch_cli.main import run


def bot(body, path="bot.py", top=""):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(
        f"{top}\nclass Bot:\n    def choose(self, position, limits):\n        {body}\nready = Bot()"
    )
    return f"{path}:Bot"


@pytest.mark.parametrize("options", [[], ["--concurrency=2"]])
def test_a_class_or_object_plays_and_what_it_prints_stays_out_of_the_report(run_cli, options):
    bot("print('hm'); return position.legal_moves()[0]")
    done = run_cli("match", "bot.py:Bot", "bot.py:ready", "--json", "--grace=30", *options)
    assert [(p["points"], p["forfeits"]) for p in json.loads(done.stdout)["players"]] == [
        (1, 0)
    ] * 2


def test_two_bots_keep_their_own_modules():
    for folder, cell in (("ada", "a1"), ("bob", "b2")):
        name = bot("return helper.CELL", f"{folder}/bot.py", "import helper")
        Path(folder, "helper.py").write_text(f"CELL = {cell!r}")
        with open_player(name) as player:
            assert str(player.choose(Position(), Limits(time=30))) == cell


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("raise SystemExit(3)", "crash: SystemExit"),
        ("return 'z9'", "illegal move"),
        pytest.param(
            "while True: pass",
            "too slow",
            marks=pytest.mark.posix,
        ),
    ],
)
def test_a_faulty_bot_forfeits(body, reason):
    play_match(
        bot(body), "random", 1, time=0.01, grace=0.1 if "slow" in reason else 30, results="r"
    )
    assert json.loads(Path("r").read_text().splitlines()[1])["forfeit"].startswith(reason)


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ("bot.py", "bot.py:Bot"),
        ("none.py:Bot", "not found"),
        ("bot.py:Bto", "no class or object"),
        ("bad.py:Bot", r"SyntaxError.*line 4"),
    ],
)
def test_a_bot_that_is_not_there_is_refused(capsys, player, cause):
    bot("pass")
    bot("return (", "bad.py")
    with pytest.raises(FastsearchError, match=cause), open_player(player):
        pass
    assert run(["match", player, "random"]) == 2
    assert re.search(cause, capsys.readouterr().err)


def test_play_match_shows_a_traceback_once(caplog):
    class Bot:
        def choose(self, position, limits):
            return {}["oops"]

    play_match(Bot(), "random", 4)
    assert caplog.text.count('return {}["oops"]') == 1
    assert "referee.py" not in caplog.text


def test_the_level_openings_ship():
    openings = load_openings("level", FOUR)
    assert len(set(openings)) == 500
    assert openings == usual_openings(FOUR)


def test_the_ladder_runs_from_random_to_the_engine():
    ratings = shipped_ladder()
    assert sorted(ratings) == sorted(RUNGS)
    assert (ratings["random"], max(ratings, key=ratings.get)) == (0, "engine")


@pytest.mark.parametrize("spread", [0, EMPTY_BOARD_SPREAD])
def test_the_interval_holds_the_true_rating_19_times_in_20(spread):
    """All games of a run share an error of that `spread`, as those from the empty board do."""
    chance, ratings, held = random.Random(1), {"a": 0, "b": 300, "c": 600}, 0
    for truth in range(0, 600, 2):
        shown, tallies = chance.gauss(truth, spread), {name: Tally() for name in ratings}
        for name in [*ratings] * 30:
            tallies[name].add(chance.random() < expected_score(shown - ratings[name]))
        low, high = estimate(tallies, ratings, (0.025, 0.975), spread)
        held += low <= truth <= high
    assert 276 <= held <= 294


def test_no_number_of_games_makes_a_console_programs_interval_narrow(monkeypatch):
    chance, cells = random.Random(1), list(map(str, Position().legal_moves()))

    def coin_toss(game):
        names, moves = (game.first.name, game.second.name), " ".join(chance.sample(cells, 4))
        result = chance.choice(["1-0", "0-1"])
        return PlayedGame(game.number, *names, "four", "-", moves, 4, result, (0, 0))

    monkeypatch.setattr(event, "play_game", coin_toss)
    monkeypatch.setattr(event, "preflight", lambda *_: None)
    monkeypatch.setattr(event, "learn_dialogue", lambda entrant, _: Checked(entrant))
    widths = []
    for kind in BuiltIn("random"), Console(Command(("nothing",), ".")):
        ladder = dict.fromkeys(RUNGS, 0)
        rating = rate_player(Entrant("it", kind), 20, ladder, Conditions(), RunOptions(), id)
        widths.append(rating.high - rating.low)
    assert widths[0] < 110 < 3.9 * EMPTY_BOARD_SPREAD < widths[1]


@pytest.mark.parametrize(("tally", "side"), [(Tally(wins=99), 1), (Tally(losses=99), -1)])
def test_all_or_nothing_is_a_finite_rating(tally, side):
    low, elo, high = estimate({"a": tally}, {"a": 0}, (0.025, 0.5, 0.975))
    assert -math.inf < low < elo < high < math.inf
    assert elo * side > 300


def test_a_win_given_away_is_found(engine):
    moves, audit = "a1 h8 a2 h7 a3 h6 c5 h5", Audit()
    audit.add(
        engine,
        PlayedGame(1, "me", "it", "four", "a1 h8 a2 h7 a3 h6", moves, 8, "0-1", (0, 0)),
        "me",
    )
    assert (audit.judged[Result.WIN], audit.given_away(Result.WIN), audit.unproven) == (1, 1, 0)
    assert list(map(str, audit.worst(5))) == ["c5 turns a win in 1 into a loss in 1; a4 keeps it"]


def test_a_bot_is_rated_and_its_mistakes_can_be_solved(capsys, engine):
    name = bot("return position.legal_moves()[0]")
    assert run(["rate", name, "--games=2", "--seed=1", "--mistakes=bad.txt", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["elo_low"] < report["elo"] < report["elo_high"] < shipped_ladder()["advanced"]
    assert 0 < report["won"]["given_away"] <= report["won"]["positions"]
    saved = load_openings("bad.txt", FOUR)
    assert list(map(str, saved)) == [mistake["position"] for mistake in report["mistakes"]]
    assert str(engine.solve(saved[0]).value) == report["mistakes"][0]["before"]
