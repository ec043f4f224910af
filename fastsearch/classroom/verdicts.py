"""From a program's trial games to a verdict on each requirement.

A game that one breach cuts short says nothing against any other requirement.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..core.errors import quoted
from ..core.position import Side
from ..core.rules import FOUR
from ..programs.console.dialogue import Question
from ..programs.console.guessing import Topic, guess
from ..programs.console.reading import Winner, named_winners
from ..programs.console.reply import Reply, excerpt
from .bad_input import NONSENSE, OCCUPIED, OFF_BOARD, Probe
from .lines import DIAGONAL, STRAIGHT, Lines, completed
from .printing import announces_move, standard_board
from .requirements import Assessment, Status, untested
from .timing import Timing, seconds_told
from .trial import Ending, Trial

_ANOTHER_GAME = "\n\n[another game]\n"


@dataclass(frozen=True)
class Findings:
    """`seconds` is the time that was offered, and `limit` holds for a program that asks for none.

    `obstacle` is why its dialogue is only a guess.
    """

    trials: Sequence[Trial]
    seconds: float
    limit: float
    obstacle: str | None = None

    def verdicts(self) -> dict[str, Assessment]:
        return {
            "asks-time": self._asks_time(),
            "asks-who-starts": self._asks(self.who_question, Topic.WHO, "who starts"),
            "plays-first": self._plays(Side.FIRST),
            "plays-second": self._plays(Side.SECOND),
            "keeps-time": self._keeps_time(),
            "standard-board": standard_board(self.moves),
            "announces-move": announces_move(self.moves),
            **{key: self._refuses(key) for key in (OCCUPIED, OFF_BOARD, NONSENSE)},
            "ignores-diagonals": self._ignores_diagonals(),
            "ends-game": self._ends_game(),
            "ends-draw": self.ends_draw(),
        }

    @property
    def moves(self) -> list[Reply]:
        return [reply for trial in self.trials for reply in trial.moves]

    @property
    def questions(self) -> dict[Question, Reply]:
        """With the reply in which each was asked."""
        asked = (zip(trial.questions, trial.opening, strict=True) for trial in self.trials)
        return {question: reply for pairs in asked for question, reply in pairs}

    @property
    def time_question(self) -> Question | None:
        return next(
            (q for q in self.questions if "seconds}" in q.first or _topic(q) is Topic.TIME), None
        )

    @property
    def who_question(self) -> Question | None:
        return next((q for q in self.questions if q.first != q.second), None)

    @property
    def thought(self) -> float:
        """The seconds of all its moves."""
        return sum(reply.seconds for reply in self.moves)

    @property
    def timing(self) -> Timing | None:
        """None if it may have been given some time that is not known."""
        if question := self.time_question:
            limit = seconds_told(question, self.questions[question].text, self.seconds)
        else:
            limit = self.limit if self._asks_time().result is Status.FAIL else None
        if limit is None:
            return None
        retimed = any(trial.plan.only_timed for trial in self.trials)
        replies = []
        for trial in self.trials:
            timed = Timing(trial.moves + self._unanswered(trial), limit, bool(question))
            # The doubts from before a game that was timed in calm are settled by it.
            settled = timed.doubtful if retimed and not trial.calm else []
            replies += [reply for reply in timed.replies if reply not in settled]
        return Timing(replies, limit, told=bool(question))

    def _unanswered(self, trial: Trial) -> list[Reply]:
        """With a dialogue that is only guessed, it may be waiting for input of some other form."""
        sure = not trial.doubted and (trial.certain or not self.obstacle)
        return trial.replies[-1:] if trial.ending is Ending.SILENT and sure else []

    def ended(self, *endings: Ending, side: Side | None = None) -> list[Trial]:
        return [t for t in self.trials if t.ending in endings and side in (None, t.side)]

    def won(self, own: bool) -> list[Trial]:
        """The games that the program has won, or those that the person has."""
        decided = (trial for trial in self.trials if trial.position.winner)
        return [trial for trial in decided if (trial.position.winner is trial.side) == own]

    def lines_won(self, own: bool) -> Lines:
        lines = (completed(trial.position.opponent, STRAIGHT) for trial in self.won(own))
        return frozenset().union(*lines)

    def diagonals_passed(self, lines: Lines = DIAGONAL) -> list[Reply]:
        """The moves that it made with one of `lines` on the board, in games that went on."""
        trials = (trial for trial in self.trials if trial.ending is not Ending.DIAGONAL)
        return [reply for trial in trials for reply in trial.moves if _has_line(reply, lines)]

    def _refuses(self, key: str) -> Assessment:
        tried = [self._probed(t, p) for t in self.trials for p in t.probes if p.key == key]
        for result in Status.FAIL, Status.UNTESTED:
            if found := [verdict for verdict in tried if verdict.result is result]:
                return found[0]
        if not tried:
            return untested("no game went far enough to try it")
        reason = "; ".join(verdict.reason for verdict in tried)
        return Assessment(Status.PASS, reason, "\n".join(verdict.exchange for verdict in tried))

    def _probed(self, trial: Trial, probe: Probe) -> Assessment:
        clean = [each for each in self.trials if each.plan == replace(trial.plan, probes=())]
        if trial.doubted != probe or any(_gets_further(each, trial) for each in clean):
            return trial.probes[probe]
        return untested("its game breaks off there without bad input too")

    def _asks_time(self) -> Assessment:
        return self._asks(self.time_question, Topic.TIME, "its time")

    def _asks(self, question: Question | None, topic: Topic, what: str) -> Assessment:
        if question:
            trial = next(trial for trial in self.trials if question in trial.questions)
            exchange = excerpt(*trial.opening, *trial.replies[:1])
            return Assessment(Status.PASS, f"it asks {quoted(question.ask, 80)}", exchange)
        if not (begun := [trial for trial in self.trials if trial.moves]):
            return untested("no game began")
        exchange = excerpt(*begun[0].opening, begun[0].replies[0])
        for other in self.questions:
            if other.first == other.second and _topic(other) in (Topic.UNKNOWN, topic):
                return untested(f"{quoted(other.ask, 80)} was not understood", exchange)
        return Assessment(Status.FAIL, f"it began a game without asking {what}", exchange)

    def _plays(self, side: Side) -> Assessment:
        # Bad input may break a game some moves later.
        broken = [trial for trial in self.ended(Ending.BROKEN, side=side) if not trial.probes]
        if self.who_question:
            broken += self.ended(Ending.OTHER_SIDE, side=side)
        if broken and (not self.obstacle or broken[0].certain):
            first = broken[0]
            after = f"after {first.position}, " if first.position.stones else ""
            return Assessment(Status.FAIL, after + first.reason, first.exchange)
        if whole := self.ended(Ending.WHOLE, side=side):
            return Assessment(Status.PASS, f"it played {whole[0].position}", whole[0].exchange)
        tried = self.ended(*Ending, side=side)
        if self.obstacle:
            reason = f"its dialogue could not be worked out: {self.obstacle}"
        elif not tried or tried[0].ending is Ending.OTHER_SIDE:
            reason = "it could not be given that side"
        else:
            reason = f"no game was finished: {tried[0].reason}"
            if tried[0].ending is Ending.SILENT:
                reason += " (with a longer --time it is awaited longer)"
        return untested(reason, tried[0].exchange if tried else "")

    def _keeps_time(self) -> Assessment:
        if timing := self.timing:
            return timing.verdict()
        if not self.moves:
            return untested("it made no move")
        slowest = max(self.moves, key=lambda reply: reply.own_seconds)
        took = f"its slowest move took {slowest.own_seconds:.1f} s"
        return untested(f"it is not known what time it was given; {took}", excerpt(slowest))

    def _ignores_diagonals(self) -> Assessment:
        for trial in self.ended(Ending.DIAGONAL):
            # One that breaks off at that move of any game does not do so for the diagonal.
            breaks = [each.position.stones for each in self.ended(Ending.BROKEN, side=trial.side)]
            if trial.position.stones not in breaks:
                return Assessment(Status.FAIL, trial.reason, trial.exchange)
        for reply in self.diagonals_passed():
            reason = f"it played on after {reply.position}, with four in a diagonal"
            return Assessment(Status.PASS, reason, excerpt(reply))
        return untested("no game came to four in a diagonal")

    def _ends_game(self) -> Assessment:
        own, others = self.won(own=True), self.won(own=False)
        stops = [trial.stopped for trial in own + others if trial.stopped]
        if failed := [verdict for verdict in stops if verdict.result is Status.FAIL]:
            return failed[0]
        if not stops:
            return untested("no game came to four in a line")
        if not (own and others):
            loser = "the person" if own else "it"
            reason = f"{loser} won no game, though it ended the game at {stops[0].reason}"
            return untested(reason, stops[0].exchange)
        examples = stops[0], stops[-1]
        exchange = _ANOTHER_GAME.join(each.exchange.strip() for each in examples)
        for name in Winner.PLAYER, Winner.OPPONENT:  # which may mean either side, but not both
            if all(named_winners(trial.last_words.text) == {name} for trial in own + others):
                reason = f"it says that the {name.name.lower()} has won, whoever made the line"
                return Assessment(Status.FAIL, reason, exchange)
        reason = f"it ended {len(stops)} games, as at {' and at '.join(e.reason for e in examples)}"
        return Assessment(Status.PASS, reason, exchange)

    def ends_draw(self) -> Assessment:
        stops = [t.stopped for t in self.trials if t.stopped and not t.position.winner]
        for trial in self.ended(Ending.NEARLY_FULL):
            reason = f"with {trial.position.empty.bit_count()} of 64 cells left, {trial.reason}"
            stops.append(Assessment(Status.FAIL, reason, trial.exchange))
        failed = [verdict for verdict in stops if verdict.result is Status.FAIL]
        return next(iter(failed + stops), untested("no game came to a full board"))


def _topic(question: Question) -> Topic:
    return guess(question.ask, 1.0, FOUR).topic


def _has_line(reply: Reply, lines: Lines) -> bool:
    position = reply.position
    return bool(position and (completed(position.x, lines) or completed(position.o, lines)))


def _gets_further(clean: Trial, probed: Trial) -> bool:
    broke_off = clean.ending in (Ending.BROKEN, Ending.SILENT)
    return not broke_off or clean.position.stones > probed.position.stones + 1
