"""One rating for a player, from games against a ladder of built-in players of known strength."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate, count, product

from ..records.resultsfile import PlayedGame
from .entrant import Conditions, Console, Entrant, ScheduledGame
from .event import Event, Listener, RunOptions, check_games, open_event
from .ladder import RUNGS, rung
from .openings import usual_openings
from .rating import expected_score
from .repeats import Repeats
from .score import Score, Tally, clock_of

_BEYOND = 400  # ratings are looked for this far past the ladder's ends


@dataclass(frozen=True)
class Rating:
    """`elo` with its 95% interval, and the player's results against each rung.

    Only the `different` games count for it.
    """

    elo: int
    low: int
    high: int
    score: Score
    tallies: dict[str, Tally]
    different: list[PlayedGame]
    seed: int
    ladder: dict[str, int]


def rate_player(
    player: Entrant,
    games: int,
    ladder: dict[str, int],
    conditions: Conditions,
    options: RunOptions,
    on_game: Callable[[PlayedGame], None],
    listener: Listener | None = None,
) -> Rating:
    """Play `games` games, an even number, against each rung of the `ladder`."""
    check_games(games)
    if player.name in RUNGS:
        player = replace(player, name=f"{player.name} (rated)")
    if not isinstance(player.kind, Console):
        conditions = replace(conditions, openings=usual_openings(conditions.rules))
    player, played = conditions.admit(player), []
    entrants = [player, *map(rung, RUNGS)]
    with open_event(entrants, conditions, {"event": "rate"}, options, listener) as event:
        for game in event.play(_schedule(event, player.name, games), lambda: None):
            played.append(game)
            on_game(game)
    played.sort(key=lambda game: game.number)
    score, different = Score(player.name, clock_of(player)), list(filter(Repeats().is_new, played))
    for game in played:
        score.add(game)
    low, elo, high = estimate(_tallies(different, player.name), ladder, (0.025, 0.5, 0.975))
    return Rating(
        elo, low, high, score, _tallies(played, player.name), different, event.seed, ladder
    )


def _schedule(event: Event, name: str, games: int) -> Iterator[ScheduledGame]:
    """Each rung starts at another place among the openings, and can meet them all."""
    numbers, openings = count(1), event.openings
    for pair, (at, other) in product(range(games // 2), enumerate(RUNGS)):
        opening = openings[(pair + at * len(openings) // len(RUNGS)) % len(openings)]
        yield event.schedule(next(numbers), name, other, opening)
        yield event.schedule(next(numbers), other, name, opening)


def _tallies(games: Iterable[PlayedGame], name: str) -> dict[str, Tally]:
    tallies = {each: Tally() for each in RUNGS}
    for game in games:
        tallies[game.second if game.first == name else game.first].add(game.points(name))
    return tallies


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
