"""One run of a console program with guessed answers, to see what they make it do."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from ...core.errors import quoted
from ...core.move import Move
from ...core.position import Position, Side
from ...core.rules import Rules
from ...records.screen import boards
from .dialogue import FROM_BOARD, STANDARD_MOVE, Question
from .guessing import Ask, Topic, after_boards, complains
from .reading import fits, last_board, named_cells, read_move, shown_boards, shows
from .reply import Reply, last_line
from .session import Session

_MOST_QUESTIONS = 12
_MOST_PATTERNS = 24  # from the end of each reply


class Stage(Enum):
    """Where a rehearsal can get stuck."""

    ANSWER = auto()  # it refused the last answer, or died of it
    TYPING = auto()  # the typed move did not show on its board
    REPLY = auto()  # it took the move, and made none


@dataclass
class Run:
    """What a rehearsal showed. `move` is where its replies can be read, if it made one.

    One that was `stuck_at` a stage has the `obstacle` in words, and the `last` reply.
    """

    answers: list[tuple[Ask, str]] = field(default_factory=list)
    typing: str | None = None
    prompts: list[str] = field(default_factory=list)
    stumbles: int = 0
    thought: float = 0.0  # the seconds that its reply took
    held_up: float = 0.0  # those that the machine took from the whole run
    side: Side | None = None
    move: str | None = None
    stuck_at: Stage | None = Stage.ANSWER
    obstacle: str | None = None
    last: Reply = field(default=Reply(""))
    transcript: str = ""


# A question and an answer to try, from the output since the last answer; None if it has none.
Guesser = Callable[[str, Run], tuple[Ask, str] | None]


class _Reading(NamedTuple):
    """The game so far, if the program's moves are read by `pattern`."""

    pattern: str
    side: Side
    position: Position


