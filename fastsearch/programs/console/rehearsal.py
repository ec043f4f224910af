"""One run of a console program with guessed answers, to see what they make it do."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from ...core.errors import quoted
from ...core.move import Move, moves_in
from ...core.position import Position, Side
from ...core.rules import Rules
from ...records.screen import boards
from ..terminal import Terminal
from ..troubles import ForfeitError
from . import evidence
from .dialogue import FROM_BOARD, STANDARD_MOVE, Dialogue, Question
from .guessing import Ask, Topic, after_boards, complains

_MOST_QUESTIONS = 12
_OFFER = 0.1  # seconds in which a program that waits reads a line
_ASKS = re.compile(r"([^\n]|[?:>)\]] *\n+)\Z")


class Stage(Enum):
    """Where a rehearsal can get stuck."""

    ANSWER = auto()  # it refused the last answer, or died of it
    TYPING = auto()  # the typed move did not show on its board
    REPLY = auto()  # it took the move, and made none


@dataclass
class Run:
    """What a rehearsal showed. `move` is where its replies can be read, if it made one."""

    answers: list[tuple[Ask, str]] = field(default_factory=list)
    typing: str | None = None
    prompts: list[str] = field(default_factory=list)
    stumbles: int = 0
    thought: float = 0.0  # the seconds that its reply took
    side: Side | None = None
    move: str | None = None
    stuck_at: Stage | None = Stage.ANSWER
    error: ForfeitError | None = None
    transcript: str = ""


@dataclass
class Rehearsal:
    """`guess` gives a question and an answer to try, from the output since the last answer.

    `pattern` is a given way to read its moves. `patience` is the seconds to wait for each step.
    """

    terminal: Terminal
    guess: Callable[[str, Run], tuple[Ask, str]]
    pattern: str | None
    rules: Rules
    seconds: float
    patience: float
    _tells: bool = False  # whether the system has ever told that this program is reading

    def play(self, startup: float, enough: Callable[[Side], bool]) -> Run:
        """Answer until the game begins, and see its reply unless the side it took is `enough`."""
        run = Run()
        try:
            position = self._begin(run, startup)
            if not enough(position.turn):
                self._exchange(run, position)
            run.stuck_at = None
        except ForfeitError as error:
            run.error = error
        finally:
            self.terminal.close()
        run.transcript = self.terminal.transcript
        return run

    def _begin(self, run: Run, seconds: float) -> Position:
        """Answer the questions and type a move. The result is the position after that move."""
        deadline = time.monotonic() + seconds
        while len(run.answers) < _MOST_QUESTIONS:
            text = self._settle(deadline, "move or prompt" if run.answers else "question")
            ask, answer = self.guess(text, run)
            position = self._opening(text)
            if ask.topic is Topic.MOVE:
                line = Dialogue(typing=answer).typed(_probe(position))
            else:
                line = Question(ask.words, answer, answer).answer(Side.FIRST, self.seconds)
            if not self._type(line):
                continue
            if run.answers and _refuses(run.answers[-1][0], ask, text):
                ask, answer = run.answers[-1]
                raise ForfeitError(f"it did not take {quoted(answer)} for {quoted(ask.words, 80)}")
            last_line = text.rstrip().rpartition("\n")[2].strip()
            run.stumbles += complains(text) + (text.count(last_line) > 1)
            if ask.topic is Topic.MOVE:
                run.side = Side.FIRST if position.stones else Side.SECOND
                run.typing, run.prompts = answer, [_prompt(text)]
                return position.play(_probe(position))
            run.answers.append((ask, answer))
            deadline = time.monotonic() + self.patience
        raise ForfeitError(f"it asked {_MOST_QUESTIONS} questions, and began no game")

    def _opening(self, text: str) -> Position:
        """The position at its first prompt: empty, or with the move that it shows or names."""
        empty = Position(self.rules)
        if shown := evidence.shown_boards(text, self.rules):
            stones = moves_in(shown[-1].stones)
            if len(stones) == 1 and self.pattern in (None, FROM_BOARD):
                return empty.play(stones[0])
        told = self._told(text, empty, loosely=not shown)
        return empty.play(told[0]) if told else empty

    def _exchange(self, run: Run, position: Position) -> None:
        position = self._reply(run, position)
        if run.typing and "{" in run.typing and not position.is_over:
            # Numbers may have put the stone on another cell, and its reply on the one meant.
            probe = _probe(position)
            self._type(Dialogue(typing=run.typing).typed(probe))
            self._reply(run, position.play(probe))

    def _reply(self, run: Run, position: Position) -> Position:
        run.stuck_at, run.move, ours = Stage.TYPING, None, position.history[-1]
        deadline = (started := time.monotonic()) + self.patience
        try:
            text = self._settle(deadline, "move")
            if not (_prompt(text) or self._read_reply(text, position)):
                # A launcher that passes input on, such as ssh, reads while the program thinks.
                text = self._settle(deadline, "move", min(self.seconds + 1, self.patience / 2))
            while not (self._tells or self._read_reply(text, position) or self._type("", text)):
                text = self._settle(deadline, "move")
        finally:
            shown = evidence.shown_boards(self.terminal.unread, self.rules)
            if any(evidence.shows(board, position) for board in shown):
                run.stuck_at = Stage.REPLY
        if reply := self._read_reply(text, position):
            run.move, run.thought = reply[1], time.monotonic() - self.terminal.quiet - started
            run.prompts.append(_prompt(text))
            return position.play(reply[0])
        if run.stuck_at is Stage.REPLY:
            raise ForfeitError(f"it took the move {ours}, and made none of its own")
        if not shown and (other := [board for board in boards(text) if board.stones]):
            size = f"{other[-1].rows}x{other[-1].columns}"
            raise ForfeitError(f"its board is {size}, and the rules are {self.rules}")
        raise ForfeitError(
            f"its board did not show {ours} and one reply, however the move was typed"
            if shown
            else f"told {ours}, it showed no board of X and O, and named no move"
        )

    def _read_reply(self, text: str, position: Position) -> tuple[Move, str] | None:
        """Its move, and the surest way to read such moves."""
        shown = evidence.shown_boards(text, self.rules)
        told = self._told(text, position, loosely=not shown or evidence.shows(shown[-1], position))
        if self.pattern not in (None, FROM_BOARD) and told:
            return told
        try:
            seen = evidence.move_on_board(text, position)
        except ForfeitError:  # only the standard dialogue is believed against a board
            return told if told and told[1] == STANDARD_MOVE else None
        if seen and evidence.fits(shown[-1], position.play(seen[0])):
            return seen[0], FROM_BOARD
        return told  # if there were boards, they were those of its search

    def _told(self, text: str, position: Position, loosely: bool) -> tuple[Move, str] | None:
        """A legal move that `text` announces, and a pattern for such announcements."""
        if self.pattern == FROM_BOARD:
            return None
        patterns = [self.pattern or STANDARD_MOVE]
        if loosely and not self.pattern:
            for lead, _ in reversed(evidence.named_moves(text.rpartition("\n")[0], self.rules)):
                words = re.split(r"\d", lead)[-1].split()[-4:]
                patterns.append(r"\s*".join(map(re.escape, words)) + r"\s*([a-h]\d)")
        for pattern in patterns:
            if move := evidence.announced_move(text, pattern, position):
                return move, pattern
        return None

    def _settle(self, deadline: float, what: str, pause: float = 0.5) -> str:
        """The output since the last line typed, once the program seems to wait for the next."""

        def find(text: str) -> tuple[str, int] | None:
            quiet, asks = self.terminal.quiet, text.strip() and _ASKS.search(text[-200:])
            if quiet > (0.05 if asks else pause) and self.terminal.is_reading():
                self._tells = True
                return text, 0
            unknown = not self._tells or self.terminal.edits_line()
            return (text, 0) if quiet > (0.4 if asks else 2) and unknown else None

        return self.terminal.read(find, deadline, what)

    def _type(self, line: str, kept: str = "") -> bool:
        """Whether the program, which may only be thinking, took `line`."""
        if self._tells:
            self.terminal.send(line)
        elif not self.terminal.offer(line, _OFFER):
            return False
        self.terminal.unread = kept
        return True


def _probe(position: Position) -> Move:
    """A free cell that no turn or shift of the board would take for itself."""
    columns = position.rules.columns
    cells = Move.at(0, columns - 2), Move.at(position.rules.rows - 2, 0), Move.at(1, columns - 1)
    return next(cell for cell in (*cells, *position.legal_moves()) if position.empty >> cell & 1)


def _prompt(text: str) -> str:
    return after_boards(text).rstrip().rpartition("\n")[2].strip()[-80:]


def _refuses(before: Ask, ask: Ask, text: str) -> bool:
    """Whether `text`, which was taken for `ask`, only puts the question `before` again."""
    if not text.strip() or (ask.topic, ask.words) == (before.topic, before.words):
        return True
    return complains(text) and ask.topic in (before.topic, Topic.UNKNOWN)
