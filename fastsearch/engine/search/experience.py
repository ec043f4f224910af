"""What earlier games against an opponent say about the moves of this one."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...core.move import Move, moves_in
from ...core.position import Position, Side
from ...core.rules import GRID, Rules
from ...core.values import Result

_MOST_GAMES = 2000
_WON, _LOST = 1.0, -0.3  # what a move's chances gain for its last game won, and for each one lost
Shape = tuple[int, int]


class Turn(NamedTuple):
    """The stones after a move of ours in an earlier game, and how that game ended for us."""

    x: int
    o: int
    move: Move
    result: Result


class Lessons:
    """For one position, from the `turns` that earlier games had at this number of stones.

    `bonuses` are to be added to the chances of moves, and `draws` counts the games that each move
    only drew. Both are from this very position.
    """

    def __init__(self, position: Position, turns: list[Turn]) -> None:
        self._position, self._turns = position, turns
        self._earned: dict[int, float] = {}
        self.draws = Counter[Move]()
        for x, o, move, result in turns:
            if (x & ~(1 << move), o & ~(1 << move)) == (position.x, position.o):
                self._add(move, result)
        # The search takes a move for all its mirror images, so it is as good as the best of them.
        mirrors = position.mirrors if self._earned else []
        self.bonuses = {
            Move(mirror[move]): max(self._earned.get(each[move], 0) for each in mirrors)
            for move in self._earned
            for mirror in mirrors
        }

    def _add(self, move: Move, result: Result) -> None:
        penalty = min(self._earned.get(move, 0), 0)
        if result is Result.WIN:
            self._earned[move] = _WON
        elif result is Result.LOSS:
            self._earned[move] = penalty + _LOST
        else:
            self._earned[move] = penalty
            self.draws[move] += 1

    def merit(self, move: int, lost: bool) -> tuple[float, int]:
        """A key to choose among a move's mirror images, which an opponent may answer differently.

        In a `lost` position, a draw is worth repeating.
        """
        return self._earned.get(move, 0), self.draws[Move(move)] if lost else 0

    def still_good(self, booked: tuple[Move, ...]) -> tuple[Move, ...]:
        """Those of the book's moves in a lost position that earlier games leave first in line."""
        defences = self.defences(self._position.legal_moves())
        best = max(self.bonuses.get(move, 0) for move in defences)
        return tuple(
            move for move in booked if move in defences and self.bonuses.get(move, 0) == best
        )

    def defences(self, moves: Collection[Move]) -> list[Move]:
        """Those of `moves` to choose among in a lost position.

        An opponent that beat a shape will beat it turned, mirrored or shifted too. So a shape
        that held is played again, and one that lost waits until every other has lost as often.
        """
        if not (self._turns and moves):
            return list(moves)
        rules = self._position.rules
        held: dict[Shape, list[bool]] = defaultdict(list)
        for turn in self._turns:
            held[latest := _shape(rules, turn.x, turn.o)].append(turn.result is not Result.LOSS)

        def standing(move: Move) -> tuple[bool, int]:
            after = self._position.play(move)
            if not (record := held.get(shape := _shape(rules, after.x, after.o))):
                return True, 0
            if record[-1]:
                return True, 1
            return shape != latest, min(record.count(True) - record.count(False), 0)

        standings = {move: standing(move) for move in moves}
        best = max(standings.values())
        return [move for move in moves if standings[move] == best]


class Experience:
    def __init__(self) -> None:
        self._games: deque[tuple[Position, Side]] = deque(maxlen=_MOST_GAMES)

    def add(self, game: Position, side: Side) -> None:
        """An unfinished game counts as lost: it was given up, or ruled on."""
        self._games.append((game, side))

    def recall(self, position: Position) -> Lessons:
        return Lessons(position, list(self._turns_like(position)))

    def _turns_like(self, position: Position) -> Iterator[Turn]:
        for game, side in self._games:
            ply = position.stones - game.stones + len(game.history)
            if (
                side is position.turn
                and game.rules == position.rules
                and 0 <= ply < len(game.history)
            ):
                later = sum(1 << move for move in game.history[ply + 1 :])
                yield Turn(game.x & ~later, game.o & ~later, game.history[ply], _result(game, side))


def _result(game: Position, side: Side) -> Result:
    if game.winner is side:
        return Result.WIN
    return Result.DRAW if game.is_over and not game.winner else Result.LOSS


@lru_cache(2 * _MOST_GAMES)
def _shape(rules: Rules, x: int, o: int) -> Shape:
    """The same for all stones that differ only by a turn, a mirror or a shift."""
    stones, shapes = moves_in(x | o), []
    for images in rules.symmetries:
        top = min(images[cell] // GRID for cell in stones)
        left = min(images[cell] % GRID for cell in stones)
        first, second = (sum(1 << images[cell] for cell in moves_in(side)) for side in (x, o))
        shapes.append((first >> GRID * top + left, second >> GRID * top + left))
    return min(shapes)
