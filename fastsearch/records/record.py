"""A game as it is stored, apart from any file."""

from dataclasses import dataclass, field
from functools import reduce

from ..position import Position, Side

HUMAN, COMPUTER = "human", "computer"


@dataclass(frozen=True)
class Record:
    """A game: its latest position, whose `history` holds the moves, and who played x and o.

    `ending` says what decided it where the moves did not, such as a forfeit. `notices` tell the
    user what reading the file left out or assumed. The first `given` moves of the history were an
    imposed opening, which no player chose. `seconds` is the computer's time in a kept game.
    """

    position: Position
    first: str = ""
    second: str = ""
    ending: str = ""
    shown_as_x: Side | None = field(default=None, compare=False)
    notices: tuple[str, ...] = field(default=(), compare=False)
    given: int = field(default=0, compare=False)
    seconds: float | None = field(default=None, compare=False)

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
