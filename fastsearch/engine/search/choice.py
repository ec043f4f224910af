"""Choosing a move: by proof where one is in reach, and by evaluation and traps elsewhere."""

import random
from collections.abc import Iterator
from dataclasses import replace

from ...core.move import Move, moves_in
from ...core.position import Position
from ...core.values import Info, Result, Value
from ..kernel.loader import has_network
from ..runtime.budget import UNLIMITED, Budget
from ..runtime.workers import Workers, boards
from .deepening import DOOMED, Deepening
from .experience import Lessons
from .forecast import Forecast
from .keeping import Keeper
from .knowledge import Knowledge
from .proven import Proven
from .resistance import Resistance
from .solver import Solver
from .variation import best_line

# Efforts are in nodes, so that a search without a time limit repeats exactly.
_FIRST_EFFORT = 4000
_DOUBT_EFFORT = 8000  # on the position, for each best move that is refuted
_VERDICT_EFFORT = 20_000  # on the value of a forced move
_DRAWN_VERDICT_EFFORT = 30_000_000  # likewise in a drawn game; most need far less
_SHORTENING_EFFORT = 2_000_000
_STRATEGY_EFFORT = 100_000_000  # it takes far less, unless the table has lost the proof
_DRAWN_EFFORT = 10_000_000  # on setting problems in a proven draw
_DRAWN_DEPTH = 8  # of alpha-beta, which sets them where there is no network
_LOST_EFFORT = 60_000_000  # on traps in a lost position
_EARLY_SHARE = 0.8  # of the budget; the rest is for checking the last choice
_GROWTH = 1.2  # of the effort from one ply to the next, at least
_TRAP_SHARE = 3  # nodes for the trees, for each node of alpha-beta
_PROVING_SHARE, _HOPEFUL_SHARE = 10, 24  # for the provers likewise; and while a win looks near
_STALE = 0.1  # the chances that a trap loses each time that it fails
_POINT = 4000  # the score that a whole point of chances is worth


def _fitting(solver: Solver, effort: int, share: int = 1) -> int:
    return effort * (_HOPEFUL_SHARE if solver.hopeful else share)


