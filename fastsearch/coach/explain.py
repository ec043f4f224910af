"""Why a position or a move wins, loses or draws. Every statement is a rule's or a proof's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TYPE_CHECKING

from ..move import Move, moves_in
from ..position import Position, Side
from ..values import Limits, Result, Solution, Value
from .reasons import Step, describe
from .threats import Pair, find_pairing, forks, threats

if TYPE_CHECKING:
    from ..engine import Engine

MOST_DEFENCES = 6
_FIRST_NODES = 5000  # for each move of a position; it grows until all are proven
_LAST_NODES = 300_000  # for each move of a line once time is up: the table holds most of it
_WON, _DRAWN = Value(Result.WIN, 1, exact=True), Value(Result.DRAW, exact=True)


@dataclass(frozen=True)
class Defence:
    """A losing move, its value to the defender, and the line that beats it, itself first."""

    value: Value
    line: tuple[Step, ...]


@dataclass(frozen=True)
class Defences:
    """In the lost `position`, every move but those `tried` loses in at most `others` moves."""

    position: Position
    tried: tuple[Defence, ...]
    others: int


@dataclass(frozen=True)
class Pairing:
    """From `position` on, `side` cannot lose if it answers each cell of a pair with the other."""

    position: Position
    side: Side
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class Holds:
    """The moves of the drawn `position`, by what is proven of them."""

    position: Position
    draw: tuple[Move, ...]
    lose: tuple[Move, ...]
    unproven: tuple[Move, ...]


@dataclass(frozen=True)
class Explanation:
    """`solution` is the position's. `value` is that of `move` if one was asked about.

    `line` starts with that move, or with the best. After a win or a loss it runs to the winning
    stone unless time ran out. `is_best_play` says that each later move is proven to be a best one.
    """

    position: Position
    move: Move | None
    solution: Solution
    value: Value
    line: tuple[Step, ...]
    is_best_play: bool = True
    defences: Defences | None = None
    holds: Holds | None = None
    pairings: tuple[Pairing, ...] = ()

    @property
    def best(self) -> Move | None:
        return self.solution.best


def explain_position(
    engine: "Engine", position: Position, seconds: float, move: Move | None = None
) -> Explanation:
    """Explain the position, or `move` in it, in about `seconds`."""
    subject = position if move is None else position.play(move)
    prover = _Prover(engine, seconds)
    solution = proof = prover.solve(position, share=0.6 if move is None else 0.3)
    value = solution.value
    if solution.best is not None:
        solution = replace(solution, best=best_move(position, value, solution.best))
    first: tuple[Step, ...] = ()
    if move is not None:
        first = (describe(position, move),)
        if subject.is_over:
            return Explanation(position, move, solution, _WON if subject.winner else _DRAWN, first)
        proof = prover.solve(subject, share=0.6)
        value = proof.value.before_move()
    line = (*first, *prover.line(subject, proof))
    found = Explanation(position, move, solution, value, line, prover.was_exact)
    if proof.value.result is Result.DRAW and proof.best is not None:
        pairings = tuple(_pairings(subject, proof.best))
        found = replace(found, pairings=pairings, holds=prover.holds(subject, proof.best))
    elif value.moves and (crossroads := _first_choice(line[len(first) :], proof.value)):
        found = replace(found, defences=prover.defences(crossroads))
    return replace(found, solution=replace(solution, nodes=prover.nodes, seconds=prover.seconds))


def resisting_move(position: Position, longest: Move) -> Move:
    """A natural defence for a side that loses in 1 or 2, where many moves last as long."""
    rules, own, other = position.rules, position.mover, position.opponent
    if cells := threats(rules, other, own):
        return moves_in(cells)[0]
    return min(
        moves_in(forks(rules, other, own)),
        key=lambda move: forks(rules, other, own | 1 << move).bit_count(),
        default=longest,
    )


def best_move(position: Position, value: Value, best: Move) -> Move:
    """The solver's `best`, or an equal move that makes more sense to a person."""
    hopeless = value.result is Result.LOSS and value.moves in (1, 2)
    return resisting_move(position, best) if hopeless else best


