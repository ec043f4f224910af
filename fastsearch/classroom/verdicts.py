"""From a program's trial games to a verdict on each requirement.

A game that one breach cuts short says nothing against any other requirement.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ..core.errors import quoted
from ..core.position import Side
from ..core.rules import FOUR
from ..programs.console.dialogue import Question
from ..programs.console.guessing import Topic, guess
from .conversation import Reply
from .partner import COLUMNS, DIAGONAL, ROWS, Lines, completed
from .printing import announces_move, standard_board
from .requirements import REQUIREMENTS, Assessment, Status
from .trial import PROBES, Ending, Trial

SLACK = 0.5  # seconds that a move may run over


@dataclass(frozen=True)
class Findings:
    """`seconds` is the time that was offered. `obstacle` is why its dialogue is only a guess."""

    trials: Sequence[Trial]
    seconds: float
    obstacle: str | None = None

    def verdicts(self) -> dict[str, Assessment]:
        return {
            "asks-time": self._asks(self.time_question, Topic.TIME, "its time"),
            "asks-who-starts": self._asks(self.who_question, Topic.WHO, "who starts"),
            "plays-first": self._plays(Side.FIRST),
            "plays-second": self._plays(Side.SECOND),
            "keeps-time": self._keeps_time(),
            "standard-board": standard_board(self.moves),
            "announces-move": announces_move(self.moves),
            **{key: self._probe(key) for key in REQUIREMENTS if key in PROBES},
            "ignores-diagonals": self._ignores_diagonals(),
            "ends-game": self._ends_game(),
        }

    @property
    def moves(self) -> list[Reply]:
        return [reply for each in self.trials for reply in each.replies if reply.move is not None]

    @property
    def questions(self) -> list[Question]:
        return [question for trial in self.trials for question in trial.asked]

    @property
    def time_question(self) -> Question | None:
        return next(
            (q for q in self.questions if "seconds}" in q.first or _topic(q) is Topic.TIME), None
        )

    @property
    def who_question(self) -> Question | None:
        return next((q for q in self.questions if q.first != q.second), None)

    @property
    def told(self) -> float | None:
        """The seconds that it was given: other than those offered, if it does not take them."""
        return seconds_told(self.time_question, self.seconds) if self.time_question else None

    @property
    def disturbed(self) -> bool:
        """Whether the machine was too busy to tell if it keeps time."""
        late, certain = self._late_moves()
        return not certain and len(late) * 3 > len(self.moves)

    def on(self, side: Side, *endings: Ending) -> list[Trial]:
        return [trial for trial in self.trials if trial.side is side and trial.ending in endings]

    def lines_ended(self, own: bool) -> Lines:
        """The rows or columns, or both, on which the program or the person has won a game."""
        won = [
            t.position for t in self.trials if t.stopped and (t.position.winner is t.side) == own
        ]
        kinds = (kind for kind in (ROWS, COLUMNS) for p in won if completed(p.opponent, kind))
        return frozenset().union(*kinds)

    def diagonals_passed(self, lines: Lines = DIAGONAL) -> list[Reply]:
        """The first move that it made with one of `lines` on the board, in each game."""
        moves = (
            [r for r in trial.replies if r.move is not None and _has_line(r, lines)]
            for trial in self.trials
            if trial.ending is not Ending.DIAGONAL
        )
        return [each[0] for each in moves if each]

    def _probe(self, key: str) -> Assessment:
        for trial, repeat in zip_longest(self.trials, self.trials[1:]):
            if key not in trial.probes:
                continue
            if trial.doubted != key or (repeat and _gets_further(repeat, trial)):
                return trial.probes[key]
            return _untested("its game breaks off there without bad input too")
        return _untested("no game went far enough to try it")

    def _asks(self, question: Question | None, topic: Topic, what: str) -> Assessment:
        if question:
            start = next(trial.replies[0] for trial in self.trials if question in trial.asked)
            return Assessment(Status.PASS, f"it asks {quoted(question.ask, 80)}", start.exchange)
        if not (begun := [t for t in self.trials if any(r.move is not None for r in t.replies)]):
            return _untested("no game began")
        exchange = begun[0].replies[0].exchange
        for other in self.questions:
            if other.first == other.second and _topic(other) in (Topic.UNKNOWN, topic):
                return _untested(f"{quoted(other.ask, 80)} was not understood", exchange)
        return Assessment(Status.FAIL, f"it began a game without asking {what}", exchange)

    def _plays(self, side: Side) -> Assessment:
        broken = [trial for trial in self.on(side, Ending.BROKEN) if not trial.probes]
        if self.who_question:
            broken += self.on(side, Ending.OTHER_SIDE)
        if broken and (not self.obstacle or broken[0].certain):
            after = f"after {broken[0].position}, " * bool(broken[0].position.stones)
            return Assessment(Status.FAIL, after + broken[0].reason, broken[0].exchange)
        if whole := self.on(side, Ending.WHOLE):
            return Assessment(Status.PASS, f"it played {whole[0].position}", whole[0].exchange)
        if not (tried := self.on(side, *Ending)):
            return _untested(self.obstacle or "it could not be given that side")
        if self.obstacle:
            reason = f"its dialogue could not be worked out: {self.obstacle}"
        elif tried[0].ending is Ending.OTHER_SIDE:
            reason = "it could not be given that side"
        else:
            reason = f"no game was finished: {tried[0].reason}"
            if tried[0].ending is Ending.SILENT:
                reason += " (with a longer --time it is awaited longer)"
        return _untested(reason, tried[0].exchange)

    def _late_moves(self) -> tuple[list[Reply], list[Reply]]:
        """Those that came late or never, and of them those that no busy machine explains."""
        if self.told is None:
            return [], []
        silent = [t.replies[-1] for t in self.trials if t.ending is Ending.SILENT and not t.probes]
        if self.obstacle:  # it may be waiting for input of some other form
            silent = [t.replies[-1] for t in self.trials if t.ending is Ending.SILENT and t.certain]
        late = [reply for reply in self.moves + silent if reply.seconds > self.told + SLACK]
        return late, [reply for reply in late if reply.seconds - reply.held_up > self.told + SLACK]

    def _keeps_time(self) -> Assessment:
        late, certain = self._late_moves()
        if not (self.moves or certain):
            return _untested("it made no move")
        in_time = [reply for reply in self.moves if reply not in late]
        slowest = max(certain or in_time or late, key=lambda reply: reply.seconds)
        took = f"its slowest move took {slowest.seconds:.1f} s"
        if self.told is None:
            return _untested(f"it could be given no time; {took}", slowest.exchange)
        if self.disturbed:
            return _untested("the machine was too busy to time it", slowest.exchange)
        if slowest.move is None:
            took = f"it made no move in {slowest.seconds:.0f} s"
        result = Status.FAIL if certain else Status.PASS
        return Assessment(result, f"given {self.told:g} s, {took}", slowest.exchange)

    def _ignores_diagonals(self) -> Assessment:
        for trial in self.trials:
            # One that breaks off at that move of any game does not do so for the diagonal.
            breaks = [each.position.stones for each in self.on(trial.side, Ending.BROKEN)]
            if trial.ending is Ending.DIAGONAL and trial.position.stones not in breaks:
                return Assessment(Status.FAIL, trial.reason, trial.exchange)
        for reply in self.diagonals_passed():
            reason = f"it played on after {reply.before}, with four in a diagonal"
            return Assessment(Status.PASS, reason, reply.exchange)
        return _untested("no game came to four in a diagonal")

    def _ends_game(self) -> Assessment:
        stops = [trial.stopped for trial in self.trials if trial.stopped]
        if failed := [verdict for verdict in stops if verdict.result is Status.FAIL]:
            return failed[0]
        if not stops:
            return _untested("no game came to four in a line")
        examples = {
            (t.position.winner is t.side): t.stopped.exchange for t in self.trials if t.stopped
        }
        exchange = "\n\n[another game]\n".join(text.strip() for text in examples.values())
        reason = "it ended the game at " + "; ".join(dict.fromkeys(each.reason for each in stops))
        if len(examples) == 2:
            return Assessment(Status.PASS, reason, exchange)
        other = "the person" if True in examples else "it"
        return _untested(f"{other} won no game, though {reason}", exchange)


def seconds_told(question: Question, offered: float) -> float | None:
    """The time that the answer to a question for the time gives."""
    if "seconds}" in question.first:
        return offered
    if not re.fullmatch(r"\d+(\.\d+)?", question.first):
        return None
    return float(question.first) / (1000 if re.search(r"\bms\b|millis", question.ask, re.I) else 1)


def _untested(reason: str, exchange: str = "") -> Assessment:
    return Assessment(Status.UNTESTED, reason, exchange)


def _topic(question: Question) -> Topic:
    return guess(question.ask, 1.0, FOUR).topic


def _has_line(reply: Reply, lines: Lines) -> bool:
    position = reply.before
    return bool(position and (completed(position.x, lines) or completed(position.o, lines)))


def _gets_further(clean: Trial, probed: Trial) -> bool:
    return clean.ending is Ending.WHOLE or clean.position.stones > probed.position.stones
