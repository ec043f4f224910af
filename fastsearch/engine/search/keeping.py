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

# A reply that an outline leaves out gets so many nodes whatever the limits say. The position is
# seldom the very one in which the reply was quick, so this leaves much room.
_GRANTED_NODES = 100 * QUICK_REPLY
_OUTLINE_SHARE = 4  # an outline may take so many times the nodes of the search so far
_FIRST_OUTLINE_NODES = 30_000_000  # or so many, if the draw cannot be announced without it


def secure_strategy(
    workers: Workers, knowledge: Knowledge, position: Position, solver: Solver, nodes: int
) -> None:
    """As `Solver.secure`. The table holds no proof of a value from the book, so it finds one."""
    if not solver.proven.strategy and knowledge.book_value(position).moves:
        again = Solver(workers, boards(position))
        if not again.advance(nodes, weak=True, winning=solver.proven.cannot_lose).proven:
            return
        again.secure(nodes)
        solver.proven.add(again.proven)
    else:
        solver.secure(nodes)


class Keeper:
    """Checks each answer of one search for a move, and notes what it promises.

    A move is *safe* if an outline of the defence after it is at hand. While one is, play keeps to
    safe moves and to wins.
    """

    def __init__(
        self, workers: Workers, knowledge: Knowledge, position: Position, proven: Proven
    ) -> None:
        self._workers, self._knowledge, self._position = workers, knowledge, position
        self._proven = proven
        self._outlines: dict[Move, bytes] = {}
        promised = list(knowledge.promises.due(position, Result.DRAW))
        self.must_hold = bool(promised)
        if proven.strategy:
            return
        for outline in *promised, *knowledge.book_outlines(position):
            for move in safe_moves(workers, outline, position):
                self._outlines.setdefault(move, outline)
        if promised and not self._outlines:
            self._find_reply()
        if self._outlines:
            self.must_hold = True
            proven.add(Proven(best=next(iter(self._outlines)), cannot_lose=True))

    def is_safe(self, move: Move) -> bool:
        return move in self._outlines

    def checked(self, value: Value, move: Move) -> tuple[Value, Move]:
        """The value to announce and the move to play, in place of those that a search found."""
        if value.result is Result.WIN and self._proven.strategy:
            self._promise(move, Promise(Result.WIN, self._proven.strategy.packed))
        if value.moves or not (value.proven or self.must_hold):
            return value, move
        if self._proven.cannot_lose and not self.is_safe(move):
            self._outline(move)
        if not self._outlines:
            return (Value() if value.proven else value), move
        if not self.is_safe(move):
            move = next(iter(self._outlines))
        self._promise(move, Promise(Result.DRAW, self._outlines[move]))
        return (value if value.estimate >= 0 else Value()), move

    def _find_reply(self) -> None:
        workers, unhurried = self._workers, Budget.start(Limits())
        if (move := quick_reply(workers, self._position, _GRANTED_NODES, unhurried)) is None:
            return
        # The proof was small, so its parts can be found again even if they fail to be outlined.
        after = self._position.play(move)
        self._outlines[move] = write_outline(workers, after, _GRANTED_NODES, unhurried) or b""

    def _outline(self, move: Move) -> None:
        nodes = _OUTLINE_SHARE * self._workers.nodes
        if not self._outlines:
            nodes = max(nodes, _FIRST_OUTLINE_NODES)
        if (outline := write_outline(self._workers, self._position.play(move), nodes)) is not None:
            self._outlines[move] = outline

    def _promise(self, move: Move, promise: Promise) -> None:
        self._knowledge.promises.make(self._position, move, promise)
