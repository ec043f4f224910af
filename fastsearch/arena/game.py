"""A game that is due."""

from dataclasses import dataclass

from ..position import Position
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
