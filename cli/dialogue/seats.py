"""Seating a PLAYER at the terminal, and showing its turns."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from fastsearch.core.errors import FastsearchError, blame, quoted
from fastsearch.core.player import Player
from fastsearch.core.position import Position
from fastsearch.core.rules import Rules
from fastsearch.engine.settings import EngineSettings
from fastsearch.game.clock import time_left
from fastsearch.game.turn import Turn, think
from fastsearch.players.names import PlayerName
from fastsearch.players.registry import make_player
from fastsearch.records.record import HUMAN
from fastsearch.system.bundled import IS_BUNDLE

from ..display.render import progress
from ..display.terminal import live_line
from ..options import engine_flags
from .human import HumanPlayer

if TYPE_CHECKING:
    from fastsearch.engine.engine import Engine


@dataclass(frozen=True)
class PlayerSettings:
    """What the players of one game share."""

    rules: Rules
    engine_settings: EngineSettings
    gaps: bool
    seed: int | None

    @property
    def flags(self) -> list[str]:
        """The options that give these settings again, but for the rules."""
        flags = engine_flags(self.engine_settings)
        if self.seed is not None:
            flags.append(f"--seed={self.seed}")
        if self.gaps:
            flags.append("--gaps")
        return flags

    @cached_property
    def engine(self) -> "Engine":
        """The one engine that plays, gives hints and analyzes; started when first needed."""
        return self.engine_settings.start(self.rules, self.seed)

    @contextmanager
    def seat(self, text: str) -> Iterator[Player]:
        """The player that `text` names, ready to move."""
        if name := PlayerName.lookup(text):
            engine = self.engine if name.uses_engine else None
            yield make_player(name, self.rules, seed=self.seed, gaps=self.gaps, engine=engine)
        elif text.strip().lower() == HUMAN:
            yield HumanPlayer(show_board=False)
        elif IS_BUNDLE:
            raise FastsearchError(
                f"unknown player {quoted(text)}: a bundle has only the built-in players"
            )
        else:
            from fastsearch.arena import open_player

            with ExitStack() as stack:
                with blame(f"{text} cannot start"):
                    player = stack.enter_context(open_player(text, self.rules, self.seed))
                yield player


def take_turn(name: str, player: Player, seconds: float, since: float, position: Position) -> Turn:
    """The player's move, early enough to be printed `seconds` after the moment `since`."""
    try:
        if not hasattr(player, "search"):
            turn = think(player, position, time_left(seconds, since))
            position.play(turn.move)
            return turn
    except FastsearchError as error:  # only an outside program fails
        raise FastsearchError(f"{name} cannot go on: {error}") from None
    with live_line() as show:
        return think(player, position, time_left(seconds, since), lambda i: show(progress(i)))


def minimax_figures(player: Player) -> str:
    """The work behind a classic player's last move."""
    if not (minimax := getattr(player, "last_search", None)):
        return ""
    return (
        f"{minimax.expanded:,} nodes expanded, {minimax.visited:,} visited, "
        f"{1000 * minimax.cpu_seconds:.3f} ms of CPU time"
    )
