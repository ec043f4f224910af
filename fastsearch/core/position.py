"""An immutable position on two bitboards, and its notation."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NoReturn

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
from .rules import FOUR, GRID, Rules, as_rules
from .tokens import TokenKind, tokenize

MAX_POSITION_CHARACTERS = 2000
_blank = object.__new__
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_EMPTY_BOARD = ("", "-", "\u2013", "\u2014", "startpos")  # word processors lengthen the dash
# UGI's first words, and a final `// note`, unlike the `//` of a board that lacks a row.
_TRIMMINGS = re.compile(r"^(?:position )?(?:fen )?(?=.)|(?:(?<=\s)|(?<=[a-h][1-8]))//.*")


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


class Position:
    """The stones of the first player (`x`) and the second (`o`). Equality ignores `history`."""

    # Read-only properties over slots: a frozen dataclass takes longer to make than a move should.
    __slots__ = "_empty", "_history", "_is_over", "_o", "_rules", "_x"

    def __init__(
        self, rules: Rules | str = FOUR, x: int = 0, o: int = 0, history: Iterable[int] = ()
    ) -> None:
        try:
            rules = as_rules(rules)
        except RulesError as error:
            raise RulesError(f"{error}; moves are for Position.parse") from None
        x = whole_number(x, "the bitboard x", PositionError)
        o = whole_number(o, "the bitboard o", PositionError)
        if x & o or (x | o) & ~rules.board:
            raise PositionError("illegal position: stones overlap or lie off the board")
        if x.bit_count() - o.bit_count() not in (0, 1):
            raise PositionError(
                f"illegal position: x has {x.bit_count()} stones and o has "
                f"{o.bit_count()}, but x moves first and turns alternate"
            )
        self._rules, self._x, self._o, self._empty = rules, x, o, rules.board ^ x ^ o
        self._history = _checked_history(self, history)
        self._is_over = _is_won(self) or not self._empty

    @staticmethod
    def parse(text: str, rules: Rules | str = FOUR) -> "Position":
        """Read moves, `-` for the empty board, or a board string; as UGI writes them too."""
        rules = as_rules(rules)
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
    def rules(self) -> Rules:
        return self._rules

    @property
    def x(self) -> int:
        return self._x

    @property
    def o(self) -> int:
        return self._o

    @property
    def empty(self) -> int:
        """The bitboard of the empty cells."""
        return self._empty

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves played since the empty or set-up board."""
        return self._history

    @property
    def is_over(self) -> bool:
        return self._is_over

    @property
    def stones(self) -> int:
        """How many stones are on the board."""
        return (self._x | self._o).bit_count()

    @property
    def turn(self) -> Side:
        return Side.SECOND if self.stones % 2 else Side.FIRST

    @property
    def mover(self) -> int:
        """The bitboard of the side to move."""
        return self._o if self.stones % 2 else self._x

    @property
    def opponent(self) -> int:
        """The bitboard of the side that moved last."""
        return self._x if self.stones % 2 else self._o

    @property
    def winning_line(self) -> int:
        """The bitboard of every finished line; 0 while nobody has won."""
        return _finished_lines(self._rules, self.opponent) if self._is_over else 0

    @property
    def winner(self) -> Side | None:
        return self.turn.other if self.winning_line else None

    def require_unfinished(self) -> None:
        if self._is_over:
            ending = f"{self.winner} has won" if self.winner else "the board is full"
            raise GameOverError(f"the game is already over: {ending}")

    def stone_at(self, cell: int | str) -> Side | None:
        if isinstance(cell, str):
            cell = Move.parse(cell, self._rules)
        return Side.FIRST if self._x >> cell & 1 else Side.SECOND if self._o >> cell & 1 else None

    def legal_moves(self) -> list[Move]:
        """The empty cells by row and then column; none in a finished game."""
        return [] if self._is_over else moves_in(self._empty)

    def play(self, move: int | str) -> "Position":
        """The position after `move`, given as a `Move` or as text."""
        # Users' own searches and playouts live in this method, so its usual path calls no helper.
        if type(move) is not Move:
            move = _as_move(move, self._rules)
        if self._is_over or move < 0 or not self._empty >> move & 1:
            self._refuse(move)
        rules, x, o, bit = self._rules, self._x, self._o, 1 << move
        if x.bit_count() == o.bit_count():
            x = stones = x | bit
        else:
            o = stones = o | bit
        empty = self._empty ^ bit
        is_over = not empty
        for line, windows in rules.lines_through[move]:
            if (stones & line).bit_count() >= rules.k:  # else none of its windows can be full
                for window in windows:
                    if stones & window == window:
                        is_over = True
        after = _blank(Position)  # it is legal by the way it was made, and so is spared the checks
        after._rules, after._x, after._o = rules, x, o
        after._empty, after._is_over = empty, is_over
        after._history = self._history + (move,)  # noqa: RUF005 (unpacking takes twice as long)
        return after

    def _refuse(self, move: Move) -> NoReturn:
        if move < 0 or not self._rules.board >> move & 1:
            raise MalformedMoveError(f"cell {int(move)} is off the board")
        self.require_unfinished()
        raise IllegalMoveError(f"{move} is already taken")

    def undo(self) -> "Position":
        """The position before the last move of `history`."""
        if not self._history:
            raise IllegalMoveError("there is no move to take back")
        bit, before = 1 << self._history[-1], _blank(Position)
        before._rules, before._x, before._o = self._rules, self._x & ~bit, self._o & ~bit
        before._empty, before._is_over = self._empty | bit, False
        before._history = self._history[:-1]
        return before

    def transformed(self, symmetry: dict[int, int]) -> "Position":
        """The image under one of `rules.symmetries`."""
        x, o = (sum(1 << symmetry[cell] for cell in moves_in(side)) for side in (self._x, self._o))
        return Position(self._rules, x, o, tuple(Move(symmetry[move]) for move in self._history))

    @property
    def mirrors(self) -> list[dict[int, int]]:
        """The symmetries that leave the stones as they are, the identity first."""
        sides = [(side, moves_in(side)) for side in (self._x, self._o)]
        return [
            images
            for images in self._rules.symmetries
            if all(side >> images[cell] & 1 for side, cells in sides for cell in cells)
        ]

    def board_string(self) -> str:
        """The form `8/8/8/4o3/4x3/8/8/8 x`."""
        cells, rows, columns = ["."] * (GRID * GRID), self._rules.rows, self._rules.columns
        for side, stones in ("x", self._x), ("o", self._o):
            for cell in moves_in(stones):
                cells[cell] = side
        text = "/".join("".join(cells[GRID * row : GRID * row + columns]) for row in range(rows))
        for run in range(GRID, 0, -1):
            text = text.replace("." * run, str(run))
        return f"{text} {self.turn}"

    def marks(self, x_side: Side = Side.FIRST) -> dict[Move, Mark]:
        """The stones for `board_svg`, with the last move and any finished line picked out."""
        marks, line = {}, self.winning_line
        for side, stones in zip(Side, (self._x, self._o), strict=True):
            for cell in moves_in(stones):
                style = side.name.lower()
                if self._history[-1:] == (cell,):
                    style += " last"
                if line >> cell & 1:
                    style += " line"
                marks[cell] = Mark(side.letter(x_side), style)
        return marks

    def _repr_svg_(self) -> str:
        return board_svg(self._rules, self.marks())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return (self._x, self._o, self._rules) == (other._x, other._o, other._rules)

    def __hash__(self) -> int:
        return hash((self._x, self._o))

    def __repr__(self) -> str:
        return f"Position.parse('{self}', '{self._rules}')"

    def __str__(self) -> str:
        """The moves from the empty board where they are known, else the board string."""
        if len(self._history) < self.stones:
            return self.board_string()
        return " ".join(map(str, self._history)) or "-"


