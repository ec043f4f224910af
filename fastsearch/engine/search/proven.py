"""What is proven about one unfinished position. Every prover answers in these terms."""

from dataclasses import dataclass

from ...core.move import Move
from ...core.values import Result, Value
from ..runtime.strategies import Strategy

_OPEN = Value()
DRAW = Value(Result.DRAW, exact=True)


@dataclass(slots=True)
class Proven:
    """For the side to move. `best` keeps the value, or else avoids a loss; None is any move."""

    value: Value = _OPEN
    best: Move | None = None
    cannot_win: bool = False
    cannot_lose: bool = False
    too_few_to_win: int = 0  # the most moves that are proven not to suffice
    too_few_to_lose: int = 0  # of the opponent's, if `longest_defence` is played
    longest_defence: Move | None = None
    strategy: Strategy | None = None  # of the winner. It may be slower than the value
    in_book: bool = False  # then the provers may ask the book about its moves

    @staticmethod
    def decided(
        winning: bool, moves: int, best: Move | None, strategy: Strategy | None = None
    ) -> "Proven":
        if best is None and strategy:
            best = strategy.defence
        return Proven(Value(Result.WIN if winning else Result.LOSS, moves), best, strategy=strategy)

    @staticmethod
    def by_attack(winning: bool, moves: int, best: Move | None) -> "Proven":
        """From the bounded prover, which finds a win in one before a win in two."""
        return Proven(Value(Result.WIN if winning else Result.LOSS, moves, moves <= 2), best)

    def add(self, found: "Proven") -> None:
        new, old = found.value, self.value
        if not old.exact and (new.exact or (new.moves or 99) < (old.moves or 99)):
            self.value, self.best = new, found.best
        elif found.cannot_lose and not self.cannot_lose:
            self.best = found.best
        if found.strategy and found.strategy.moves < (self.strategy.moves if self.strategy else 99):
            self.strategy = found.strategy
        if found.too_few_to_lose > self.too_few_to_lose:
            self.too_few_to_lose, self.longest_defence = (
                found.too_few_to_lose,
                found.longest_defence,
            )
        self.too_few_to_win = max(self.too_few_to_win, found.too_few_to_win)
        result = self.value.result
        self.cannot_win |= found.cannot_win or result is Result.LOSS or result is Result.DRAW
        self.cannot_lose |= found.cannot_lose or result is Result.WIN or result is Result.DRAW
        if self.cannot_win and self.cannot_lose:
            self.value = DRAW
        elif self.value.moves and not self.value.exact:
            self._tighten(result, self.value.moves)

    def too_few(self, winning: bool) -> int:
        return self.too_few_to_win if winning else self.too_few_to_lose

    def rules_out(self, winning: bool) -> bool:
        return self.cannot_win if winning else self.cannot_lose

    def _tighten(self, result: Result, moves: int) -> None:
        if moves - 1 <= self.too_few(result is Result.WIN):
            self.value = Value(result, moves, exact=True)
            if result is Result.LOSS and moves > 1:
                self.best = self.longest_defence

    def before(self, move: Move) -> "Proven":
        """What follows for the position in which `move` led here."""
        if self.value.result is Result.LOSS and self.value.moves:
            return Proven.decided(True, self.value.moves + 1, move)
        return Proven(best=move, cannot_lose=self.cannot_win)

    def after_best(self) -> "Proven":
        """What follows for the position after `best`, unless that ends the game."""
        if self.value.result is Result.WIN and self.value.moves:
            return Proven.decided(False, self.value.moves - 1, None)
        return Proven(cannot_win=self.cannot_lose)
