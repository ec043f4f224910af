"""Why a position or a move wins, loses or draws. Every statement is a rule's or a proof's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from time import perf_counter

from ..core.move import Move
from ..core.position import Position, Side
from ..core.values import Limits, Result, Solution, Value
from ..engine.engine import Engine
from ..engine.runtime.budget import Stop
from ..records.record import Record, as_record
from .attack import PairingStrategy, play_out
from .hints import natural_move
from .judging import ReviewedMove, after_move, final_value, is_worse
from .reasons import ExplainedMove, describe, set_apart
from .review import mistake_to_retry
from .story import Story
from .threats import threats

MOST_DEFENCES = 6
_LAST_NODES = 300_000  # for each move of a line once time is up: the table holds most of it


@dataclass(frozen=True)
class FailedDefence:
    """A losing move, its value to the defender, and the line that beats it, itself first."""

    value: Value
    line: tuple[ExplainedMove, ...]


@dataclass(frozen=True)
class Defences:
    """In the lost `position`, every move but those `tried` loses in at most `others` moves."""

    position: Position
    tried: tuple[FailedDefence, ...]
    others: int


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
    stone. In a draw it plays out the attack of `attacker` up to the `pairings`, and `tempting` is
    the likeliest way to lose on the way. `is_best_play` says that each later move is proven to be
    a best one. `is_complete` is false if time ran out before all was proven.
    """

    position: Position
    move: Move | None
    solution: Solution
    value: Value
    line: tuple[ExplainedMove, ...]
    is_best_play: bool = True
    defences: Defences | None = None
    holds: Holds | None = None
    pairings: tuple[PairingStrategy, ...] = ()
    is_complete: bool = True
    attacker: Side | None = None
    tempting: FailedDefence | None = None

    @property
    def best(self) -> Move | None:
        return self.solution.best

    def _repr_svg_(self) -> str:
        story = Story(self)
        frame = story.summary()
        return frame.svg(story.x_side, frame.words)


def explain_position(
    engine: Engine,
    position: Position,
    seconds: float,
    move: Move | None = None,
    stop: Stop | None = None,
) -> Explanation:
    """Explain the position, or `move` in it, in about `seconds`."""
    return _Explainer(engine, seconds, stop).explain(position, move)


def explain_game(
    engine: Engine,
    game: Record | Position,
    seconds: float,
    move: Move | None = None,
    stop: Stop | None = None,
    loser: Side | None = None,
) -> Explanation:
    """As `explain_position`, but a move that was played is explained as the board then stood.

    A lost game is explained by the loser's decisive mistake; give the `loser` if it resigned.
    Without such a mistake, a game that was played to its end is explained by its last move.
    """
    position = (record := as_record(game)).position
    if position.winner:
        loser = position.turn
    if move is None and position.history:
        each = seconds / len(position.history)
        if loser and (mistake := mistake_to_retry(engine, record, loser, each, stop)):
            move = mistake.move
        elif position.is_over:
            move = position.history[-1]
    while move in position.history:
        position = position.undo()
    position.require_unfinished()
    return explain_position(engine, position, seconds, move, stop)


