"""What the entries of the book imply for other positions, since a stone never hurts its owner."""

from ...core.move import Move, moves_in
from ...core.position import Position
from ...core.rules import FOUR
from ..search.book import Entry


class Defences:
    """Boards on which an attacker, who is to move, is proven not to win.

    Such a defence also holds if the attacker has a stone fewer, or the defender a stone more.
    """

    def __init__(self) -> None:
        self._known: set[tuple[int, int]] = set()

    def add(self, position: Position, entry: Entry) -> None:
        if entry.cannot_win:
            self.add_board(position.mover, position.opponent)
        for move in entry.moves if entry.cannot_lose else ():
            self.add_board(position.opponent, position.mover | 1 << move)

    def add_board(self, attacker: int, defender: int) -> None:
        for mine, theirs in zip(mirror_images(attacker), mirror_images(defender), strict=True):
            self._known.update((stones, theirs) for stones in (mine, *_less_one(mine)))

    def cannot_win(self, position: Position) -> bool:
        return self._holds(position.mover, position.opponent)

    def safe_move(self, position: Position) -> Move | None:
        for move in moves_in(position.empty):
            if self._holds(position.opponent, position.mover | 1 << move):
                return move
        return None

    def cannot_lose(self, position: Position) -> bool:
        """Whether the opponent could not win a move ago. That does not name a safe move."""
        return any(self._holds(earlier, position.mover) for earlier in _less_one(position.opponent))

    def possible_wins(self, position: Position) -> list[Move]:
        """The moves after which the opponent is not known to hold."""
        later = {move: position.play(move) for move in position.legal_moves()}
        return [
            move
            for move, after in later.items()
            if not self.cannot_lose(after) and self.safe_move(after) is None
        ]

    def _holds(self, attacker: int, defender: int) -> bool:
        return any((attacker, stones) in self._known for stones in (defender, *_less_one(defender)))


def mirror_images(stones: int) -> list[int]:
    return [sum(1 << images[cell] for cell in moves_in(stones)) for images in FOUR.symmetries]


def _less_one(stones: int) -> list[int]:
    return [stones ^ 1 << cell for cell in moves_in(stones)]
