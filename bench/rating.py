"""How often the interval of `rate` holds for a player that can only start from the empty board.

Run `python -m bench.rating`, which takes about five minutes. Each player is rated from the empty
board, as a console program is. The truth is its rating from openings: the ladder's own for a rung,
and that of as many games for any other. The spread between the two is `EMPTY_BOARD_SPREAD`. The
coverage leaves each player out of the fit that it is judged by.
"""

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mean

from fastsearch import Limits, Position
from fastsearch.arena.entrant import BuiltIn, Conditions, Entrant
from fastsearch.arena.event import RunOptions
from fastsearch.arena.gauntlet import EMPTY_BOARD_SPREAD, estimate, rate_player, tally_by_rung
from fastsearch.arena.ladder import RUNG_LIMITS, RUNGS, rung, shipped_ladder
from fastsearch.arena.repeats import Repeats
from fastsearch.engine.settings import EngineSettings
from fastsearch.players.noisy import NoisyPlayer
from fastsearch.records.resultsfile import PlayedGame

LADDER = shipped_ladder()


def players() -> Iterator[Entrant]:
    """Those without noise are like most students' programs, which always play the same game."""
    for plies, noise in (1, 300), (1, 0), (2, 60), (3, 0), (4, 30), (6, 0):
        player = NoisyPlayer(plies, seed=1, noise=noise)
        yield Entrant(f"depth {plies}, noise {noise}", player, RUNG_LIMITS)
    for name in "beginner", "advanced":
        yield Entrant(f"{name} with gaps", BuiltIn(name, gaps=True), RUNG_LIMITS)
    for nodes, book in (1000, False), (10_000, True):
        engine = BuiltIn("engine", EngineSettings(hash_mb=16, book=book))
        yield Entrant(f"engine, {nodes} nodes", engine, Limits(nodes=nodes))
    yield from map(rung, ("random", "level1", "level3", "level5", "engine"))


def play(player: Entrant, games: int, empty_board: bool) -> list[PlayedGame]:
    conditions = Conditions(grace=1000, openings=(Position(),) if empty_board else (), seed=1)
    played: list[PlayedGame] = []
    rate_player(player, games, LADDER, conditions, RunOptions(), played.append)
    return played


def rating(games: list[PlayedGame], spread: float = 0) -> list[int]:
    """The interval's low end, the rating, and its high end. The player moves first in game 1."""
    tallies = tally_by_rung(filter(Repeats().is_new, games), games[0].first)
    return estimate(tallies, LADDER, (0.025, 0.5, 0.975), spread)


@dataclass(frozen=True)
class Measured:
    truth: int
    games: list[PlayedGame]

    def holds(self, games: int, spread: float) -> list[bool]:
        """For each separate run of so many games against each rung."""
        size = games * len(RUNGS)
        runs = (self.games[at : at + size] for at in range(0, len(self.games) - size + 1, size))
        return [low <= self.truth <= high for low, _, high in (rating(r, spread) for r in runs)]


def fitted_spread(errors: list[int]) -> float:
    """It includes the luck of these games, and so errs on the wide side."""
    return math.sqrt(mean(error**2 for error in errors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20, help="against each rung")
    games = parser.parse_args().games
    measured, errors = [], []
    for player in players():
        truth = LADDER[player.name] if player.name in RUNGS else None
        if truth is None:
            truth = rating(play(player, games, empty_board=False))[1]
        measured.append(Measured(truth, play(player, games, empty_board=True)))
        errors.append(rating(measured[-1].games)[1] - truth)
        print(f"{player.name:24} {truth:5}, from the empty board {errors[-1]:+}", flush=True)
    print(f"Spread {fitted_spread(errors):.0f} Elo; in use: {EMPTY_BOARD_SPREAD}")
    for each_rung in 4, games:
        plain, widened = [], []
        for at, one in enumerate(measured):
            plain += one.holds(each_rung, 0)
            widened += one.holds(each_rung, fitted_spread(errors[:at] + errors[at + 1 :]))
        print(
            f"--games {each_rung}: {sum(widened)} of {len(widened)} intervals hold, "
            f"and {sum(plain)} would without the spread"
        )


if __name__ == "__main__":
    main()
