import os
from collections import Counter

import pytest

from fastsearch import THREE, FastsearchError, Limits
from fastsearch.arena.entrant import BuiltIn, Conditions, Entrant
from fastsearch.arena.event import RunOptions
from fastsearch.arena.score import Score
from fastsearch.arena.standings import rank
from fastsearch.arena.tournament import Tournament, close_round, run_tournament
from fastsearch.arena.tournamentfile import load_tournament
from fastsearch.players.outside.console import Question
from fastsearch.records.resultsfile import PlayedGame


def scores_of(*wins):
    """Each win is (winner, loser, plies) or (winner, loser, plies, forfeit)."""
    scores = {}
    for winner, loser, plies, *forfeit in wins:
        game = PlayedGame(1, winner, loser, "four", "-", "-", plies, "1-0", (0, 0), *forfeit)
        for name in (winner, loser):
            scores.setdefault(name, Score(name)).add(game)
    return list(scores.values())


@pytest.mark.parametrize(
    ("wins", "order", "tie_break"),
    [
        ([("a", "b", 9), ("a", "b", 9)], "ab", None),
        (
            [
                ("a", "b", 31),
                ("a", "c", 31),
                ("d", "a", 7),
                ("b", "c", 7),
                ("b", "d", 7),
                ("c", "d", 7),
            ],
            "abcd",
            "head to head",
        ),
        ([("a", "b", 13), ("b", "a", 15)], "ab", "faster wins"),
        ([("a", "b", 13), ("b", "c", 13), ("c", "a", 21)], "abc", "longer defences"),
        ([("a", "b", 13), ("b", "a", 13)], "ba", "lots"),
        ([("a", "b", 13), ("b", "a", 1, "crash")], "ab", "faster wins"),
    ],
)
def test_tie_breaks_apply_in_order(wins, order, tie_break):
    table = rank(scores_of(*wins), {"a": 0.9, "b": 0.5, "c": 0.2, "d": 0.1})
    assert "".join(standing.score.name for standing in table) == order
    assert table[0].tie_break == tie_break


def test_the_best_runner_up_goes_on():
    weak = scores_of(("a", "b", 9), ("a", "b", 9))
    strong = scores_of(("c", "d", 9), ("c", "e", 9), ("d", "e", 9))
    assert close_round([weak, strong], dict.fromkeys("abcde", 0)).advancing == ["a", "c", "d"]


def run(count, style, seed=1):
    entrants = tuple(Entrant(f"p{n}", BuiltIn("random")) for n in range(count))
    tournament, games = Tournament(entrants, Conditions(THREE, seed=seed), style), []
    result = run_tournament(tournament, RunOptions(), games.append)
    assert [game.number for game in games] == list(range(1, tournament.total_games + 1))
    return result, games


def test_in_a_round_robin_each_moves_first_once_against_each():
    result, games = run(5, "round-robin")
    assert len({(game.first, game.second) for game in games}) == len(games) == 20
    ((table,),) = [each.groups for each in result.rounds]
    points = [standing.score.total.points for standing in table]
    assert points == sorted(points, reverse=True)
    assert (sum(points), result.champion) == (20, table[0].score.name)


@pytest.mark.parametrize("count", [*range(2, 15), 28, 40])
def test_a_classroom_of_any_size_finds_a_champion(count):
    result, _ = run(count, "classroom")
    left = [f"p{n}" for n in range(count)]
    for each in result.rounds:
        names = [[standing.score.name for standing in group] for group in each.groups]
        assert Counter(name for group in names for name in group) == Counter(left)
        assert sum(len(group) != 3 for group in names) == (len(left) % 3 != 0)
        left = each.advancing
        assert {group[0] for group in names} <= set(left)
        assert set(left) <= {name for group in names for name in group[:2]}
        assert len(left) == 1 or len(left) % 3 == 0
    assert left == [result.champion]


