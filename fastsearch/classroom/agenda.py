"""Which games to play against a program, given those so far: the most telling first."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ..core.move import Move
from ..core.position import Position, Side
from ..core.values import Result
from ..engine.engine import Engine
from .bad_input import Probe
from .lines import (
    COLUMNS,
    DIAGONAL,
    FALLING,
    LAST_IN_COLUMN,
    LAST_IN_ROW,
    RISING,
    ROWS,
    STRAIGHT,
    Lines,
)
from .partner import Goal, Plan
from .requirements import Status
from .sight import DEPTHS, ENOUGH, ends_in, within_reach
from .strength import Chances
from .trial import Ending, Trial
from .verdicts import Findings

USUAL_GAME = 6  # moves of the program
_LONG_GAME = 20  # stones
_LEAST_MOVES = 26  # in which to show how far it sees, however long they take
_STARTS = tuple(Move.at(*cell) for cell in ((5, 2), (3, 3), (2, 5), (4, 1)))
_NEAR_THE_CORNER = tuple(Move.at(*cell) for cell in ((5, 5), (6, 6), (4, 5), (5, 4)))
_CORNER = Move.at(7, 7)
# Seconds for a move.
_INSTANT = 0.3  # so that further games cost little
_SLOW = 2.0  # times those offered: it gets the fewest games that can tell
_TOO_SLOW = 6.5  # for more than the rules to be tried, since a full board takes 32 moves
# Times the seconds offered: when all its moves add up to this, such games are left out.
_FOR_OFFERS, _FOR_OTHER_LINES = 42, 56


@dataclass(frozen=True)
class Agenda:
    """`pace` is the seconds that the program takes for a move, and `probes` all its bad input."""

    found: Findings
    sight: dict[int, Chances]
    probes: tuple[Probe, ...]
    pace: float

    @property
    def is_slow(self) -> bool:
        return self.pace > _SLOW * max(self.found.seconds, 1)

    @property
    def is_too_slow(self) -> bool:
        own = [reply.own_seconds for reply in self.found.moves]
        return bool(own) and statistics.median(own) > max(_TOO_SLOW, self.found.seconds + 1.5)

    def next_plan(self) -> Plan | None:
        played = {trial.plan for trial in self.found.trials}
        return next((plan for plan in self._wishes() if plan not in played), None)

    def going_on(self, trial: Trial, engine: Engine) -> Plan | None:
        """The plan for the next move of `trial`, or None if it has no more to show."""
        plan, position = trial.plan, trial.position
        if plan.only_timed:
            timing = self.found.timing
            return None if len(trial.moves) >= USUAL_GAME or (timing and timing.late) else plan
        if trial is self.found.ended(*Ending, side=trial.side)[0]:
            return self._to_the_end(plan, position)
        if plan.goal is Goal.OFFER:
            lost = self.is_slow and plan.depth > 3 and ends_in(position, Result.LOSS, 2, engine)
            return plan if self._goes_on_offering(plan, position) and not lost else None
        if plan.goal is Goal.BUILD and (plan.probes or plan.aim):
            seen = not plan.aim or self.has_seen(plan.aim)
            done = seen and len(trial.probes) == len(plan.probes) and plan not in self._repeats()
            return None if done or position.stones >= _LONG_GAME else plan
        return plan

    def _to_the_end(self, plan: Plan, position: Position) -> Plan:
        """The first game on each side is played out."""
        # A weak program needs longer to win, which has to be seen only once.
        if position.stones >= _LONG_GAME and (self.found.won(own=True) or self.is_slow):
            return Plan(plan.side, Goal.WIN)
        if plan.goal is Goal.OFFER and not self._goes_on_offering(plan, position):
            return Plan(plan.side)
        return plan

    def _goes_on_offering(self, plan: Plan, position: Position) -> bool:
        longest = 2 * USUAL_GAME
        if plan.depth % 2 and not self.is_slow:
            longest = 2 * _LONG_GAME  # some take long to build what can be turned into a win
        return position.stones < longest and self._has_time and self.lacks_chances(plan.depth)

    def _repeats(self) -> list[Plan]:
        """The games that broke off after bad input, without it: was that the cause?"""
        return [replace(trial.plan, probes=()) for trial in self.found.trials if trial.doubted]

    def lacks_chances(self, depth: int) -> bool:
        """Most are needed at the deepest level that it may yet show."""
        reach = within_reach(self.sight)
        if any(self.sight[deeper].taken >= ENOUGH for deeper in reach[depth:]):
            wanted = ENOUGH if self.pace < _INSTANT else 1
        else:
            wanted = ENOUGH if self.is_slow else 2 * ENOUGH
        return depth in reach and self.sight[depth].taken < wanted

    def has_seen(self, diagonals: Lines) -> bool:
        return bool(self.found.ended(Ending.DIAGONAL) or self.found.diagonals_passed(diagonals))

    @property
    def untried_probes(self) -> tuple[Probe, ...]:
        tried = {probe for trial in self.found.trials for probe in trial.probes}
        return tuple(probe for probe in self.probes if probe not in tried)

    @cached_property
    def side(self) -> Side:
        """The program's side in further games: second if it can, so that the person leads."""

        def reach(side: Side) -> int:
            return max((t.position.stones for t in self.found.ended(*Ending, side=side)), default=0)

        works = self.found.ended(Ending.WHOLE, Ending.DIAGONAL, side=Side.SECOND)
        return Side.SECOND if works or reach(Side.SECOND) >= reach(Side.FIRST) else Side.FIRST

    def _wishes(self) -> Iterator[Plan]:
        """Every game that would show something new, whether or not it has been tried."""
        found = self.found
        yield Plan(Side.FIRST, Goal.OFFER, depth=DEPTHS[-1])
        if found.who_question or not found.trials[0].moves:
            yield Plan(Side.SECOND, Goal.WIN)
        yield from self._repeats()
        silent = [trial for trial in found.ended(Ending.SILENT) if not trial.doubted]
        if not found.moves or len(silent) > 1:
            return
        if not self.is_too_slow:
            yield from self._offers()
        yield from self._rules()
        if not self.is_slow and self._has_thought_less(_FOR_OTHER_LINES):
            yield from self._other_lines()
        if not self.is_too_slow:
            yield from self._full_boards()

    def _has_thought_less(self, times: float) -> bool:
        return self.found.thought < times * max(self.found.seconds, 1)

    @property
    def _has_time(self) -> bool:
        """For more chances to be offered."""
        return len(self.found.moves) < _LEAST_MOVES or self._has_thought_less(_FOR_OFFERS)

    @property
    def _tries(self) -> range:
        """The seeds of the games for one purpose."""
        return range(2 if self.is_slow else 4)

    @property
    def _false_lines(self) -> Lines:
        """Those that must be stopped too, as the program would end the game on them."""
        return DIAGONAL if self.found.ended(Ending.DIAGONAL) else frozenset()

    def _offers(self) -> Iterator[Plan]:
        """The deepest first, but a depth waits its turn after a game that gave no such chance."""

        def barren_games(depth: int) -> int:
            games = (trial for trial in self.found.trials if trial.plan.depth == depth)
            return sum(all(chance.depth != depth for chance, _ in t.chances) for t in games)

        wanted = filter(self.lacks_chances, reversed(DEPTHS)) if self._has_time else ()
        for depth in sorted(wanted, key=barren_games):
            for seed in range(1, 2 * len(self._tries) + 1):
                yield Plan(self.side, Goal.OFFER, blocks=self._false_lines, depth=depth, seed=seed)

    def _rules(self) -> Iterator[Plan]:
        found, side = self.found, self.side
        if self.untried_probes or not self.has_seen(DIAGONAL):
            aim = frozenset() if self.has_seen(DIAGONAL) else DIAGONAL
            blocks = STRAIGHT | self._false_lines
            for seed in self._tries:
                start, probes = _STARTS[seed], self.untried_probes
                yield Plan(side, Goal.BUILD, aim, blocks, start=start, seed=seed, probes=probes)
        if not found.won(own=False):
            for seed in self._tries:
                yield Plan(side, Goal.WIN, STRAIGHT, start=_STARTS[seed], seed=seed)
        if not found.won(own=True):
            for seed in self._tries:
                yield Plan(side, blocks=self._false_lines, seed=seed)
        for stopped in found.ended(Ending.DIAGONAL)[:2]:  # would it have stopped there anyway?
            stones, side = stopped.position.stones, stopped.side
            longer = [t for t in found.ended(Ending.WHOLE, side=side) if t.position.stones > stones]
            if not (longer or found.ended(Ending.BROKEN, side=side)):
                for seed in self._tries:
                    yield Plan(side, blocks=DIAGONAL, seed=seed)

    def _other_lines(self) -> Iterator[Plan]:
        """A program may know lines of only one direction, or none at the edge."""
        found, side = self.found, self.side
        own, others = found.lines_won(own=True), found.lines_won(own=False)
        for lines, across in (ROWS, COLUMNS), (COLUMNS, ROWS):
            if not lines & others:
                yield Plan(side, Goal.WIN, lines)
            if not lines & own:
                yield Plan(side, blocks=across | self._false_lines, start=_CORNER)
        for lines in FALLING, RISING:
            if not self.has_seen(lines):
                yield Plan(side, Goal.BUILD, lines)
        for lines in LAST_IN_ROW, LAST_IN_COLUMN:
            if not lines & (own | others):
                for seed, start in enumerate(_NEAR_THE_CORNER):
                    yield Plan(side, Goal.WIN, lines, start=start, seed=seed)

    def _full_boards(self) -> Iterator[Plan]:
        if self.found.ends_draw().result is Status.UNTESTED:
            for seed in self._tries:
                yield Plan(self.side, Goal.FILL, blocks=self._false_lines, seed=seed)
        # The other side makes the last move of such a game.
        if self.pace < _INSTANT and self.found.ended(Ending.WHOLE, side=self.side.other):
            yield Plan(self.side.other, Goal.FILL, blocks=self._false_lines)
