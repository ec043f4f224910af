"""The provers, behind one interface. Each asks whether one side wins, and can be resumed.

A run that uses up its nodes is repeated later, and the table restores its progress.
"""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

from ..kernel.abi.context_words import ANY_LENGTH, DOUBLING, FULL_WIDTH, HOPELESS
from ..runtime.team import Turn
from ..runtime.workers import Workers
from .book import moves_that_cannot_win
from .proven import Proven

SMALLEST_SLICE = 2000
NEEDED_SLICE = 50_000
BREADTHS = 0, 1, FULL_WIDTH
FIRST_MOVES = 8, 8, 4  # the longest win first looked for, at each breadth
FIRST_DEFENCE = 20 * DOUBLING  # the difficulty that the draw prover starts from
_HOPELESS_ATTACK = 100 * DOUBLING
_ATTACK_STEP = 24  # of difficulty, between looks at the price


class Inquiry(NamedTuple):
    """What a position's provers share. It looks for wins of at most `longest` moves."""

    workers: Workers
    boards: tuple[int, int]
    proven: Proven
    longest: int
    eager: bool  # to prove a draw, as in a solve; play has more to gain from wins
    deep: bool  # whether deep wins are looked for


class Prover(ABC):
    """Asks whether the side to move wins, or with `winning` false whether it loses."""

    def __init__(self, inquiry: Inquiry, winning: bool) -> None:
        self.winning = winning
        self.spent = 0
        self.last_price = 0.0
        self._inquiry, self._parameters = inquiry, inquiry.workers.parameters
        self._given_up = False

    @abstractmethod
    def run(self, turn: Turn) -> Proven | None:
        """What it has found. A run that is stopped finds nothing."""

    @abstractmethod
    def price(self, spent: int, exact: bool) -> float:
        """Of a node, once all the provers have `spent` so many. `exact` wants the distance too."""

    @property
    def cost(self) -> float:
        return self.last_price * (self.spent + SMALLEST_SLICE)

    def prepare(self, spent: int, exact: bool) -> None:
        """Catch up with what is proven, before the next turn is given out."""
        self.last_price = self.price(spent, exact)

    def is_wanted(self) -> bool:
        proven = self._inquiry.proven
        return not (self._given_up or proven.value.proven or proven.rules_out(self.winning))

    def next_slice(self) -> int:
        return self.spent // 2

    def _longest(self) -> int:
        """The most moves of a win that would be news."""
        return min(self._inquiry.longest, (self._inquiry.proven.value.moves or 99) - 1)


