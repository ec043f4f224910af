"""One game against a student's program, with bad input on the way, and how it ended."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from ..core.forfeit import ForfeitKind
from ..core.move import Move, moves_in
from ..core.position import Position, Side
from ..core.rules import FOUR
from ..engine.engine import Engine
from ..programs.console.dialogue import Question
from ..programs.console.faults import why_no_move
from ..programs.console.reading import (
    Winner,
    fits,
    last_board,
    named_cells,
    named_winners,
    result_lines,
    shown_boards,
    shows,
)
from ..programs.console.reply import Reply, excerpt
from ..programs.console.session import Session
from .bad_input import Probe, try_probe
from .endings import how_it_exited, judge_full_board, judge_line
from .lines import DIAGONAL, STRAIGHT, completed, threats
from .partner import Plan
from .requirements import Assessment, Status
from .sight import Chance, judge_chance

_NEARLY_FULL = 6  # empty cells, among which a search runs into the full board


class Ending(Enum):
    WHOLE = auto()  # it was played to a line or a full board
    LEFT = auto()  # by the person, who had seen enough
    UNSTARTED = auto()
    OTHER_SIDE = auto()  # the program took the other side
    DIAGONAL = auto()  # the program stopped at four in a diagonal
    NEARLY_FULL = auto()  # it broke off as the board ran out
    SILENT = auto()  # its move did not come
    BROKEN = auto()


@dataclass(eq=False)
class Trial:
    """`replies` are the program's answers to the start and to each legal move.

    It asked its `questions` in the replies of `opening`. `probes` has the verdicts on bad input,
    and the one that is `doubted` holds only if the same game goes further without that input.
    `stopped` is the verdict on how it ended a game that was over. A failure is `certain` if no
    wrong guess at its dialogue can explain it.
    """

    plan: Plan
    calm: bool = False  # whether the program had a core to itself
    position: Position = field(default_factory=Position)
    questions: list[Question] = field(default_factory=list)
    opening: list[Reply] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    chances: list[tuple[Chance, Reply]] = field(default_factory=list)
    judged: int = 0  # how many of its moves have been looked at for `chances`
    ending: Ending = Ending.LEFT
    reason: str = ""
    probes: dict[Probe, Assessment] = field(default_factory=dict)
    doubted: Probe | None = None
    stopped: Assessment | None = None
    certain: bool = False

    @property
    def side(self) -> Side:
        return self.plan.side

    @property
    def moves(self) -> list[Reply]:
        return [reply for reply in self.replies if reply.move]

    @property
    def last_words(self) -> Reply:
        """Its last reply, less the rules or taunts that only sound like a result.

        They are known by having been printed while the game went on.
        """
        *earlier, last = self.replies
        routine = {line for reply in earlier for line in result_lines(reply.text)}
        lines = last.text.splitlines(keepends=True)
        return replace(last, text="".join(line for line in lines if line.strip() not in routine))

    @property
    def exchange(self) -> str:
        """Its end, from the board before."""
        if len(self.replies) == 1:
            return excerpt(*self.opening, *self.replies)
        return excerpt(*self.replies[-2:])

    def play(
        self, session: Session, first: Reply, choose: Callable[[Position], Move | None]
    ) -> None:
        """Go on from the `first` reply of its game, until it ends or `choose` has no more moves."""
        self.questions, self.opening = session.questions, session.opening
        self._begin(session, first)
        while self.ending is Ending.LEFT and not self.position.is_over:
            if not (move := choose(self.position)):
                return
            typed: int | None = 0
            if probe := self._next_probe():
                probed = try_probe(session, probe, self.position, move, self.replies[-1])
                self.probes[probe], typed = probed
            if typed is None:
                return
            self.position = self.position.play(move)
            self._follow(session, session.play(self.position, typed))
            if probe and self.ending in (Ending.BROKEN, Ending.SILENT):
                self._doubt(probe)
        if self.position.winner:
            self.stopped = judge_line(session, self.last_words, self.position, self.side)
        elif self.position.is_over:
            self.stopped = judge_full_board(self.last_words)
        if self.position.is_over:
            self.ending = Ending.WHOLE

    def judge(self, engine: Engine) -> None:
        """Add the `chances` in its latest moves."""
        for reply in self.moves[self.judged :]:
            assert reply.position and reply.move
            if chance := judge_chance(reply.position, reply.move, engine):
                self.chances.append((chance, reply))
        self.judged = len(self.moves)

    def _next_probe(self) -> Probe | None:
        """Not before a legal move has shown how it asks for one."""
        if self.position.stones < 2:
            return None
        return next((probe for probe in self.plan.probes if probe not in self.probes), None)

    def _begin(self, session: Session, reply: Reply) -> None:
        starts, board = self.side is Side.FIRST, last_board(reply.text, FOUR)
        if reply.move and not starts:
            self.replies.append(reply)
            self._end(Ending.OTHER_SIDE, f"it started with {reply.move} when told to wait")
        elif starts and not reply.move and reply.waits and not (board and board.stones):
            self.replies.append(reply)
            if any(cell.told for cell in named_cells(reply.text, FOUR)):
                self._end(Ending.UNSTARTED, "its first move could not be read")
            else:
                self._end(Ending.OTHER_SIDE, "it waited for a move when told to start")
        elif reply.is_late and not (self.questions or board):
            self.replies.append(reply)
            self._end(Ending.UNSTARTED, "it neither began a game nor asked anything known")
        else:
            self._follow(session, reply)

    def _follow(self, session: Session, reply: Reply) -> None:
        """Take its reply into the game, or end the game if it is no longer the same for both."""
        self.replies.append(reply)
        if reply.move:
            self.position = self.position.play(reply.move)
        has_moved = self.position.turn is not self.side
        if self.position.is_over or (has_moved and reply.waits):
            return
        wins = threats(self.position.mover, self.position.opponent)
        if wins and not has_moved and self._claims_win(self.last_words):
            self.position = self.position.play(moves_in(wins)[0])  # it won without showing where
        else:
            self._break_off(reply, session.dialogue.move)

    def _claims_win(self, reply: Reply) -> bool:
        """Whether it says that it has won, and shows no move of its own."""
        board = last_board(reply.text, FOUR)
        if (board and not fits(board, self.position)) or reply.crashed or reply.is_late:
            return False
        return bool(named_winners(reply.text) - {Winner.PERSON, Winner.NOBODY})

    def _break_off(self, reply: Reply, pattern: str) -> None:
        position = self.position
        untold = len(self.replies) == 1 and not self.questions
        self.certain = untold or any(shows(b, position) for b in shown_boards(reply.text, FOUR))
        earlier = "".join(each.text for each in self.replies[-2:-1])
        forfeit = why_no_move(reply, position, pattern, earlier).forfeit
        claims = forfeit.kind is ForfeitKind.FALSE_CLAIM
        reason = str(forfeit)
        if reply.crashed or (reply.ended and forfeit.kind is ForfeitKind.CRASH):
            reason = how_it_exited(reply)
        if (claims or reply.ended) and not reply.crashed and self._has_new_diagonal(claims):
            self._end(Ending.DIAGONAL, f"it ended the game at a diagonal, after {position}")
        elif claims and not _can_be_won(position):
            self.stopped = judge_full_board(self.last_words)  # it is right to call that a draw
            self._end(Ending.WHOLE, "")
        elif position.empty.bit_count() <= _NEARLY_FULL:
            self._end(Ending.NEARLY_FULL, reason)
        elif reply.is_late and position.turn is self.side:
            self._end(Ending.SILENT, f"no move came in {reply.own_seconds:.0f} s")
        else:
            self._end(Ending.BROKEN, reason)

    def _has_new_diagonal(self, claimed: bool) -> bool:
        """Whether the last moves made one. A win that is `claimed` may be by a move not shown."""
        position = self.position
        recent = sum(1 << move for move in position.history[-3:])
        lines = completed(position.x, DIAGONAL) | completed(position.o, DIAGONAL)
        unseen = position.turn is self.side and threats(position.mover, position.opponent, DIAGONAL)
        return bool(claimed and unseen) or any(line & recent for line in lines)

    def _end(self, ending: Ending, reason: str) -> None:
        self.ending, self.reason = ending, reason

    def _doubt(self, probe: Probe) -> None:
        passed = self.probes[probe]
        reason = f"{passed.reason}, but then did not go on: {self.reason}"
        exchange = f"{passed.exchange.rstrip()}\n{excerpt(self.replies[-1])}"
        self.probes[probe], self.doubted = Assessment(Status.FAIL, reason, exchange), probe


def _can_be_won(position: Position) -> bool:
    return any(not (line & position.x and line & position.o) for line in STRAIGHT)
