from collections import Counter

import pytest

from fastsearch import THREE
from fastsearch.arena.entrant import BuiltIn, Conditions, Entrant
from fastsearch.arena.event import RunOptions
from fastsearch.arena.score import Score
from fastsearch.arena.standings import rank
from fastsearch.arena.tournament import Round, Tournament, run_tournament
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
    assert Round([weak, strong], dict.fromkeys("abcde", 0)).advancing == ["a", "c", "d"]


def run(count, style, seed=1):
    entrants = tuple(Entrant(f"p{n}", BuiltIn("random")) for n in range(count))
    tournament, games = Tournament(entrants, Conditions(THREE, seed=seed), style), []
    result = run_tournament(tournament, RunOptions(), lambda game, _: games.append(game))
    assert [game.number for game in games] == list(range(1, result.games + 1))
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


def test_the_seed_decides_the_groups_and_the_games():
    games = [[(g.first, g.moves) for g in run(9, "classroom", seed)[1]] for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]
