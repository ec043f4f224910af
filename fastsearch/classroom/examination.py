"""Grading one program: the fewest games that try every requirement, and more if it is quick."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from ..arena.checking import learn_dialogue
from ..arena.entrant import Console, Entrant
from ..core.move import Move
from ..core.position import Position, Side
from ..core.values import Limits
from ..engine.engine import Engine
from ..programs.console.learning import PATIENCE
from ..programs.troubles import ForfeitError
from .conversation import Conversation
from .partner import COLUMNS, DIAGONAL, FALLING, RISING, ROWS, STRAIGHT, Lines, Plan
from .requirements import REQUIREMENTS, Assessment, Status
from .strength import Strength, measure_strength
from .trial import PROBES, Ending, Trial
from .verdicts import Findings, seconds_told

_TRIES = 4  # games for one purpose
_LONG_GAME = 16  # stones, after which the person plays to win
_MOST_THOUGHT = 30  # times the time for a move, after which no further game is begun
_STARTS = tuple(Move.at(*cell) for cell in ((5, 2), (3, 3), (2, 5), (4, 1)))
_CORNER = Move.at(7, 7)


@dataclass(frozen=True)
class Grade:
    """`games` has the moves of each trial. It is `disturbed` if the machine spoilt the timing."""

    name: str
    requirements: dict[str, Assessment]
    strength: Strength = field(default_factory=Strength)
    games: list[str] = field(default_factory=list)
    disturbed: bool = False

    def marked(self, mark: Status) -> list[str]:
        return [key for key, verdict in self.requirements.items() if verdict.result is mark]


def untried(name: str, reason: str) -> Grade:
    return Grade(name, dict.fromkeys(REQUIREMENTS, Assessment(Status.UNTESTED, reason)))


def examine(entrant: Entrant, seconds: float) -> Grade:
    """Try a console program against the assignment, offering it `seconds` a move."""
    examination = _Examination(entrant, seconds)
    try:
        examination.run()
    except ForfeitError as error:  # it could not be started
        return untried(entrant.name, str(error))
    findings = examination.findings
    moves = [(r.before, r.move) for r in findings.moves if r.before and r.move is not None]
    return Grade(
        entrant.name,
        findings.verdicts(),
        measure_strength(moves, examination.engine),
        [str(trial.position) for trial in findings.trials if trial.position.stones],
        findings.disturbed,
    )


def retime(entrant: Entrant, seconds: float, grade: Grade) -> Grade:
    """A `disturbed` grade with its timing from one more game, for when the machine is quieter."""
    examination = _Examination(entrant, seconds)
    moves_first = grade.requirements["plays-first"].result is Status.PASS
    examination.play(Plan(Side.FIRST if moves_first else Side.SECOND))
    timing = {"keeps-time": examination.findings.verdicts()["keeps-time"]}
    disturbed = timing["keeps-time"].result is Status.UNTESTED
    return replace(grade, requirements=grade.requirements | timing, disturbed=disturbed)


class _Examination:
    def __init__(self, entrant: Entrant, seconds: float) -> None:
        timed = replace(entrant, limits=Limits(time=seconds))
        program = learn_dialogue(timed, Position()).entrant.kind
        assert isinstance(program, Console)
        self._program, self._startup = program, entrant.startup
        self._trials: list[Trial] = []
        self.findings = Findings(self._trials, seconds, program.obstacle)
        self.engine = Engine(hash_mb=16, seed=0)
        self._pace = max(seconds, 1.0)
        told = [seconds_told(each, seconds) or 0.0 for each in program.dialogue.questions]
        self._patience = PATIENCE + (entrant.grace or 0) + 2 * min(30.0, max([seconds, *told]))

    def run(self) -> None:
        found = self.findings
        self.play(Plan(Side.FIRST))
        if found.who_question or not found.moves:
            self.play(Plan(Side.SECOND, wins=True))
        self._until(
            lambda: self._has_seen(DIAGONAL) and not self._probes(),
            lambda n: Plan(self._side, DIAGONAL, start=_STARTS[n % _TRIES], seed=n),
            len(PROBES),
        )
        self._until(lambda: found.lines_ended(own=False), self._winning)
        self._until(lambda: found.lines_ended(own=True), lambda n: self._yielding(self._side, n))
        for side in Side:
            self._finish(side)
        for plan in self._further_plans():
            thought = sum(reply.seconds for reply in found.moves)
            if self._is_slow() or thought > _MOST_THOUGHT * self._pace or not self._is_playable():
                break
            self.play(plan)

    def _finish(self, side: Side) -> None:
        """Play again on a side whose games all ended at a diagonal."""
        found = self.findings
        self._until(
            lambda: (
                not found.on(side, Ending.DIAGONAL) or found.on(side, Ending.WHOLE, Ending.BROKEN)
            ),
            lambda n: replace(self._yielding(side, n), wins=n % 2 == 1),
        )

    def _further_plans(self) -> Iterator[Plan]:
        """A program may break in a long game, or know lines of only one direction."""
        found = self.findings
        if found.on(Side.FIRST, Ending.WHOLE):
            yield Plan(Side.FIRST, blocks=STRAIGHT)
        for lines, other in ((ROWS, COLUMNS), (COLUMNS, ROWS)):
            # A line from the corner has one end, so it also calls for a block.
            edge = frozenset(line for line in lines if line >> _CORNER & 1)
            blocks = other if found.lines_ended(own=True) == other else frozenset()
            yield Plan(self._side, edge, blocks, start=_CORNER)
            if found.lines_ended(own=False) == other:
                yield Plan(self._side, lines, wins=True)
        for lines in (FALLING, RISING):
            if not self._has_seen(lines):
                yield Plan(self._side, lines, seed=_TRIES)
        if not any(t.position.stones >= _LONG_GAME for t in found.on(Side.SECOND, Ending.WHOLE)):
            yield Plan(self._side, blocks=STRAIGHT, seed=1)

    def _until(
        self, done: Callable[[], object], plan: Callable[[int], Plan], more: int = 0
    ) -> None:
        """A game that bad input has cut short does not count, `more` times."""
        tries = 2 if self._is_slow() else _TRIES
        for number in range(tries + more):
            if done() or not (tries and self._is_playable()):
                return
            trial = self.play(plan(number), self._probes())
            if trial.probes and trial.ending in (Ending.BROKEN, Ending.SILENT):
                self.play(plan(number))  # was it the bad input?
            tries -= trial.ending is not Ending.REFUTED

    def _winning(self, number: int) -> Plan:
        return Plan(self._side, STRAIGHT if number else frozenset(), wins=True, seed=number)

    def _yielding(self, side: Side, number: int) -> Plan:
        counts_diagonals = any(trial.ending is Ending.DIAGONAL for trial in self._trials)
        return Plan(side, blocks=DIAGONAL if counts_diagonals else frozenset(), seed=number + 1)

    def play(self, plan: Plan, probes: tuple[str, ...] = ()) -> Trial:
        def choose(position: Position) -> Move:
            # A weak program needs longer to win, which has to be seen once.
            hurried = position.stones >= _LONG_GAME and (has_won or self._is_slow())
            return (Plan(plan.side, wins=True) if hurried else plan).choose(position, self.engine)

        has_won = bool(self.findings.lines_ended(own=True))
        self._trials.append(trial := Trial(plan.side))
        talk = Conversation(self._program.command, self._program.dialogue, self._patience)
        try:
            opening = talk.start(trial.position, plan.side, self.findings.seconds, self._startup)
            trial.play(talk, opening, choose, probes)
        finally:
            talk.terminal.close()
        return trial

    @property
    def _side(self) -> Side:
        """The program's side in further games: second if it can, so that the person leads."""

        def reach(side: Side) -> int:
            return max((t.position.stones for t in self.findings.on(side, *Ending)), default=0)

        works = self.findings.on(Side.SECOND, Ending.WHOLE, Ending.DIAGONAL)
        return Side.SECOND if works or reach(Side.SECOND) >= reach(Side.FIRST) else Side.FIRST

    def _probes(self) -> tuple[str, ...]:
        return tuple(key for key in PROBES if not any(key in t.probes for t in self._trials))

    def _has_seen(self, lines: Lines) -> bool:
        counted = any(trial.ending is Ending.DIAGONAL for trial in self._trials)
        return counted or bool(self.findings.diagonals_passed(lines))

    def _is_playable(self) -> bool:
        """Whether it has ever moved, and has not kept the grader waiting in vain too often."""
        silent = [t for t in self._trials if t.ending is Ending.SILENT and not t.probes]
        return bool(self.findings.moves) and len(silent) < 2

    def _is_slow(self) -> bool:
        return statistics.mean([r.seconds for r in self.findings.moves] or [0]) > 2 * self._pace
