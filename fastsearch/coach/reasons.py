"""What one move does, by the rules alone, and the words for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from ..move import Move, moves_in
from ..position import Position
from ..rules import Rules
from .threats import forcing_run, forks, threats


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
    LEAVES_FORK = "leaves-fork"  # the opponent's forks that remain
    LEAVES_RUN = "leaves-run"  # the opponent's forcing moves in order, the last a fork
    PREPARES_FORK = "prepares-fork"  # where the mover could fork next
    PREPARES_RUN = "prepares-run"  # forcing moves in order, the last a fork
    BUILDS = "builds"  # the mover's stones that share an open line with the move
    OBSTRUCTS = "obstructs"  # the opponent's stones whose open line the move closes


_WORDS = {
    Idea.WINS: "completes the line {all}",
    Idea.FILLS_BOARD: "fills the board",
    Idea.MISSES_WIN: "misses the win at {any}",
    Idea.BLOCKS: "blocks the {three}",
    Idea.LEAVES_THREAT: "leaves the win at {any}",
    Idea.FORKS: "makes a fork: it threatens {all}, and only one can be blocked",
    Idea.FORCES: "makes a {three} and forces the block at {all}",
    Idea.STOPS_FORK: "stops the fork{s} at {all}",
    Idea.LEAVES_FORK: "leaves the fork at {any}",
    Idea.LEAVES_RUN: "leaves a run of {three}s that ends in a fork: {run}",
    Idea.PREPARES_FORK: "prepares a fork at {any}",
    Idea.PREPARES_RUN: "prepares a run of {three}s that ends in a fork: {run}",
    Idea.BUILDS: "lines up with {all}",
    Idea.OBSTRUCTS: "closes a line through {all}",
}
_FAULTS = (Idea.MISSES_WIN, Idea.LEAVES_THREAT, Idea.LEAVES_FORK, Idea.LEAVES_RUN)
_HINTS = {
    Idea.WINS: "You can win at once",
    Idea.BLOCKS: "There is a {three} to block",
    Idea.FORKS: "Look for a fork: one move that makes two threats",
    Idea.FORCES: "Make a {three}, which forces the reply",
    Idea.STOPS_FORK: "Your opponent threatens a fork",
    Idea.PREPARES_FORK: "Look for a quiet move that prepares a fork",
    Idea.PREPARES_RUN: "Look for a quiet move that prepares a run of {three}s",
    Idea.BUILDS: "Build on your own stones, where there is room for a line",
    Idea.OBSTRUCTS: "Get in the way of your opponent's stones",
}


@dataclass(frozen=True)
class Fact:
    idea: Idea
    cells: tuple[Move, ...] = ()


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
        text = ""
        for fact in self.facts:
            if text:
                turns = fact.idea in _FAULTS and self.facts[0].idea not in _FAULTS
                text += ", but " if turns and ", but " not in text else ", and "
            text += _WORDS[fact.idea].format(
                three=_three(self.position.rules),
                all=listed(fact.cells),
                s="s" * (len(fact.cells) > 1),
                any=listed(fact.cells, "or"),
                run=", ".join(map(str, fact.cells)),
            )
        if text:
            return text
        windows = (window for window in self.position.rules.windows if window >> self.move & 1)
        lines = sum(not window & self.position.opponent for window in windows)
        return f"is a quiet move, on {lines or 'no'} open line{'s' * (lines != 1)}"

    @property
    def hint(self) -> str:
        """The kind of idea, without the cell."""
        hints = (_HINTS[fact.idea] for fact in self.facts if fact.idea in _HINTS)
        return next(hints, "Take open space").format(three=_three(self.position.rules))


def listed(cells: Sequence[Move], conjunction: str = "and") -> str:
    """`c4`, `c4 and d4`, or `c4, d4 and e4`."""
    *others, last = [*map(str, cells)] or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def describe(position: Position, move: Move) -> ExplainedMove:
    return ExplainedMove(position, move, tuple(_facts(position, move)))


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
            yield from islice(_neighbours(rules, move, before, other), 2 - len(plans))
        yield from plans


def _plans(rules: Rules, move: Move, before: int, other: int) -> Iterator[Fact]:
    own = before | 1 << move
    left = forks(rules, other, own)
    if not threats(rules, other, before):
        yield from _fact(Idea.STOPS_FORK, forks(rules, other, before) & ~left)
    if left:
        yield from _fact(Idea.LEAVES_FORK, left)
    elif run := forcing_run(rules, other, own):
        yield Fact(Idea.LEAVES_RUN, run)
    elif prepared := forks(rules, own, other):
        yield from _fact(Idea.PREPARES_FORK, prepared & ~forks(rules, before, other))
    elif (run := forcing_run(rules, own, other)) and run != forcing_run(rules, before, other):
        yield Fact(Idea.PREPARES_RUN, run)


def _neighbours(rules: Rules, move: Move, own: int, other: int) -> Iterator[Fact]:
    for idea, stones, blockers in ((Idea.BUILDS, own, other), (Idea.OBSTRUCTS, other, own)):
        near = 0
        for window in rules.windows:
            if window >> move & 1 and not window & blockers:
                near |= window & stones
        yield from _fact(idea, near)