class _Explainer:
    """Asks the engine for proofs, within one allowance of time."""

    def __init__(self, engine: Engine, seconds: float, stop: Stop | None) -> None:
        self._engine, self._stop, self._seconds = engine, stop, seconds
        self._began, self._nodes = perf_counter(), 0
        self._was_exact = True  # of every value along the lines so far

    def explain(self, position: Position, move: Move | None) -> Explanation:
        solution = proof = self._prove(position, 0.6 if move is None else 0.3)
        found, subject = Explanation(position, move, solution, solution.value, ()), position
        if move is not None:
            subject = position.play(move)
            found, proof = self._with_move(found, move)
        if subject.is_over or not found.value.proven:
            found = replace(found, is_complete=found.value.proven)
        elif found.value.result is Result.DRAW:
            found = self._with_attack(found, subject, proof)
        else:
            found = self._with_win(found, subject, proof)
        best = found.line[0].move if move is None and found.line else found.best
        if best is not None and found.line and is_worse(found.value, found.solution.value):
            first, *rest = found.line
            first = set_apart(first, best, rest[0].move if rest else None)
            found = replace(found, line=(first, *rest))
        seconds = perf_counter() - self._began
        return replace(found, solution=Solution(found.solution.value, best, self._nodes, seconds))

    def _with_move(self, found: Explanation, move: Move) -> tuple[Explanation, Solution]:
        """The line begins with `move`. The solution is that of the position after it."""
        step = describe(found.position, move)
        proof = self._prove(step.after, 0.6)
        judged = ReviewedMove(
            found.position, move, found.value, proof.value.before_move(), found.best
        ).reconciled()
        if judged.after.proven and after_move(judged.after) != proof.value:
            proof = replace(proof, value=after_move(judged.after), best=None)
        solution = replace(found.solution, value=judged.before, best=judged.best)
        return replace(found, solution=solution, value=judged.after, line=(step,)), proof

    def _with_win(self, found: Explanation, subject: Position, proof: Solution) -> Explanation:
        line = [*self._line(subject, proof.value, proof.best)]
        is_complete = bool(line) and line[-1].after.is_over
        found = replace(found, line=(*found.line, *line), is_best_play=self._was_exact)
        if crossroads := _first_choice(line, proof.value):
            found = replace(found, defences=self._defences(crossroads))
            is_complete = is_complete and found.defences is not None
        return replace(found, is_complete=is_complete)

    def _with_attack(self, found: Explanation, subject: Position, proof: Solution) -> Explanation:
        best = self._prove_weakly(subject, None).best if proof.best is None else proof.best
        if best is None:
            return replace(found, is_complete=False)
        attack = play_out(subject, best, self._prove_weakly)
        tempting = self._refuted(attack.mistake) if attack.mistake else None
        holds = self._holds(subject, {best, attack.line[0].move})
        return replace(
            found,
            line=(*found.line, *attack.line),
            holds=holds,
            pairings=attack.pairings,
            is_complete=bool(attack.pairings) and not holds.unproven,
            attacker=attack.attacker,
            tempting=tempting,
        )

    def _refuted(self, mistake: ExplainedMove) -> FailedDefence | None:
        proof = self._solve(mistake.after, Limits(nodes=_LAST_NODES))
        if proof.value.result is not Result.WIN:
            return None
        line = self._line(mistake.after, proof.value, proof.best)
        return FailedDefence(proof.value.before_move(), (mistake, *line))

    def _prove_weakly(self, position: Position, nodes: int | None) -> Solution:
        """A short search is made even once time is up, so that a line comes to its end."""
        if nodes is not None and nodes <= _LAST_NODES:
            return self._solve(position, Limits(nodes=nodes), weak=True)
        found = self._solve(position, Limits(nodes=_LAST_NODES), weak=True)
        if found.value.proven:
            return found
        limits = self._share(1) if nodes is None else replace(self._share(0.25), nodes=nodes)
        return self._solve(position, limits, weak=True)

    def _share(self, share: float, depth: int | None = None) -> Limits:
        """So much of the time that is left."""
        return Limits(share * max(0.0, self._began + self._seconds - perf_counter()), depth)

    def _prove(self, position: Position, share: float) -> Solution:
        if position.is_over:
            return Solution(final_value(position), None, 0, 0)
        if (found := self._solve(position, self._share(share))).best is None:
            return found
        return replace(found, best=natural_move(self._engine, position, found.value, found.best))

    def _solve(self, position: Position, limits: Limits, weak: bool = False) -> Solution:
        found = self._engine.solve(position, limits, weak=weak, stop=self._stop)
        self._nodes += found.nodes
        return found

    def _each_move(self, position: Position, weak: bool) -> Mapping[Move, Value]:
        *_, last = self._engine.analyze(position, self._share(1), self._stop, weak=weak)
        self._nodes += last.nodes
        return last.moves

    def _line(self, position: Position, value: Value, best: Move | None) -> Iterator[ExplainedMove]:
        """Best play from a won or lost position, to the winning stone."""
        while not position.is_over:
            if best is None:
                value, best = self._confirm(position, value)
            if best is None:
                return
            self._was_exact &= value.exact
            yield (step := describe(position, best))
            position, value, best = step.after, after_move(value), None

    def _confirm(self, position: Position, known: Value) -> tuple[Value, Move | None]:
        """A move that is proven to keep a value that is `known`, and the value as it then is."""
        depth = known.plies and abs(known.plies)
        weak = known.exact and known.result is not Result.LOSS  # any win as fast is exact
        found = self._solve(position, self._share(1 if known.exact else 0.2, depth), weak)
        if weak and (found.value.moves or 0) > (known.moves or 0):
            weak = False  # an earlier search has left a slower win, which is a first proof too
            found = self._solve(position, self._share(1, depth))
        if not (found.value.exact or (weak and found.value.proven)):
            retried = self._solve(position, Limits(nodes=_LAST_NODES, depth=depth), weak)
            found = retried if retried.value.proven else found
        if not found.value.proven:
            found = self._solve(position, self._share(1, depth), weak=True)
        if found.best is None or (found.value.moves or 0) > (known.moves or 0):
            return known, None
        value = known if weak else found.value
        return value, natural_move(self._engine, position, value, found.best)

    def _holds(self, position: Position, known: set[Move]) -> Holds:
        values = dict(self._each_move(position, weak=True))
        values.update(dict.fromkeys(known, Value(Result.DRAW)))
        draw, lose, unproven = (
            tuple(move for move in position.legal_moves() if values[move].result is result)
            for result in (Result.DRAW, Result.LOSS, Result.UNKNOWN)
        )
        return Holds(position, draw, lose, unproven)

    def _defences(self, position: Position) -> Defences | None:
        """The few moves that hold out longer than the rest; None if time runs out."""
        values = self._each_move(position, weak=False)
        if not all(value.proven for value in values.values()):
            return None
        longest = sorted(values, key=lambda move: (-values[move].rank, move))
        others = values[longest[: MOST_DEFENCES + 1][-1]].moves or 0
        tried = tuple(
            FailedDefence(values[move], tuple(self._line(position, values[move], move)))
            for move in longest
            if (values[move].moves or 0) > others
        )
        return Defences(position, tried, others)


def _first_choice(line: list[ExplainedMove], value: Value) -> Position | None:
    """Where the loser first has no threat to block. `value` is that of the line's first mover."""
    for step in line[value.result is Result.WIN :: 2]:
        if not threats(step.position.rules, step.position.opponent, step.position.mover):
            return step.position
    return None
