"""Grading one program. The work can stop between games, and go on in another process."""

import math
import statistics
import time
from dataclasses import replace
from functools import partial
from typing import Self

from ..arena.checking import learn_dialogue
from ..arena.entrant import Console, Entrant
from ..core.move import Move
from ..core.position import Position
from ..core.rules import FOUR
from ..core.values import Limits
from ..engine.engine import Engine
from ..programs.console.learning import PATIENCE
from ..programs.console.session import Session
from ..programs.troubles import ForfeitError, KilledError
from .agenda import USUAL_GAME, Agenda
from .bad_input import all_probes
from .grade import Grade, untried
from .partner import Goal, Plan
from .requirements import Status, untested
from .sight import plies_seen, within_reach
from .starving import fair_trials, is_starved, sight
from .strength import measure_strength
from .timing import seconds_told
from .trial import Trial
from .verdicts import Findings

LIMIT = 5.0  # seconds for a move, as the assignment has it
_FULL_GAME = 32  # moves of the program
_LONGEST_SITTING = 72  # times `LIMIT` or a longer time, after which only the rules are still tried


class Examination:
    """A console program is offered `seconds` a move, and held to `limit` if it asks for none.

    It has its `grade` once there is no game left to play.
    """

    def __init__(self, entrant: Entrant, seconds: float, limit: float = LIMIT) -> None:
        assert isinstance(entrant.kind, Console)
        self.entrant, self.seconds, self.limit = entrant, seconds, limit
        self.trials: list[Trial] = []
        self.grade: Grade | None = None
        self._program = entrant.kind
        self._thought = 0.0  # for a move, while its dialogue was learned
        self._deadline = math.inf
        self._calm = False  # whether it now has a core to itself
        self._cut_short = False  # by a machine that was too slow, or killed it again and again

    def sit(self, thought: float = math.inf) -> Self:
        """Play games, but none that would take the program past so many seconds of `thought`."""
        self._deadline = time.monotonic() + _LONGEST_SITTING * max(LIMIT, self.seconds)
        engine = _engine()
        try:
            self._learn()
            while plan := self._agenda().next_plan():
                moves = _FULL_GAME if plan.goal is Goal.FILL else USUAL_GAME
                if self._found.thought + moves * self.pace > thought:
                    return self
                if not self._play(plan, engine):
                    break
        except ForfeitError as error:  # it could not be started
            self.grade = untried(self.entrant.name, str(error))
        else:
            self.grade = self._graded(engine)
        return self

    @property
    def is_spoilt(self) -> bool:
        """Whether something would count against it that a busy machine may have caused."""
        timing = self._found.timing
        return bool(timing and timing.doubtful) or self._was_starved()

    def resit(self) -> Self:
        """Try again what `is_spoilt`, now that the program can have a core to itself."""
        self._calm, self._deadline = True, math.inf
        if (timing := self._found.timing) and timing.doubtful:
            worst = max(timing.doubtful, key=lambda reply: reply.seconds)
            plan = next(trial.plan for trial in self.trials if worst in trial.replies)
            self._play(replace(plan, probes=(), only_timed=True), _engine())
        self.trials = fair_trials(self.trials, self.seconds)
        return self.sit()

    @property
    def pace(self) -> float:
        """The seconds that one of its moves usually takes."""
        moves = self._found.moves
        return statistics.median(reply.seconds for reply in moves) if moves else self._thought

    def _learn(self) -> None:
        if self._program.unknown:
            timed = replace(self.entrant, limits=Limits(time=self.seconds))
            checked = learn_dialogue(timed, Position())
            assert isinstance(checked.entrant.kind, Console)
            self._program = checked.entrant.kind
            self._thought = checked.lesson.thought if checked.lesson else 0.0

    @property
    def _found(self) -> Findings:
        return Findings(self.trials, self.seconds, self.limit, self._program.obstacle)

    def _agenda(self) -> Agenda:
        """Even a starved miss ends the tries at its depth, until they can be made in calm."""
        excused = [trial for trial in self.trials if self._calm and not trial.calm]
        seen = sight(self.trials, self.seconds, excused)
        return Agenda(self._found, seen, all_probes(self._program.dialogue), self.pace)

    def _play(self, plan: Plan, engine: Engine) -> bool:
        """A game in which the program is killed is played again, once. False if that is in vain."""
        for last_try in False, True:
            self.trials.append(trial := Trial(plan, self._calm))
            if self._is_out_of_time(trial):
                return True
            with self._session() as session:
                first = session.start(trial.side, self.seconds, self.entrant.startup)
                trial.play(session, first, partial(self._choose, trial, engine))
            trial.judge(engine)
            never_ran = isinstance(first.error, KilledError) and not last_try
            if not (session.killed or never_ran):
                return True
            self.trials.pop()
        self._cut_short = True
        return False

    def _session(self) -> Session:
        program = self._program
        told = (seconds_told(each, "", self.seconds) or 0.0 for each in program.dialogue.questions)
        longest = max(self.seconds, min(30.0, max(told, default=0.0)))
        patience = max(PATIENCE + 2 * longest, 2 * self._thought, self.limit + 1)
        patience += self.entrant.grace or 0
        return Session(program.command, program.dialogue, FOUR, patience, doubt=longest + 1)

    def _choose(self, trial: Trial, engine: Engine, position: Position) -> Move | None:
        """The person's move, or None to leave the game."""
        trial.judge(engine)
        if self._is_out_of_time(trial) or not (plan := self._agenda().going_on(trial, engine)):
            return None
        return plan.choose(position, engine)

    def _is_out_of_time(self, trial: Trial) -> bool:
        optional = trial.plan.goal in (Goal.OFFER, Goal.FILL) and trial is not self.trials[0]
        late = optional and time.monotonic() > self._deadline
        self._cut_short |= late
        return late

    def _was_starved(self) -> bool:
        """Whether it broke off a game when starved, or only then missed what limits its sight."""
        fair, harsh = (sight(self.trials, self.seconds, each) for each in (self.trials, []))
        broke_off = fair_trials(self.trials, self.seconds) != self.trials
        return broke_off or within_reach(fair) != within_reach(harsh)

    def _graded(self, engine: Engine) -> Grade:
        found = replace(self._found, trials=fair_trials(self.trials, self.seconds))
        verdicts, timing = found.verdicts(), found.timing
        if verdicts["ends-draw"].result is Status.UNTESTED and self._agenda().is_too_slow:
            verdicts["ends-draw"] = untested("it thinks too long for a game of 64 moves")
        fair = (reply for reply in found.moves if not is_starved(reply, self.seconds))
        moves = [(reply.position, reply.move) for reply in fair if reply.position and reply.move]
        seen = sight(self.trials, self.seconds, excused=self.trials)
        return Grade(
            self.entrant.name,
            verdicts,
            measure_strength(moves, engine),
            [str(trial.position) for trial in found.trials if trial.moves],
            self._cut_short or bool(timing and timing.is_unsettled) or self._was_starved(),
            seen,
            plies_seen(seen),
        )


def _engine() -> Engine:
    return Engine(hash_mb=16, seed=0, book=False)
