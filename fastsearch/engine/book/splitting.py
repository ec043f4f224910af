"""Solving a position that outlasts the solver, by giving each of its moves a solver of its own.

The draw prover can spend billions of nodes on a defence that the search for deep wins would refute,
had it been asked about that position. Here it is asked about every position that proves costly.
On an ordinary position this takes about twice the work, so a position is split only when it must
be, or when few of its moves are left to try.
"""

from ...core.move import Move
from ...core.position import Position
from ...core.values import Result
from ..runtime.workers import Workers, boards
from ..search.proven import Proven
from ..search.provers import FIRST_DEFENCE
from ..search.solver import Solver
from .entries import distinct_moves

SPLIT_AFTER = 8_000_000  # nodes
_FIRST_TURN = 30_000
_PREFERENCE = 8  # a defence that looks a tenth harder gets about half the work


class Question:
    """Whether the side to move wins, or with `winning` false whether it loses."""

    def __init__(
        self, workers: Workers, position: Position, winning: bool, proven: Proven | None = None
    ) -> None:
        self._solver = Solver(workers, boards(position), proven)
        self.proven, self.spent = self._solver.proven, 0
        self._workers, self._position, self._winning = workers, position, winning
        self._parts: dict[Move, Question] = {}  # those that are still open
        self._longest = Proven()  # what the most stubborn of the refuted defences achieves

    @property
    def is_open(self) -> bool:
        return not (self.proven.value.proven or self.proven.rules_out(self._winning))

    def split(self, moves: list[Move]) -> None:
        """Ask about the position after each of the moves instead. No other move may matter."""
        if not self.is_open:
            return
        self._parts = {
            move: Question(self._workers, self._position.play(move), not self._winning)
            for move in distinct_moves(self._position, moves)
        }
        if not self._parts:
            self._conclude()

    def take_turn(self) -> None:
        before = self._workers.nodes
        if self._parts:
            self._work_on_part()
        elif self.spent < SPLIT_AFTER:
            self._solver.advance(max(self.spent, _FIRST_TURN), weak=True, winning=self._winning)
        else:
            self.split(self._position.legal_moves())
        self.spent += self._workers.nodes - before + 1

    def _work_on_part(self) -> None:
        move = min(self._parts, key=lambda each: self._parts[each]._cost())
        part = self._parts[move]
        part.take_turn()
        if part.is_open:
            return
        del self._parts[move]
        result, moves = part.proven.value.result, part.proven.value.moves or 0
        if result is Result.LOSS or (part.proven.cannot_win and not self._winning):
            self.proven.add(part.proven.before(move))
        elif moves > (self._longest.value.moves or 0):
            self._longest = Proven.decided(False, moves, move)
        if self.is_open and not self._parts:
            self._conclude()
        # The strategy is built while the table still has its parts.
        self._solver.secure(self.spent)

    def _conclude(self) -> None:
        """Every move has failed."""
        self.proven.add(Proven(cannot_win=True) if self._winning else self._longest)

    def _cost(self) -> float:
        """Attacks share the work evenly, since all must fail. One defence is enough."""
        if not self._winning:
            return self.spent
        return float(self.spent * max(self._solver.difficulty, FIRST_DEFENCE) ** _PREFERENCE)


def settle(workers: Workers, questions: list[Question]) -> None:
    """They take turns, so that a hard draw does not hold up a win."""
    while not workers.is_spent() and (due := [each for each in questions if each.is_open]):
        min(due, key=lambda each: each.spent).take_turn()
