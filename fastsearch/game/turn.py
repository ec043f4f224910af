"""Asking a player for one move."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING

from ..core.move import Move
from ..core.player import Player
from ..core.position import Position
from ..core.values import Info, Limits

if TYPE_CHECKING:
    from ..engine.runtime.budget import Stop


@dataclass(frozen=True)
class Turn:
    """A move, the wall time that it took, and the last word of the search, if it was followed."""

    move: Move
    seconds: float = 0.0
    info: Info | None = None


def think(
    player: Player,
    position: Position,
    limits: Limits,
    on_info: Callable[[Info], object] | None = None,
    stop: "Stop | None" = None,
) -> Turn:
    """The player's move. One that searches as `Engine` does heeds `on_info` and `stop`."""
    started = perf_counter()
    if not ((on_info or stop) and (search := getattr(player, "search", None))):
        return Turn(player.choose(position, limits), perf_counter() - started)
    for info in search(position, limits, stop):
        if on_info:
            on_info(info)
    return Turn(info.best, perf_counter() - started, info)
