"""Working out a console program's dialogue: guess, run it, and change the likeliest wrong guess.

Its board is the evidence. Answers are kept once it has taken a side with them, shown a typed move
on the right cell, and replied.
"""

import time
from collections.abc import Callable, Set
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import reduce

from ...core.position import Side
from ...core.rules import Rules
from ...core.values import Limits
from ..command import Command
from ..identity import program_digest
from ..troubles import ForfeitError, KilledError
from .dialogue import FROM_BOARD, Dialogue, Question, words
from .guessing import Ask, Topic, guess, move_ask
from .lessons import Lesson, lesson_key, recall, remember
from .rehearsal import Guesser, Rehearsal, Run, Stage
from .session import Session

PATIENCE = 12.0  # seconds for a step at the least, since many programs think for a fixed 5 to 10
_MOST_RUNS = 48
_MOST_SECONDS = 90.0  # besides a few moves
_OPEN_CHOICES = (Topic.CHOICE, Topic.UNKNOWN)

Key = tuple[str, int]  # a question's words, and how often they came before in the same run
_TYPING: Key = ("", 0)


def learn(
    command: Command,
    given: Dialogue,
    unknown: Set[str],
    rules: Rules,
    limits: Limits,
    grace: float,
    startup: float,
    afresh: bool = False,
) -> Lesson:
    """Find the `unknown` keys of `given`. What succeeds is remembered until the program changes."""
    seconds = float(limits.time or 1.0)
    key = lesson_key(command, program_digest(command), given, sorted(unknown), rules, seconds)
    if afresh or not (lesson := recall(key)):
        lesson = Learner(command, given, unknown, rules, seconds, grace, startup).learn()
        if not lesson.obstacle:
            remember(key, lesson)
    return lesson


@dataclass
class _Guesses:
    """The answers for one question. None stands for: it is no question, but the move prompt."""

    topic: Topic
    answers: list[str | None]
    at: int = 0
    proven: int | None = None
    spent: bool = False

    def advance(self) -> bool:
        self.spent = self.spent or self.at + 1 == len(self.answers)
        self.at = (self.proven or 0) if self.spent else self.at + 1
        return not self.spent


