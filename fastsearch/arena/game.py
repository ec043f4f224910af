"""A game that is due."""

from dataclasses import dataclass

from ..position import Position
from ..records.resultsfile import RESULTS, PlayedGame
from .entrant import Entrant


@dataclass(frozen=True)
class ScheduledGame:
    """`earlier` holds finished games of the same two on the same sides, for the engine to learn."""

    number: int
    first: Entrant
    second: Entrant
    opening: Position
    seed: int
    earlier: tuple[Position, ...] = ()


Pairing, Game = ScheduledGame, PlayedGame
__all__ = ["RESULTS", "Game", "Pairing", "ScheduledGame"]
