"""What one move does, by the rules alone, and the words for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce
from itertools import groupby, islice
from operator import or_

from ..core.move import Move, moves_in
from ..core.position import Position
from ..core.rules import Rules
from .threats import double_plans, final_threats, forcing_runs, forks, threats


class Idea(StrEnum):
    """The comment names the cells of a `Fact`."""

    WINS = "wins"  # the finished line
    FILLS_BOARD = "fills-board"
    MISSES_WIN = "misses-win"  # where the mover could have won at once
    BLOCKS = "blocks"  # the move itself
    LEAVES_THREAT = "leaves-threat"  # where the opponent now wins
    FORKS = "forks"  # the threats made, two or more
    FORCES = "forces"  # the one threat made
    STOPS_FORK = "stops-fork"  # the opponent's forks that are gone
    STOPS_RUN = "stops-run"  # the opponent's forcing moves in order, which no longer work
    LEAVES_FORK = "leaves-fork"  # the opponent's forks that remain
    LEAVES_RUN = "leaves-run"  # the opponent's forcing moves in order, the last a fork
    PREPARES_FORK = "prepares-fork"  # where the mover could fork next
    PREPARES_RUN = "prepares-run"  # forcing moves in order, the last a fork
    AIMS = "aims"  # where the mover could next prepare more forks than one stone stops
    BUILDS = "builds"  # the mover's stones that share an open line with the move
    OBSTRUCTS = "obstructs"  # the opponent's stones whose open line the move closes
    TAKES_SPACE = "takes-space"  # the other cells of the empty lines through the move
    ALLOWS = "allows"  # the reply that makes the move worse than the best one


_WORDS = {
    Idea.WINS: "completes the line {all}",
    Idea.FILLS_BOARD: "fills the board",
    Idea.MISSES_WIN: "misses the win at {any}",
    Idea.BLOCKS: "blocks the {three}",
    Idea.LEAVES_THREAT: "leaves the win at {any}",
    Idea.FORKS: "makes a fork: it threatens {all}, and only one can be blocked",
    Idea.FORCES: "makes a {three} and forces the block at {all}",
    Idea.STOPS_FORK: "stops the fork{s} at {all}",
    Idea.STOPS_RUN: "stops the run{each} {runs}",
    Idea.LEAVES_FORK: "leaves the fork at {any}",
    Idea.LEAVES_RUN: "leaves {a_run} in a fork: {runs}",
    Idea.PREPARES_FORK: "prepares a fork at {any}",
    Idea.PREPARES_RUN: "prepares {a_run} in a fork: {runs}",
    Idea.AIMS: "aims at {any}, which would prepare more forks than one stone can stop",
    Idea.BUILDS: "lines up with {all}",
    Idea.OBSTRUCTS: "closes a line through {all}",
}
_FAULTS = (Idea.MISSES_WIN, Idea.LEAVES_THREAT, Idea.LEAVES_FORK, Idea.LEAVES_RUN)
_HINTS = {
    Idea.WINS: "You can win at once",
    Idea.BLOCKS: "There is a {three} to block",
    Idea.FORKS: "Look for a fork: one move that makes two threats",
    Idea.FORCES: "Make a {three}, which forces the reply",
    Idea.STOPS_FORK: "Find the cell that stops it",
    Idea.STOPS_RUN: "Your opponent threatens a run of {three}s that ends in a fork",
    Idea.PREPARES_FORK: "Look for a quiet move that prepares a fork",
    Idea.PREPARES_RUN: "Look for a quiet move that prepares a run of {three}s",
    Idea.AIMS: "Look for a quiet move from which you can go on in two directions",
    Idea.BUILDS: "Build on your own stones, where there is room for a line",
    Idea.OBSTRUCTS: "Get in the way of your opponent's stones",
}


@dataclass(frozen=True)
class Fact:
    """`threats` are those of the fork in which a run ends."""

    idea: Idea
    cells: tuple[Move, ...] = ()
    threats: tuple[Move, ...] = ()


@dataclass(frozen=True)
class ExplainedMove:
    """A move from `position`, with what it does."""

    position: Position
    move: Move
    facts: tuple[Fact, ...]

    def __str__(self) -> str:
        return f"{self.move} {self.reason}"

    @property
    def after(self) -> Position:
        return self.position.play(self.move)

    @property
    def reason(self) -> str:
        """The facts in words, to follow the move: `makes a three and forces the block at c4`."""
        text, previous = "", None
        for idea, facts in groupby(self.facts, lambda fact: fact.idea):
            if previous is Idea.ALLOWS:
                text += "; by itself it "
            elif previous in _FAULTS and idea not in _FAULTS:
                text += ", though it "
            elif previous:
                text += ", but " if idea in _FAULTS and previous not in _FAULTS else ", and "
            text += self._words(idea, [*facts])
            previous = idea
        return text

    @property
    def hint(self) -> str:
        """The kind of idea, without the cell. A fork that the mover faces comes first."""
        position = self.position
        sides = position.rules, position.opponent, position.mover
        hints = (_HINTS[fact.idea] for fact in self.facts if fact.idea in _HINTS)
        hint = next(hints, "Take open space").format(three=_three(position.rules))
        if self.after.winner:
            return hint
        if wins := threats(*sides).bit_count():
            return hint if wins == 1 else "Your opponent has a fork: you can block only one threat"
        if not forks(*sides):
            return hint
        if self.facts[0].idea is Idea.FORKS:
            return f"{hint}. Be quick, for your opponent threatens a fork too"
        return f"Your opponent threatens a fork. {hint}"

    def _words(self, idea: Idea, facts: list[Fact]) -> str:
        rules, cells = self.position.rules, facts[0].cells
        if idea is Idea.ALLOWS:
            return f"allows {cells[0]}, which {describe(self.after, cells[0]).reason}"
        if idea is Idea.TAKES_SPACE:
            if not (lines := len(_open_lines(rules, self.move, self.position.opponent))):
                return "only waits: no line through it is open to either side"
            return f"takes open space, on {lines} line{'s' if lines > 1 else ''} that held no stone"
        three, several = _three(rules), len(facts) > 1
        return _WORDS[idea].format(
            three=three,
            all=listed(cells),
            s="s" if len(cells) > 1 else "",
            any=listed(cells, "or"),
            each="s" if several else "",
            a_run=f"two runs of {three}s that end" if several else f"a run of {three}s that ends",
            runs=(" and " if idea is Idea.STOPS_RUN else ", or ").join(map(_run_words, facts)),
        )


def _run_words(run: Fact) -> str:
    moves = ", ".join(map(str, run.cells))
    return f"{moves} (threatening {listed(run.threats)})" if run.threats else moves


def listed(cells: Sequence[Move], conjunction: str = "and") -> str:
    """`c4`, `c4 and d4`, or `c4, d4 and e4`."""
    *others, last = [*map(str, cells)] or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def describe(position: Position, move: Move) -> ExplainedMove:
    return ExplainedMove(position, move, tuple(_facts(position, move)))


def set_apart(step: ExplainedMove, best: Move, reply: Move | None) -> ExplainedMove:
    """A move that is worse than `best`, with the difference as its first fact.

    That is a fault that `best` does not have, or else the `reply` that it allows.
    """
    shared = {fact.idea for fact in describe(step.position, best).facts}
    faults = [fact for fact in step.facts if fact.idea in _FAULTS and fact.idea not in shared]
    if faults:
        return replace(step, facts=(*faults, *(f for f in step.facts if f not in faults)))
    if reply is None:
        return step
    if [fact.idea for fact in describe(step.after, reply).facts] == [Idea.BLOCKS]:
        return step  # its own reason says that it forces the block
    return replace(step, facts=(Fact(Idea.ALLOWS, (reply,)), *step.facts))


def _three(rules: Rules) -> str:
    """The name of a line that lacks one stone."""
    return {3: "two", 4: "three", 5: "four"}[rules.k]


def _fact(idea: Idea, cells: int) -> Iterator[Fact]:
    if cells:
        yield Fact(idea, tuple(moves_in(cells)))


def _facts(position: Position, move: Move) -> Iterator[Fact]:
    """The most urgent first. Once a threat is on the board, nothing slower matters."""
    after, rules = position.play(move), position.rules
    if after.is_over:
        yield Fact(
            Idea.WINS if after.winner else Idea.FILLS_BOARD, (*moves_in(after.winning_line),)
        )
        return
    before, own, other = position.mover, after.opponent, position.opponent
    blocked = threats(rules, other, before) & 1 << move
    yield from _fact(Idea.BLOCKS, blocked)
    missed, left = threats(rules, before, other), threats(rules, other, own)
    if missed or left:
        yield from _fact(Idea.MISSES_WIN, missed)
        yield from _fact(Idea.LEAVES_THREAT, left)
    elif made := threats(rules, own, other):
        yield from _fact(Idea.FORKS if made.bit_count() > 1 else Idea.FORCES, made)
    else:
        plans = [*_plans(rules, move, before, other)]
        if not blocked and all(fact.idea in _FAULTS for fact in plans):
            plans = plans or [*_aims(rules, move, before, other)]
            yield from islice(_neighbours(rules, move, before, other), 1 if plans else 2)
        yield from plans


def _plans(rules: Rules, move: Move, before: int, other: int) -> Iterator[Fact]:
    own = before | 1 << move
    left = forks(rules, other, own)
    if not threats(rules, other, before):
        feared = forks(rules, other, before)
        yield from _fact(Idea.STOPS_FORK, feared & ~left)
        for run in () if feared else forcing_runs(rules, other, before):
            if not final_threats(rules, other, own, run):
                yield Fact(Idea.STOPS_RUN, run)
    if left:
        yield from _fact(Idea.LEAVES_FORK, left)
    elif runs := _runs(Idea.LEAVES_RUN, rules, other, own):
        yield from runs
    elif prepared := forks(rules, own, other):
        yield from _fact(Idea.PREPARES_FORK, prepared & ~forks(rules, before, other))
    else:
        runs = _runs(Idea.PREPARES_RUN, rules, own, other)
        if not all(final_threats(rules, before, other, run.cells) for run in runs):
            yield from runs


def _aims(rules: Rules, move: Move, before: int, other: int) -> Iterator[Fact]:
    own = before | 1 << move
    if not forks(rules, own, other):
        near = reduce(or_, _open_lines(rules, move, other), 0) & ~own
        aims = double_plans(rules, own, other, near)
        yield from _fact(Idea.AIMS, aims & ~double_plans(rules, before, other, aims))


def _runs(idea: Idea, rules: Rules, own: int, other: int) -> list[Fact]:
    return [
        Fact(idea, run, tuple(moves_in(final_threats(rules, own, other, run))))
        for run in forcing_runs(rules, own, other)
    ]


def _open_lines(rules: Rules, move: Move, blockers: int) -> list[int]:
    return [window for window in rules.windows if window >> move & 1 and not window & blockers]


def _neighbours(rules: Rules, move: Move, own: int, other: int) -> Iterator[Fact]:
    """At least one fact, so that no move is left without a reason."""
    ours, theirs = (reduce(or_, _open_lines(rules, move, side), 0) for side in (other, own))
    yield from _fact(Idea.BUILDS, ours & own)
    yield from _fact(Idea.OBSTRUCTS, theirs & other)
    if not (ours & own or theirs & other):
        yield Fact(Idea.TAKES_SPACE, tuple(moves_in(ours & ~(1 << move))))