def as_position(given: Position | str, rules: Rules | str | None = None) -> Position:
    """A caller's position, which may be text under `rules`."""
    if rules is not None:
        rules = as_rules(rules)
    if isinstance(given, str):
        return Position.parse(given, rules or FOUR)
    if not isinstance(given, Position):
        raise PositionError(f"a position is a Position or text, not {type(given).__name__}")
    if rules not in (None, given.rules):
        raise RulesError(f"the position's rules are {given.rules}, not {rules}")
    return given


def parse_moves(text: str, rules: Rules = FOUR) -> Iterator[Move]:
    """The moves in `e5 d5`, `1. E5, d5`, `e5-d5` or `e5d5`, legal or not."""
    tokens = tokenize(_cleaned(text))
    if tokens and tokens[-1].kind is TokenKind.ENDING:
        del tokens[-1]
    previous = ""
    for kind, word in tokens:
        if kind not in (TokenKind.NUMBER, TokenKind.REPLY):
            move = Move.parse(word, rules)
            if not (kind is TokenKind.PAIR and previous == str(move)):  # "b3 (2,3)" is one move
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


def _as_move(given: int | str, rules: Rules) -> Move:
    if isinstance(given, str):
        return Move.parse(given, rules)
    return Move(whole_number(given, "a move", MalformedMoveError))


def _finished_lines(rules: Rules, stones: int) -> int:
    lines = 0
    for window in rules.windows:
        if stones & window == window:
            lines |= window
    return lines


def _checked_history(position: Position, given: Iterable[int]) -> tuple[Move, ...]:
    """Each move, from the last back, must be a stone of the side that made it."""
    history = [whole_number(move, "a move", PositionError) for move in given]
    last, other = position.opponent, position.mover
    for move in reversed(history):
        if move < 0 or not last >> move & 1:
            raise PositionError("illegal position: its history does not lead to its stones")
        last, other = other, last ^ 1 << move
    return tuple(map(Move, history))


def _is_won(position: Position) -> bool:
    """Whether the last move made a line. It is an error if any earlier move did."""
    rules, opponent = position.rules, position.opponent
    if position.x.bit_count() < rules.k:
        return False
    if _finished_lines(rules, position.mover):
        raise PositionError(f"illegal position: play went on after {position.turn} made a line")
    if not (lines := _finished_lines(rules, opponent)):
        return False
    last_moves = position.history[-1:] or moves_in(lines)
    if all(_finished_lines(rules, opponent ^ 1 << last) for last in last_moves):
        raise PositionError(
            f"illegal position: play went on after {position.turn.other} made a line"
        )
    return True
