"""What the page sends."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from fastsearch.core.position import Side

from .searches import Ticket
from .studies import USUAL_SECONDS, Place


class PageRequest(Struct):
    """Each action reads the fields that it needs. `seen` is the main line as the tab knows it."""

    place: Place = field(default_factory=Place)
    seen: tuple[str, ...] | None = None
    ticket: Ticket = Ticket()
    typed: str = ""
    seconds: Annotated[float, Meta(gt=0, le=3600)] = USUAL_SECONDS
    # For a new game.
    opponent: Annotated[str, Meta(max_length=1000)] = "engine"
    person: Side | None = None
    remark: Annotated[str, Meta(max_length=200)] = ""
    # For a puzzle. `number` is the length of a win, or how many own mistakes have been seen.
    kind: Literal["win", "defence", "own"] = "win"
    number: Annotated[int, Meta(ge=0, le=100_000)] = 0
    spoilers: bool = True
    # For a position that is being set up: the letter on each cell, and the one to move.
    stones: dict[str, Literal["X", "O"]] = {}
    mover: Literal["X", "O"] = "X"
