"""An immutable position on two bitboards, and its notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from .drawing import Mark, board_svg
from .errors import (
    FastsearchError,
    GameOverError,
    IllegalMoveError,
    MalformedMoveError,
    PositionError,
    RulesError,
    quoted,
    whole_number,
)
from .move import Move, moves_in, plain
from .rules import FOUR, GRID, Rules

MAX_POSITION_CHARACTERS = 2000
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_EMPTY_BOARD = ("", "-", "\u2013", "\u2014", "startpos")  # word processors lengthen the dash
# UGI's first words, and a final `// note`, unlike the `//` of a board that lacks a row.
_TRIMMINGS = re.compile(r"^(?:position )?(?:fen )?(?=.)|(?:(?<=\s)|(?<=[a-h][1-8]))//.*")
_WORD = re.compile(
    r"""(?P<round> [0-9]+[.):]+ )
      | (?P<ending> \b(?:wins|draw)\W*$ )
      | [a-z][0-9]+ (?=[a-z][0-9]|\W|$)
      | \( [^()]* \)
      | [^\s,;.|\[\]'"-] [^\s,;]*  # anything else is for Move.parse to name""",
    re.VERBOSE,
)


class Side(StrEnum):
    """`x` moves first."""

    FIRST = "x"
    SECOND = "o"

    @property
    def other(self) -> "Side":
        return Side.SECOND if self is Side.FIRST else Side.FIRST

    def letter(self, x_side: "Side | None" = None) -> str:
        """What it is called on a board where the stones of `x_side` show as X."""
        return "X" if self is (x_side or Side.FIRST) else "O"


@dataclass(frozen=True)
class Position:
    """The stones of the first player (`x`) and the second (`o`).

    `history` holds the moves played since the empty or set-up board; equality ignores it.
    """

    rules: Rules = FOUR
    x: int = 0
    o: int = 0
    history: tuple[Move, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.rules, Rules):
            raise RulesError(f"rules are a Rules, not {self.rules!r:.40}: text is for `parse`")
        for side in Side:
            stones = whole_number(getattr(self, side), f"the bitboard {side}", PositionError)
            object.__setattr__(self, side.value, stones)
        if self.x & self.o or (self.x | self.o) & ~self.rules.board:
            raise PositionError("illegal position: stones overlap or lie off the board")
        if self.x.bit_count() - self.o.bit_count() not in (0, 1):
            raise PositionError(
                f"illegal position: x has {self.x.bit_count()} stones and o has "
                f"{self.o.bit_count()}, but x moves first and turns alternate"
            )
        _require_reachable_ending(self)
        if self.history:
            object.__setattr__(self, "history", _checked_history(self))

    def _with(self, x: int, o: int, history: tuple[Move, ...]) -> "Position":
        """One that is legal by the way it was made, and so is spared the checks."""
        position = object.__new__(Position)
        vars(position).update(rules=self.rules, x=x, o=o, history=history)
        return position

    @staticmethod
    def parse(text: str, rules: Rules = FOUR) -> "Position":
        """Read moves, `-` for the empty board, or a board string; as UGI writes them too."""
        text = _TRIMMINGS.sub("", _cleaned(text)).strip()
        start, _, moves = text.partition(" moves")
        if "/" in start:
            position = _parse_board(start, rules)
        else:
            position = Position(rules)
            moves = moves if start in _EMPTY_BOARD else text
        try:
            for move in parse_moves(moves, rules):
                position = position.play(move)
        except FastsearchError as error:
            raise type(error)(f"illegal move {len(position.history) + 1}: {error}") from None
        if not (position.stones or "/" in start or start in _EMPTY_BOARD):
            raise PositionError(f"{quoted(text)} holds no move; the empty board is -")
        return position

    @property
    def stones(self) -> int:
        """How many stones are on the board."""
        return (self.x | self.o).bit_count()

    @property
    def turn(self) -> Side:
        return Side.SECOND if self.stones % 2 else Side.FIRST

    @property
    def mover(self) -> int:
        """The bitboard of the side to move."""
        return self.o if self.stones % 2 else self.x

    @property
    def opponent(self) -> int:
        """The bitboard of the side that moved last."""
        return self.x if self.stones % 2 else self.o

    @property
    def empty(self) -> int:
        """The bitboard of the empty cells."""
        return self.rules.board & ~(self.x | self.o)

    @cached_property
    def winning_line(self) -> int:
        """The bitboard of every finished line; 0 while nobody has won."""
        stones, line = self.opponent, 0
        for window in self.rules.windows if stones.bit_count() >= self.rules.k else ():
            if stones & window == window:
                line |= window
        return line

    @property
    def winner(self) -> Side | None:
        return self.turn.other if self.winning_line else None

    @property
    def is_over(self) -> bool:
        return bool(self.winning_line) or not self.empty

    def require_unfinished(self) -> None:
        if self.is_over:
            ending = f"{self.winner} has won" if self.winner else "the board is full"
            raise GameOverError(f"the game is already over: {ending}")

    def stone_at(self, cell: int) -> Side | None:
        return Side.FIRST if self.x >> cell & 1 else Side.SECOND if self.o >> cell & 1 else None

    def legal_moves(self) -> list[Move]:
        """The empty cells by row and then column; none in a finished game."""
        return [] if self.winning_line else moves_in(self.empty)

    def play(self, move: int | str) -> "Position":
        """The position after `move`, given as a `Move` or as text."""
        if isinstance(move, str):
            move = Move.parse(move, self.rules)
        cell = (
            move if type(move) is Move else Move(whole_number(move, "a move", MalformedMoveError))
        )
        if not (0 <= cell < GRID * GRID and self.rules.board >> cell & 1):
            raise MalformedMoveError(f"cell {int(cell)} is off the board")
        self.require_unfinished()
        bit = 1 << cell
        if not self.empty & bit:
            raise IllegalMoveError(f"{cell} is already taken")
        x, o = (self.x, self.o | bit) if self.stones % 2 else (self.x | bit, self.o)
        return self._with(x, o, (*self.history, cell))

    def undo(self) -> "Position":
        """The position before the last move of `history`."""
        if not self.history:
            raise IllegalMoveError("there is no move to take back")
        keep = ~(1 << self.history[-1])
        return self._with(self.x & keep, self.o & keep, self.history[:-1])

    def transformed(self, symmetry: dict[int, int]) -> "Position":
        """The image under one of `rules.symmetries`."""
        x, o = (sum(1 << symmetry[cell] for cell in moves_in(side)) for side in (self.x, self.o))
        return Position(self.rules, x, o, tuple(Move(symmetry[move]) for move in self.history))

    @property
    def mirrors(self) -> list[dict[int, int]]:
        """The symmetries that leave the stones as they are, the identity first."""
        sides = [(side, moves_in(side)) for side in (self.x, self.o)]
        return [
            images
            for images in self.rules.symmetries
            if all(side >> images[cell] & 1 for side, cells in sides for cell in cells)
        ]

    def board_string(self) -> str:
        """The form `8/8/8/4o3/4x3/8/8/8 x`."""
        text = "/".join(
            "".join(self.stone_at(Move.at(row, c)) or "." for c in range(self.rules.columns))
            for row in range(self.rules.rows)
        )
        for run in range(GRID, 0, -1):
            text = text.replace("." * run, str(run))
        return f"{text} {self.turn}"

    def marks(self, x_side: Side = Side.FIRST) -> dict[Move, Mark]:
        """The stones for `board_svg`, with the last move and any finished line picked out."""
        return {
            cell: Mark(
                side.letter(x_side),
                side.name.lower()
                + " last" * (self.history[-1:] == (cell,))
                + " line" * (self.winning_line >> cell & 1),
            )
            for side, stones in zip(Side, (self.x, self.o), strict=True)
            for cell in moves_in(stones)
        }

    def _repr_svg_(self) -> str:
        return board_svg(self.rules, self.marks())

    def __str__(self) -> str:
        """The moves from the empty board where they are known, else the board string."""
        if len(self.history) < self.stones:
            return self.board_string()
        return " ".join(map(str, self.history)) or "-"


