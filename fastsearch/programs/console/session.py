"""One run of a console program. Learning, refereeing and grading all talk to it through this."""

import math
import re
import time
from dataclasses import replace
from typing import Self

from ...core.errors import quoted
from ...core.position import Position, Side
from ...core.rules import Rules
from ..command import Command
from ..process import is_killed
from ..terminal import Terminal
from ..troubles import ForfeitError, KilledError
from .dialogue import Dialogue, Question, words
from .guessing import complains
from .reading import read_move, shown_boards
from .reply import TYPED, Reply, last_line

# Seconds of silence after which a program is taken to wait, from the best evidence to the worst.
_BRIEF, _SETTLED, _PAUSED, _SILENT = 0.02, 0.2, 0.4, 2.0
_END = 400  # characters at the end of the output, in which a prompt is looked for
_ASKS = re.compile(r"([^\n]|[?:>)\]] *\n+)\Z")
_PAUSE = re.compile(r"(press|hit) \W?(enter|return|any key)[^\n]*\s*\Z", re.IGNORECASE)


class Session:
    """Every reply comes within `patience` seconds, besides those that the machine takes away.

    A launcher such as ssh reads all the time, even while the program behind it thinks. So when
    something is due, a wait without a word is only believed after `doubt` seconds.
    """

    def __init__(
        self,
        command: Command,
        dialogue: Dialogue,
        rules: Rules,
        patience: float,
        doubt: float = math.inf,
    ) -> None:
        self.dialogue, self.patience = dialogue, patience
        self.questions: list[Question] = []  # those that it has asked
        self.opening: list[Reply] = []  # in which it asked them
        self.next_parts: list[str] = []  # how it asks for a move's further lines, such as a column
        self.held_up = 0.0  # by the machine, in all its replies
        self.killed = False  # from outside, and not for a fault of its own
        self.terminal = Terminal(command)
        self._rules, self._doubt = rules, doubt
        self._unasked: list[Question] = []
        self._asked = ""
        self._told_at: float | None = None
        self._deadline = time.monotonic() + patience
        self._tells = False  # whether the system has ever told that it is reading
        self._guessed = False  # whether it may only seem to wait

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.terminal.close()

    def start(self, side: Side, seconds: float, startup: float) -> Reply:
        """Answer its questions, to give it `side` and `seconds` a move. The reply is the last."""
        empty, due = Position(self._rules), side is Side.FIRST
        self._unasked = list(self.dialogue.questions)
        reply = self.listen(empty, due, startup + self.patience)
        while reply.waits and (question := self._question(reply.text)):
            self._unasked.remove(question)
            self.questions.append(question)
            self.opening.append(reply)
            self._guessed = False
            self.offer(question.answer(side, seconds))
            thinks_now = due and not self._unasked
            reply = self.listen(empty, due, self.patience if thinks_now else startup)
        self._unasked = []
        return reply

    def play(self, position: Position, typed: int = 0) -> Reply:
        """Type the last move of `position`, but for the lines of it that are `typed` already."""
        *first, last = self.dialogue.typed(position.history[-1]).split("\n")[typed:]
        parts = []
        for line in first:
            if not (reply := self.say(line)).waits:
                return replace(reply, position=position)
            parts.append(reply)
        if not typed:
            self.next_parts = [last_line(part.text) for part in parts]
        reply = self.say(last, position)
        if parts:
            reply = replace(reply, asked=parts[0].asked + reply.asked)
        return reply

    def say(self, line: str, position: Position | None = None) -> Reply:
        """Type `line`. With a `position` that is unfinished, its move there is due."""
        self._deadline = time.monotonic() + self.patience
        while not self.offer(line):
            if not (reply := self.listen()).waits:
                return replace(reply, position=position)
        return self.listen(position, due=bool(position and not position.is_over))

    def offer(self, line: str) -> bool:
        """Type `line`, unless it turns out that the program only seemed to wait."""
        text = self.terminal.unread
        if not self._guessed:
            self.terminal.send(line)
        elif not self.terminal.offer(line):
            return False
        question = text[text.rstrip().rfind("\n") + 1 :][-_END:]
        self._asked = f"{question}{TYPED}{line}\n"
        self._told_at = time.monotonic()
        self._deadline = self._told_at + self.patience
        return True

    def listen(
        self, position: Position | None = None, due: bool = False, seconds: float | None = None
    ) -> Reply:
        """Wait until it waits or ends. If a move is `due` in `position`, silence is thought."""
        terminal, error = self.terminal, None
        if seconds is not None:
            self._deadline = time.monotonic() + seconds

        def find(text: str) -> tuple[None, int] | None:
            if not self._waits(text, position if due else None):
                return None
            if self._pauses(text):
                terminal.press_enter()
                return None
            return None, 0

        self._guessed = False
        try:
            terminal.read(find, self._deadline, self._awaited(due))
        except ForfeitError as failure:
            error = failure
            self.killed = isinstance(error, KilledError) and is_killed(terminal.exit_code)
        terminal.meter.finish()
        self.held_up += terminal.meter.held_up
        return self._reply(position, error)

    def _reply(self, position: Position | None, error: ForfeitError | None) -> Reply:
        terminal, text = self.terminal, self.terminal.unread
        if error and error.forfeit.is_late and self._waited_after_all(text):
            error = None
        shown = read_move(text, position, self.dialogue.move) if position else None
        if shown or not error:
            answered = terminal.arrival(shown.end if shown else len(text))
        else:
            answered = time.monotonic()
        # Its start-up is no part of a first move for which it asks nothing.
        began = terminal.arrival(1) if self._told_at is None else self._told_at
        return Reply(
            text,
            self._asked,
            position,
            shown.move if shown else None,
            max(0.0, answered - began),
            terminal.meter.held_up,
            error,
            terminal.exit_code,
            prompts=not error and self._prompts(text),
        )

    def _waits(self, text: str, due: Position | None) -> bool:
        """The one rule for when a program has said all that it is going to."""
        terminal = self.terminal
        if terminal.exit_code is not None:
            return False
        quiet, idle = terminal.quiet, not terminal.meter.is_working
        known, asks = self._ends_in_known_words(text), bool(_ASKS.search(text[-_END:]))
        if terminal.is_reading():
            if not self._owes(text, due):
                waits = known or quiet > (_BRIEF if asks else _SETTLED)
            elif known or "?" in last_line(text) or complains(last_line(text)):
                waits = quiet > _SETTLED
            else:
                waits = idle and quiet > self._doubt
            self._tells |= waits
            return waits
        if quiet < _SETTLED:
            return False
        if (self._tells and not terminal.edits_line()) or self._owes(text, due):
            return known and idle and quiet > _SILENT
        if known:
            return True
        self._guessed = idle and quiet > (_PAUSED if asks else _SILENT)
        return self._guessed

    def _owes(self, text: str, due: Position | None) -> bool:
        """Whether something is yet to come: its first words, a question, or its move."""
        if self._question(text):
            return False
        if due:
            return read_move(text, due, self.dialogue.move) is None
        if self._unasked:  # unless a flag on its command line has answered them
            begun = self._prompts(text) if self.dialogue.prompt else shown_boards(text, self._rules)
            return not begun
        return self._told_at is None and not text.strip()

    def _waited_after_all(self, text: str) -> bool:
        """When the time is up, there is no more need to doubt."""
        terminal = self.terminal
        return self._ends_in_known_words(text) or (
            terminal.is_reading() and not terminal.meter.processor > terminal.quiet / 4
        )

    def _awaited(self, due: bool) -> str:
        if self._unasked:
            return f"question {quoted(self._unasked[0].ask)}"
        if due:
            return "move"
        return f"prompt {quoted(self.dialogue.prompt)}" if self.dialogue.prompt else "question"

    def _question(self, text: str) -> Question | None:
        """The last that `text` asks."""
        found = {m.end(): q for q in self._unasked[::-1] for m in words(q.ask).finditer(text)}
        return found[max(found)] if found else None

    def _prompts(self, text: str) -> bool:
        """Whether its prompt is in the last lines of `text`."""
        lines = "\n".join(text[-_END:].rstrip().split("\n")[-2:])
        return bool(self.dialogue.prompt and words(self.dialogue.prompt).search(lines))

    def _pauses(self, text: str) -> bool:
        """Whether it asks only for Enter, as many do after an error or a move."""
        line, prompt = last_line(text[-_END:]), self.dialogue.prompt
        if not prompt or TYPED.strip() in line or not _PAUSE.search(line):
            return False
        return not (words(prompt).search(line) or self._question(text))

    def _ends_in_known_words(self, text: str) -> bool:
        """With no word after a prompt: a program may echo a move in like words, and then think."""
        if self._question(text) or self._pauses(text):
            return True
        end = text[-_END:]
        prompts = filter(None, (self.dialogue.prompt, *self.next_parts))
        matches = (match for prompt in prompts for match in words(prompt).finditer(end))
        return any(not re.search(r"\w", end[match.end() :]) for match in matches)
