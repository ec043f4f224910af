"""A console program as a player: the referee types its opponent's moves in."""

import re
from collections.abc import Set

from ...core.errors import FastsearchError
from ...core.forfeit import ForfeitKind
from ...core.move import moves_in
from ...core.position import Position, Side
from ...core.values import Limits
from ..command import Command
from ..program import Program, allowance
from ..terminal import Terminal
from ..troubles import ForfeitError
from .dialogue import Dialogue
from .faults import false_claim, why_no_move, wrong_board
from .learning import learn
from .reply import Reply, last_line
from .session import Session

_AGAIN = re.compile(r"play again|another game|new game|rematch", re.IGNORECASE)


class ConsolePlayer(Program[Terminal]):
    """One process plays one game, from the empty board.

    The keys of `dialogue` that are named in `unknown` are worked out before its first game.
    """

    _session: Session
    _reply: Reply  # its latest

    def __init__(
        self, command: Command, dialogue: Dialogue, grace: float, startup: float, unknown: Set[str]
    ) -> None:
        super().__init__(command, grace, startup)
        self._dialogue = dialogue
        self._unknown = unknown

    def new_game(self, position: Position, side: Side, limits: Limits) -> None:
        if position.stones > (side is Side.SECOND):
            raise FastsearchError("a console program can only play from the empty board")
        if self._unknown:
            given = self._command, self._dialogue, self._unknown, position.rules
            self._dialogue = learn(*given, limits, self._grace, self._startup).dialogue
            self._unknown = frozenset()
        super().new_game(position, side, limits)

    def close(self, patience: float = 0.0) -> None:
        super().close(patience)  # it cannot be asked to quit

    def _begin(self, position: Position, side: Side, limits: Limits, deadline: float) -> None:
        self.close()
        patience = allowance(limits, self._grace)
        self._session = Session(self._command, self._dialogue, position.rules, patience)
        self._process = self._session.terminal
        reply = self._reply = self._session.start(side, limits.time or 1.0, self._startup)
        if side is Side.SECOND and reply.move:
            detail = f"it started with {reply.move} when told to wait"
            raise ForfeitError.of(ForfeitKind.OUT_OF_TURN, detail)
        if side is Side.SECOND and reply.error:
            raise reply.error

    def _prepare(self, position: Position, deadline: float) -> None:
        """What it did after its last move counts only now, when it is to move again."""
        if position.stones < 2:
            return
        reply, reached = self._reply, position.undo()
        if not (reply.waits or reply.is_late):
            raise why_no_move(reply, reached, self._dialogue.move)
        if _AGAIN.search(last_line(reply.text)) and (claim := false_claim(reply.text, reached)):
            raise claim
        if difference := wrong_board(reply.text, reached):
            raise difference

    def _ask(self, position: Position, limits: Limits, deadline: float) -> str:
        earlier = self._reply.text
        if position.stones:  # one that moves first has done so as it started
            if not position.history:
                position = Position(position.rules).play(moves_in(position.x)[0])
            self._session.patience = allowance(limits, self._grace)
            self._reply = self._session.play(position)
        self.thought = self._reply.seconds
        if not self._reply.move:
            raise why_no_move(self._reply, position, self._dialogue.move, earlier)
        return str(self._reply.move)