@dataclass
class Rehearsal:
    """`pattern` is a way to read its moves that is given, or was found before."""

    session: Session
    guess: Guesser
    pattern: str | None
    rules: Rules
    seconds: float
    _run: Run = field(default_factory=Run)
    _texts: list[str] = field(default_factory=list)  # at its first prompt, and after each probe
    _probes: list[Move] = field(default_factory=list)

    def play(self, startup: float, enough: Callable[[Side], bool]) -> Run:
        """Answer until the game begins, and see its reply unless the side it took is `enough`."""
        run = self._run
        with self.session:
            run.obstacle = self._begin(startup)
            if run.side and not enough(run.side):
                run.obstacle = self._exchange()
        if not run.obstacle:
            run.stuck_at = None
        run.transcript, run.held_up = self.session.terminal.transcript, self.session.held_up
        return run

    def _begin(self, startup: float) -> str | None:
        """Answer the questions, and type the first line of a move. The result is any obstacle."""
        run, session = self._run, self.session
        run.last = session.listen(seconds=startup)
        while run.last.waits and len(run.answers) < _MOST_QUESTIONS:
            text = run.last.text
            if not (guessed := self.guess(text, run)):
                return "it asks other questions"
            ask, answer = guessed
            if not session.offer(self._line(ask, answer, text)):
                run.last = session.listen()
                continue
            if run.answers and _refuses(run.answers[-1][0], ask, text):
                ask, answer = run.answers[-1]
                return f"it did not take {quoted(answer)} for {quoted(ask.words, 80)}"
            run.stumbles += complains(text) + (text.count(last_line(text)) > 1)
            if ask.topic is Topic.MOVE:
                run.typing, run.prompts, run.side = answer, [_prompt(text)], self._opening().side
                session.dialogue = replace(
                    session.dialogue, prompt=_prompt(text) or None, typing=answer
                )
                return None
            run.answers.append((ask, answer))
            run.last = session.listen()
        return str(run.last.error or f"it asked {_MOST_QUESTIONS} questions, and began no game")

    def _line(self, ask: Ask, answer: str, text: str) -> str:
        if ask.topic is not Topic.MOVE:
            return Question(ask.words, answer, answer).answer(Side.FIRST, self.seconds)
        self._texts = [text]
        self._probes = [self._probe(self._opening().position)]
        return replace(self.session.dialogue, typing=answer).typed(self._probes[0]).split("\n")[0]

    def _opening(self) -> _Reading:
        """As far as it can be told before any reply."""
        pattern, empty = self.pattern or FROM_BOARD, Position(self.rules)
        if shown := read_move(self._texts[0], empty, pattern):
            return _Reading(pattern, Side.FIRST, empty.play(shown.move))
        return _Reading(pattern, Side.SECOND, empty)

    def _exchange(self) -> str | None:
        """Finish typing the first probe, and find how its replies can be read."""
        run, session = self._run, self.session
        position = self._opening().position.play(self._probes[0])
        if "\n" not in session.dialogue.typed(self._probes[0]):
            reply = session.listen(position, due=True)
        elif (reply := session.listen()).waits:
            reply = session.play(position, typed=1)
        reading = self._read(reply)
        if reading and self._needs_proof(reading) and not reading.position.is_over:
            session.dialogue = replace(session.dialogue, move=reading.pattern)
            self._probes.append(self._probe(reading.position))
            position = reading.position.play(self._probes[-1])
            reading = self._read(session.play(position))
        if not reading:
            return self._obstacle(position)
        run.move, run.side, run.thought = reading.pattern, reading.side, run.last.own_seconds
        return None

    def _needs_proof(self, reading: _Reading) -> bool:
        """Numbers may have put our stone on another cell and its own on the one meant, words may
        be an example, and one of many boards may be from its search."""
        many = len(shown_boards(self._texts[-1], self.rules)) > 2
        return many or reading.pattern != FROM_BOARD or "{" in self.session.dialogue.typing

    def _read(self, reply: Reply) -> _Reading | None:
        """Of the ways to read its moves, the first that explains the most."""
        self._run.last = reply
        self._texts.append(reply.text)
        readings = list(filter(None, map(self._follow, self._patterns())))
        if readings:
            self._run.prompts.append(_prompt(reply.text))
        return max(readings, key=lambda reading: reading.position.stones, default=None)

    def _patterns(self) -> list[str]:
        if self.pattern:
            return [self.pattern]
        patterns = [FROM_BOARD, STANDARD_MOVE]
        # Only a board can show how a program counts.
        has_boards = any(shown_boards(text, self.rules) for text in self._texts[1:])
        for text in reversed(self._texts):
            cells = [c for c in named_cells(text, self.rules) if c.told][-_MOST_PATTERNS:]
            cells.sort(key=lambda cell: not cell.usual)
            patterns += [cell.pattern for cell in cells if has_boards or cell.is_plain]
        return list(dict.fromkeys(patterns))

    def _follow(self, pattern: str) -> _Reading | None:
        """None if a reply then has no move, or its board is not the game's."""
        position, side = Position(self.rules), Side.SECOND
        if shown := read_move(self._texts[0], position, pattern):
            position, side = position.play(shown.move), Side.FIRST
        # A board may be printed turned, so these are believed against it.
        believed = pattern != FROM_BOARD and pattern in (STANDARD_MOVE, self.pattern)
        for probe, text in zip(self._probes, self._texts[1:], strict=True):
            if position.is_over or not position.empty >> probe & 1:
                return None
            position = position.play(probe)
            if not (shown := read_move(text, position, pattern)):
                return None
            before, position = position, position.play(shown.move)
            board = last_board(text, self.rules)
            if board and not (believed or fits(board, position) or fits(board, before)):
                return None
        return _Reading(pattern, side, position)

    def _obstacle(self, position: Position) -> str:
        reply, ours = self._run.last, position.history[-1]
        shown = shown_boards(reply.text, self.rules)
        taken = any(shows(board, position) for board in shown)
        self._run.stuck_at = Stage.REPLY if taken else Stage.TYPING
        if reply.error:
            return str(reply.error)
        if taken:
            return f"it took the move {ours}, and made none of its own"
        if shown:
            return f"its board did not show {ours} and one reply, however the move was typed"
        if other := [board for board in boards(reply.text) if board.stones]:
            size = f"{other[-1].rows}x{other[-1].columns}"
            return f"its board is {size}, and the rules are {self.rules}"
        return f"told {ours}, it showed no board of X and O, and named no move"

    def _probe(self, position: Position) -> Move:
        """A cell that is surely free, and that any turn or shift of the board would move."""
        rows, columns = self.rules.rows, self.rules.columns
        cells = Move.at(0, columns - 2), Move.at(rows - 2, 0), Move.at(1, columns - 1)
        free = [cell for cell in (*cells, *position.legal_moves()) if position.empty >> cell & 1]
        named = {cell.move for cell in named_cells(self._texts[-1], self.rules) if cell.told}
        return next((cell for cell in free if cell not in named), free[0])


def _prompt(text: str) -> str:
    return last_line(after_boards(text))[-80:]


def _refuses(before: Ask, ask: Ask, text: str) -> bool:
    """Whether `text`, which was taken for `ask`, only puts the question `before` again."""
    if not text.strip() or (ask.topic, ask.words) == (before.topic, before.words):
        return True
    return complains(text) and ask.topic in (before.topic, Topic.UNKNOWN)
