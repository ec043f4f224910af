"""A game as it was written down, and replaying it by the rules.

Every importer makes a scoresheet. Replaying it checks the moves against all else that the text
says of them, such as their numbers and their players, and so finds a move that is missing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ..core.errors import FastsearchError, MalformedMoveError, blame, quoted
from ..core.position import Position, Side
from ..core.rules import FOUR, Rules

FIELD_NAMES: tuple[str, ...] = ("rules", "first", "second", "start", "ending", "result")
FIELD_NAMES += ("given moves", "shown as x", "seconds a move")  # only this program writes these
LETTERS = ("x", "o")


@dataclass(frozen=True)
class WrittenMove:
    """`text` need not be a cell: what might have been meant as a move is kept, to be refused."""

    text: str
    line: int
    number: int | None = None
    """The round or move number that stood before it."""
    mover: str = ""
    """The letter or the name of its player, in lower case, if the text gives one."""
    is_reply: bool = False
    """Whether it is marked as the second player's, as in `3... d5`."""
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
        movers, numbering = _Movers(), _Numbering(position.stones)
        for ply, move in enumerate(self.moves):
            with blame(f"line {move.line}"):
                side, position = position.turn, _play(position, move)
                movers.check(move, side)
                numbering.check(move, ply)
            self.x_side = movers.sides.get("x", self.x_side)
            yield position


def _play(position: Position, move: WrittenMove) -> Position:
    try:
        return position.play(move.text)
    except FastsearchError as error:
        if isinstance(error, MalformedMoveError) and re.search("[a-zA-Z]{3}", move.text):
            cause = "it is not a cell such as b3, and a note goes after # or in { }"
        elif re.fullmatch(r"[\u0370-\u04ff][0-9]", move.text):
            cause = "its letter is Greek or Cyrillic, and not one of the Latin a to h"
        else:
            cause = str(error)
        raise type(error)(f"illegal move {quoted(move.text)}: {cause}") from None


class _Movers:
    """Each letter and each name stays with the side that first moved under it."""

    def __init__(self) -> None:
        self.sides: dict[str, Side] = {}
        self._names: dict[Side, str] = {}

    def check(self, move: WrittenMove, side: Side) -> None:
        if move.mover in LETTERS and "x" not in self.sides:
            x_side = side if move.mover == "x" else side.other
            self.sides |= {"x": x_side, "o": x_side.other}
        is_early_reply = move.is_reply and side is Side.FIRST
        if is_early_reply or (move.mover and self.sides.setdefault(move.mover, side) is not side):
            raise FastsearchError(f"{move.text} is marked as out of turn: is a move missing?")
        if move.mover not in ("", *LETTERS):
            name = self._names.setdefault(side, move.mover)
            if name != move.mover:
                raise FastsearchError(
                    f"{move.text} is a move of {quoted(move.mover)} in the turn of {quoted(name)}"
                )


class _Scheme(NamedTuple):
    """A number counts `plies` moves, and counting began `before` moves ahead of the first."""

    plies: int
    before: int


class _Numbering:
    """The ways of numbering that fit all the moves so far.

    People number rounds or single moves, from 1 or from 0, and from the empty board or from the
    end of an opening.
    """

    def __init__(self, stones: int) -> None:
        self._schemes = {_Scheme(*each) for each in product((1, 2), (0, stones % 2, stones))}
        self._stones = stones
        self._lowest = 1
        self._latest: int | None = None

    def check(self, move: WrittenMove, ply: int) -> None:
        if ply == 0 and move.number == 0:
            self._lowest = 0
        self._schemes = {scheme for scheme in self._schemes if self._fits(scheme, move, ply)}
        self._latest = move.number
        if self._schemes:
            return
        if move.number is None:
            raise FastsearchError(f"{move.text} does not fit the numbering: is a move missing?")
        place, reply = divmod(self._stones + ply, 2)
        where = "is the reply of" if reply else "falls in"
        raise FastsearchError(
            f"{move.text} is numbered {move.number} but {where} round {place + 1}: "
            "is a move missing, or one too many?"
        )

    def _fits(self, scheme: _Scheme, move: WrittenMove, ply: int) -> bool:
        if move.number is None:
            return scheme.plies == 2 or self._latest is None
        count, within = divmod(scheme.before + ply, scheme.plies)
        may_be_within = ply == 0 or move.is_reply or move.number == self._latest
        return move.number == count + self._lowest and (within == 0 or may_be_within)
