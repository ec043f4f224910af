"""The weakest opponent."""

from random import Random

from ..core.move import Move
from ..core.position import Position
from ..core.values import Limits


class RandomPlayer:
    """Plays any empty cell, each as likely as the next."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = Random(seed)

    def choose(self, position: Position, limits: Limits) -> Move:
        position.require_unfinished()
        return self._random.choice(position.legal_moves())