def as_position(given: Position | str, rules: Rules | None = None) -> Position:
    """A caller's position, which may be text under `rules`."""
    if rules is not None and not isinstance(rules, Rules):
        raise RulesError(f"rules are a Rules, such as Rules.parse('three'), not {rules!r:.40}")
    if isinstance(given, str):
        return Position.parse(given, rules or FOUR)
    if not isinstance(given, Position):
        raise PositionError(f"a position is a Position or text, not {type(given).__name__}")
    if rules not in (None, given.rules):
        raise RulesError(f"the position's rules are {given.rules}, not {rules}")
    return given


def parse_moves(text: str, rules: Rules = FOUR) -> Iterator[Move]:
    """The moves in `e5 d5`, `1. E5, d5`, `e5-d5` or `e5d5`, legal or not."""
    previous = ""
    for word in [match[0] for match in _WORD.finditer(_cleaned(text)) if not match.lastgroup]:
        move = Move.parse(word, rules)
        if not (word[0] == "(" and previous == str(move)):  # "b3 (2,3)" is one move
            yield move
        previous = word


def _cleaned(text: str) -> str:
    if len(text) > MAX_POSITION_CHARACTERS:
        raise PositionError(f"a position has at most {MAX_POSITION_CHARACTERS} characters")
    return plain(text).strip(_QUOTES + " ")


def _parse_board(text: str, rules: Rules) -> Position:
    board, *turn = text.split()
    rows = board.split("/")
    if len(rows) != rules.rows:
        raise PositionError(f"the board has {len(rows)} rows; rules {rules} have {rules.rows}")
    stones = {"x": 0, "o": 0, ".": 0}
    for row, row_text in enumerate(rows):
        cells = re.sub(r"[1-9]", lambda run: "." * int(run[0]), row_text.replace("-", "."))
        if len(cells) != rules.columns or set(cells) - set(stones):
            raise PositionError(
                f"row {row + 1} of the board, {quoted(row_text)}, is not {rules.columns} cells "
                "written with x, o and digits"
            )
        for column, mark in enumerate(cells):
            stones[mark] |= 1 << Move.at(row, column)
    position = Position(rules, stones["x"], stones["o"])
    if turn not in ([], [position.turn]):
        raise PositionError(
            f"illegal position: by the stones {position.turn} is to move, "
            f"not {quoted(' '.join(turn))}"
        )
    return position


def _checked_history(position: Position) -> tuple[Move, ...]:
    """Each move, from the last back, must be a stone of the side that made it."""
    history = [whole_number(move, "a move", PositionError) for move in position.history]
    last, other = position.opponent, position.mover
    for move in reversed(history):
        if move < 0 or not last >> move & 1:
            raise PositionError("illegal position: its history does not lead to its stones")
        last, other = other, last ^ 1 << move
    return tuple(map(Move, history))


def _require_reachable_ending(position: Position) -> None:
    if position.x.bit_count() < position.rules.k:
        return
    windows, mover, opponent = position.rules.windows, position.mover, position.opponent
    if any(mover & window == window for window in windows):
        raise PositionError(f"illegal position: play went on after {position.turn} made a line")
    lines = [window for window in windows if opponent & window == window]
    last_moves = moves_in(position.winning_line)
    if lines and not any(all(line >> move & 1 for line in lines) for move in last_moves):
        raise PositionError(f"illegal position: play went on after {position.winner} made a line")
