"""Play announces a win or a draw only when it holds what it needs to keep it at any time limit."""

from ...core.move import Move
from ...core.position import Position
from ...core.values import Limits, Result, Value
from ..runtime.budget import Budget
from ..runtime.outlines import QUICK_REPLY, quick_reply, safe_moves, write_outline
from ..runtime.workers import Workers, boards
from .knowledge import Knowledge
from .promises import Promise
from .proven import Proven
from .solver import Solver

# A reply that an outline leaves out gets so many nodes, whatever the limits say. The position is
# seldom the very one in which the reply was quick, so this leaves much room.
_GRANTED_NODES = 50 * QUICK_REPLY
_TRIED_NODES = 5 * QUICK_REPLY  # after a draw of the book that another engine may have announced
_OUTLINE_SHARE = 4  # an outline may take so many times the nodes of the search so far
_FIRST_OUTLINE_NODES = 30_000_000  # or so many, if the draw cannot be announced without it


class Keeper:
    """Checks each answer of one search for a move, and notes what it promises.

    A move is *safe* if an outline of the defence after it is at hand. While one is, play keeps to
    safe moves and to wins.
    """

    def __init__(
        self, workers: Workers, knowledge: Knowledge, position: Position, solver: Solver
    ) -> None:
        self._workers, self._knowledge, self._position = workers, knowledge, position
        proven = solver.proven
        self._solver, self._proven = solver, proven
        self._outlines: dict[Move, bytes] = {}
        promised = list(knowledge.promises.due(position, Result.DRAW))
        self.must_hold = bool(promised)
        if proven.strategy:
            return
        booked = knowledge.book_outlines(position)
        for outline in *promised, *booked:
            for move in safe_moves(workers, outline, position):
                self._outlines.setdefault(move, outline)
        if (promised or booked) and not self._outlines:
            self._find_reply(_GRANTED_NODES if promised else _TRIED_NODES)
        if self._outlines:
            self.must_hold = True
            proven.add(Proven(best=next(iter(self._outlines)), cannot_lose=True))

    def is_safe(self, move: Move) -> bool:
        return move in self._outlines

    def secure_strategy(self, nodes: int) -> None:
        """As `Solver.secure`, which needs a proof in the table. A value of the book has none."""
        if self._knowledge.book_value(self._position).moves != self._proven.value.moves:
            self._solver.secure(nodes)
        elif not self._proven.strategy:
            again = Solver(self._workers, boards(self._position))
            again.advance(nodes, weak=True, winning=self._proven.cannot_lose)
            again.secure(nodes)
            self._proven.add(again.proven)

    def checked(self, value: Value, move: Move) -> tuple[Value, Move]:
        """The value to announce and the move to play, in place of those that a search found."""
        if value.result is Result.WIN and self._proven.strategy:
            self._promise(move, Promise(Result.WIN, self._proven.strategy.packed))
        if value.moves or not (value.proven or self.must_hold):
            return value, move
        if self._proven.cannot_lose and not self.is_safe(move):
            self._outline(move)
        if not self._outlines:
            if value.proven:  # so that the next search at least begins with the defence
                after = boards(self._position.play(move))
                self._knowledge.about(*after).add(Proven(cannot_win=True))
            return Value(estimate=value.estimate), move
        if not self.is_safe(move):
            move = next(iter(self._outlines))
        self._promise(move, Promise(Result.DRAW, self._outlines[move]))
        return (value if value.estimate >= 0 else Value()), move

    def _find_reply(self, nodes: int) -> None:
        move = quick_reply(self._workers, self._position, nodes, Budget.start(Limits()))
        if move is not None:
            # The proof was small, so its parts can be found again even without an outline.
            self._outlines[move] = self._granted_outline(move) or b""

    def _granted_outline(self, move: Move) -> bytes | None:
        after = self._position.play(move)
        return write_outline(self._workers, after, _GRANTED_NODES, Budget.start(Limits()))

    def _outline(self, move: Move) -> None:
        nodes = _OUTLINE_SHARE * self._workers.nodes
        if not self._outlines:
            nodes = max(nodes, _FIRST_OUTLINE_NODES)
        outline = write_outline(self._workers, self._position.play(move), nodes)
        if outline is None and self._proven.value.result is Result.WIN:
            outline = self._granted_outline(move)  # the search for its strategy took all the time
        if outline is not None:
            self._outlines[move] = outline

    def _promise(self, move: Move, promise: Promise) -> None:
        self._knowledge.promises.make(self._position, move, promise)
