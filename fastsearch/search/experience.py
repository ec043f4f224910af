"""What earlier games against an opponent say about the moves of this one."""

from collections import Counter, deque
from collections.abc import Iterator

from ..move import Move
from ..position import Position, Side

_MOST_GAMES = 2000
_WON, _LOST = 1.0, -0.3  # what a move's chances gain for its last game won, and for each one lost


class Experience:
    def __init__(self) -> None:
        self._games: deque[tuple[Position, Side]] = deque(maxlen=_MOST_GAMES)

    def add(self, game: Position, side: Side) -> None:
        """An unfinished game counts as lost: it was given up, or ruled on."""
        self._games.append((game, side))

    def bonuses(self, position: Position) -> dict[Move, float]:
        """For each move that was played here before. Mirror images differ: an opponent's may."""
        bonuses: dict[Move, float] = {}
        for move, game in self._played(position):
            if game.winner is position.turn:
                bonuses[move] = _WON
            elif game.winner or not game.is_over:
                bonuses[move] = min(bonuses.get(move, 0), 0) + _LOST
            else:
                bonuses[move] = min(bonuses.get(move, 0), 0)
        return bonuses

    def draws(self, position: Position) -> Counter[Move]:
        """How often each move has led from here to a draw."""
        played = self._played(position)
        return Counter(move for move, game in played if game.is_over and not game.winner)

    def _played(self, position: Position) -> Iterator[tuple[Move, Position]]:
        """Each move that was played here, and its game; the latest last."""
        for game, side in self._games:
            ply = position.stones - game.stones + len(game.history)
            if (
                side is position.turn
                and game.rules == position.rules
                and 0 <= ply < len(game.history)
            ):
                later = sum(1 << move for move in game.history[ply:])
                if (game.x & ~later, game.o & ~later) == (position.x, position.o):
                    yield game.history[ply], game
