"""A match: pairs of games between two players, each moving first once."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from ..position import Side
from ..records.resultsfile import PlayedGame
from .entrant import Conditions, Entrant
from .event import Listener, RunOptions, check_games, open_event
from .game import ScheduledGame
from .rating import Sample, Sprt, elo
from .score import Score
from .standings import Standing

JSON_VERSION = 1


@dataclass
class MatchResult:
    """`points`, `elo` and the SPRT verdict are those of the player named first."""

    scores: tuple[Score, Score]
    seed: int
    sprt: Sprt | None = None
    sample: Sample = field(default_factory=Sample)

    @property
    def games(self) -> int:
        return self.scores[0].total.games

    @property
    def points(self) -> float:
        return self.scores[0].total.points

    @property
    def elo(self) -> float:
        return elo(self.points / self.games) if self.games else 0.0

    @property
    def verdict(self) -> str | None:
        """`H1` or `H0` once an SPRT has ended."""
        return self.sprt.verdict(self.sample) if self.sprt else None

    @property
    def standings(self) -> list[Standing]:
        ahead, behind = sorted(self.scores, key=lambda score: -score.total.points)
        second = 1 if ahead.total.points == behind.total.points else 2
        return [Standing(1, ahead, None), Standing(second, behind, None)]

    def as_dict(self) -> dict[str, object]:
        ratings = zip(
            ("elo", "elo_low", "elo_high"), (self.elo, *self.sample.interval()), strict=True
        )
        sprt = self.sprt and {
            **vars(self.sprt),
            "llr": round(self.sprt.llr(self.sample), 3),
            "bound": round(self.sprt.bound, 3),
            "verdict": self.verdict,
        }
        return {
            "version": JSON_VERSION,
            "games": self.games,
            "seed": self.seed,
            "players": [score.as_dict() for score in self.scores],
            **{name: round(value, 1) if math.isfinite(value) else None for name, value in ratings},
            "sprt": sprt,
        }

    def __str__(self) -> str:
        lines = []
        for score in self.scores:
            forfeits = f", forfeited {score.forfeits}" if score.forfeits else ""
            lines += [
                f"{score.name}: {score.total}",
                f"  as first {score.as_first}, as second {score.as_second}",
                f"  slowest move {score.slowest:.3f} s{forfeits}",
            ]
        return "\n".join([*lines, *self.conclusion])

    @property
    def conclusion(self) -> list[str]:
        """The lines on Elo and the SPRT."""
        low, high = self.sample.interval()
        lines = [f"Elo {self.elo:+.0f} (95%: {low:+.0f} to {high:+.0f}), seed {self.seed}"]
        if sprt := self.sprt:
            name = self.scores[0].name
            meaning = {
                "H1": f"passed: {name} is more than {sprt.elo0:g} Elo stronger",
                "H0": f"failed: {name} is not {sprt.elo1:g} Elo stronger",
                None: "undecided: more games are needed",
            }[self.verdict]
            lines.append(f"SPRT {meaning} (LLR {sprt.llr(self.sample):+.2f} of {sprt.bound:.2f})")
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
    on_game: Callable[[PlayedGame, MatchResult], None] | None = None,
    listener: Listener | None = None,
) -> MatchResult:
    """Play `games` games, or until `sprt` ends. With a `side`, `player` takes only that one."""
    check_games(games)
    if player.name == opponent.name:
        opponent = replace(opponent, name=f"{opponent.name} (2)")
    player, opponent = conditions.admit(player), conditions.admit(opponent)
    sides = [side] if side else list(Side)
    plan = {"event": "match", "side": side}
    with open_event([player, opponent], conditions, plan, options, listener) as event:

        def pairings() -> Iterator[ScheduledGame]:
            for index in range(games):
                opening, turn = divmod(index, len(sides))
                order = (player, opponent) if sides[turn] is Side.FIRST else (opponent, player)
                yield event.pairing(*order, opening)

        result = MatchResult((Score(player.name), Score(opponent.name)), event.seed, sprt)
        points = 0.0
        for game in event.play(pairings()):
            for score in result.scores:
                score.add(game)
            points += game.points(player.name)
            if game.number % len(sides) == 0:
                result.sample.add(points / len(sides))
                points = 0.0
            if on_game:
                on_game(game, result)
            if result.verdict:
                break
    return result