@dataclass
class Learner:
    """Finds the `unknown` keys of `given`. The others are used as they are."""

    command: Command
    given: Dialogue
    unknown: Set[str]
    rules: Rules
    seconds: float
    grace: float
    startup: float
    _guesses: dict[Key, _Guesses] = field(default_factory=dict)
    _used: list[Key] = field(default_factory=list)
    _found: dict[Side, Run] = field(default_factory=dict)
    _has_prompt: bool = False  # if so, no question need be tried as the prompt
    _hung: bool = False  # until it has, it is heard out for as long as it may take to start

    def learn(self) -> Lesson:
        runs: list[Run] = []
        deadline = time.monotonic() + _MOST_SECONDS + 4 * self.seconds
        while len(self._found) < 2 and len(runs) < _MOST_RUNS and time.monotonic() < deadline:
            runs.append(run := self._rehearse(self._guess, self._has_seen))
            self._remember(run)
            if (run.last.is_late and self._hung) or not self._vary(run):
                break
            self._hung |= run.last.is_late
            deadline += run.held_up
        if self._found:
            return self._lesson(self._found)
        best = max(runs, key=lambda run: (run.stuck_at is Stage.REPLY, run.side is not None))
        if not (best.side or best.answers):
            return Lesson(self.given, best.obstacle, best.transcript)
        lesson = self._lesson({best.side or Side.SECOND: best})
        return replace(lesson, obstacle=best.obstacle, transcript=best.transcript)

    def _rehearse(self, answer: Guesser, enough: Callable[[Side], bool]) -> Run:
        """A run in which the program is killed says nothing of the guesses, and is repeated."""
        patience = min(PATIENCE, self.startup) if self._hung else self.startup
        patience = max(patience, max(self.seconds, 1) + self.grace)
        pattern = self.given.move
        if "move" in self.unknown:
            pattern = next((run.move for run in self._found.values() if run.move), "")
        blank = Dialogue((), None, pattern or FROM_BOARD)
        for _ in range(2):
            self._used = []
            try:
                session = Session(self.command, blank, self.rules, patience, self.seconds + 1)
            except ForfeitError as error:
                return Run(obstacle=str(error))
            rehearsal = Rehearsal(session, answer, pattern or None, self.rules, self.seconds)
            run = rehearsal.play(self.startup, enough)
            if not isinstance(run.last.error, KilledError):
                break
        return run

    def _has_seen(self, side: Side) -> bool:
        """Whether a reply would tell nothing new. That it starts shows that it plays."""
        return side in self._found or (side is Side.FIRST and bool(self._found))

    def _guess(self, text: str, run: Run) -> tuple[Ask, str]:
        ask = self._given_ask(text, run) or guess(text, self.seconds, self.rules)
        del self._used[len(run.answers) :]  # a guess made while it was only thinking
        if ask.topic is not Topic.MOVE:
            self._used.append(key := _keys([*run.answers, (ask, "")])[-1])
            answers: list[str | None] = list(ask.guesses)
            if not self._is_given(ask):
                answers.insert(2 if "move" in ask.words.lower() else len(answers), None)
            guesses = self._guesses.setdefault(key, _Guesses(ask.topic, answers))
            while (answer := guesses.answers[guesses.at]) is None and self._has_prompt:
                guesses.advance()
            if answer is not None:
                return ask, answer
        else:
            self._has_prompt = True
        typings = move_ask(text).guesses if "typing" in self.unknown else (self.given.typing,)
        guesses = self._guesses.setdefault(_TYPING, _Guesses(Topic.MOVE, list(typings)))
        return move_ask(text), str(guesses.answers[guesses.at])

    def _given_ask(self, text: str, run: Run) -> Ask | None:
        answered = {ask.words for ask, _ in run.answers}
        for question in () if "questions" in self.unknown else self.given.questions:
            if question.ask not in answered and words(question.ask).search(text):
                answers = tuple(dict.fromkeys((question.second, question.first)))
                return Ask(Topic.WHO if answers[1:] else Topic.PAUSE, question.ask, answers)
        prompt = None if "prompt" in self.unknown else self.given.prompt
        return move_ask(text) if prompt and words(prompt).search(text) else None

    def _is_given(self, ask: Ask) -> bool:
        return "questions" not in self.unknown and any(
            question.ask == ask.words for question in self.given.questions
        )

    def _remember(self, run: Run) -> None:
        if run.stuck_at is Stage.REPLY or not run.obstacle:
            self._guesses[_TYPING].proven = self._guesses[_TYPING].at
        if run.obstacle or not run.side:
            return
        # Of answers that all give one side, keep the one that should.
        meant = any(answer == _meant(ask, run.side) for ask, answer in run.answers)
        if run.side not in self._found or (meant and run.side is Side.FIRST):
            earlier = self._found.get(run.side, run)
            self._found[run.side] = replace(earlier, answers=run.answers)
            for key in self._used:
                self._guesses[key].proven = self._guesses[key].at

    def _vary(self, run: Run) -> bool:
        """Move on to the next guess of the likeliest culprit; False if there is none."""
        asked = [self._guesses[key] for key in self._used[: len(run.answers) + bool(run.side)]]
        who = [guesses for guesses in asked if guesses.topic is Topic.WHO]
        choices = [guesses for guesses in asked if guesses.topic in _OPEN_CHOICES]
        doubtful = [guesses for guesses in reversed(asked) if guesses.proven is None]
        if run.stuck_at is Stage.ANSWER:
            suspects = doubtful[:1] + who + choices
        elif run.stuck_at is Stage.TYPING and self._guesses[_TYPING].proven is None:
            suspects = [self._guesses[_TYPING], *choices, *who]
        elif run.stuck_at and not self._found:
            suspects = choices + who
        else:
            suspects = who + choices
        return any(guesses.advance() for guesses in suspects)

    def _lesson(self, runs: dict[Side, Run]) -> Lesson:
        for time_told in dict.fromkeys(("{seconds}", self._whole_seconds)):
            shorter = {side: self._told(time_told, run) for side, run in runs.items()}
            if all(shorter.values()):
                runs = {side: run for side, run in shorter.items() if run}
                break
        questions = _questions(runs)
        if "questions" not in self.unknown:
            given = self.given.questions
            questions = given + tuple(q for q in questions if all(q.ask != g.ask for g in given))
        first = next(iter(runs.values()))
        prompt = _common_words([prompt for run in runs.values() for prompt in run.prompts])
        dialogue = Dialogue(
            questions,
            prompt if "prompt" in self.unknown else self.given.prompt,
            first.move if first.move and "move" in self.unknown else self.given.move,
            first.typing or self.given.typing,
        )
        told = [
            float(text) for ask, text in first.answers if ask.topic is Topic.TIME and text.isdigit()
        ]
        seconds = told[0] if told and told[0] > self.seconds else None
        return Lesson(dialogue, seconds=seconds, thought=first.thought)

    @property
    def _whole_seconds(self) -> str:
        return str(max(1, int(self.seconds)))

    def _told(self, seconds: str, run: Run) -> Run | None:
        """`run` with these `seconds` in place of as many or more, if the program takes them too."""
        least = int(self._whole_seconds)
        answers = [
            (ask, seconds if ask.topic is Topic.TIME and a.isdigit() and int(a) >= least else a)
            for ask, a in run.answers
        ]
        if answers == run.answers:
            return run

        def answer(text: str, so_far: Run) -> tuple[Ask, str] | None:
            if len(so_far.answers) == len(answers):
                return move_ask(text), run.typing or self.given.typing
            ask, line = answers[len(so_far.answers)]
            return (ask, line) if words(ask.words).search(text) else None

        again = self._rehearse(answer, lambda side: run.move is None)
        same = not again.obstacle and again.side is run.side and again.stumbles <= run.stumbles
        same &= again.thought < max(run.thought, self.seconds) + 1  # or it fell back on a default
        return replace(run, answers=answers, thought=again.thought) if same else None


