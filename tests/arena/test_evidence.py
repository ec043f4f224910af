"""Repeats never narrow an interval or move a test, and a match avoids them where it can."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from bench.sprt import verdicts
from fastsearch import FOUR, THREE, Position, Rules, play_match
from fastsearch.arena import event, gauntlet
from fastsearch.arena.entrant import BuiltIn, Conditions, Entrant
from fastsearch.arena.event import RunOptions
from fastsearch.arena.ladder import RUNGS, fit, shipped_ladder
from fastsearch.arena.match import run_match
from fastsearch.arena.openings import usual_openings
from fastsearch.arena.rating import Sprt, expected_score
from fastsearch.arena.repeats import MatchSample, Repeats
from fastsearch.core.values import Limits
from fastsearch.engine.settings import EngineSettings
from fastsearch.records.resultsfile import PlayedGame, read_results
from fastsearch_cli.main import run


class Stepper:
    """A player without randomness."""

    def __init__(self, step):
        self.step = step

    def choose(self, position, limits):
        moves = position.legal_moves()
        return moves[self.step * position.stones % len(moves)]


def steppers(games, openings=(), rules=FOUR, **options):
    conditions = Conditions(rules, openings=tuple(openings), seed=1, grace=60)
    players = Entrant("a", Stepper(0)), Entrant("b", Stepper(3))
    return run_match(*players, games, conditions, RunOptions(), **options)


def game(moves, first="a", opening="-"):
    return PlayedGame(1, first, "b", "four", opening, moves, 0, "1-0", (0, 0))


def test_a_mirror_image_is_a_repeat_and_other_sides_are_not():
    games = game("a1 b3"), game("h8 f7"), game("a1 b4"), game("a1 b3", "c")
    assert list(map(Repeats().is_new, games)) == [True, False, True, True]


def test_two_different_games_give_no_interval_and_no_verdict():
    result = steppers(20_000, [Position()], sprt=Sprt(0, 10))
    report = result.as_dict()
    assert (report["different_games"], report["elo_low"], report["elo_high"]) == (2, None, None)
    assert (result.verdict, result.games) == (None, 42)
    assert "the games only repeat" in str(result)


def test_going_round_the_openings_again_changes_nothing():
    openings = usual_openings(FOUR)[:30]
    once, again = (steppers(games, openings, sprt=Sprt(0, 1)) for games in (60, 110))
    assert again.games == 110
    assert once.sample.interval() == again.sample.interval()
    assert once.as_dict()["sprt"] == again.as_dict()["sprt"]


def test_games_of_one_side_are_no_evidence_about_the_other():
    sample = MatchSample()
    for moved_first in True, False, False, False:
        sample.add_game("-", moved_first, 1)
    assert sample.count == 1


@pytest.mark.parametrize(("rules", "games"), [(FOUR, 40), (THREE, 40), (Rules(5, 5, 3), 1100)])
def test_a_default_match_turns_to_openings_when_games_repeat(rules, games):
    result = steppers(games, rules=rules)
    assert result.openings_from == 5
    assert result.different_games > 0.9 * games


def test_players_with_randomness_keep_the_empty_board():
    result = play_match("random", "random", 40, seed=1)
    assert (result.openings_from, result.different_games) == (None, 40)


def test_ugi_programs_without_randomness_get_the_same_openings_with_any_workers(mock, capsys):
    reports = []
    for workers in 1, 2:
        options = f"--games 12 --seed 1 --grace 60 --json --concurrency {workers}".split()
        assert run(["match", f"ugi:{mock('ugi')}", f"ugi:{mock('ugi')}", *options]) == 0
        reports.append(json.loads(capsys.readouterr().out))
        reports[-1]["players"] = [player["as_first"] for player in reports[-1]["players"]]
    assert reports[0] == reports[1]
    assert (reports[0]["openings_from"], reports[0]["different_games"]) == (5, 10)


def test_equal_players_seldom_pass_though_the_openings_wrap_round():
    runs = [verdicts(seed, 0.3, 0.05, Sprt(0, 40), openings=30, games=600) for seed in range(100)]
    ours, naive = (sum(verdict == "H1" for verdict in each) for each in zip(*runs, strict=True))
    assert ours <= 5 < 15 < naive


def test_a_rating_counts_each_game_once(monkeypatch):
    def alike(scheduled):
        names = {"first": scheduled.first.name, "second": scheduled.second.name}
        return replace(game("a1 b3"), number=scheduled.number, **names)

    monkeypatch.setattr(event, "play_game", alike)
    monkeypatch.setattr(event, "preflight", lambda *_: None)
    player, ladder = Entrant("me", BuiltIn("random")), shipped_ladder()
    few, many = (
        gauntlet.rate_player(player, games, ladder, Conditions(), RunOptions(), id)
        for games in (2, 20)
    )
    assert (few.low, few.elo, few.high) == (many.low, many.elo, many.high)
    assert (many.score.total.games, len(many.different)) == (200, 20)


def test_the_fit_finds_the_ratings_behind_the_points():
    truth = {"a": 0, "b": 150, "c": 400}
    points = {
        a: {b: 1000 * expected_score(truth[a] - truth[b]) for b in truth if b != a} for a in truth
    }
    assert fit(points, 1000) == pytest.approx(truth, abs=2)


def test_a_player_is_rated_under_other_rules(monkeypatch, capsys):
    monkeypatch.setattr("fastsearch.arena.ladder.cache_folder", Path.cwd)
    monkeypatch.setattr("fastsearch.arena.ladder.QUICK_GAMES", 2)
    options = "--rules 3x3:3d --games 2 --seed 1 --mistakes bad.txt --json"
    assert run(["rate", "random", *options.split()]) == 0
    report = json.loads(capsys.readouterr().out)
    ladder = {rung["name"]: rung["elo"] for rung in report["ladder"]}
    assert ladder.keys() == set(RUNGS) and ladder["random"] == 0 < ladder["engine"] < 1000
    assert run(["explain", "bad.txt:1"]) == 0


def test_play_match_takes_openings_depth_and_nodes():
    for limits in {"depth": 2}, {"nodes": 500}:
        path = f"{min(limits)}.jsonl"
        play_match(
            "random", "random", 4, openings=["e5", Position.parse("a1")], results=path, **limits
        )
        with read_results(path) as results:
            assert sorted(game.opening for game in results.games()) == ["a1", "a1", "e5", "e5"]
            assert results.settings["entrant random"]["limits"] == vars(Limits(**limits))
    assert play_match("random", "random", openings="level").games == 2


@pytest.mark.parametrize("sprt", [None, Sprt(0, 1)])
def test_the_engine_is_told_the_earlier_games_of_its_side_except_in_a_test(monkeypatch, sprt):
    told, play_game = {}, event.play_game

    def watched(scheduled):
        told[scheduled.number] = list(map(str, scheduled.earlier))
        return play_game(scheduled)

    monkeypatch.setattr(event, "play_game", watched)
    players = (
        Entrant("e", BuiltIn("engine", EngineSettings(hash_mb=1))),
        Entrant("r", BuiltIn("random")),
    )
    conditions = Conditions(limits=Limits(nodes=1000), grace=60, seed=1)
    for games in 3, 6:  # the second run resumes
        run_match(*players, games, conditions, RunOptions(results="m.jsonl"), sprt=sprt)
    with read_results("m.jsonl") as results:
        moves = [game.moves for game in results.games()]
    assert told == {n + 1: [] if sprt else moves[n % 2 : n : 2] for n in range(6)}


def test_a_match_of_the_learning_engine_repeats_with_any_workers():
    played = []
    for workers in 1, 2:
        options = f"--nodes 1000 --hash 1 --games 8 --seed 1 --results {workers} --side second"
        assert run(["match", "engine", "level1", *options.split(), f"--concurrency={workers}"]) == 0
        with read_results(str(workers)) as results:
            played.append([game.moves for game in results.games()])
    assert played[0] == played[1]
