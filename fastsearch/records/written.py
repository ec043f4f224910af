"""A game as it was written down, and replaying it by the rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..core.errors import FastsearchError, MalformedMoveError, blame, quoted
from ..core.position import Position, Side
from ..core.rules import FOUR, Rules

FIELD_NAMES: tuple[str, ...] = ("rules", "first", "second", "start", "ending", "result")
FIELD_NAMES += ("given moves", "shown as x", "seconds a move")  # only this program writes these
REPLY = "..."


@dataclass(frozen=True)
class WrittenMove:
    text: str
    line: int
    number: int | None = None
    """The round or move number that stood before it."""
    mover: str = ""
    """The letter or label of its side, if that stood before it; `...` is the second player."""
    said_to_win: bool = False


@dataclass
class Scoresheet:
    version: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    moves: list[WrittenMove] = field(default_factory=list)
    x_side: Side | None = None
    """Whose stones the text shows as X."""
    notices: list[str] = field(default_factory=list)
    """For the user: what was left out or assumed."""

    def rules(self, asked: Rules | None) -> Rules:
        if "rules" not in self.fields:
            return asked or FOUR
        rules = Rules.parse(self.fields["rules"])
        if asked not in (None, rules):
            raise FastsearchError(f"the game's rules are {rules}, not {asked}")
        return rules

    def play(self, asked: Rules | None) -> Position:
        *_, position = self.replay(asked)
        return position

    def replay(self, asked: Rules | None) -> Iterator[Position]:
        """The start, and the position after each move. An error names its line."""
        yield (position := Position.parse(self.fields.get("start", "-"), self.rules(asked)))
        # People number rounds or single moves, from the start or from the end of an opening.
        starts = 0, position.stones % 2, position.stones
        numberings = {(size, skipped) for size in (1, 2) for skipped in starts}
        numbered, sides = False, {REPLY: Side.SECOND}
        for ply, move in enumerate(self.moves):
            numbered |= move.number is not None
            with blame(f"line {move.line}"):
                if move.mover in ("x", "o") and "x" not in sides:
                    self.x_side = position.turn if move.mover == "x" else position.turn.other
                    sides |= {"x": self.x_side, "o": self.x_side.other}
                if move.mover and sides.setdefault(move.mover, position.turn) is not position.turn:
                    raise FastsearchError(
                        f"{move.text} is marked as out of turn: is a move missing?"
                    )
                position = _play(position, move)
                numberings = {
                    (size, skipped)
                    for size, skipped in numberings
                    if move.number == (skipped + ply) // size + 1
                    or (move.number is None and (size == 2 or ply % 2 or not numbered))
                }
                if not numberings:
                    raise _misnumbered(move, (len(position.history) + 1) // 2)
            yield position


def _play(position: Position, move: WrittenMove) -> Position:
    try:
        return position.play(move.text)
    except FastsearchError as error:
        if isinstance(error, MalformedMoveError) and re.search("[a-zA-Z]{3}", move.text):
            cause = "it is not a cell such as b3, and a note goes after # or in { }"
        else:
            cause = str(error)
        raise type(error)(f"illegal move {quoted(move.text)}: {cause}") from None


def _misnumbered(move: WrittenMove, round: int) -> FastsearchError:
    if move.number is None:
        return FastsearchError(f"{move.text} does not fit the numbering: is a move missing?")
    return FastsearchError(f"{move.text} is numbered {move.number} but falls in round {round}")
