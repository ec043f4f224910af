"""A puzzle in progress: the person tries moves, and the engine defends."""

from dataclasses import dataclass

from ..coach.puzzles import Puzzle, defence_to
from ..coach.reasons import ExplainedMove, describe
from ..core.errors import GameOverError
from ..core.move import Move
from ..core.position import Position
from ..core.values import Limits
from ..engine.engine import Engine


@dataclass(frozen=True)
class PuzzleAnswer:
    """What came of a try. A right one that does not end the puzzle gets a `defence`."""

    step: ExplainedMove
    right: bool
    defence: Move | None = None


class PuzzleInProgress:
    """It may start at a `position` further along the solution. `clean` ends with any help."""

    def __init__(self, engine: Engine, puzzle: Puzzle, position: Position | None = None) -> None:
        self._engine, self.puzzle = engine, puzzle
        self.position = position or puzzle.position
        self.clean, self.is_over = True, self.position.is_over
        self._hinted: Position | None = None

    @property
    def moves_left(self) -> int:
        """0 in a defence."""
        return self.puzzle.moves - (self.position.stones - self.puzzle.position.stones) // 2

    @property
    def goal(self) -> str:
        return f"win in {self.moves_left}" if self.puzzle.moves else "hold the draw"

    def try_move(self, move: Move) -> PuzzleAnswer:
        """A wrong move leaves the position as it was."""
        if self.is_over:
            raise GameOverError("the puzzle is over")
        step = describe(self.position, move)
        if step.after.winner or move in self.puzzle.saves:
            self.position, self.is_over = step.after, True
            return PuzzleAnswer(step, True)
        if (defence := defence_to(self._engine, step.after, self.moves_left)) is None:
            self.clean = False
            return PuzzleAnswer(step, False)
        self.position = step.after.play(defence)
        return PuzzleAnswer(step, True, defence)

    def hint(self) -> tuple[ExplainedMove, bool]:
        """A right move, and whether it was asked for before: its `hint` should come first."""
        best: Move | None = self.puzzle.best
        if self.position != self.puzzle.position:
            best = self._engine.solve(self.position, Limits(depth=2 * self.moves_left - 1)).best
        assert best is not None  # the puzzle was proven within this depth
        again, self._hinted, self.clean = self._hinted == self.position, self.position, False
        return describe(self.position, best), again

    def give_up(self) -> None:
        self.clean, self.is_over = False, True