def test_the_seed_decides_the_draw_and_the_games():
    games = [[(g.first, g.moves) for g in run(9, "classroom", seed)[1]] for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


TWO = '\n[[entrant]]\nplayer = "random"\n[[entrant]]\nname = "B"\n'
PLAYERS = TWO + 'player = "master"\n'
PROGRAM = TWO + 'command = "cat"\n'


def load(tmp_path, text, encoding="utf-8"):
    if os.name != "posix" and ("command =" in text or "ugi =" in text):
        pytest.skip("outside programs need a pseudo-terminal")
    (tmp_path / "openings.txt").write_text(
        "My openings\n# level\ne5 d5 ; note\nstartpos moves a1\n"
    )
    (tmp_path / "cup.toml").write_text(text, encoding)
    return load_tournament(tmp_path / "cup.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read(tmp_path, encoding):
    text = (
        f'format = "Round robin"\ntime = 2\nopenings = "openings.txt"{PLAYERS}depth = 3\nhash = 8'
    )
    tournament = load(tmp_path, text.replace("\n", "\r\n"), encoding)
    assert tournament.entrants[1] == Entrant("B", BuiltIn("master", hash_mb=8), Limits(depth=3))
    assert tournament.conditions.limits == Limits(time=2)
    assert list(map(str, tournament.conditions.openings)) == ["e5 d5", "a1"]


def test_pasted_spaces_and_emoji_are_read(tmp_path):
    text = PLAYERS.replace("B", "Zo\xeb \U0001f469\u200d\U0001f52c").replace(" ", "\xa0")
    assert load(tmp_path, text).entrants[1].name == "Zo\xeb \U0001f469\u200d\U0001f52c"


def test_a_console_entry_is_read(tmp_path):
    text = (
        PROGRAM + 'questions = [{ask = "Depth?", answer = 4}, {ask = "Go?", first = 0, second = 1}]'
    )
    kind = load(tmp_path, text).entrants[1].kind
    assert kind.dialogue.questions == (Question("Depth?", "4", "4"), Question("Go?", "0", "1"))
    assert kind.command.folder == str(tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time = ", "not valid TOML"),
        pytest.param("\na" + ".a" * 20_000 + " = 1", "line 2: a key is nested", id="dots"),
        pytest.param("[a" + ' . "b.c"' * 20_000 + "]", "a key is nested", id="quoted dots"),
        (PROGRAM + "typing = '{row}'", "typing must be"),
        (PROGRAM + "typing = '{row} {col}'", "typing must be"),
        (TWO + 'player = "bot.py:Bot"', "'bot.py' is not found"),
        ("", "2 to 1000 entrants, not 0"),
        ("version = 2\nfuture = 1", "version 2 is unknown"),
        ("tmie = 1" + PLAYERS, "unknown key 'tmie': did you mean time"),
        ('time = "1"' + PLAYERS, "time must be a number"),
        ("time = nan" + PLAYERS, "time must be above 0"),
        ("grace = -1" + PLAYERS, "grace runs from 0"),
        ("games = 3" + PLAYERS, "must be even"),
        ("games = true" + PLAYERS, "whole number"),
        ('format = "swiss"' + PLAYERS, "unknown format 'swiss'"),
        ('rules = "9x9:4"' + PLAYERS, "outside the limits"),
        ('rules = "three"\nopenings = "openings.txt"' + PLAYERS, "openings.txt, line 3"),
        ('openings = "openings.txt"' + PROGRAM, "B is a console program"),
        ('[entrant]\nplayer = "random"', r"written \[\[entrant\]\]"),
        ("entrant = [1, 2]", "entrant 1: expected a table"),
        (TWO, r"entrant 2 \('B'\): give exactly one of"),
        (TWO + 'player = "mastre"', "unknown player 'mastre'"),
        (TWO + 'ugi = "./missing"', "'./missing' is not found"),
        (PLAYERS.replace('"B"', '"random"'), "2 entrants are named 'random'"),
        (PLAYERS.replace('"B"', r'"\u001b[2J"'), "printable"),
        (PLAYERS + 'prompt = ">"', "prompt does not go with player"),
        (PLAYERS + 'format = "classroom"', "format belongs above the first"),
        (PROGRAM + 'move = "(\\w\\d)"', "single quotes"),
        (PROGRAM + "move = '('", "no pattern"),
        (PROGRAM + "move = 'I play'", "in parentheses"),
        (PROGRAM + "prompt = ' '", "cannot be empty"),
        (PROGRAM + "questions = [{ask = 'Go?', first = 'y'}]", "both first and second"),
        (TWO + 'ugi = "cat"\noptions = {Hash = "1\\nquit"}', "one line"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(FastsearchError, match=f"cup.toml: .*{cause}"):
        load(tmp_path, text)
