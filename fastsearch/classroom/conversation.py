"""One run of a student's program, in which anything may be typed and all that it says is kept."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace

from ..core.move import Move
from ..core.position import Position, Side
from ..programs.command import Command
from ..programs.console import evidence
from ..programs.console.dialogue import Dialogue, Question, words
from ..programs.terminal import Terminal
from ..programs.troubles import ForfeitError, LateError

_SETTLED = 0.2  # seconds of silence after a prompt that show that it waits
_SILENT = 2.0  # the same after any other output, where the system does not tell whether it reads
_MOST_LINES = 40  # of an exchange


@dataclass(frozen=True)
class Reply:
    """What a program printed until it waited again or ended, and the `move` in it, if any.

    Of the `seconds` until the move showed, `held_up` went by while the machine gave it no core.
    `error` is why it did not come to wait.
    """

    text: str
    exchange: str
    before: Position | None = None
    move: Move | None = None
    seconds: float = 0.0
    held_up: float = 0.0
    error: ForfeitError | None = None

    @property
    def answer(self) -> str:
        """The exchange without its prompt, to follow the one that ended in that."""
        return self.exchange[max(0, self.exchange.find("<<<")) :]


class Conversation:
    """`patience` is the seconds to wait for each reply."""

    def __init__(self, command: Command, dialogue: Dialogue, patience: float) -> None:
        self.dialogue = dialogue
        self.asked: list[Question] = []
        self.terminal = Terminal(command)
        self._patience = patience
        self._unasked = list(dialogue.questions)
        self._said = ""  # its last line, and what was typed at it
        self._tells = False  # whether the system has ever told that it is reading

    def start(self, position: Position, side: Side, seconds: float, startup: float) -> Reply:
        """Answer its questions. The reply has all that it printed after the last."""
        reply = self._listen(position, side is Side.FIRST, startup)
        exchanges = [reply.exchange]
        while not self.ended and (question := self._question(reply.text)):
            self._unasked.remove(question)
            self.asked.append(question)
            self._type(question.answer(side, seconds))
            reply = self._listen(position, side is Side.FIRST, self._patience)
            exchanges.append(reply.answer)
        self._unasked = []
        return replace(reply, exchange=_shortened("".join(exchanges)))

    def play(self, position: Position) -> Reply:
        """Type the last move of `position`."""
        *first, last = self.dialogue.typed(position.history[-1]).split("\n")
        for line in first:
            self.say(line)
        self._type(last)
        return self._listen(position, not position.is_over, self._patience)

    def say(self, line: str) -> Reply:
        """Type something to which no move is due."""
        self._type(line)
        return self._listen(None, False, self._patience)

    @property
    def ended(self) -> bool:
        return self.terminal.exit_code is not None

    def prompts(self, text: str) -> bool:
        """Whether `text` ends in its move prompt."""
        last = "\n".join(text.rstrip().split("\n")[-2:])
        return bool(self.dialogue.prompt and words(self.dialogue.prompt).search(last))

    def _type(self, line: str) -> None:
        self._said += f"<<< {line}\n"
        with suppress(LateError):  # that it does not read shows when it does not reply
            self.terminal.send(line)
        self.terminal.unread = ""

    def _question(self, text: str) -> Question | None:
        found = {m.end(): q for q in self._unasked[::-1] for m in words(q.ask).finditer(text)}
        return found[max(found)] if found else None

    def _move(self, text: str, position: Position) -> Move | None:
        if position.is_over or self._question(text):
            return None
        if move := evidence.announced_move(text, self.dialogue.move, position):
            return move
        with suppress(ForfeitError):
            if shown := evidence.move_on_board(text, position):
                return shown[0]
        said = evidence.move_in_words(text, position)
        return evidence.as_move(said[0], position.rules) if said else None

    def _listen(self, position: Position | None, due: bool, patience: float) -> Reply:
        """Wait until it waits. If a move is `due`, silence is taken for thought."""
        terminal, started = self.terminal, time.monotonic()
        timing: tuple[float, float] | None = None
        looked = started

        def find(text: str) -> tuple[bool, int] | None:
            nonlocal timing, looked
            if due and not timing and time.monotonic() > looked + _SETTLED:
                looked = time.monotonic()
                terminal.meter.look()  # now, since a program that has ended cannot be measured
            if position and not timing and self._move(text, position) is not None:
                shown_at = time.monotonic() - terminal.quiet
                timing = max(0.0, shown_at - started), terminal.meter.held_up
            thinks = due and not timing and not self._question(text)
            return (True, 0) if self.ended or self._waits(text, thinks, patience) else None

        error = None
        try:
            terminal.read(find, started + patience, "move" if due else "prompt")
        except ForfeitError as failure:
            error = failure
        text = terminal.unread
        move = self._move(text, position) if position else None
        exchange = _shortened(self._said + text)
        self._said = text.rstrip().rpartition("\n")[2][-200:] + text[len(text.rstrip()) :][:1]
        timing = timing or (time.monotonic() - started, terminal.meter.held_up)
        return Reply(text, exchange, position, move, *timing, error)

    def _waits(self, text: str, thinks: bool, patience: float) -> bool:
        quiet, prompts = self.terminal.quiet, self.prompts(text)
        if self.terminal.is_reading():
            self._tells = True
            if thinks:  # a launcher that passes input on reads while the program thinks
                return quiet > (_SETTLED if prompts else _SILENT)
            return bool(text.strip()) or quiet > _SETTLED
        # Being caught in one brief read does not show that it always waits in one.
        overdue = prompts and not thinks and quiet > patience / 2
        if self._tells and not (overdue or self.terminal.edits_line()):
            return False
        self._tells &= not overdue
        if thinks:  # it may have echoed words of its prompt
            return prompts and quiet > patience / 2
        if prompts or self._question(text):
            return quiet > _SETTLED
        return quiet > (_SILENT if text.strip() else patience / 2)


def _shortened(text: str) -> str:
    lines = [line[:200] for line in text.split("\n")]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 4 : -_MOST_LINES * 3 // 4] = ["[...]"]
    return "\n".join(lines)
