"""The built-in players that a rating is measured against, and their own ratings."""

import math
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from .. import __version__
from ..core.rules import FOUR, Rules
from ..core.values import Limits
from ..engine.compiler.cache import cache_folder
from ..engine.settings import EngineSettings
from ..records.resultsfile import PlayedGame
from .entrant import BuiltIn, Conditions, Entrant
from .event import RunOptions
from .openings import usual_openings
from .tournament import Tournament, run_tournament

RUNGS = ("random", "beginner", "advanced", "master", *(f"level{n}" for n in range(1, 6)), "engine")
# By nodes and not by time, so that a rating is the same on any machine.
RUNG_LIMITS = Limits(nodes=100_000)
_RUNG_GRACE = 86_400.0
QUICK_GAMES = 10  # for each two rungs, under rules that have no shipped ladder


def rung(name: str) -> Entrant:
    return Entrant(name, BuiltIn(name, EngineSettings(hash_mb=16)), RUNG_LIMITS, _RUNG_GRACE)


def shipped_ladder() -> dict[str, int]:
    """Each rung's rating under the rules four, as `python -m bench.ladder` fitted them."""
    lines = Path(__file__).with_name("ladder.txt").read_text(encoding="utf-8").splitlines()
    return {name: int(elo) for name, elo in (line.split() for line in lines if line[:1].isalpha())}


def ladder_for(
    rules: Rules, concurrency: int, on_game: Callable[[PlayedGame], None]
) -> dict[str, int]:
    """Under other rules than four the rungs play one another first. The cache keeps their games."""
    if rules == FOUR:
        return shipped_ladder()
    results = cache_folder() / f"ladder-{__version__}-{str(rules).replace(':', '-')}.jsonl"
    with suppress(OSError):
        results.parent.mkdir(parents=True, exist_ok=True)
    options = RunOptions(
        concurrency, results=results if os.access(results.parent, os.W_OK) else None
    )
    return measure_ladder(rules, QUICK_GAMES, options, on_game)


def measure_ladder(
    rules: Rules, games: int, options: RunOptions, on_game: Callable[[PlayedGame], None]
) -> dict[str, int]:
    """Each rung's rating, weakest first, from `games` games against each other one."""
    conditions = Conditions(rules, openings=usual_openings(rules), seed=1)
    event = Tournament(tuple(map(rung, RUNGS)), conditions, games=games)
    (scores,) = run_tournament(event, options, lambda game, _: on_game(game)).rounds[0].scores
    ratings = fit({score.name: score.against for score in scores}, games)
    return {name: round(ratings[name]) for name in sorted(ratings, key=ratings.__getitem__)}


def fit(points: Mapping[str, Mapping[str, float]], games: int) -> dict[str, float]:
    """The Elo ratings that make `points` likeliest, by Zermelo's iteration. The first is 0.

    Neighbours are given one more game, a draw, so that no gap is infinite.
    """
    drawn = {*pairwise(points), *pairwise(reversed(list(points)))}
    strengths = dict.fromkeys(points, 1.0)
    for _ in range(5000):
        for name, against in points.items():
            scored = sum(against[other] + ((name, other) in drawn) / 2 for other in against)
            strengths[name] = scored / sum(
                (games + ((name, other) in drawn)) / (strengths[name] + strengths[other])
                for other in against
            )
    first = next(iter(strengths.values()))
    return {name: 400 * math.log10(each / first) for name, each in strengths.items()}
