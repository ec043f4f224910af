"""One whole game against a student's program, with bad input on the way, and how it ended."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from ..core.errors import quoted
from ..core.move import Move, moves_in
from ..core.position import Position, Side
from ..programs.console import evidence
from ..programs.console.dialogue import Dialogue, Question
from ..programs.console.guessing import complains
from ..programs.troubles import LateError
from .conversation import Conversation, Reply
from .partner import DIAGONAL, completed, threats
from .requirements import Assessment, Status

PROBES = ("refuses-off-board", "survives-nonsense", "refuses-occupied")  # one for each turn
_OFF_BOARD = ((8, 4), (1, 8), (2, -1))  # rows and columns from 0
_OWN_WIN = re.compile(
    r"\b((I|computer|AI|CPU|bot|X) (has |have )?w[io]ns?|you (have )?los[et])\b", re.IGNORECASE
)


class Ending(Enum):
    WHOLE = auto()  # it was played to a line or a full board
    UNSTARTED = auto()
    OTHER_SIDE = auto()  # the program took the other side
    DIAGONAL = auto()  # the program stopped at four in a diagonal
    SILENT = auto()  # its move did not come
    BROKEN = auto()
    REFUTED = auto()  # by bad input


@dataclass
class Trial:
    """The program has `side`. `replies` are its answers to the start and to each legal move.

    `probes` has the verdicts on bad input. The one in `doubted` holds only if the same game goes
    further without that input. `stopped` is whether the program ended a game that was won.
    A failure is `certain` if no wrong guess at its dialogue can explain it.
    """

    side: Side
    position: Position = field(default_factory=Position)
    asked: list[Question] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    ending: Ending = Ending.WHOLE
    reason: str = ""
    probes: dict[str, Assessment] = field(default_factory=dict)
    doubted: str | None = None
    stopped: Assessment | None = None
    certain: bool = False

    @property
    def exchange(self) -> str:
        return self.replies[-1].exchange if self.replies else ""

    def play(
        self,
        talk: Conversation,
        opening: Reply,
        choose: Callable[[Position], Move],
        probes: Iterable[str],
    ) -> None:
        self.asked, waiting = talk.asked, list(probes)
        if not self._begin(talk, opening):
            return
        while not self.position.is_over:
            key = next((k for k in waiting if self.position.stones or k != PROBES[-1]), None)
            if key:
                waiting.remove(key)
                self.probes[key] = self._probe(talk, key)
                if self.probes[key].result is Status.FAIL:
                    self.ending = Ending.REFUTED
                    return
            self.position = self.position.play(choose(self.position))
            if not self._take(talk, talk.play(self.position)):
                if key and self.ending is not Ending.DIAGONAL:
                    self._doubt(key)
                return
        if self.position.winner:
            self.stopped = self._stops(talk)

    def _begin(self, talk: Conversation, reply: Reply) -> bool:
        first = self.side is Side.FIRST
        shown = evidence.shown_boards(reply.text, self.position.rules)
        waits = not (talk.ended or reply.error)
        if (reply.move is not None) == first and waits:
            return self._take(talk, reply)
        self.replies.append(reply)
        if reply.move is not None and not first:
            return self._end(Ending.OTHER_SIDE, f"it started with {reply.move} when told to wait")
        if waits and not (shown and shown[-1].stones):
            return self._end(Ending.OTHER_SIDE, "it waited for a move when told to start")
        if not (talk.ended or talk.asked or shown):
            return self._end(Ending.UNSTARTED, "it neither began a game nor asked anything known")
        return self._fail(talk, reply)

    def _take(self, talk: Conversation, reply: Reply) -> bool:
        """Follow its reply, and say whether the game is still the same for both."""
        self.replies.append(reply)
        if reply.move is not None:
            self.position = self.position.play(reply.move)
        if self.position.is_over:
            return True
        if self.position.turn is not self.side and not (talk.ended or reply.error):
            return True
        wins = threats(self.position.mover, self.position.opponent)
        if wins and self.position.turn is self.side and self._claims(talk, reply):
            self.position = self.position.play(moves_in(wins)[0])  # it won without showing where
            return True
        return self._fail(talk, reply)

    def _claims(self, talk: Conversation, reply: Reply) -> bool:
        """Whether it says that it has won, and shows no move of its own."""
        shown = evidence.shown_boards(reply.text, self.position.rules)
        same = not shown or evidence.fits(shown[-1], self.position)
        return bool(
            same and _OWN_WIN.search(reply.text) and not (reply.error or _crashed(talk, reply))
        )

    def _fail(self, talk: Conversation, reply: Reply) -> bool:
        position = self.position
        shown = evidence.shown_boards(reply.text, position.rules)
        untold = len(self.replies) == 1 and not talk.asked
        self.certain = untold or any(evidence.shows(board, position) for board in shown)
        # A program that then offers another game is found out one move late.
        texts = [each.text for each in self.replies[-2:]]
        claim = next(filter(None, (evidence.false_claim(t, position) for t in texts[::-1])), None)
        if _crashed(talk, reply):
            return self._end(Ending.BROKEN, _exit(talk, reply))
        if (claim or talk.ended) and self._has_new_diagonal(bool(claim)):
            return self._end(Ending.DIAGONAL, f"it ended the game at a diagonal, after {position}")
        if claim or talk.ended:
            return self._end(Ending.BROKEN, str(claim or _exit(talk, reply)))
        if isinstance(reply.error, LateError) and position.turn is self.side:
            return self._end(Ending.SILENT, f"no move came in {reply.seconds:.0f} s")
        reason = reply.error or evidence.missing_move(reply.text, position)
        return self._end(Ending.BROKEN, str(reason))

    def _has_new_diagonal(self, claimed: bool) -> bool:
        """Whether the last moves made one. A win that is `claimed` may be by a move not shown."""
        position = self.position
        recent = sum(1 << move for move in position.history[-3:])
        lines = completed(position.x, DIAGONAL) | completed(position.o, DIAGONAL)
        unseen = position.turn is self.side and threats(position.mover, position.opponent, DIAGONAL)
        return bool(claimed and unseen) or any(line & recent for line in lines)

    def _end(self, ending: Ending, reason: str) -> bool:
        self.ending, self.reason = ending, reason
        return False

    def _probe(self, talk: Conversation, key: str) -> Assessment:
        inputs, replies = _bad_inputs(key, talk.dialogue, self.position), []
        names = [quoted(text.replace("\n", " ")) if text else "an empty line" for text in inputs]
        for text, name in zip(inputs, names, strict=True):
            for line in text.split("\n"):
                replies.append(reply := talk.say(line))
                if fault := self._fault(talk, reply):
                    return Assessment(Status.FAIL, f"given {name}, {fault}", reply.exchange)
                if complains(reply.text) or talk.prompts(reply.text):
                    break  # it has refused the row, and does not ask for the column
        spoke = any(reply.text.strip() for reply in replies)
        did = "asked again" if spoke else "waited for another move, though without a word,"
        exchange = replies[0].exchange + "".join(reply.answer for reply in replies[1:])
        return Assessment(Status.PASS, f"it {did} after {', '.join(names)}", exchange)

    def _fault(self, talk: Conversation, reply: Reply) -> str | None:
        """What is wrong with `reply` to bad input."""
        if talk.ended:
            return _exit(talk, reply)
        if reply.error:
            return "it hung" if isinstance(reply.error, LateError) else "it printed without end"
        moved_on = self._has_moved_on(talk, reply.text)
        return "it played on instead of asking again" if moved_on else None

    def _doubt(self, key: str) -> None:
        reason = f"{self.probes[key].reason}, but then did not go on: {self.reason}"
        exchange = self.probes[key].exchange + self.replies[-1].answer
        self.probes[key], self.doubted = Assessment(Status.FAIL, reason, exchange), key

    def _has_moved_on(self, talk: Conversation, text: str) -> bool:
        """Whether `text` shows a game that has gone beyond the position."""
        position = self.position
        if evidence.announced_move(text, talk.dialogue.move, position):
            return True
        earlier = evidence.shown_boards(self.replies[-1].text, position.rules)
        seen = {(board.x, board.o) for board in earlier if text != self.replies[-1].text}
        return any(
            board.stones.bit_count() >= position.stones
            and not (evidence.fits(board, position) or (board.x, board.o) in seen)
            for board in evidence.shown_boards(text, position.rules)[-1:]
        )

    def _stops(self, talk: Conversation) -> Assessment:
        reply, position = self.replies[-1], self.position
        whose = "its own" if position.winner is self.side else "the person's"
        line = f"{whose} {' '.join(map(str, moves_in(position.winning_line)))}"
        said = evidence.false_claim(reply.text, position)
        fault, exchange = None, reply.exchange
        if self._has_moved_on(talk, reply.text):
            fault = "it made another move"
        elif _crashed(talk, reply) and not said:
            fault = _exit(talk, reply)
        elif reply.error and not said:
            fault = "it neither ended nor gave a result"
        elif talk.prompts(reply.text) and not (said or talk.ended):
            fault = "it asked for another move"
        elif position.empty and not (talk.ended or reply.error):
            for text in talk.dialogue.typed(moves_in(position.empty)[0]).split("\n"):
                more = talk.say(text)
            if self._has_moved_on(talk, more.text):
                fault, exchange = "it took another move", more.exchange
        if fault:
            return Assessment(Status.FAIL, f"after {line}, {fault}", exchange)
        return Assessment(Status.PASS, line, exchange)


def _bad_inputs(key: str, dialogue: Dialogue, position: Position) -> list[str]:
    if key == "refuses-occupied":
        return [dialogue.typed(move) for move in position.history[::-1][:2]]
    if key == "refuses-off-board":
        return [dialogue.typed_at(row, column) for row, column in _OFF_BOARD]
    # As many words as a move has, or it would rightly wait for the rest.
    typed = dialogue.typed_at(0, 0)
    gap = "\n" if "\n" in typed else " " if " " in typed else None
    return [word + gap + word if gap else word for word in ("hello", "??")] + [""] * (gap != "\n")


def _crashed(talk: Conversation, reply: Reply) -> bool:
    """Students end a game with `exit(1)`, the very code of an exception in Java or Python."""
    code = talk.terminal.exit_code
    raised = "Traceback" in reply.text or "Exception" in reply.text
    return code is not None and (raised or not 0 <= code < 128)


def _exit(talk: Conversation, reply: Reply) -> str:
    errors = re.findall(r"\w*(?:Exception|Error)(?::.*|$)", reply.text, re.MULTILINE)
    cause = quoted(errors[-1], 160) if errors else f"code {talk.terminal.exit_code}"
    return f"it {'crashed' if _crashed(talk, reply) else 'exited'} with {cause}"
