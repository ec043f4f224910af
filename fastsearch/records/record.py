"""A game as it is stored, apart from any file."""

from dataclasses import dataclass, field
from functools import reduce
from typing import Literal

from ..core.position import Position, Side, as_position
from ..core.rules import Rules

HUMAN, COMPUTER = "human", "computer"
GameResult = Literal["1-0", "1/2-1/2", "0-1"]
RESULTS: dict[Side | None, GameResult] = {Side.FIRST: "1-0", None: "1/2-1/2", Side.SECOND: "0-1"}


@dataclass(frozen=True)
class Record:
    """A game: its latest position, whose `history` holds the moves, and who played x and o.

    `ending` says what decided it where the moves did not, such as a forfeit. `notices` tell the
    user what reading the file left out or assumed. The first `given` moves of the history were an
    imposed opening, which no player chose. `seconds` is the computer's time in a kept game.
    `stated_result` is what its file gave as the result, by a score or a resignation.
    """

    position: Position
    first: str = ""
    second: str = ""
    ending: str = ""
    shown_as_x: Side | None = field(default=None, compare=False)
    notices: tuple[str, ...] = field(default=(), compare=False)
    given: int = field(default=0, compare=False)
    seconds: float | None = field(default=None, compare=False)
    stated_result: GameResult | None = field(default=None, compare=False)

    @property
    def names(self) -> dict[Side, str]:
        return {Side.FIRST: self.first, Side.SECOND: self.second}

    @property
    def x_side(self) -> Side:
        """Whose stones the players saw as X. A person who plays the computer is always O."""
        is_person = self.first.lower() == HUMAN and self.second.lower() != HUMAN
        return self.shown_as_x or (Side.SECOND if is_person else Side.FIRST)

    @property
    def start(self) -> Position:
        """The position before the first move that a player chose."""
        chosen = self.position.history[self.given :]
        return reduce(lambda position, _: position.undo(), chosen, self.position)


def as_record(game: Record | Position | str, rules: Rules | str | None = None) -> Record:
    """A caller's game, which may be a position, or text under `rules`."""
    position = as_position(game.position if isinstance(game, Record) else game, rules)
    return game if isinstance(game, Record) else Record(position)
