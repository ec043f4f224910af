"""A match: pairs of games between two players, each moving first once."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from ..core.position import Position, Side
from ..players.names import PlayerName
from ..records.resultsfile import PlayedGame
from ..system.executor import in_order
from .entrant import BuiltIn, Conditions, Console, Entrant, ScheduledGame
from .event import Event, Listener, RunOptions, check_games, open_event
from .openings import random_openings, usual_openings
from .rating import Sprt, elo
from .repeats import MANY_OPENINGS, MatchSample, Repeats
from .score import Score, clock_of
from .standings import Standing

JSON_VERSION = 1
_TOLERATED_REPEATS = 0.1  # of the games from the empty board
_FRUITLESS_GAMES = 40  # repeats in a row, after which a test gives up
_GAMES_IN_TURN = 32  # of one side and opening, each of which the engine plays knowing all before
_MOST_LEARNED = 200


@dataclass
class MatchResult:
    """`points`, `elo` and the SPRT verdict are those of the player named first.

    `openings_from` is the game at which openings were brought in, because games repeated.
    """

    scores: tuple[Score, Score]
    seed: int
    sprt: Sprt | None = None
    sample: MatchSample = field(default_factory=MatchSample)
    repeats: Repeats = field(default_factory=Repeats)
    openings_from: int | None = None

    def add(self, game: PlayedGame) -> None:
        for score in self.scores:
            score.add(game)
        if self.repeats.is_new(game):
            name = self.scores[0].name
            self.sample.add_game(game.opening, game.first == name, game.points(name))

    @property
    def games(self) -> int:
        return self.scores[0].total.games

    @property
    def different_games(self) -> int:
        return self.games - self.repeats.count

    @property
    def points(self) -> float:
        return self.scores[0].total.points

    @property
    def elo(self) -> float:
        return elo(self.points / self.games) if self.games else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """That of the different games. Repeats can only stretch it, to take in `elo`."""
        low, high = self.sample.interval()
        return min(low, self.elo), max(high, self.elo)

    @property
    def verdict(self) -> str | None:
        """`H1` or `H0` once an SPRT has ended."""
        return self.sprt.verdict(self.sample) if self.sprt else None

    @property
    def unequal_clocks(self) -> bool:
        return self.scores[0].clock != self.scores[1].clock

    @property
    def standings(self) -> list[Standing]:
        ahead, behind = sorted(self.scores, key=lambda score: -score.total.points)
        second = 1 if ahead.total.points == behind.total.points else 2
        return [Standing(1, ahead, None), Standing(second, behind, None)]

    def as_dict(self) -> dict[str, object]:
        ratings = zip(("elo", "elo_low", "elo_high"), (self.elo, *self.interval), strict=True)
        sprt = self.sprt and {
            **vars(self.sprt),
            "llr": round(self.sprt.llr(self.sample), 3),
            "bound": round(self.sprt.bound, 3),
            "verdict": self.verdict,
        }
        return {
            "version": JSON_VERSION,
            "games": self.games,
            "different_games": self.different_games,
            "openings_from": self.openings_from,
            "seed": self.seed,
            "players": [score.as_dict() for score in self.scores],
            **{name: round(value, 1) if math.isfinite(value) else None for name, value in ratings},
            "sprt": sprt,
        }

    def __str__(self) -> str:
        lines = []
        for score in self.scores:
            forfeits = f", forfeited {score.forfeits}" if score.forfeits else ""
            clock = f", given {score.clock}" if self.unequal_clocks else ""
            lines += [
                f"{score.name}: {score.total}",
                f"  as first {score.as_first}, as second {score.as_second}",
                f"  slowest move {score.slowest:.3f} s{clock}{forfeits}",
            ]
        return "\n".join([*lines, *self.conclusion])

    @property
    def conclusion(self) -> list[str]:
        """The lines on Elo, repeats and the SPRT."""
        low, high = self.interval
        lines = [f"Elo {self.elo:+.0f} (95%: {low:+.0f} to {high:+.0f}), seed {self.seed}"]
        if self.repeats.count:
            lines.append(
                f"{self.different_games} of the {self.games} games differ, and only those count "
                "as evidence"
            )
        if self.openings_from:
            lines.append(f"Games repeated, so from game {self.openings_from} on they had openings")
        if sprt := self.sprt:
            name, stale = self.scores[0].name, self.repeats.in_a_row >= _FRUITLESS_GAMES
            meaning = {
                "H1": f"passed: {name} is more than {sprt.elo0:g} Elo stronger",
                "H0": f"failed: {name} is not {sprt.elo1:g} Elo stronger",
                None: f"undecided: {'the games only repeat' if stale else 'more games are needed'}",
            }[self.verdict]
            llr = f"LLR {sprt.llr(self.sample):+.2f} of {sprt.bound:.2f}"
            lines.append(f"SPRT {meaning} ({llr}, logistic Elo)")
        return lines


def run_match(
    player: Entrant,
    opponent: Entrant,
    games: int,
    conditions: Conditions,
    options: RunOptions,
    *,
    side: Side | None = None,
    sprt: Sprt | None = None,
    vary: bool = True,
    on_game: Callable[[PlayedGame, MatchResult], None] = lambda *_: None,
    on_wait: Callable[[MatchResult], None] = lambda _: None,
    listener: Listener | None = None,
) -> MatchResult:
    """Play `games` games, or until `sprt` ends. With a `side`, `player` takes only that one.

    Unless `vary` is off, games from the empty board that repeat give way to openings. `on_wait`
    gets the result so far whenever the next thing is to wait for a game.
    """
    check_games(games)
    if player.name == opponent.name:
        opponent = replace(opponent, name=f"{opponent.name} (2)")
    both = conditions.admit(player), conditions.admit(opponent)
    learning = not sprt and any(
        isinstance(each.kind, BuiltIn) and each.kind.player == PlayerName.ENGINE for each in both
    )
    # A console program cannot take an opening, and the engine has its own answer to repeats.
    if conditions.openings or learning or any(isinstance(each.kind, Console) for each in both):
        vary = False
    sides = [side] if side else list(Side)
    with open_event(both, conditions, {"event": "match", "side": side}, options, listener) as event:
        scores = Score(player.name, clock_of(both[0])), Score(opponent.name, clock_of(both[1]))
        sample = MatchSample(len(sides), vary or len(event.openings) >= MANY_OPENINGS)
        result = MatchResult(scores, event.seed, sprt, sample)
        schedule = _Schedule(event, result, sides, vary, learning)
        ended = event.play(schedule.games(games), lambda: on_wait(result))
        for game in in_order(((game.number, game) for game in ended), first=1):
            schedule.add(game)
            on_game(game, result)
            lap = len(sides) * len(schedule.openings)
            if result.verdict or (sprt and result.repeats.in_a_row >= max(lap, _FRUITLESS_GAMES)):
                break
    return result


class _Schedule:
    """Each game depends only on games of given numbers, so the number of workers changes none."""

    def __init__(
        self, event: Event, result: MatchResult, sides: list[Side], vary: bool, learning: bool
    ) -> None:
        self.openings = event.openings
        self._event, self._result, self._sides = event, result, sides
        self._vary, self._learning = vary, learning
        self._fresh: Iterator[Position] | None = None  # once the usual openings are in use
        # By first player and opening: the different games that were played out, with their numbers.
        self._lessons = defaultdict[tuple[str, str], dict[str, tuple[int, Position]]](dict)

    def add(self, game: PlayedGame) -> None:
        self._result.add(game)
        if self._vary and game.opening != "-":
            self._result.openings_from = self._result.openings_from or game.number
        if self._learning and game.played_out:
            lessons = self._lessons[game.first, game.opening]
            lessons.setdefault(game.played or game.moves, (game.number, game.position))

    def games(self, count: int) -> Iterator[ScheduledGame | None]:
        names = list(self._event.entrants)
        for index in range(count):
            pair, turn = divmod(index, len(self._sides))
            if turn == 0:
                yield from self._vary_openings(pair)
            lap, place = divmod(pair, len(self.openings))
            first, second = names if self._sides[turn] is Side.FIRST else names[::-1]
            game = self._event.schedule(index + 1, first, second, self.openings[place])
            if self._learning and lap:
                known = self._last_known(game.number, lap)
                yield from self._wait_for(known)
                game = replace(game, earlier=self._earlier(game, known))
            yield game

    def _vary_openings(self, pair: int) -> Iterator[None]:
        """After 2, 4, 8 ... pairs, leave the empty board if too many games were repeats."""
        played, rules = pair * len(self._sides), self.openings[0].rules
        if self._vary and not self._fresh and pair > 1 and pair.bit_count() == 1:
            yield from self._wait_for(played)
            if self._result.repeats.count > _TOLERATED_REPEATS * played:
                self.openings = self._event.shuffled(usual_openings(rules))
                self._fresh = random_openings(rules, self._event.dice("more openings"))
        if self._fresh and pair >= len(self.openings):
            self.openings += islice(self._fresh, 1)

    def _last_known(self, number: int, lap: int) -> int:
        """A long match leaves the latest quarter out, so that more games can be played at once."""
        laps_back = 1 + max(0, lap - _GAMES_IN_TURN) // 4
        return number - laps_back * len(self._sides) * len(self.openings)

    def _earlier(self, game: ScheduledGame, known: int) -> tuple[Position, ...]:
        lessons = self._lessons[game.first.name, str(game.opening)]
        return tuple(end for number, end in lessons.values() if number <= known)[-_MOST_LEARNED:]

    def _wait_for(self, number: int) -> Iterator[None]:
        while self._result.games < number:
            yield None
