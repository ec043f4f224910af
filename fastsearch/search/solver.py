"""Shares the work on one position among the provers, so that none starves the others."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from operator import attrgetter

from ..kernel.abi.context_words import DOUBLING, FULL_WIDTH, MAX_MOVES
from ..move import Move, moves_in
from ..position import Position
from ..runtime.budget import UNLIMITED, Budget
from ..runtime.network import has_network
from ..runtime.workers import ANY_DIFFICULTY, Attack, DeepAttack, Defence, Workers, boards
from ..values import Result, Solution, Value

_SMALLEST_SLICE, _NEEDED_SLICE = 2000, 50_000
_RECALL_NODES = 200
_FIRST_MOVES = (7, 7, 7, 7, 4)  # the longest win first looked for, at each breadth


class Claim(StrEnum):
    """About the side to move."""

    WIN = "prove_win"
    LOSS = "prove_loss"
    NO_WIN = "prove_no_win"
    NO_LOSS = "prove_no_loss"


_DENIAL = {Claim.WIN: Claim.NO_WIN, Claim.LOSS: Claim.NO_LOSS}
_DENIED = {denial: claim for claim, denial in _DENIAL.items()}
# The cheapest attempt runs next, and a node costs this much at each breadth of the win prover.
_PRICES = (1, 1, 2, 3, 8)
_SHORTENING_PRICES = (8, 16, 64, 256, 1)
# The draw prover's price is steady for its first try, and in play. Otherwise it starts high and
# falls as the work goes on, since wins tend to be found early or never. It falls less far for a
# defence that looks so hard that it probably loses.
_STEADY_DRAW_PRICE, _EARLY_DRAW_PRICE, _LATE_DRAW_PRICE, _DOUBTFUL_PRICE = 2, 4, 0.04, 0.25
_FALLING_FROM = 50_000
_DOUBTFUL = 60 * DOUBLING
# A search for deep wins gets dearer as its difficulty grows: 1 at the usual one.
_EASY_ATTACK, _USUAL_ATTACK, _ATTACK_DOUBLING = 170, 230, 15
_HOPEFUL_ATTACK = 220  # it usually succeeds from below this
_DEEP_FROM = 10_000  # its cost before it starts; most positions are decided sooner
_DEEP_STEP = 12  # of difficulty, between looks at the price
# Beside it, the plain win prover soon matters only for what the network overlooks.
_OUTDONE_PRICES = (16, 16, 32, 48, 16)
# An exact distance needs the short wins ruled out anyway, and the others miss some of them.
_SHORT_WIN, _SHORT_WIN_PRICE = 6, 0.5


@dataclass(slots=True)
class _Attempt:
    """One prover's work on one claim. For a win or a loss it allows more and more `moves`.

    A run that uses up its slice is repeated later, and the table restores its progress.
    """

    claim: Claim
    moves: int = 0
    breadth: int = 0
    cost: float = 0
    spent: int = 0
    doubtful: bool = False
    deep: bool = False
    difficulty: int = 0  # that a deep search has reached


_Answer = Attack | DeepAttack | Defence
_COST = attrgetter("cost")
Lookup = Callable[[Position], tuple[Value, Move] | None]


class Solver:
    """What is proven about an unfinished position so far. `advance` adds to it.

    It looks for wins of at most `longest` moves. `eager` gives draws most of a long search.
    """

    def __init__(
        self, workers: Workers, position: Position, longest: int = MAX_MOVES, eager: bool = True
    ) -> None:
        self.value = Value()
        self._workers = workers
        self._position = position
        self._boards = boards(position)
        self._longest = min(longest, MAX_MOVES)
        self._eager = eager
        self._spent = 0
        self._best: Move | None = None
        self._denied: set[Claim] = set()
        self._too_few = dict.fromkeys(_DENIAL, 0)  # the most moves proven not to suffice
        self._longest_defence: Move | None = None
        self._attempts = [
            _Attempt(
                claim, min(_FIRST_MOVES[breadth], self._longest), breadth, price * _SMALLEST_SLICE
            )
            for breadth, price in enumerate(_PRICES)
            for claim in _DENIAL
        ]
        unbounded = 2 * self._longest >= position.empty.bit_count()
        self._deep = unbounded and has_network(position.rules)
        if unbounded:
            cost = _STEADY_DRAW_PRICE * _SMALLEST_SLICE
            self._attempts += [_Attempt(claim, cost=cost) for claim in _DENIED]
        if self._deep:
            self._attempts += [_Attempt(claim, cost=_DEEP_FROM, deep=True) for claim in _DENIAL]

    @property
    def best(self) -> Move:
        """A move that keeps a proven value."""
        if self._best is not None:
            return self._best
        # Every move has the same value, so stop a fork if there is one.
        own, other = self._boards
        kernel, empty = self._workers.kernel, self._position.empty
        return moves_in(kernel.find_forks(other, own) & empty or empty)[0]

    @property
    def hopeful(self) -> bool:
        """Whether the search for a deep win looks like finding one."""
        return any(
            a.claim is Claim.WIN and 0 < a.difficulty < _HOPEFUL_ATTACK for a in self._attempts
        )

    def rules_out(self, claim: Claim) -> bool:
        return claim in self._denied

    def ignore(self, *claims: Claim) -> None:
        """Spend nothing more on these claims."""
        self._attempts = [attempt for attempt in self._attempts if attempt.claim not in claims]

    def assume(self, value: Value, best: Move | None) -> None:
        """Start from a value that is proven elsewhere."""
        if value.exact:
            self.value, self._best, self._attempts = value, best, []
        elif value.moves:
            self._record_win(
                Claim.WIN if value.result is Result.WIN else Claim.LOSS, value.moves, best
            )
            self._tighten()

    def recall(self) -> None:
        """Pick up a long win that an earlier search left in the table."""
        found = self._run(_Attempt(Claim.WIN, self._longest), _RECALL_NODES, None)
        if isinstance(found, Attack) and found.moves:
            self._record_win(Claim.WIN, found.moves, found.best)
            self._tighten()

    def advance(
        self, nodes: int = UNLIMITED, *, weak: bool = False, budget: Budget | None = None
    ) -> Value:
        """Work for about so many nodes; with `weak`, no further than the first proof."""
        try:
            self._work_until(self._spent + nodes, weak, budget)
        finally:
            self._workers.rest()
        return self.value

    def _work_until(self, end: int, weak: bool, budget: Budget | None) -> None:
        while self._attempts and self._spent < end and not (weak and self.value.proven):
            if self._spent and self._workers.is_spent(budget):
                break
            attempt = min(self._attempts, key=_COST)
            size = max(min(self._slice(attempt), end - self._spent), _SMALLEST_SLICE)
            if (found := self._run(attempt, size, budget)) is not None:
                self._record(attempt, found)
                self._tighten()
            for each in self._attempts if self._spent > _FALLING_FROM else [attempt]:
                each.cost = self._cost(each, self._eager and not weak)

    def _slice(self, attempt: _Attempt) -> int:
        if len(self._attempts) == 1:
            return UNLIMITED
        # An exact distance needs the full-width search whatever the others find.
        needed = self.value.proven and attempt.breadth == FULL_WIDTH
        return max(attempt.spent, _NEEDED_SLICE) if needed else attempt.spent // 2

    def _cost(self, attempt: _Attempt, exact: bool = False) -> float:
        if attempt.deep:
            price = 2 ** (
                (max(attempt.difficulty, _EASY_ATTACK) - _USUAL_ATTACK) / _ATTACK_DOUBLING
            )
            return _DEEP_FROM + price * attempt.spent
        if attempt.claim in _DENIED:
            least = _DOUBTFUL_PRICE if attempt.doubtful else _LATE_DRAW_PRICE
            fallen = _EARLY_DRAW_PRICE / max(self._spent / _FALLING_FROM, 1)
            price = max(fallen, least) if self._eager else _STEADY_DRAW_PRICE
        elif self.value.proven:
            price = _SHORTENING_PRICES[attempt.breadth]
        elif exact and attempt.breadth == FULL_WIDTH and attempt.moves <= _SHORT_WIN:
            price = _SHORT_WIN_PRICE
        else:
            outdone = self._deep and self._spent > (_FALLING_FROM if self._eager else _DEEP_FROM)
            price = (_OUTDONE_PRICES if outdone else _PRICES)[attempt.breadth]
        return price * (attempt.spent + _SMALLEST_SLICE)

    def _run(self, attempt: _Attempt, nodes: int, budget: Budget | None) -> _Answer | None:
        before = self._workers.nodes
        found = self._prove(attempt, nodes, budget)
        used = self._workers.nodes - before + 1
        attempt.spent += used
        self._spent += used
        return found

    def _prove(self, attempt: _Attempt, nodes: int, budget: Budget | None) -> _Answer | None:
        workers, (own, other) = self._workers, self._boards
        if attempt.claim in _DENIED:
            deny = workers.prove_no_win if attempt.claim is Claim.NO_WIN else workers.prove_no_loss
            limit = ANY_DIFFICULTY if attempt.doubtful else _DOUBTFUL
            return deny(own, other, limit, nodes=nodes, budget=budget, linger=self._eager)
        if attempt.deep:
            winning, limit = attempt.claim is Claim.WIN, attempt.difficulty + _DEEP_STEP
            return workers.prove_deeply(own, other, winning, limit, nodes=nodes, budget=budget)
        prove = workers.prove_win if attempt.claim is Claim.WIN else workers.prove_loss
        return prove(own, other, attempt.moves, attempt.breadth, nodes=nodes, budget=budget)

    def _record(self, attempt: _Attempt, found: _Answer) -> None:
        claim, full_width, best = attempt.claim, attempt.breadth == FULL_WIDTH, found.best
        if isinstance(found, Defence):
            if found.holds:
                self.deny(_DENIED[claim], best)
            elif found.moves:
                self._record_win(_DENIED[claim], found.moves, best)
            elif attempt.doubtful:
                self._attempts.remove(attempt)
            attempt.doubtful = True
        elif found.moves:
            self._record_win(claim, found.moves, best)
        elif isinstance(found, DeepAttack):
            attempt.difficulty = min(found.difficulty, _DOUBTFUL)
            if found.difficulty > _DOUBTFUL:
                self._attempts.remove(attempt)
        elif full_width and found.never and not self.value.proven:
            self.deny(claim, best)
        else:
            if full_width:
                self._too_few[claim] = attempt.moves
                if claim is Claim.LOSS:
                    self._longest_defence = best
            if found.never or attempt.moves >= self._longest:
                self._attempts.remove(attempt)
            step = 1 if full_width else 1 + attempt.moves // 8
            attempt.moves = min(attempt.moves + step, self._longest)

    def _record_win(self, claim: Claim, moves: int, best: Move | None) -> None:
        self.value = Value(Result.WIN if claim is Claim.WIN else Result.LOSS, moves)
        self._best, self._longest = best, moves - 1
        self._attempts = [a for a in self._attempts if a.claim is claim and not a.deep]
        for attempt in self._attempts:
            attempt.moves = min(attempt.moves, self._longest)
            attempt.cost = self._cost(attempt)

    def deny(self, claim: Claim, best: Move | None) -> None:
        """Take as proven that there is no win, or no loss if `best` is played."""
        self._denied.add(claim)
        self.ignore(claim, _DENIAL[claim])
        if claim is Claim.LOSS:
            self._best = best
        if len(self._denied) == len(_DENIAL):
            self.value = Value(Result.DRAW, exact=True)

    def _tighten(self) -> None:
        """Stop when there can be no win shorter than the known one."""
        if not self.value.moves:
            return
        claim = Claim.WIN if self.value.result is Result.WIN else Claim.LOSS
        # The kernels would have found a win in one before a win in two.
        if self._longest <= max(1, self._too_few[claim]):
            self.value, self._attempts = Value(self.value.result, self.value.moves, True), []
            if claim is Claim.LOSS and self._too_few[claim]:
                self._best = self._longest_defence


def informed_solver(
    workers: Workers, position: Position, look_up: Lookup, longest: int = MAX_MOVES
) -> Solver:
    """A solver that starts from the book's value."""
    solver = Solver(workers, position, longest)
    if known := look_up(position):
        solver.assume(*known)
    return solver


def solve_position(
    workers: Workers,
    position: Position,
    look_up: Lookup,
    longest: int,
    weak: bool,
    progress: Callable[[Solution], None] | None,
) -> tuple[Value, Move | None]:
    """Most positions take less time than making a `Solver`, so one kernel call tries first."""
    moves = min(longest, _FIRST_MOVES[0])
    value, best = (
        look_up(position)
        or workers.solve_short(*boards(position), moves, not weak, nodes=_NEEDED_SLICE)
        or (Value(), None)
    )
    if best is not None and (value.exact or (weak and value.proven)):
        return value, best
    solver = Solver(workers, position, longest)
    if value.proven:
        solver.assume(value, best)
    elif not workers.fresh:
        solver.recall()
    while (
        progress
        and solver._attempts
        and not workers.is_spent()
        and not (weak and solver.value.proven)
    ):
        value = solver.advance(20_000_000, weak=weak)
        best = solver.best if value.proven else None
        progress(Solution(value, best, workers.nodes, workers.budget.seconds))
    value = solver.advance(weak=weak)
    return value, solver.best if value.proven else None
