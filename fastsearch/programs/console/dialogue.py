"""What a console program asks, and how it takes and tells moves."""

import re
from dataclasses import dataclass
from functools import cache

from ...core.errors import FastsearchError, quoted
from ...core.move import Move
from ...core.position import Side

KEYS = frozenset(("questions", "prompt", "move", "typing"))
FROM_BOARD = "board"
STANDARD_MOVE = r"My current move is:? *(\S+)"
STANDARD_TYPING = "e5"
_ROW, _COLUMN = re.compile(r"\{(letter|LETTER|row0?)\}"), re.compile(r"\{(column0?)\}")
_SHORT_TYPINGS = {"e5": "{letter}{column}", "E5": "{LETTER}{column}"}


@dataclass(frozen=True)
class Question:
    """The words of a start-up question, and the answer if the program moves first or second."""

    ask: str
    first: str
    second: str

    def answer(self, side: Side, seconds: float) -> str:
        text = self.first if side is Side.FIRST else self.second
        text = text.replace("{milliseconds}", str(round(seconds * 1000)))
        return text.replace("{seconds}", f"{seconds:f}".rstrip("0").rstrip("."))


@dataclass(frozen=True)
class Dialogue:
    """How to talk to a program; by default, as to `fastsearch play`.

    `move` is `FROM_BOARD`, or a regular expression whose groups hold the announced move. They
    may be named `row` and `column`, with a `0` if they count from 0. `typing` is how a move is
    typed to it.
    """

    questions: tuple[Question, ...] = (
        Question("How long should the computer think", "{seconds}", "{seconds}"),
        Question("Would you like to go first", "n", "y"),
    )
    prompt: str | None = "Choose your next move"
    move: str = STANDARD_MOVE
    typing: str = STANDARD_TYPING

    def __post_init__(self) -> None:
        texts = (self.prompt, *(question.ask for question in self.questions))
        if not all(text is None or text.strip() for text in texts):
            raise FastsearchError("a prompt or a question cannot be empty")
        try:
            groups = re.compile(self.move).groups
        except (re.error, OverflowError) as error:
            raise FastsearchError(f"move {quoted(self.move)} is no pattern: {error}") from None
        if self.move != FROM_BOARD and not groups:
            raise FastsearchError(
                f'move must be "{FROM_BOARD}", or a pattern with the move in parentheses, '
                r"such as 'I play (\w\d)'"
            )
        has_both = _ROW.search(self._form) and _COLUMN.search(self._form)
        if not has_both or re.search(r"[{}]|[^\n -~]", self.spelled("", "")):
            raise FastsearchError(
                f'typing must be "e5", "E5", or name a row and a column, as "{{row}} {{column}}" '
                f"does, not {quoted(self.typing)}"
            )

    def typed(self, move: Move) -> str:
        """`move` as the program takes it."""
        return self.typed_at(move.row, move.column)

    def typed_at(self, row: int, column: int) -> str:
        """The same for any cell, even off the board. Both count from 0."""
        return self.spelled(*self.signs(row, column))

    def signs(self, row: int, column: int) -> tuple[str, str]:
        """What the program calls a row and a column."""
        letter = chr(ord("a") + row)
        rows = {"letter": letter, "LETTER": letter.upper(), "row": row + 1, "row0": row}
        columns = {"column": column + 1, "column0": column}
        row_field, column_field = _ROW.search(self._form), _COLUMN.search(self._form)
        assert row_field and column_field
        return str(rows[row_field[1]]), str(columns[column_field[1]])

    def spelled(self, row: str, column: str) -> str:
        """Any two signs, in the places of a move's row and column."""
        return _COLUMN.sub(lambda _: column, _ROW.sub(lambda _: row, self._form))

    @property
    def _form(self) -> str:
        return _SHORT_TYPINGS.get(self.typing, self.typing)


@cache
def words(text: str) -> re.Pattern[str]:
    """A pattern for `text` as it stands, in either case and with any spacing."""
    return re.compile(r"\s*".join(map(re.escape, text.split())), re.IGNORECASE)