class Choice:
    """One search for a move. Iterating runs it, and the last `Info` is the answer.

    `lessons` choose only among the moves that keep what is proven.
    """

    def __init__(
        self,
        workers: Workers,
        knowledge: Knowledge,
        position: Position,
        depth: int | None,
        chance: random.Random,
        lessons: Lessons,
    ) -> None:
        self._workers, self._knowledge, self._position = workers, knowledge, position
        self._depth = max(1, min(position.empty.bit_count(), 64 if depth is None else depth))
        self._reached = 0
        self._early = workers.budget.share(_EARLY_SHARE)
        self._solver = Solver(workers, boards(position), knowledge.recall(position), eager=False)
        self._keeper = Keeper(workers, knowledge, position, self._solver)
        self._rng, self._lessons = chance, lessons
        self._traps = self._forecast()
        self._replies: dict[Move, Solver] = {}

    def __iter__(self) -> Iterator[Info]:
        kernel, empty, solver = self._workers.kernel, self._position.empty, self._solver
        own, other = boards(self._position)
        booked = self._knowledge.book_moves(self._position)
        if booked and solver.value.result is Result.LOSS:
            booked = self._lessons.still_good(booked)  # the search has other traps than these
        if booked:
            yield replace(self._from_book(booked), from_book=True)
            return
        solver.recall()
        forced = kernel.find_forced(own, other) & empty
        moves = forced or kernel.find_sensible_moves(own, other) & empty
        if not (forced or moves.bit_count() < 2):
            yield from self._deepen(moves)
            return
        if self._is_drawn_at_least():  # so that an announced draw stays known
            solver.advance(_DRAWN_VERDICT_EFFORT, weak=True, budget=self._early)
        if (value := solver.advance(_VERDICT_EFFORT)).result is Result.WIN:
            yield self._kept_win()
        else:
            if not value.proven:
                value = Value(estimate=self._workers.static_score(own, other))
            yield self._info(value, moves_in(moves)[0] if moves else solver.best)

    def _is_drawn_at_least(self) -> bool:
        return self._keeper.must_hold or self._knowledge.has_safe_move(self._position)

    def _from_book(self, moves: tuple[Move, ...]) -> Info:
        if self._solver.value.result is Result.WIN:
            return self._kept_win()
        best = max(moves, key=lambda move: (self._lessons.bonuses.get(move, 0), self._rng.random()))
        value = self._solver.value
        # A trap need not be the longest defence.
        return self._info(Value(value.result, value.moves) if value.moves else value, best)

    def _kept_win(self) -> Info:
        """A win is announced only with its strategy in hand, so that no later move can lose it."""
        self._keeper.secure_strategy(_STRATEGY_EFFORT)
        self._knowledge.recall(self._position)
        value, strategy = self._solver.value, self._solver.proven.strategy
        if not strategy or strategy.best is None:
            return self._info(Value(estimate=-DOOMED), self._solver.best)
        if strategy.moves != value.moves:
            value = Value(Result.WIN, strategy.moves)
        return self._info(value, strategy.best)

    def _deepen(self, moves: int) -> Iterator[Info]:
        workers, solver = self._workers, self._solver
        search = Deepening(workers, self._position, moves)
        effort = _FIRST_EFFORT
        if self._is_drawn_at_least():  # a draw that was announced comes first
            solver.advance(_DRAWN_EFFORT, weak=True, winning=False, budget=self._early)
        while not solver.advance(
            _fitting(solver, effort, _PROVING_SHARE), weak=True, budget=self._early
        ).proven:
            self._favour_traps(search, _TRAP_SHARE * effort)
            before = workers.nodes
            unhurried = search.deepen(self._early)
            effort, self._reached = max(workers.nodes - before, int(_GROWTH * effort)), search.depth
            refuting = effort if unhurried else UNLIMITED
            if not self._settle_on_sound_move(search, refuting):
                break
            if search.value.result is Result.WIN:
                solver.proven.add(Proven(search.value, search.best))  # there may be a shorter one
                break
            yield self._info(search.value, self._safest(search.best))
            if not unhurried and self._decided_late():
                break
            if not unhurried or self._reached >= self._depth or workers.is_spent():
                return
        if solver.value.result is Result.WIN:
            self._keeper.secure_strategy(_STRATEGY_EFFORT)
            solver.advance(_SHORTENING_EFFORT, budget=self._early)
            yield self._kept_win()
        elif solver.value.result is Result.DRAW:
            yield from self._set_problems(search)
        else:
            yield from self._resist(moves_in(moves))

    def _safest(self, wanted: Move) -> Move:
        """A move that is proven not to lose comes before any that only looks better."""
        proven = self._solver.proven
        if self._reply(wanted).proven.cannot_win or not proven.cannot_lose:
            return wanted
        return wanted if proven.best is None else proven.best

    def _decided_late(self) -> bool:
        """What checking the last choice has left of the budget goes to a win that looks near."""
        return self._solver.hopeful and self._solver.advance(weak=True, winning=True).proven

    def _forecast(self) -> Forecast | None:
        if not has_network(self._position.rules):
            return None
        return Forecast(
            self._workers, self._position, self._rng, gambling=False, bonuses=self._lessons.bonuses
        )

    def _favour_traps(self, search: Deepening, effort: int) -> None:
        if self._traps:
            self._traps.explore(moves_in(search.moves), effort, self._early)
            points = self._traps.chances()
            biases, top = [-_POINT] * 64, max(points.values(), default=0)
            for move, expected in points.items():
                biases[move] = -min(round(_POINT * (top - expected)), _POINT)
            search.bias(biases)

    def _settle_on_sound_move(self, search: Deepening, effort: int) -> bool:
        """Drop best moves while the provers refute them. False if the position is decided."""
        while search.value.result is not Result.LOSS:
            if search.value.proven:
                return True
            reply = self._reply(search.best)
            if (
                reply.advance(_fitting(reply, effort), weak=True, winning=True).result
                is not Result.WIN
            ):
                return True
            # If all lose, the solver shows it far sooner than this loop would.
            if (
                search.moves.bit_count() == 1
                or self._solver.advance(_DOUBT_EFFORT, weak=True).proven
            ):
                break
            search.exclude_best()
            if self._workers.is_spent() and not search.value.proven:
                return True
        return False

    def _reply(self, move: Move) -> Solver:
        if move not in self._replies:
            own, other = boards(self._position)
            after = other, own | 1 << move
            self._replies[move] = Solver(
                self._workers, after, self._knowledge.about(*after), eager=False
            )
            self._replies[move].proven.add(Proven(cannot_win=self._keeper.is_safe(move)))
        return self._replies[move]

    def _efforts(self, most: int, budget: Budget | None = None) -> Iterator[int]:
        """Doubling efforts, each standing for one ply of a depth limit."""
        for rounds in range(max(self._depth - self._reached, 1)):
            effort = _VERDICT_EFFORT << rounds
            yield effort
            if effort > most // 2 or self._workers.is_spent(budget):
                return

    def _set_problems(self, search: Deepening) -> Iterator[Info]:
        """In a proven draw, choose the most testing move that is proven to keep it."""
        best, moves = self._solver.best, moves_in(search.moves)
        for effort in self._efforts(_DRAWN_EFFORT, self._early):
            if self._traps:
                growing = self._traps.explore(moves, effort, self._early)
                chances = self._traps.chances()
                favourites = sorted(
                    chances,
                    key=lambda move: _STALE * self._lessons.draws.get(move, 0) - chances[move],
                )
            else:
                growing = search.deepen(self._early) and search.depth < _DRAWN_DEPTH
                favourites = [search.best] if search.best in moves else []
            for move in favourites:
                reply = self._reply(move)
                if move != best and not self._workers.is_spent():
                    reply.advance(effort // 2, weak=True, winning=True)
                if move == best or reply.proven.cannot_win:
                    best = move
                    break
                if reply.value.proven:
                    moves.remove(move)
            yield self._info(self._solver.value, best)
            if not growing:
                return

    def _resist(self, moves: list[Move]) -> Iterator[Info]:
        resistance = Resistance(
            self._workers, self._position, self._solver, moves, self._lessons, self._rng
        )
        for effort in self._efforts(_LOST_EFFORT):
            growing = resistance.improve(effort)
            yield self._info(resistance.value, resistance.best)
            if not growing:
                return

    def _info(self, value: Value, move: Move) -> Info:
        workers, depth = self._workers, self._reached
        value, move = self._keeper.checked(value, move)
        line = best_line(workers, self._position, move, value, depth)
        safe = value.result is Result.WIN or self._keeper.is_safe(move)
        return Info(depth, value, line, workers.nodes, workers.budget.seconds, safe=safe)
