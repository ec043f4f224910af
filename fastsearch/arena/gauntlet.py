"""One rating for a player, from games against a ladder of built-in players of known strength."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count, product

from ..records.resultsfile import PlayedGame
from .entrant import Conditions, Console, Entrant, ScheduledGame
from .event import Event, Listener, RunOptions, check_games, open_event
from .ladder import RUNGS, rung
from .openings import usual_openings
from .repeats import Repeats
from .score import Score, Tally, clock_of

_BEYOND = 400  # ratings are looked for this far past the ladder's ends
# The ladder is rated from openings. From the empty board a player meets few kinds of position,
# which may suit it or not, and more games do not even that out. This is the standard deviation of
# that error in Elo, as `python -m bench.rating` fits it.
EMPTY_BOARD_SPREAD = 73


@dataclass(frozen=True)
class Rating:
    """`elo` with its 95% interval, and the player's results against each rung.

    Only the `different` games count for it. The interval is wider if they began on the
    `empty_board`.
    """

    elo: int
    low: int
    high: int
    score: Score
    tallies: dict[str, Tally]
    different: list[PlayedGame]
    seed: int
    ladder: dict[str, int]
    empty_board: bool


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
    if not (conditions.openings or isinstance(player.kind, Console)):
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
    empty_board = not any(opening.stones for opening in conditions.openings)
    spread = EMPTY_BOARD_SPREAD if empty_board else 0
    evidence, tallies = (tally_by_rung(each, player.name) for each in (different, played))
    low, elo, high = estimate(evidence, ladder, (0.025, 0.5, 0.975), spread)
    return Rating(elo, low, high, score, tallies, different, event.seed, ladder, empty_board)


def _schedule(event: Event, name: str, games: int) -> Iterator[ScheduledGame]:
    """Each rung starts at another place among the openings, and can meet them all."""
    numbers, openings = count(1), event.openings
    for pair, (at, other) in product(range(games // 2), enumerate(RUNGS)):
        opening = openings[(pair + at * len(openings) // len(RUNGS)) % len(openings)]
        yield event.schedule(next(numbers), name, other, opening)
        yield event.schedule(next(numbers), other, name, opening)


def tally_by_rung(games: Iterable[PlayedGame], name: str) -> dict[str, Tally]:
    tallies = {each: Tally() for each in RUNGS}
    for game in games:
        tallies[game.second if game.first == name else game.first].add(game.points(name))
    return tallies


def estimate(
    tallies: Mapping[str, Tally],
    ratings: Mapping[str, int],
    shares: Iterable[float],
    spread: float = 0,
) -> list[int]:
    """The ratings below which these `shares` of the results' likelihood lie.

    They are finite even for a player that wins or loses every game, since the range is. `spread`
    is the standard deviation of a further error, which all the games share.
    """
    import numpy as np

    elos = np.arange(min(ratings.values()) - _BEYOND, max(ratings.values()) + _BEYOND + 1)
    logs = np.zeros(len(elos))
    for name, tally in tallies.items():
        odds = 10 ** ((elos - ratings[name]) / 400)
        logs += tally.points * np.log(odds) - tally.games * np.log1p(odds)
    likelihood = np.exp(logs - logs.max())
    if reach := round(4 * spread):
        errors = np.arange(-reach, reach + 1)
        likelihood = np.convolve(likelihood, np.exp(-((errors / spread) ** 2) / 2))
    totals = likelihood.cumsum()
    return [int(elos[0] - reach + totals.searchsorted(share * totals[-1])) for share in shares]
