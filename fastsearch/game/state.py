"""A game in progress: whose turn it is, going back and forth in it, and mending it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..coach.threats import gaps
from ..core.errors import FastsearchError, GameOverError
from ..core.move import Move
from ..core.position import Position, Side
from ..records.record import HUMAN, Record
from .correction import corrected
from .turn import Turn

if TYPE_CHECKING:
    from ..coach.hints import Hint
    from ..engine.engine import Engine


class GameInProgress:
    """It goes on from `record`, in which a side that is named `human` is a person's."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self.position, self.ending = record.position, record.ending
        self._given = record.given
        self._undone: list[tuple[Position, int]] = []
        self._hints: dict[Position, Hint] = {}
        self.names = record.names
        self.people = [side for side, name in self.names.items() if name.lower() == HUMAN]
        self.x_side = record.x_side
        self._conceded = {self._resignation(side): side for side in Side}.get(self.ending)

    @property
    def record(self) -> Record:
        return replace(self._record, position=self.position, ending=self.ending, given=self._given)

    @property
    def is_over(self) -> bool:
        return bool(self.ending) or self.position.is_over

    @property
    def winner(self) -> Side | None:
        return self._conceded.other if self._conceded else self.position.winner

    @property
    def loser(self) -> Side | None:
        return self.winner.other if self.winner else None

    @property
    def is_dead(self) -> bool:
        """Whether moves are still due, though no line is open to either side."""
        rules, x, o = self.position.rules, self.position.x, self.position.o
        return not (self.is_over or gaps(rules, x, o) or gaps(rules, o, x))

    def unfinished(self) -> Position:
        """The position, in which a move must still be due."""
        if self.ending:
            raise GameOverError(f"the game is already over: {self.ending}")
        self.position.require_unfinished()
        return self.position

    def turns(self, movers: Mapping[Side, Callable[[Position], Turn]]) -> Iterator[Turn]:
        """Play and yield each mover's turn, until the game ends or a side without one is to move.

        If a mover raises an error, it is still that side's turn.
        """
        while not self.is_over and (mover := movers.get(self.position.turn)):
            turn = mover(self.position)
            self.play(turn.move)
            yield turn

    def play(self, move: Move | str) -> None:
        self.position = self.unfinished().play(move)
        self._undone.clear()

    def concede(self, side: Side, ending: str = "") -> None:
        """`side` resigns, or loses in the way that `ending` tells."""
        self.unfinished()
        self._conceded, self.ending = side, ending or self._resignation(side)

    def end_as_draw(self) -> None:
        self.unfinished()
        if not self.is_dead:
            raise FastsearchError("A line is still open, so the game goes on")
        self.ending = "drawn with no line left open"

    def go_back(self, position: Position) -> None:
        """Go to an earlier position of the game, from which `redo` returns."""
        self._undone.append((self.position, self._given))
        self._go_to(position, min(self._given, len(position.history)))

    def undo(self) -> None:
        """Take back a resignation or an early draw, or else a person's last move and any reply."""
        if self.ending:
            return self._go_to(self.position, self._given)
        position = self.position
        while position.history:
            if (position := position.undo()).turn in self.people:
                return self.go_back(position)
        raise FastsearchError("You have no move to take back")

    def redo(self) -> None:
        if not self._undone:
            raise FastsearchError("There is nothing to redo")
        self._go_to(*self._undone.pop())

    def fix(self, side: Side, round: int, move: Move) -> Move:
        """Make `move` that side's move of the round, and keep all others. Returns the old one."""
        old, new = self.position, corrected(self.position, side, round, move)
        if new.history == old.history:
            return move
        self._go_to(new, self._given)
        self._undone.clear()
        [typo] = set(old.history) - set(new.history)
        return typo

    def hint(self, engine: "Engine", seconds: float) -> tuple["Hint", bool]:
        """A hint, and whether it was asked for before: its idea should come ahead of its move."""
        from ..coach.hints import find_hint

        if not (again := (position := self.unfinished()) in self._hints):
            self._hints = {position: find_hint(engine, position, seconds)}
        return self._hints[position], again

    def _resignation(self, side: Side) -> str:
        name = self.names[side]
        if name in ("", self.names[side.other]):
            name = side.letter(self.x_side)
        return f"{name} resigned"

    def _go_to(self, position: Position, given: int) -> None:
        self.position, self._given, self.ending, self._conceded = position, given, "", None
