"""One rating for a player, from games against a ladder of built-in players of known strength."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from ..records.resultsfile import PlayedGame
from ..values import Limits
from .entrant import BuiltIn, Conditions, Console, Entrant
from .event import Listener, RunOptions, check_games, open_event
from .openings import level_openings
from .rating import expected_score
from .score import Score, Tally

# By nodes and not by time, so that a rating is the same on any machine.
RUNG_LIMITS = Limits(nodes=100_000)
_RUNG_GRACE = 86_400.0
_BEYOND = 400  # ratings are looked for this far past the ladder's ends


@dataclass(frozen=True)
class Rating:
    """`elo` with its 95% interval, and the player's results against each rung."""

    elo: int
    low: int
    high: int
    score: Score
    tallies: dict[str, Tally]
    seed: int


def ladder() -> dict[str, int]:
    """Each rung's rating, weakest first, as `python -m bench.ladder` fitted them."""
    lines = Path(__file__).with_name("ladder.txt").read_text(encoding="utf-8").splitlines()
    return {name: int(elo) for name, elo in (line.split() for line in lines if line[:1].isalpha())}


def rung(name: str) -> Entrant:
    return Entrant(name, BuiltIn(name, hash_mb=16), RUNG_LIMITS, _RUNG_GRACE)


def rate_player(
    player: Entrant,
    games: int,
    conditions: Conditions,
    options: RunOptions,
    on_game: Callable[[PlayedGame], None],
    listener: Listener | None = None,
) -> Rating:
    """Play `games` games, an even number, against each rung."""
    check_games(games)
    ratings = ladder()
    if player.name in ratings:
        player = replace(player, name=f"{player.name} (rated)")
    if not isinstance(player.kind, Console):
        conditions = replace(conditions, openings=level_openings())
    player, rungs = conditions.admit(player), list(map(rung, ratings))
    score, tallies = Score(player.name), {name: Tally() for name in ratings}
    with open_event([player, *rungs], conditions, {"event": "rate"}, options, listener) as event:
        pairings = (
            event.pairing(first, second, opening)
            for opening, each in enumerate(rungs * (games // 2))
            for first, second in ((player, each), (each, player))
        )
        for game in event.play(pairings):
            score.add(game)
            opponent = game.second if game.first == player.name else game.first
            tallies[opponent].add(game.points(player.name))
            on_game(game)
    low, elo, high = estimate(tallies, ratings, (0.025, 0.5, 0.975))
    return Rating(elo, low, high, score, tallies, event.seed)


def estimate(
    tallies: Mapping[str, Tally], ratings: Mapping[str, int], shares: Iterable[float]
) -> list[int]:
    """The ratings below which these `shares` of the results' likelihood lie.

    They are finite even for a player that wins or loses every game, since the range is.
    """
    span = range(min(ratings.values()) - _BEYOND, max(ratings.values()) + _BEYOND + 1)

    def log_likelihood(elo: int) -> float:
        return sum(
            tally.points * math.log(expected_score(elo - ratings[name]))
            + (tally.games - tally.points) * math.log(expected_score(ratings[name] - elo))
            for name, tally in tallies.items()
        )

    logs = list(map(log_likelihood, span))
    peak = max(logs)
    totals = list(accumulate(math.exp(log - peak) for log in logs))
    return [span[sum(total < share * totals[-1] for total in totals)] for share in shares]
