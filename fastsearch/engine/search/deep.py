"""A deep search to watch: what is known about a position, depth by depth.

Play (`choice`) stops at the first proof and prefers traps. This looks for the true value.
"""

from collections.abc import Iterator
from dataclasses import replace

from ...core.move import Move, moves_in
from ...core.position import Position
from ...core.values import Info, Result, Value
from ..runtime.workers import Workers, boards
from .deepening import Deepening
from .keeping import Keeper
from .knowledge import Knowledge
from .proven import Proven
from .solver import REPORT_NODES, Solver, keeping_move
from .variation import RECALL_NODES, best_line

# Efforts are in nodes, so that a search without a time limit repeats exactly.
_FIRST_EFFORT = 2000
_PROVING_SHARE = 4  # nodes for the solver, for each node of alpha-beta


class PlainSearch:
    """Alpha-beta alone. Iterating gives an `Info` for each depth from 1, and at least one."""

    _line_effort = RECALL_NODES

    def __init__(self, workers: Workers, position: Position, depth: int | None) -> None:
        self._workers, self._position, self._depth = workers, position, depth
        self._boards = boards(position)
        self._search = Deepening(workers, position, position.empty)
        self._proven = Proven()

    def __iter__(self) -> Iterator[Info]:
        if wins := self._workers.kernel.find_wins(*self._boards) & self._position.empty:
            yield self._info(1, Value(Result.WIN, 1, exact=True), moves_in(wins)[0])
            return
        reported = False
        for info in self._infos():
            reported = True
            yield info
        if not reported:  # the limits did not allow one ply
            move = keeping_move(self._workers, self._boards, self._proven)
            yield self._info(0, Value(estimate=self._workers.static_score(*self._boards)), move)

    def _infos(self) -> Iterator[Info]:
        while self._deepen():
            yield self._latest(self._search.depth)
            value = self._proven.value
            # Alpha-beta prunes, so further plies could never show that no win is quicker.
            seen_to_the_end = value.plies and self._search.depth >= abs(value.plies)
            if value.exact or (seen_to_the_end and self._depth is None):
                return

    def _deepen(self) -> bool:
        """False if there is no further ply within the limits."""
        search = self._search
        if self._is_last(search.depth) or search.depth == self._position.empty.bit_count():
            return False
        if not search.deepen():
            return False
        if search.value.moves:
            self._proven.add(self._proof(search.value.result is Result.WIN, search.value.moves))
        return True

    def _proof(self, winning: bool, moves: int) -> Proven:
        """Alpha-beta never overlooks a fork, so its shortest wins and losses are exact."""
        exact = moves <= (3 if winning else 2)
        return Proven(replace(self._search.value, exact=exact), self._search.best)

    def _is_last(self, depth: int) -> bool:
        if self._depth is not None and depth >= self._depth:
            return True
        return depth > 0 and self._workers.is_spent()

    def _latest(self, depth: int) -> Info:
        if not self._proven.value.proven:
            return self._info(depth, self._search.value, self._search.best)
        move = keeping_move(self._workers, self._boards, self._proven)
        return self._info(depth, self._proven.value, move)

    def _info(self, depth: int, value: Value, move: Move) -> Info:
        line = best_line(self._workers, self._position, move, value, depth, self._line_effort)
        return Info(depth, value, line, self._workers.nodes, self._workers.budget.seconds)


class DeepSearch(PlainSearch):
    """The book, then alpha-beta and the solver in turn, until the value is exact.

    The depth is alpha-beta's. Once a win or loss is proven, the solver tries every move to rule
    out a quicker one, and the depth follows that search as it gets further.
    """

    _line_effort = 200_000  # a win from the book or from the deep prover leaves little in the table

    def __init__(
        self, workers: Workers, knowledge: Knowledge, position: Position, depth: int | None
    ) -> None:
        super().__init__(workers, position, depth)
        self._knowledge = knowledge
        self._proven = knowledge.recall(position)
        self._solver = Solver(workers, self._boards, self._proven)
        self._keeper = Keeper(workers, knowledge, position, self._solver)
        self._effort = _FIRST_EFFORT
        self._refuted: dict[Move, int] = {}  # each with the moves that the opponent then needs

    def _infos(self) -> Iterator[Info]:
        booked, told = self._knowledge.book_value(self._position), None
        for depth in self._steps():
            if (depth, self._proven.value) != told:
                self._prepare_to_play()
                told = depth, self._proven.value
                info = self._latest(depth)
                yield replace(info, from_book=booked.proven and info.value == booked)

    def _prepare_to_play(self) -> None:
        """A game may go on from here, and must then keep the result that was announced."""
        if self._proven.value.result is Result.WIN:
            self._keeper.secure_strategy(REPORT_NODES)
        if self._proven.value.proven:
            self._keeper.checked(self._proven.value, self._solver.best)

    def _steps(self) -> Iterator[int]:
        """Work in steps, and give the depth after each."""
        if self._proven.value.proven:
            yield 0
        while not self._proven.value.proven and self._deepen_and_prove():
            yield self._search.depth
        depth = self._search.depth
        while not (self._is_last(depth) or self._workers.is_spent() or self._solver.is_done(False)):
            self._solver.advance(self._effort)
            self._effort = min(2 * self._effort, REPORT_NODES)
            depth = max(depth, self._full_width_depth())
            yield depth

    def _deepen_and_prove(self) -> bool:
        """One more ply, whose best move the solver cannot refute. False if the limits end it."""
        before = self._workers.nodes
        if not self._deepen():
            return False
        self._effort = max(self._effort, self._workers.nodes - before)
        while not self._solver.advance(_PROVING_SHARE * self._effort, weak=True).proven:
            if self._search.moves.bit_count() == 1 or not self._is_refuted(self._search.best):
                break
            self._search.take_back_best()
            if not self._deepen():
                return False
        return True

    def _is_refuted(self, move: Move) -> bool:
        own, other = self._boards
        after = other, own | 1 << move
        reply = Solver(self._workers, after, self._knowledge.about(*after))
        value = reply.advance(self._effort, weak=True, winning=True)
        if value.result is Result.WIN and value.moves:
            self._refuted[move] = value.moves
        return move in self._refuted

    def _proof(self, winning: bool, moves: int) -> Proven:
        if winning or not self._refuted:
            return super()._proof(winning, moves)
        lengths = self._refuted | {self._search.best: moves}  # alpha-beta no longer tries those
        longest = max(lengths, key=lengths.__getitem__)
        return Proven.decided(False, lengths[longest], longest)

    def _full_width_depth(self) -> int:
        """The plies within which the solver has ruled out a win for the side that wins."""
        result = self._proven.value.result
        if result is Result.WIN:
            plies = 2 * self._proven.too_few_to_win - 1
        else:
            plies = 2 * self._proven.too_few_to_lose if result is Result.LOSS else 0
        return plies if self._depth is None else min(plies, self._depth)
