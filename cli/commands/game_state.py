"""A person's game as it stands: going back and forth in it, mending it and saving it."""

import os
from dataclasses import dataclass, field

from fastsearch.errors import FastsearchError, quoted
from fastsearch.game.correction import corrected
from fastsearch.move import Move, plain
from fastsearch.position import Position, Side
from fastsearch.records.gamefile import HUMAN, Record, save_record

from ..display.terminal import ask, is_interactive, parse_yes_or_no


def parse_round(text: str) -> int:
    if not ((digits := plain(text).rstrip(".:,")).isdecimal() and len(digits) < 4):
        raise FastsearchError(f"{quoted(text)} is not the number of a round in the move list")
    return int(digits)


@dataclass
class GameState:
    position: Position
    human: Side
    opponent_name: str
    resigned: bool = False
    _undone: list[Position] = field(default_factory=list)
    _saved_to: set[str] = field(default_factory=set)

    @property
    def is_over(self) -> bool:
        return self.resigned or self.position.is_over

    @property
    def record(self) -> Record:
        names = {self.human: HUMAN, self.human.other: self.opponent_name}
        ending = f"{HUMAN} resigned" if self.resigned else ""
        return Record(
            self.position, names[Side.FIRST], names[Side.SECOND], ending, self.human.other
        )

    def play(self, move: Move) -> None:
        self.position = self.position.play(move)
        self._undone.clear()

    def go_back(self, position: Position) -> None:
        self._undone.append(self.position)
        self.position, self.resigned = position, False

    def undo(self) -> None:
        """Take back a resignation, or else the person's last move and any reply."""
        if self.resigned:
            self.resigned = False
            return
        plies = 2 if self.position.turn is self.human else 1
        if len(self.position.history) < plies:
            raise FastsearchError("You have no move to take back")
        self.go_back(self.position.undo().undo() if plies == 2 else self.position.undo())

    def redo(self) -> None:
        if not self._undone:
            raise FastsearchError("There is nothing to redo")
        self.position, self.resigned = self._undone.pop(), False

    def fix(self, typed: str) -> str:
        """Carry out `N CELL`, and say what changed."""
        number, _, cell = " ".join(typed.split()).partition(" ")
        if not cell:
            raise FastsearchError("Give the round and your true move there, as in: fix 3 e5")
        old = self.position
        try:
            round, move = parse_round(number), Move.parse(cell, old.rules)
            new = corrected(old, self.human, round, move)
        except FastsearchError as error:
            raise FastsearchError(f"Not fixed: {error}") from None
        if new.history == old.history:
            raise FastsearchError(f"Your move in round {round} is {move} already")
        self.position, self.resigned = new, False
        self._undone.clear()
        [typo] = set(old.history) - set(new.history)
        return f"Your move in round {round} is now {move}, not {typo}."

    def save(self, typed: str) -> None:
        if not (path := typed.strip().strip("\"'")):
            raise FastsearchError("Name a file, as in: save game.txt")
        unasked = path not in self._saved_to and os.path.isfile(os.path.expanduser(path))
        if unasked and is_interactive() and not ask(f"Replace {path}? (y/n): ", parse_yes_or_no):
            raise FastsearchError("Not saved")
        try:
            save_record(path, self.record)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise FastsearchError(f"Could not save to {path}: {cause}") from None
        self._saved_to.add(path)
        print(f"Saved to {path}.")
