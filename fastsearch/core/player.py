"""The one thing that a player must do."""

from typing import Protocol

from .move import Move
from .position import Position
from .values import Limits


class Player(Protocol):
    def choose(self, position: Position, limits: Limits) -> Move:
        """A legal move in an unfinished position."""
        ...
