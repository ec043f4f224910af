"""A reviewed game as a table and as boards, with the names and letters that its players saw."""

from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

from fastsearch.coach.reasons import describe
from fastsearch.coach.review import ReviewedMove, review_game
from fastsearch.position import Position, Side
from fastsearch.records.gamefile import Record
from fastsearch.values import Result, Value

from .diagram import diagram, wrapped
from .labels import STYLES, letter, long_value, short_value
from .progress import progress_bar
from .terminal import is_interactive, is_terminal, printable, step_through

if TYPE_CHECKING:
    from fastsearch.engine import Engine

_LONGEST_NAME = 40


def review_with_progress(engine: "Engine", game: Position, seconds: float) -> list[ReviewedMove]:
    """The moves in the order of play."""
    moves: list[ReviewedMove] = []
    with progress_bar("Reviewing", "moves", len(game.history)) as advance:
        for move in review_game(engine, game, seconds):
            moves.insert(0, move)
            advance(len(moves))
    return moves


def round_of(move: ReviewedMove) -> int:
    return move.position.stones // 2 + 1


def player(record: Record, side: Side) -> str:
    return printable(record.first if side is Side.FIRST else record.second)[:_LONGEST_NAME]


@dataclass(frozen=True)
class ShownReview:
    record: Record
    moves: list[ReviewedMove]

    def tell(self) -> str:
        """Returns the move or command, if any, with which a person left the boards."""
        if not self.moves:
            print(f"No move was played. {self._ending()}")
            return ""
        whole = f"{self._rich_table() if is_terminal() else self._plain_table()}\n\n{self._notes()}"
        if is_interactive():
            mistakes = [number for number, move in enumerate(self.moves, 1) if move.mark]
            return step_through([whole, *map(self._frame, self.moves)], whole, mistakes)
        print(whole)
        return ""

    def _letter(self, side: Side) -> str:
        return letter(side, self.record.x_side)

    def _name(self, side: Side) -> str:
        name = player(self.record, side)
        return f"{name} ({self._letter(side)})" if name else self._letter(side)

    def _played(self, move: ReviewedMove) -> str:
        side = move.position.turn
        number = f"{round_of(move)}." if side is Side.FIRST or move is self.moves[0] else ""
        return f"{number:>3} {self._letter(side)} {move.move}{move.mark}"

    def _plain_table(self) -> str:
        rows = [("Move", "Before", "After", "")] + [
            (self._played(move), _cell(move.before), _cell(move.after), move.comment)
            for move in self.moves
        ]
        return "\n".join("{:<13}{:<14}{:<14}{}".format(*row).rstrip() for row in rows)

    def _rich_table(self) -> str:
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table("Move", "Before", "After", "", box=None, pad_edge=False)
        for move in self.moves:
            values = (Text(_cell(v), STYLES[v.result]) for v in (move.before, move.after))
            table.add_row(Text(self._played(move)), *values, Text(move.comment))
        console = Console()
        with console.capture() as captured:
            console.print(table)
        return captured.get().rstrip("\n")

    def _notes(self) -> str:
        first, second = (self._name(side) for side in Side)
        if (first, second) == ("X", "O"):
            sides = "X is whoever moved first."
        elif (first, second) == ("O", "X"):
            sides = "O moved first."
        else:
            sides = f"{first} moved first, against {second}."
        lines = [self._outcome(), f"{sides} Values are for the side that moves."]
        if not all(move.before.proven and move.after.proven for move in self.moves):
            lines.append(
                "~ marks an estimate: that value is not proven. A longer --time may prove it."
            )
        return "\n".join(
            [part for line in lines for part in wrapped(line)] if is_terminal() else lines
        )

    def _ending(self) -> str:
        return f"Ending: {printable(self.record.ending).rstrip('.')}." if self.record.ending else ""

    def _outcome(self) -> str:
        game = self.record.position
        if not game.winner:
            if game.is_over:
                return f"Draw. {self._ending()}".strip()
            return self._ending() or "Unfinished."
        won = [*takewhile(lambda move: move.after.result is Result.WIN, self.moves[::-2])]
        first = won[-1]
        perfect = all(move.before.exact and move.after == move.before for move in won)
        return (
            f"{self._name(game.winner)} had a {first.before} at {round_of(first)}. {first.move}, "
            f"and {'played it perfectly' if perfect else 'won'}. {self._ending()}"
        ).strip()

    def _frame(self, move: ReviewedMove) -> str:
        step = describe(move.position, move.move)
        words = [
            f"{round_of(move)}. {self._name(move.position.turn)}: {move.move}{move.mark}",
            f"It {step.reason}.",
            "",
            f"Before: {long_value(move.before)}",
            f"After: {long_value(move.after)}",
        ]
        marks = {}
        if move.comment:
            words += ["", f"{move.move}: {move.comment}."]
            if move.best != move.move:
                marks = {move.best: "*"}
                words.append(f"* {move.best} {describe(move.position, move.best).reason}.")
        return diagram(step.after, self.record.x_side, marks, words)


def _cell(value: Value) -> str:
    return str(value).replace("at most ", "<=") if value.proven else short_value(value)