class _Prover:
    """The engine's proofs, within one allowance of time."""

    def __init__(self, engine: "Engine", seconds: float) -> None:
        self._engine = engine
        self._began = perf_counter()
        self._allowed = seconds
        self.nodes = 0
        self.was_exact = True  # of every value along the lines so far

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began

    @property
    def _left(self) -> float:
        return max(0.0, self._allowed - self.seconds)

    def _ask(self, position: Position, limits: Limits, weak: bool = False) -> Solution:
        solution = self._engine.solve(position, limits, weak=weak)
        self.nodes += solution.nodes
        return solution

    def solve(self, position: Position, share: float) -> Solution:
        return self._ask(position, Limits(time=share * self._left))

    def line(self, position: Position, proof: Solution) -> Iterator[Step]:
        """Best play from a proven position: to the end of a win, or one move of a draw."""
        value, best = proof.value, proof.best
        while best is not None:
            self.was_exact &= value.exact
            yield (step := describe(position, best_move(position, value, best)))
            if (position := step.after).is_over or not value.moves:
                return
            if value.result is Result.WIN:
                expected = Value(Result.LOSS, value.moves - 1, value.exact)
            else:
                expected = Value(Result.WIN, value.moves, value.exact)
            value, best = self._confirm(position, expected)

    def _confirm(self, position: Position, expected: Value) -> tuple[Value, Move | None]:
        """A best move where the value is known. Any win as fast as an exact one is exact."""
        depth = abs(expected.plies or 0)
        weak = expected.exact and expected.result is Result.WIN
        share = 1 if expected.exact else 0.2
        found = self._ask(position, Limits(time=share * self._left, depth=depth), weak)
        if not (found.value.exact or (weak and found.value.proven)):
            retried = self._ask(position, Limits(nodes=_LAST_NODES, depth=depth), weak)
            found = retried if retried.value.proven else found
        if not found.value.proven:
            found = self._ask(position, Limits(time=self._left, depth=depth), weak=True)
        as_fast = weak and found.value.moves == expected.moves
        return expected if as_fast else found.value, found.best

    def _each_move(self, position: Position, weak: bool) -> dict[Move, Solution]:
        """What the opponent gets after each move, for as many as there is time to prove."""
        found: dict[Move, Solution] = {}
        waiting, nodes = position.legal_moves(), _FIRST_NODES
        while waiting and self._left:
            for move in waiting.copy():
                if (after := position.play(move)).is_over:
                    solution = Solution(_DRAWN, None, 0, 0)  # a win would have been the value
                else:
                    solution = self._ask(after, Limits(time=self._left, nodes=nodes), weak)
                if solution.value.proven:
                    found[move] = solution
                    if weak or solution.value.exact:
                        waiting.remove(move)
            nodes *= 4
        return found

    def holds(self, position: Position, best: Move) -> Holds:
        results = {m: s.value.result for m, s in self._each_move(position, weak=True).items()}
        results[best] = Result.DRAW
        draw, lose, unproven = (
            tuple(move for move in position.legal_moves() if results.get(move) is result)
            for result in (Result.DRAW, Result.WIN, None)
        )
        return Holds(position, draw, lose, unproven)

    def defences(self, position: Position) -> Defences | None:
        """The few moves that hold out longer than the rest; None if time runs out."""
        wins = self._each_move(position, weak=False)
        if len(wins) < position.empty.bit_count():
            return None
        lengths = {move: win.value.moves or 0 for move, win in wins.items()}
        longest = sorted(lengths, key=lambda move: (-lengths[move], move))
        others = lengths[longest[: MOST_DEFENCES + 1][-1]]
        tried = tuple(
            Defence(
                wins[move].value.before_move(),
                (describe(position, move), *self.line(position.play(move), wins[move])),
            )
            for move in longest
            if lengths[move] > others
        )
        return Defences(position, tried, others)


def _first_choice(line: tuple[Step, ...], value: Value) -> Position | None:
    """Where the loser first has no threat to block. `value` is that of the line's first mover."""
    for step in line[value.result is Result.WIN :: 2]:
        if not threats(step.position.rules, step.position.opponent, step.position.mover):
            return step.position
    return None


def _pairings(position: Position, best: Move) -> Iterator[Pairing]:
    """A pairing for each side that has one now, or for the side to move after `best`."""
    rules, after = position.rules, position.play(best)
    if (pairs := find_pairing(rules, position.opponent, position.mover)) is not None:
        yield Pairing(position, position.turn, pairs)
    elif (pairs := find_pairing(rules, after.mover, after.opponent)) is not None:
        yield Pairing(after, position.turn, pairs)
    if (pairs := find_pairing(rules, position.mover, position.opponent)) is not None:
        yield Pairing(position, position.turn.other, pairs)
