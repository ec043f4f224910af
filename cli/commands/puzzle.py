"""`fastsearch puzzle`: find the one fastest win."""

import json
import secrets
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from fastsearch.coach.explain import explain_position
from fastsearch.coach.puzzles import LONGEST, SHORTEST, Puzzle, defence_to, make_puzzles
from fastsearch.coach.reasons import describe
from fastsearch.errors import FastsearchError
from fastsearch.move import Move
from fastsearch.position import Position
from fastsearch.rules import FOUR
from fastsearch.values import Limits

from .. import options
from ..display.diagram import diagram, wrapped
from ..display.explanation import Story
from ..display.labels import letter
from ..display.progress import progress_bar
from ..display.terminal import ask, enable_line_editing, is_interactive, paint
from ..human import parse_typed_move

if TYPE_CHECKING:
    from fastsearch.engine import Engine

_COMMANDS = {
    "hint": "the kind of idea; ask again for the move",
    "why": "step through what was wrong with your last try",
    "show": "give up, and see the solution",
    "skip": "go to the next puzzle",
    "board": "show the board again",
    "quit": "leave",
}
_HASH_MB = 16  # fixed, like the one thread, so that a seed repeats
_EXPLAINING_SECONDS = 2.0


def puzzle(
    win_in: Annotated[
        int,
        typer.Option(min=SHORTEST, max=LONGEST, metavar="N", help="Your moves, the last included."),
    ] = 3,
    count: Annotated[
        int | None,
        typer.Option(
            min=1, max=100_000, metavar="N", help="How many: until you quit, or 1 with --json."
        ),
    ] = None,
    seed: options.SeedOption = None,
    as_json: options.JsonOption = False,
    rules: options.RulesOption = FOUR,
) -> None:
    """Practise: find the one move that wins fastest.

    \b
    Examples:
      fastsearch puzzle --win-in 2
      fastsearch puzzle --win-in 5 --count 20 --seed 1 --json
    """
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    engine = options.start_engine(rules, threads=1, hash_mb=_HASH_MB)
    puzzles = make_puzzles(engine, win_in, seed, rules)
    if as_json:
        for each in islice(puzzles, count or 1):
            fields = {"position": str(each.position), "in": each.moves, "best": str(each.best)}
            print(json.dumps({**fields, "rules": str(rules)}), flush=True)
        return
    enable_line_editing([*_COMMANDS, "help"])
    print(paint(f"Type a cell such as e5, or help. --seed {seed} repeats these puzzles.", dim=True))
    results: list[bool] = []
    with suppress(EOFError):
        while len(results) != count:
            with progress_bar("Making a puzzle"):
                each = next(puzzles)
            results.append(_Attempt(engine, len(results) + 1, each).solve())
    if results:
        print(f"You solved {sum(results)} of {len(results)} without a slip or a hint.")


class _Attempt:
    def __init__(self, engine: "Engine", number: int, puzzle: Puzzle) -> None:
        self._engine, self._number = engine, number
        self._position, self._left = puzzle.position, puzzle.moves
        self._hinted: Position | None = None
        self._refutation: Story | None = None
        self._clean, self._over = True, False

    def solve(self) -> bool:
        """Play the puzzle out. True if it was solved without help."""
        self._board()
        while not self._over:
            ask(f"Your move (win in {self._left}): ", self._obey)
        return self._clean

    def _board(self, *remarks: str) -> None:
        task = f"{letter(self._position.turn)} to move and win in {self._left}."
        words = [f"Puzzle {self._number}", "", *remarks]
        words += [] if self._position.is_over else [task]
        print(f"\n{diagram(self._position, paragraphs=words)}\n")

    def _obey(self, text: str) -> None:
        match text.lower():
            case "help" | "?":
                for command, meaning in _COMMANDS.items():
                    print(f"  {command:<7}{meaning}")
            case "board":
                self._board()
            case "hint":
                self._hint()
            case "why":
                self._why()
            case "show" | "skip" | "next" as word:
                self._clean, self._over = False, True
                if word == "show":
                    Story(
                        explain_position(self._engine, self._position, _EXPLAINING_SECONDS)
                    ).tell()
            case _:
                self._try(parse_typed_move(text, self._position))

    def _why(self) -> None:
        if self._refutation is None:
            raise FastsearchError("Try a move first, or type show for the solution")
        if typed := self._refutation.tell():
            self._obey(typed)
        else:
            self._board()

    def _hint(self) -> None:
        best = self._engine.solve(self._position, Limits(depth=2 * self._left - 1)).best
        assert best is not None  # the puzzle was proven within this depth
        step = describe(self._position, best)
        text = f"{best} {step.reason}" if self._hinted == self._position else step.hint
        self._clean, self._hinted = False, self._position
        print(*wrapped(f"Hint: {text}."), sep="\n")

    def _try(self, move: Move) -> None:
        step = describe(self._position, move)
        if step.after.winner:
            self._position, self._over = step.after, True
            self._board(f"Solved: {move} {step.reason}.")
        elif (defence := defence_to(self._engine, step.after, self._left)) is not None:
            self._position, self._left = step.after.play(defence), self._left - 1
            self._board(f"Right: {move} {step.reason}.", f"The engine answers {defence}.", "")
        else:
            self._clean = False
            found = explain_position(self._engine, self._position, _EXPLAINING_SECONDS, move)
            print(f"No: {move} does not win in {self._left}.")
            self._refutation = story = Story(found, spoilers=False)
            print(f"\n{story.overview() if is_interactive() else story.text()}")
            self._board("Try again, or type why, hint or show.", "")
