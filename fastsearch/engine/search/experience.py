"""What earlier games against an opponent say about the moves of this one."""

from collections import Counter, deque

from ...core.move import Move
from ...core.position import Position, Side

_MOST_GAMES = 2000
_WON, _LOST = 1.0, -0.3  # what a move's chances gain for its last game won, and for each one lost


class Experience:
    def __init__(self) -> None:
        self._games: deque[tuple[Position, Side]] = deque(maxlen=_MOST_GAMES)

    def add(self, game: Position, side: Side) -> None:
        """An unfinished game counts as lost: it was given up, or ruled on."""
        self._games.append((game, side))

    def recall(self, position: Position) -> tuple[dict[Move, float], Counter[Move]]:
        """For each move that was played here before, its bonus and the games that it drew.

        Mirror images differ: an opponent's may.
        """
        bonuses: dict[Move, float] = {}
        draws = Counter[Move]()
        for game, side in self._games:
            ply = position.stones - game.stones + len(game.history)
            if (
                side is not position.turn
                or game.rules != position.rules
                or not 0 <= ply < len(game.history)
            ):
                continue
            later = sum(1 << move for move in game.history[ply:])
            if (game.x & ~later, game.o & ~later) == (position.x, position.o):
                move = game.history[ply]
                if game.winner is side:
                    bonuses[move] = _WON
                elif game.winner or not game.is_over:
                    bonuses[move] = min(bonuses.get(move, 0), 0) + _LOST
                else:
                    bonuses[move] = min(bonuses.get(move, 0), 0)
                    draws[move] += 1
        return bonuses, draws
