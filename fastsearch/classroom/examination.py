"""Grading one program. The work can stop between games, and go on in another process."""

import math
import statistics
import time
from dataclasses import dataclass, field, replace
from functools import partial

from ..arena.checking import learn_dialogue
from ..arena.entrant import Console, Entrant
from ..core.move import Move
from ..core.position import Position
from ..core.rules import FOUR
from ..core.values import Limits, Result
from ..engine.engine import Engine
from ..programs.console.learning import PATIENCE
from ..programs.console.reply import Reply
from ..programs.console.session import Session
from ..programs.troubles import ForfeitError, KilledError
from .agenda import Agenda
from .bad_input import all_probes
from .grade import Grade, untried
from .lines import DIAGONAL
from .partner import Goal, Plan
from .requirements import Status, untested
from .sight import Chance, by_depth, ends_in, judge_chance, plies_seen, within_reach
from .strength import measure_strength
from .timing import seconds_told
from .trial import Ending, Trial
from .verdicts import Findings

LIMIT = 5.0  # seconds for a move, as the assignment has it
_USUAL_GAME, _FULL_GAME = 6, 32  # moves of the program
_LONG_GAME = 20  # stones
_LONGEST_SITTING = 360.0  # seconds, after which no game is played that the rules can do without
_FAIR_SHARE = 1 / 3  # of the time offered, which a move must really have had to count against it


