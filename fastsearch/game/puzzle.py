"""A puzzle in progress: the person tries moves, and the engine defends."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..coach.puzzles import Puzzle, defence_to
from ..coach.reasons import Step, describe
from ..errors import GameOverError
from ..move import Move
from ..position import Position

if TYPE_CHECKING:
    from ..engine import Engine


@dataclass(frozen=True)
class PuzzleAnswer:
    """What came of a try. A right one that does not end the puzzle gets a `defence`."""

    step: Step
    right: bool
    defence: Move | None = None


class PuzzleInProgress:
    """It may start at a `position` further along the solution. `clean` ends with any help."""

    def __init__(self, engine: "Engine", puzzle: Puzzle, position: Position | None = None) -> None:
        self._engine, self.puzzle = engine, puzzle
        self.position = position or puzzle.position
        self.clean, self.is_over = True, self.position.is_over

    @property
    def moves_left(self) -> int:
        """0 in a defence."""
        return self.puzzle.moves - (self.position.stones - self.puzzle.position.stones) // 2

    def try_move(self, move: Move) -> PuzzleAnswer:
        """A wrong move leaves the position as it was."""
        if self.is_over:
            raise GameOverError("the puzzle is over")
        step = describe(self.position, move)
        if step.after.winner or move in getattr(self.puzzle, "saves", ()):
            self.position, self.is_over = step.after, True
            return PuzzleAnswer(step, True)
        if (defence := defence_to(self._engine, step.after, self.moves_left)) is None:
            self.clean = False
            return PuzzleAnswer(step, False)
        self.position = step.after.play(defence)
        return PuzzleAnswer(step, True, defence)

    def give_up(self) -> None:
        self.clean, self.is_over = False, True