def _keys(answers: list[tuple[Ask, str]]) -> list[Key]:
    asked = [ask.words for ask, _ in answers]
    return [(text, asked[:at].count(text)) for at, text in enumerate(asked)]


def _meant(ask: Ask, side: Side) -> str | None:
    """The answer that by its wording gives the program `side`."""
    return ask.guesses[side is Side.FIRST] if ask.topic is Topic.WHO and ask.guesses[1:] else None


def _questions(runs: dict[Side, Run]) -> tuple[Question, ...]:
    """For a side that it never took, the answers are those that should have given it."""
    told = {
        side: dict(zip(_keys(run.answers), run.answers, strict=True)) for side, run in runs.items()
    }
    questions = []
    for key, (ask, answer) in (told.get(Side.FIRST, {}) | told.get(Side.SECOND, {})).items():
        answers = []
        for side in Side:
            if side in told:
                answers.append(told[side].get(key, (ask, answer))[1])
            else:
                wanted = (_meant(ask, side), _meant(ask, side.other))
                answers.append(next((a for a in wanted if a not in (None, answer)), None) or answer)
        questions.append(Question(ask.words, *answers))
    return tuple(questions)


def _common_words(prompts: list[str]) -> str | None:
    """What all of `prompts` have in them, unless that is too little to tell a prompt by."""

    def common(one: str, other: str) -> str:
        at, _, size = SequenceMatcher(None, one, other, autojunk=False).find_longest_match()
        return one[at : at + size]

    text = reduce(common, prompts).strip() if prompts else ""
    steady = len(set(prompts)) == 1 and not any(map(str.isdigit, text))
    return text if text and (steady or sum(map(str.isalpha, text)) >= 4) else None