@dataclass
class Examination:
    """A console program is offered `seconds` a move, and held to `limit` if it asks for none."""

    entrant: Entrant
    seconds: float
    limit: float = LIMIT
    trials: list[Trial] = field(default_factory=list)
    grade: Grade | None = None  # once there is no game left to play
    _program: Console | None = None
    _thought: float = 0.0  # for a move, while its dialogue was learned
    _calm_from: int | None = None  # the first trial that had a core to itself
    _cut_short: bool = False  # by a machine that was too slow, or killed it again and again

    def sit(self, thought: float = math.inf) -> "Examination":
        """Play games, but none that would take the program past so many seconds of `thought`."""
        engine, deadline = _engine(), time.monotonic() + _LONGEST_SITTING * max(1, self.seconds / 5)
        try:
            self._learn()
            while plan := self._agenda().next_plan():
                moves = _FULL_GAME if plan.goal is Goal.FILL else _USUAL_GAME
                spent = sum(reply.seconds for reply in self._found.moves)
                if spent + moves * self.pace > thought:
                    return self
                if not self._play(plan, engine, deadline):
                    break
        except ForfeitError as error:  # it could not be started
            self.grade = untried(self.entrant.name, str(error))
        else:
            self.grade = self._graded(engine)
        return self

    @property
    def is_spoilt(self) -> bool:
        """Whether something counts against it that a busy machine may have caused."""
        timing = self._found.timing
        return bool(
            (timing and timing.doubtful) or self._starved_trials() or self._starved_misses()
        )

    def resit(self) -> "Examination":
        """Try again what `is_spoilt`, now that the program can have a core to itself."""
        timing = self._found.timing
        starved = self._starved_trials()
        self.trials = [trial for trial in self.trials if all(trial is not s for s in starved)]
        self._calm_from = len(self.trials)
        if timing and timing.doubtful:
            worst = max(timing.doubtful, key=lambda reply: reply.seconds)
            for trial in [t for t in self.trials if any(worst is r for r in t.replies)]:
                self._play(replace(trial.plan, probes=()), _engine(), math.inf, timed=True)
        return self.sit()

    def _learn(self) -> None:
        if not self._program:
            timed = replace(self.entrant, limits=Limits(time=self.seconds))
            checked = learn_dialogue(timed, Position())
            assert isinstance(checked.entrant.kind, Console)
            self._program = checked.entrant.kind
            self._thought = checked.lesson.thought if checked.lesson else 0.0

    @property
    def _found(self) -> Findings:
        obstacle = self._program.obstacle if self._program else None
        return Findings(self.trials, self.seconds, self.limit, obstacle)

    @property
    def pace(self) -> float:
        """The seconds that a move takes on a machine that does nothing else, at the least."""
        own = [reply.own_seconds for reply in self._found.moves]
        return max(self._thought, statistics.mean(own) if own else 0.0)

    def _agenda(self) -> Agenda:
        """Until it is calm, even a starved program's miss is taken as a hint of what to try."""
        assert self._program
        sight = by_depth(self._chances(doubtful_from=self._calm_from or 0))
        return Agenda(self._found, sight, all_probes(self._program.dialogue), self.pace)

    def _play(self, plan: Plan, engine: Engine, deadline: float, timed: bool = False) -> bool:
        """A game in which the program is killed is played again, once. False if that is in vain."""
        assert self._program
        for last_try in False, True:
            self.trials.append(trial := Trial(plan))
            choose = partial(self._choose, trial, engine, deadline, timed)
            with self._session(self._program) as session:
                first = session.start(plan.side, self.seconds, self.entrant.startup)
                trial.play(session, first, choose)
            self._judge(trial, engine)
            never_ran = isinstance(first.error, KilledError) and not last_try
            if not (session.killed or never_ran):
                return True
            self.trials.pop()
        self._cut_short = True
        return False

    def _session(self, program: Console) -> Session:
        told = (seconds_told(each, "", self.seconds) or 0.0 for each in program.dialogue.questions)
        longest = max(self.seconds, min(30.0, max(told, default=0.0)))
        patience = max(PATIENCE + 2 * longest, 2 * self._thought, self.limit + 1)
        patience += self.entrant.grace or 0
        return Session(program.command, program.dialogue, FOUR, patience, doubt=longest + 1)

    def _choose(
        self, trial: Trial, engine: Engine, deadline: float, timed: bool, position: Position
    ) -> Move | None:
        """The person's move, or None to leave a game that has no more to show."""
        self._judge(trial, engine)
        plan, agenda = trial.plan, self._agenda()
        if timed and self._is_timed(trial):
            return None
        if self._is_needed_whole(trial):
            # A weak program needs longer to win, which has to be seen only once.
            if position.stones >= _LONG_GAME and (agenda.found.won(own=True) or agenda.is_slow):
                plan = Plan(plan.side, Goal.WIN)
            elif plan.goal is Goal.OFFER and not agenda.lacks_chances(plan.depth):
                plan = Plan(plan.side, blocks=plan.blocks)
        elif plan.goal in (Goal.OFFER, Goal.FILL) and time.monotonic() > deadline:
            self._cut_short = True
            return None
        elif _has_shown_all(trial, agenda, engine):
            return None
        return plan.choose(position, engine)

    def _is_timed(self, trial: Trial) -> bool:
        timing = self._found.timing
        return len(trial.moves) >= _USUAL_GAME or bool(timing and timing.late)

    def _is_needed_whole(self, trial: Trial) -> bool:
        """Whether it is the first game on its side."""
        return next(each for each in self.trials if each.side is trial.side) is trial

    def _judge(self, trial: Trial, engine: Engine) -> None:
        """Add the chances in its latest moves."""
        for reply in trial.moves[trial.judged :]:
            assert reply.position and reply.move
            if chance := judge_chance(reply.position, reply.move, engine):
                trial.chances.append((chance, reply))
        trial.judged = len(trial.moves)

    def _is_starved(self, reply: Reply) -> bool:
        """Whether a program that thinks by the clock may have had too little time to think."""
        used_its_time = reply.seconds > max(self.seconds / 2, 0.3)
        return used_its_time and reply.own_seconds < min(self.seconds, reply.seconds) * _FAIR_SHARE

    def _starved_trials(self) -> list[Trial]:
        broken = self._found.ended(Ending.BROKEN, Ending.NEARLY_FULL)
        return [trial for trial in broken if self._is_starved(trial.replies[-1])]

    def _starved_misses(self) -> bool:
        """Whether it may see further, if it does not miss again what it missed when starved."""
        fair, harsh = (by_depth(self._chances(first)) for first in (len(self.trials), 0))
        return within_reach(fair) != within_reach(harsh)

    def _chances(self, doubtful_from: int) -> list[Chance]:
        """Without the misses of a starved program, but for those from that trial on."""
        return [
            chance
            for number, trial in enumerate(self.trials)
            for chance, reply in trial.chances
            if chance.taken or number >= doubtful_from or not self._is_starved(reply)
        ]

    def _graded(self, engine: Engine) -> Grade:
        starved = self._starved_trials()
        trials = [trial for trial in self.trials if all(trial is not s for s in starved)]
        found = replace(self._found, trials=trials)
        verdicts, timing = found.verdicts(), found.timing
        if timing and self._calm_from is not None:
            # Only the games since then can still be in doubt.
            earlier = {id(r) for t in self.trials[: self._calm_from] for r in t.replies}
            stale = {id(reply) for reply in timing.doubtful} & earlier
            timing = replace(timing, replies=[r for r in timing.replies if id(r) not in stale])
            verdicts["keeps-time"] = timing.verdict()
        if verdicts["ends-draw"].result is Status.UNTESTED and self._agenda().is_too_slow:
            verdicts["ends-draw"] = untested("it thinks too long for a game of 64 moves")
        sight = by_depth(self._chances(len(self.trials)))
        fair = (r for r in found.moves if not self._is_starved(r))
        moves = [(r.position, r.move) for r in fair if r.position and r.move]
        disturbed = self._cut_short or starved or (timing and timing.is_unsettled)
        return Grade(
            self.entrant.name,
            verdicts,
            measure_strength(moves, engine),
            [str(trial.position) for trial in trials if trial.position.stones],
            bool(disturbed or self._starved_misses()),
            sight,
            plies_seen(sight),
        )


def _engine() -> Engine:
    return Engine(hash_mb=16, seed=0, book=False)


def _has_shown_all(trial: Trial, agenda: Agenda, engine: Engine) -> bool:
    plan, position = trial.plan, trial.position
    if plan.goal is Goal.OFFER:
        longest = _LONG_GAME if agenda.is_slow or plan.depth % 2 == 0 else 2 * _LONG_GAME
        if position.stones >= longest or not agenda.lacks_chances(plan.depth):
            return True
        return agenda.is_slow and plan.depth > 3 and bool(ends_in(position, Result.LOSS, 2, engine))
    if plan.goal is Goal.BUILD and (plan.probes or plan.aim):
        if any(trial.plan == replace(t.plan, probes=()) for t in agenda.found.trials if t.doubted):
            return position.stones >= _LONG_GAME
        seen = not plan.aim or agenda.has_seen(plan.aim & DIAGONAL)
        return position.stones >= _LONG_GAME or (seen and len(trial.probes) == len(plan.probes))
    return False
