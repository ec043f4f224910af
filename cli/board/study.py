"""A study: everything that is on one board, with its variations and the game or puzzle in it.

The server owns it. A tab only says where in it it stands, and what the person did there.
"""

from dataclasses import replace
from functools import reduce
from typing import Annotated

from msgspec import Meta, Struct, field, structs

from fastsearch.coach.puzzles import LONGEST, Puzzle
from fastsearch.core.errors import FastsearchError
from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import Rules
from fastsearch.core.values import Result
from fastsearch.game.kept import new_name
from fastsearch.game.state import GameInProgress
from fastsearch.records.record import Record

Json = dict[str, object]
MOST_LINES = 1000


class Line(Struct, frozen=True):
    """A game from its start to its last move. The stones of side `x` show as X."""

    rules: str = "four"
    start: str = "-"
    moves: tuple[str, ...] = ()
    first: str = ""
    second: str = ""
    ending: str = ""
    x: Side = Side.FIRST
    given: int = 0

    @staticmethod
    def of(record: Record) -> "Line":
        position, start = record.position, replace(record, given=0).start
        return Line(
            str(position.rules),
            start.board_string() if start.stones else "-",
            tuple(str(move) for move in position.history),
            *(record.first, record.second, record.ending, record.x_side, record.given),
        )

    @property
    def record(self) -> Record:
        start = Position.parse(self.start, Rules.parse(self.rules))
        position = reduce(Position.play, self.moves, start)
        given = max(0, min(self.given, len(position.history)))
        return Record(position, self.first, self.second, self.ending, self.x, given=given)

    def until(self, at: int | None) -> "Line":
        """Its first `at` moves."""
        if at is None or at >= len(self.moves):
            return self
        return structs.replace(self, moves=self.moves[:at], ending="", given=min(self.given, at))

    @property
    def has_players(self) -> bool:
        return bool(self.first or self.second)

    def begins_with(self, moves: tuple[str, ...]) -> bool:
        return self.moves[: len(moves)] == moves


class PagePuzzle(Struct):
    """A `Puzzle` that is set after the given moves of the main line."""

    moves: Annotated[int, Meta(ge=0, le=LONGEST)]
    best: str
    saves: list[str]
    keeps: Result
    solved: bool = False


class Study(Struct):
    """The first of `lines` is the main one. The asking tab is after `at` moves of `shown`.

    If the study has an opponent's `seconds` or a `puzzle`, its main line is what was played, and
    looking around never changes it. A line that was only tried out names no players, so that
    nobody is credited or blamed for its moves.
    """

    name: str = field(default_factory=new_name)
    lines: list[Line] = []
    shown: Line = Line()
    at: int = 0
    seconds: float | None = None
    remark: str = ""
    puzzle: PagePuzzle | None = None
    review: Json | None = None
    before_deletion: list[Line] = []

    @staticmethod
    def of(record: Record, seconds: float | None = None, remark: str = "") -> "Study":
        line = Line.of(record)
        return Study(lines=[line], shown=line, at=len(line.moves), seconds=seconds, remark=remark)

    @staticmethod
    def of_puzzle(puzzle: Puzzle) -> "Study":
        position, saves = puzzle.position, [str(move) for move in puzzle.saves]
        study = Study.of(Record(position, shown_as_x=puzzle.x_side, given=len(position.history)))
        study.puzzle = PagePuzzle(puzzle.moves, str(puzzle.best), saves, puzzle.keeps)
        return study

    @property
    def main(self) -> Line:
        return self.lines[0]

    @property
    def here(self) -> Line:
        return self.shown.until(self.at)

    @property
    def game(self) -> GameInProgress:
        """The main line, to be played on."""
        return GameInProgress(self.main.record)

    @property
    def is_played(self) -> bool:
        return self.seconds is not None or self.puzzle is not None

    @property
    def has_analysis(self) -> bool:
        return len(self.lines) > 1 or (bool(self.main.moves) and not self.is_played)

    @property
    def is_at_latest(self) -> bool:
        return self.here.moves == self.main.moves

    @property
    def game_here(self) -> Record:
        """The game to be played on from here. If a move was only tried out, all count as given."""
        moves = self.here.moves
        for line in self.lines:
            if line.has_players and line.begins_with(moves):
                return line.until(self.at).record
        return structs.replace(self.main, moves=moves, ending="", given=self.at).record

    def posed(self) -> Puzzle:
        """The puzzle as it was set."""
        if self.puzzle is None:
            raise FastsearchError("there is no puzzle to solve")
        start, stored = self.main.record.start, self.puzzle
        best, *saves = (Move.parse(move, start.rules) for move in [stored.best, *stored.saves])
        return Puzzle(start, stored.moves, best, tuple(saves), self.main.x, stored.keeps)

    def visit(self, line: Line, at: int | None = None) -> None:
        """Stand after `at` moves of `line`, or after all. It is added if it is new."""
        self.shown = self._holding(line.moves) or self._add(line)
        self.at = len(line.moves) if at is None else min(at, len(line.moves))

    def set_main(self, line: Line) -> None:
        """Go to the end of a new main line. What it lacks of the old one stays, as a variation."""
        rest = (each for each in self.lines if not line.begins_with(each.moves))
        self.lines = [line, *rest]
        self.visit(line)

    def branch_off(self, line: Line) -> None:
        """Become another study, whose game is `line`. The stored one stays as it was."""
        self.name, self.lines, self.remark, self.review = new_name(), [], "", None
        self.before_deletion = []
        self.set_main(line)

    def promote(self) -> None:
        """Make the line that is shown the main one."""
        if self.is_played:
            raise FastsearchError("the main line here is what was played, and stays so")
        self.lines = [self.shown, *(line for line in self.lines if line != self.shown)]

    def delete(self) -> None:
        """Remove the move that led here, and all that follows it."""
        moves = self.here.moves
        if not moves or (self.is_played and self.main.begins_with(moves)):
            raise FastsearchError("only a move of your analysis can be deleted")
        before, self.before_deletion = self.shown.until(self.at - 1), self.lines
        rest = [line for line in self.lines if not line.begins_with(moves)]
        # What is left of the deleted lines takes their place, so the main line stays the main one.
        heir = next((line for line in rest if line.begins_with(before.moves)), before)
        self.lines = [*dict.fromkeys(line if line in rest else heir for line in self.lines)]
        self.visit(before)

    def restore(self) -> None:
        """Undo the last deletion. Moves that were added since stay."""
        shown, at = self.shown, self.at
        lines = [*self.before_deletion, *self.lines]
        self.lines, self.before_deletion = [self.main] if self.is_played else [], []
        for line in lines:
            self.visit(line)
        self.visit(shown, at)

    def _holding(self, moves: tuple[str, ...]) -> Line | None:
        return next((line for line in self.lines if line.begins_with(moves)), None)

    def _add(self, line: Line) -> Line:
        """It takes the place of a line that it goes on from, unless that was played or ended."""
        for number, old in enumerate(self.lines):
            is_fixed = old.ending or old.has_players or (number == 0 and self.is_played)
            if line.begins_with(old.moves) and not is_fixed:
                self.lines[number] = line
                return line
        if len(self.lines) >= MOST_LINES:
            raise FastsearchError(f"a board holds at most {MOST_LINES:,} lines: delete some")
        self.lines.append(line)
        return line
