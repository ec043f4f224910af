"""A puzzle in progress: the person tries moves, and the engine defends."""

from dataclasses import dataclass

from ..coach.judging import judge_move
from ..coach.puzzles import SAVES_SECONDS, Puzzle, defence_to
from ..coach.reasons import ExplainedMove, describe
from ..core.errors import GameOverError
from ..core.move import Move
from ..core.position import Position
from ..core.values import Limits
from ..engine.engine import Engine


@dataclass(frozen=True)
class PuzzleAnswer:
    """What came of a try. A right one that does not end the puzzle gets a `defence`.

    A try that is not `proven` could not be shown to be right, nor to be wrong.
    """

    step: ExplainedMove
    right: bool
    defence: Move | None = None
    proven: bool = True


class PuzzleInProgress:
    """It may start at a `position` further along the solution. `clean` ends with any help."""

    def __init__(self, engine: Engine, puzzle: Puzzle, position: Position | None = None) -> None:
        self._engine, self.puzzle = engine, puzzle
        self.position = position or puzzle.position
        self.clean, self.is_over = True, self.position.is_over
        self._hinted: Position | None = None

    @property
    def rest(self) -> Puzzle:
        return self.puzzle.rest_at(self.position)

    def try_move(self, move: Move) -> PuzzleAnswer:
        """A wrong move leaves the position as it was."""
        if self.is_over:
            raise GameOverError("the puzzle is over")
        step = describe(self.position, move)
        if step.after.winner or move in self.puzzle.saves:
            self.position, self.is_over = step.after, True
            return PuzzleAnswer(step, True)
        if not self.puzzle.moves:
            return self._try_to_keep(step)
        if (defence := defence_to(self._engine, step.after, self.rest.moves)) is None:
            self.clean = False
            return PuzzleAnswer(step, False)
        self.position = step.after.play(defence)
        return PuzzleAnswer(step, True, defence)

    def _try_to_keep(self, step: ExplainedMove) -> PuzzleAnswer:
        """On an open board there may be more right moves than had been proven."""
        value = judge_move(self._engine, self.position, step.move, Limits(time=SAVES_SECONDS)).after
        if value.result is not self.puzzle.keeps:
            self.clean = False
            return PuzzleAnswer(step, False, proven=value.proven)
        self.position, self.is_over = step.after, True
        return PuzzleAnswer(step, True)

    def verdict(self, answer: PuzzleAnswer) -> list[str]:
        """In sentences."""
        step = answer.step
        if not answer.proven:
            return [f"{step.move} is not proven to {self.rest.goal}.", "Another move is."]
        if not answer.right:
            return [f"No: {step.move} does not {self.rest.goal}."]
        if answer.defence is None:
            return [f"Solved: {step}."]
        return [f"Right: {step}.", f"The engine answers {answer.defence}."]

    def hint(self) -> tuple[ExplainedMove, bool]:
        """A right move, and whether it was asked for before: its `hint` should come first."""
        best: Move | None = self.puzzle.best
        if self.position != self.puzzle.position:
            best = self._engine.solve(self.position, Limits(depth=2 * self.rest.moves - 1)).best
        assert best is not None  # the puzzle was proven within this depth
        again, self._hinted, self.clean = self._hinted == self.position, self.position, False
        return describe(self.position, best), again

    def give_up(self) -> None:
        self.clean, self.is_over = False, True
