"""Shares the work on one position among the provers, so that none starves the others."""

from collections.abc import Callable
from operator import attrgetter

from ...core.move import Move, empty_cells, moves_in
from ...core.position import Position
from ...core.values import Result, Solution, Value
from ..kernel.abi.context_words import ANY_LENGTH, MAX_MOVES
from ..kernel.abi.units import SearchKernel
from ..kernel.loader import has_network
from ..runtime.budget import UNLIMITED, Budget
from ..runtime.team import Turn
from ..runtime.workers import Workers, boards
from .knowledge import Knowledge
from .proven import Proven
from .provers import (
    BREADTHS,
    FIRST_MOVES,
    NEEDED_SLICE,
    SMALLEST_SLICE,
    BoundedProver,
    DrawProver,
    FirstWinProver,
    Inquiry,
    Prover,
    ShorterWinProver,
)

REPORT_NODES = 15_000_000  # under a second's work
_RECALL_NODES = 200
_FOUND_AGAIN = 200_000  # a win that took no more nodes needs no strategy: play finds it in time
_STRICT_NODES = 5_000_000  # for a first strategy that is as quick as the value
_FAR_AHEAD = 3
_COST, _PRICE = attrgetter("cost"), attrgetter("last_price")


class Solver:
    """Adds to what is `proven` about an unfinished position, whose boards are as kernels take them.

    It looks for wins of at most `longest` moves. `eager` gives draws most of a long search.
    """

    def __init__(
        self,
        workers: Workers,
        boards: tuple[int, int],
        proven: Proven | None = None,
        longest: int = MAX_MOVES,
        eager: bool = True,
    ) -> None:
        self.proven = proven or Proven()
        self._workers, self._boards = workers, boards
        self._spent = 0
        self._helped: Prover | None = None  # the one that the further threads work on
        longest = min(longest, MAX_MOVES)
        unbounded = 2 * longest >= empty_cells(*boards).bit_count()
        deep = unbounded and has_network(workers.rules) and workers.parameters.deep_wins
        inquiry = Inquiry(workers, boards, self.proven, longest, eager, deep)
        defences = [DrawProver(inquiry, winning) for winning in (True, False) if unbounded]
        self._provers: list[Prover] = [
            *defences,
            *(FirstWinProver(inquiry, defence) for defence in defences if deep),
            *(
                BoundedProver(inquiry, winning, width)
                for width in range(len(BREADTHS))
                for winning in (True, False)
            ),
            *(ShorterWinProver(inquiry, winning) for winning in (True, False) if deep),
        ]

    @property
    def value(self) -> Value:
        return self.proven.value

    @property
    def best(self) -> Move:
        """A move that keeps a proven value."""
        return keeping_move(self._workers, self._boards, self.proven)

    @property
    def hopeful(self) -> bool:
        """Whether the search for a deep win looks like finding one."""
        hope = self._workers.parameters.hopeful_attack
        return any(
            isinstance(prover, FirstWinProver) and prover.winning and 0 < prover.difficulty < hope
            for prover in self._provers
        )

    @property
    def difficulty(self) -> int:
        """Of the hardest defence that is still unproven. It predicts the work on a draw."""
        wanted = (p for p in self._provers if isinstance(p, DrawProver) and p.is_wanted())
        return max((prover.difficulty for prover in wanted), default=0)

    def is_done(self, weak: bool) -> bool:
        return (weak and self.value.proven) or not any(p.is_wanted() for p in self._provers)

    def recall(self) -> None:
        """Pick up a long win that an earlier search left in the table."""
        found = self._workers.prove_win(*self._boards, MAX_MOVES, 0, nodes=_RECALL_NODES)
        if found and found.moves:
            self.proven.add(Proven.by_attack(True, found.moves, found.best))

    def advance(
        self,
        nodes: int = UNLIMITED,
        *,
        weak: bool = False,
        budget: Budget | None = None,
        winning: bool | None = None,
    ) -> Value:
        """Work for about so many nodes; with `weak`, no further than the first proof.

        With `winning`, ask only whether the side to move wins, or only whether it loses.
        """
        workers, end = self._workers, self._spent + nodes
        try:
            while self._spent < end and not (weak and self.value.proven):
                self._provers = [prover for prover in self._provers if prover.is_wanted()]
                provers = [p for p in self._provers if winning in (None, p.winning)]
                if not provers or (self._spent and workers.is_spent(budget)):
                    break
                for prover in provers:
                    prover.prepare(self._spent, not weak)
                self._take_turn(provers, end - self._spent, budget)
        finally:
            workers.rest()
        return self.value

    def _take_turn(self, provers: list[Prover], nodes: int, budget: Budget | None) -> None:
        """Run the cheapest prover for a slice of at most so many nodes."""
        workers, prover = self._workers, min(provers, key=_COST)
        # A long call changes threads, which takes longer than many a last step.
        alone = UNLIMITED if prover.spent >= NEEDED_SLICE else NEEDED_SLICE
        size = min(prover.next_slice() if provers[1:] else alone, nodes)
        helpers = None
        if workers.threads > 1:
            prover, size, helpers = self._share_threads(provers, prover, size, nodes, budget)
        before, own_before = workers.nodes, workers.own_nodes
        turn = Turn(nodes=max(size, SMALLEST_SLICE), budget=budget, helpers=helpers)
        if found := prover.run(turn):
            self.proven.add(found)
            workers.rest()  # the question that the helpers work on may have changed
        used, own = workers.nodes - before + 1, workers.own_nodes - own_before + 1
        prover.spent += own
        (self._helped or prover).spent += used - own
        self._spent += used

    def _share_threads(
        self, provers: list[Prover], cheapest: Prover, size: int, nodes: int, budget: Budget | None
    ) -> tuple[Prover, int, int]:
        """The first thread's prover and slice, and the helpers that join it and then stay with it.

        Threads on different provers never repeat each other's work, and threads that stay need not
        be woken for every slice. They help the prover that is due the most work, which is the one
        with the lowest price, unless that is far ahead of its share.
        """
        workers = self._workers
        helpers = workers.helpers_for(min(self._spent, nodes), budget)
        size = min(size, self._spent + SMALLEST_SLICE) // (1 + helpers)
        helped = min(provers, key=_PRICE)
        if workers.helpers_have_finished and self._helped and self._helped in provers:
            helped = self._helped  # its answer is waiting
        elif helped.cost > _FAR_AHEAD * cheapest.cost:
            helped = cheapest
        if helped is not self._helped:
            workers.rest()
            self._helped = helped
        if helped is cheapest or workers.helpers_at_work < helpers:
            return helped, size if helped is cheapest else 0, helpers
        return cheapest, size, 0

    def secure(self, nodes: int) -> None:
        """Try to get the strategy of a proven win or loss, which outlasts the table."""
        moves, strategy = self.value.moves, self.proven.strategy
        if not moves or (strategy and strategy.moves <= moves):
            return
        workers, winning = self._workers, self.value.result is Result.WIN
        best, end = self.best if winning else None, workers.nodes + nodes
        quickest = nodes if strategy else min(nodes // 2, _STRICT_NODES)
        strategy = workers.strategies.build(*self._boards, best, moves, quickest) or strategy
        # The table has lost parts of the proof. They are solved again, and may come out longer.
        while not strategy and workers.nodes < end and not workers.is_spent():
            strategy = workers.strategies.build(
                *self._boards, best, ANY_LENGTH, end - workers.nodes
            )
            if not strategy and (lost := workers.strategies.unknown_win()):
                part = Solver(workers, lost)
                if not part.advance(end - workers.nodes, weak=True, winning=True).moves:
                    break
                part.proven.strategy = None  # only one that is built is sure to be in the table
                part.secure(end - workers.nodes)
        if strategy:
            best = strategy.best if winning else self.proven.best
            self.proven.add(Proven.decided(winning, strategy.moves, best, strategy))


def keeping_move(workers: Workers, boards: tuple[int, int], proven: Proven) -> Move:
    if proven.best is not None:
        return proven.best
    # No move is known to be better than another, so choose one that looks like a defence.
    own, other = boards
    empty = empty_cells(own, other)
    return moves_in(workers.unit(SearchKernel).likeliest_defence(other, own, empty) & empty)[0]


def solve_quickly(
    workers: Workers, boards: tuple[int, int], proven: Proven, longest: int, weak: bool, nodes: int
) -> bool:
    """Most positions take less time than making a `Solver`. True if this one needs no more."""
    if proven.value.exact or (weak and proven.value.proven):
        return True
    moves = min(longest, FIRST_MOVES[0])
    if nodes and (found := workers.solve_short(*boards, moves, not weak, nodes=nodes)):
        proven.add(Proven(*found))
    return proven.value.exact or (weak and proven.value.proven)


def solve_position(
    workers: Workers,
    knowledge: Knowledge,
    position: Position,
    longest: int,
    weak: bool,
    progress: Callable[[Solution], None] | None,
) -> Solution:
    stones = boards(position)
    proven = knowledge.about(*stones)
    if not solve_quickly(workers, stones, proven, longest, weak, workers.parameters.quick_nodes):
        solver = Solver(workers, stones, knowledge.recall(position), longest)
        if not workers.fresh:
            solver.recall()
        solver.advance(REPORT_NODES if progress else UNLIMITED, weak=weak)
        while progress and not (solver.is_done(weak) or workers.is_spent()):
            progress(_solution(workers, stones, proven))
            solver.advance(REPORT_NODES, weak=weak)
        if weak and workers.nodes > _FOUND_AGAIN:  # an exact solve spends most on what is no win
            solver.secure(workers.nodes)
    return _solution(workers, stones, proven)


def _solution(workers: Workers, boards: tuple[int, int], proven: Proven) -> Solution:
    best = keeping_move(workers, boards, proven) if proven.value.proven else None
    return Solution(proven.value, best, workers.nodes, workers.budget.seconds)
