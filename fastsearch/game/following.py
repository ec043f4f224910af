"""Following a game for an engine whose manager sends positions, and never says how it ended."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce

from ..core.errors import FastsearchError
from ..core.move import moves_in
from ..core.position import Position, Side
from ..core.values import Info, Result
from ..engine.engine import Engine
from ..records.record import Record
from .state import GameInProgress
from .turn import Turn


class FollowedGame:
    """The engine learns from each game that was decided, once another begins."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._game: GameInProgress | None = None
        self._sides: set[Side] = set()
        self._expected: tuple[Side, Info | None] = Side.FIRST, None  # by the last to move

    def move(self, position: Position, mover: Callable[[Position], Turn]) -> Turn:
        """The engine's turn. A position that is not the next of the game starts another."""
        if (game := self._game) is None or not _catch_up(game, position):
            self.end()
            game = self._game = GameInProgress(Record(position))
        self._sides.add(position.turn)
        turn = next(game.turns({position.turn: mover}))
        self._expected = position.turn, turn.info
        return turn

    def end(self) -> None:
        """The engine may not be sent the last moves. It takes an unfinished game for a loss."""
        game, sides, self._game, self._sides = self._game, self._sides, None, set()
        if not game:
            return
        (mover, info), last = self._expected, game.position
        result = info and info.value.result
        if info and result is Result.WIN:
            with suppress(FastsearchError):
                last = reduce(Position.play, info.line[1:], last)
        if result is not Result.WIN:
            last = next((p for p in map(last.play, last.legal_moves()) if p.is_over), last)
        for side in sorted(sides):
            if last.is_over or (side is mover and result is Result.LOSS):
                self.engine.learn(last, side)


def _catch_up(game: GameInProgress, position: Position) -> bool:
    """Play the reply, if any, that leads to `position`. False if there is none."""
    added = moves_in(game.position.empty & ~position.empty)
    if len(added) == 1 and not game.is_over and game.position.play(added[0]) == position:
        game.play(added[0])
    return game.position == position