class BoundedProver(Prover):
    """Looks for a win within more and more moves. At full width, a failure is a proof too."""

    def __init__(self, inquiry: Inquiry, winning: bool, width: int) -> None:
        super().__init__(inquiry, winning)
        self._width, self._full = width, BREADTHS[width] == FULL_WIDTH
        self._moves = FIRST_MOVES[width]
        self._forecast = 0.0  # of the nodes that it will have spent when this length fails

    def is_wanted(self) -> bool:
        proven = self._inquiry.proven
        done = self._full and proven.too_few(self.winning) >= self._longest()
        return not (done or self._given_up or proven.value.exact or proven.rules_out(self.winning))

    def run(self, turn: Turn) -> Proven | None:
        workers, boards, proven, *_ = self._inquiry
        winning, least = self.winning, proven.too_few(self.winning) + 1
        moves = min(max(self._moves, least), self._longest())
        if self._full and proven.value.proven and self._inquiry.deep:
            moves += (self._longest() - moves) % 2  # every other length, up to the one that decides
        breadth = BREADTHS[self._width]
        if winning:
            found = workers.prove_win(*boards, moves, breadth, ruled_out=self._ruled_out(), **turn)
        else:
            found = workers.prove_loss(*boards, moves, breadth, **turn)
        if found is None:
            return None
        if found.moves:
            return Proven.by_attack(winning, found.moves, found.best)
        self._given_up = found.never or moves >= self._longest()
        self._moves = moves + (1 if self._full else 1 + moves // 8)
        if not self._full:
            return None
        self._forecast = self._parameters.length_growth * self.spent
        if found.never and not proven.value.proven:
            return Proven(best=found.best, cannot_win=winning, cannot_lose=not winning)
        if winning:
            return Proven(too_few_to_win=moves)
        return Proven(too_few_to_lose=moves, longest_defence=found.best)

    def _ruled_out(self) -> int:
        """The first moves that need no search. Only a win's distance is worth the look-ups."""
        proven = self._inquiry.proven
        if proven.in_book and proven.value.proven:
            return moves_that_cannot_win(*self._inquiry.boards)
        return 0

    def price(self, spent: int, exact: bool) -> float:
        inquiry, parameters = self._inquiry, self._parameters
        if not inquiry.proven.value.proven:
            outdone = inquiry.deep and not (exact and spent < parameters.head_start)
            return math.inf if outdone else parameters.bounded_prices[self._width]
        price = parameters.distance_prices[self._width]
        if not inquiry.deep:
            return price
        if not self._full:
            return math.inf
        # A shorter win would make this length needless, so its work is charged in advance.
        return price * max(self._forecast / (self.spent + 1), 1)

    def next_slice(self) -> int:
        # An exact distance needs the full-width search, whatever the others find.
        if self._full and self._inquiry.proven.value.proven:
            return max(self.spent, NEEDED_SLICE)
        return super().next_slice()


class DrawProver(Prover):
    """Proves that there is no such win. It tries every defence, so its failure proves one."""

    difficulty = 0  # that it has reached. While a defence holds, it hardly rises

    def run(self, turn: Turn) -> Proven | None:
        workers, boards, *_ = self._inquiry
        deny = workers.prove_no_win if self.winning else workers.prove_no_loss
        limit = max(self.difficulty * 9 // 8, FIRST_DEFENCE)
        found = deny(*boards, limit, **turn)
        if found is None:
            return None
        if found.holds:
            return Proven(best=found.best, cannot_win=self.winning, cannot_lose=not self.winning)
        self.difficulty, self._given_up = found.difficulty, found.difficulty >= HOPELESS
        return Proven.decided(self.winning, found.moves, found.best) if found.moves else None

    def price(self, spent: int, exact: bool) -> float:
        return 1 if self._inquiry.eager else self._parameters.draw_price_in_play


class DeepProver(Prover):
    """Follows the attacks that look easiest. A failure proves nothing."""

    def __init__(self, inquiry: Inquiry, winning: bool) -> None:
        super().__init__(inquiry, winning)
        self.difficulty = 0  # that it has reached
        self._moves = ANY_LENGTH

    def run(self, turn: Turn) -> Proven | None:
        workers, boards, *_ = self._inquiry
        limit = self.difficulty + _ATTACK_STEP
        found = workers.prove_deeply(*boards, self.winning, limit, moves=self._moves, **turn)
        if found and found.strategy:
            return Proven.decided(self.winning, *found.strategy[:2], found.strategy)
        if found:
            self.difficulty = found.difficulty
        return None


class FirstWinProver(DeepProver):
    """Looks for a deep win of any length, until the result is known."""

    def __init__(self, inquiry: Inquiry, defence: DrawProver) -> None:
        super().__init__(inquiry, defence.winning)
        self._defence = defence

    def is_wanted(self) -> bool:
        return self.difficulty <= _HOPELESS_ATTACK and super().is_wanted()

    def price(self, spent: int, exact: bool) -> float:
        parameters, defence = self._parameters, max(self._defence.difficulty, FIRST_DEFENCE)
        if exact and spent < parameters.head_start:
            return parameters.late_attack_price
        doublings = (self.difficulty - parameters.usual_attack) / parameters.attack_doubling
        price = min(max(2**doublings, parameters.least_attack_price), parameters.most_attack_price)
        doubt = (defence / parameters.usual_defence) ** parameters.defence_power
        return float(price / min(doubt, parameters.most_doubt))


class ShorterWinProver(DeepProver):
    """Once a win is proven, looks for one that takes a move less."""

    def is_wanted(self) -> bool:
        proven = self._inquiry.proven
        return not (proven.value.exact or proven.rules_out(self.winning))

    def prepare(self, spent: int, exact: bool) -> None:
        if self._moves != self._longest():  # a new question
            self._moves, self.difficulty, self.spent = self._longest(), 0, 0
        super().prepare(spent, exact)

    def price(self, spent: int, exact: bool) -> float:
        if not self._inquiry.proven.value.proven:
            return math.inf
        parameters = self._parameters
        if self._moves < parameters.shortened_from or self.difficulty > _HOPELESS_ATTACK:
            return math.inf
        # A shorter win usually turns up early, so the full-width search gets ever more of the work.
        return parameters.shortening_price + self.spent / parameters.shortening_nodes
