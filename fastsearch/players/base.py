"""The one thing that a player must do."""

from typing import Protocol, runtime_checkable

from ..move import Move
from ..position import Position, Side
from ..values import Limits


class Player(Protocol):
    def choose(self, position: Position, limits: Limits) -> Move:
        """A legal move in an unfinished position."""
        ...


@runtime_checkable
class LearningPlayer(Protocol):
    def learn(self, game: Position, side: Side) -> None:
        """Hear of an earlier game against this opponent."""
