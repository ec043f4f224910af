"""Running totals of one entrant's games, in constant memory."""

import math
from dataclasses import dataclass, field

from ..records.resultsfile import PlayedGame
from .entrant import Entrant

NO_CLOCK = 1e9  # as a grace


def clock_of(entrant: Entrant, grace: float | None = None) -> str:
    """What it is given for a move, in words: `1 s + 0.5 s grace`."""
    limits, grace = entrant.move_limits, grace or entrant.move_grace
    if grace >= NO_CLOCK:
        return "no clock"
    parts = {"{:g} s": limits.time, "depth {}": limits.depth, "{} nodes": limits.nodes}
    given = " or ".join(words.format(limit) for words, limit in parts.items() if limit)
    return f"{given} + {grace:g} s grace"


@dataclass
class Tally:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def add(self, points: float) -> None:
        if points == 1:
            self.wins += 1
        elif points == 0:
            self.losses += 1
        else:
            self.draws += 1

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> float:
        return self.points / max(1, self.games)

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    def as_dict(self) -> dict[str, float]:
        return {"games": self.games, "points": self.points, **vars(self)}

    def __str__(self) -> str:
        return f"{self.points:.10g}/{self.games} (+{self.wins} ={self.draws} -{self.losses})"


@dataclass
class Score:
    name: str
    clock: str = ""
    total: Tally = field(default_factory=Tally)
    as_first: Tally = field(default_factory=Tally)
    as_second: Tally = field(default_factory=Tally)
    against: dict[str, float] = field(default_factory=dict)
    forfeits: int = 0
    slowest: float = 0.0
    _wins_on_the_board: int = 0
    _win_plies: int = 0
    _loss_plies: int = 0
    _defences: int = 0

    def add(self, game: PlayedGame) -> None:
        points, second = game.points(self.name), game.second == self.name
        opponent = game.first if second else game.second
        self.total.add(points)
        (self.as_second if second else self.as_first).add(points)
        self.against[opponent] = self.against.get(opponent, 0) + points
        self.slowest = max(self.slowest, game.slowest[second])
        if points == 0:
            if game.forfeit:
                self.forfeits += 1
            if game.forfeit or game.played_out:  # a ruling tells nothing of a defence
                self._defences += 1
                self._loss_plies += game.plies
        elif points == 1 and game.played_out:
            self._wins_on_the_board += 1
            self._win_plies += game.plies

    @property
    def win_length(self) -> float:
        """The mean plies of the games won on the board; infinite if there are none."""
        return self._win_plies / self._wins_on_the_board if self._wins_on_the_board else math.inf

    @property
    def defence_length(self) -> float:
        """The mean plies of the games lost; infinite if there are none."""
        return self._loss_plies / self._defences if self._defences else math.inf

    def as_dict(self) -> dict[str, object]:
        return {
            "name": self.name,
            **self.total.as_dict(),
            "as_first": self.as_first.as_dict(),
            "as_second": self.as_second.as_dict(),
            "forfeits": self.forfeits,
            "slowest_move": self.slowest,
            "clock": self.clock,
        }
