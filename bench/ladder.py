"""Fits the ratings of the ladder that `fastsearch rate` uses, from a round robin of its rungs.

python -m bench.ladder > fastsearch/arena/ladder.txt
"""

import argparse
import math

from fastsearch.arena.entrant import Conditions
from fastsearch.arena.event import RunOptions
from fastsearch.arena.gauntlet import rung
from fastsearch.arena.openings import level_openings
from fastsearch.arena.tournament import Tournament, run_tournament
from fastsearch.players.registry import PLAYER_NAMES


def fit(points: dict[str, dict[str, float]], games: int) -> dict[str, float]:
    """The Elo ratings that make `points` likeliest, by Zermelo's iteration."""
    strengths = dict.fromkeys(points, 1.0)
    for _ in range(20_000):
        for name, against in points.items():
            expected = sum(games / (strengths[name] + strengths[other]) for other in against)
            # Half a point keeps a rung finite that lost every game.
            strengths[name] = max(sum(against.values()), 0.5) / expected
    return {name: 400 * math.log10(each / strengths["random"]) for name, each in strengths.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="for each pair of rungs")
    parser.add_argument("--concurrency", type=int, default=1)
    args = parser.parse_args()
    conditions = Conditions(openings=level_openings(), seed=1)
    event = Tournament(tuple(map(rung, PLAYER_NAMES)), conditions, games=args.games)
    (table,) = run_tournament(event, RunOptions(args.concurrency)).rounds[0].groups
    ratings = fit({each.score.name: each.score.against for each in table}, args.games)
    print(f"# Elo of the ladder's rungs, from: python -m bench.ladder --games {args.games}")
    for name in sorted(ratings, key=ratings.__getitem__):
        print(name, round(ratings[name]))


if __name__ == "__main__":
    main()
