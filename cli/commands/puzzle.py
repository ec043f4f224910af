"""`fastsearch puzzle`: find the one fastest win, or the move that saves the game."""

import json
import secrets
from contextlib import suppress
from itertools import islice
from typing import Annotated

import typer

from fastsearch.coach.explain import explain_position
from fastsearch.coach.puzzles import (
    LONGEST,
    SHORTEST,
    Puzzle,
    make_defences,
    make_puzzles,
    own_mistakes,
)
from fastsearch.coach.story import Story
from fastsearch.core.errors import FastsearchError
from fastsearch.core.move import Move, plain
from fastsearch.core.rules import FOUR
from fastsearch.engine.engine import Engine
from fastsearch.engine.settings import EngineSettings
from fastsearch.game.kept import kept_games
from fastsearch.game.puzzle import PuzzleInProgress

from .. import options
from ..dialogue.human import parse_typed_move
from ..display.diagram import diagram, wrapped
from ..display.explanation import overview, tell_story, whole_text
from ..display.progress import progress_bar
from ..display.terminal import ask, enable_line_editing, is_interactive, paint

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
        int | None,
        typer.Option(
            min=SHORTEST,
            max=LONGEST,
            metavar="N",
            help="Your moves, the last included: 3 if not given.",
        ),
    ] = None,
    defend: Annotated[
        bool, typer.Option("--defend", help="Find the one move that does not lose.")
    ] = False,
    mine: Annotated[
        bool, typer.Option("--mine", help="Go back to the mistakes in your own games.")
    ] = False,
    count: Annotated[
        int | None,
        typer.Option(
            min=1, max=100_000, metavar="N", help="How many: until you quit, or 1 with --json."
        ),
    ] = None,
    seed: options.SeedOption = None,
    as_json: options.JsonOption = False,
    rules: options.OptionalRulesOption = None,
) -> None:
    """Practise: find the one move that wins fastest, or that saves the game.

    \b
    Examples:
      fastsearch puzzle --win-in 2
      fastsearch puzzle --defend
      fastsearch puzzle --win-in 5 --count 20 --seed 1 --json
    """
    if (win_in is not None) + defend + mine > 1:
        raise FastsearchError("give one of --win-in, --defend and --mine, not both")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    # One's own games are judged as `review` judges them, with its engine.
    settings = options.engine_settings(None) if mine else EngineSettings(_HASH_MB, book=False)
    engine = settings.start(rules or FOUR)
    if mine:
        games = (game for _, game in kept_games() if rules in (None, game.position.rules))
        puzzles = own_mistakes(engine, games)
    elif defend:
        puzzles = make_defences(engine, seed, engine.rules)
    else:
        puzzles = make_puzzles(engine, win_in or 3, seed, engine.rules)
    if as_json:
        for each in islice(puzzles, count or 1):
            fields = {"position": str(each.position), "in": each.moves, "best": str(each.best)}
            if each.saves:
                fields |= {"keeps": each.keeps, "saves": [*map(str, each.saves)]}
            print(json.dumps({**fields, "rules": str(each.position.rules)}), flush=True)
        return
    enable_line_editing([*_COMMANDS, "help"])
    repeat = "" if mine else f" --seed {seed} repeats these puzzles."
    print(paint(f"Type a cell such as e5, or help.{repeat}", dim=True))
    results: list[bool] = []
    with suppress(EOFError):
        while len(results) != count:
            with progress_bar("Making a puzzle"):
                found = next(puzzles, None)
            if found is None:
                lacking = "further mistake" if results else "mistake"
                print(f"No {lacking} was found in your kept games.")
                break
            results.append(_PuzzleDialogue(engine, len(results) + 1, found).solve())
    if results:
        print(f"You solved {sum(results)} of {len(results)} without a slip or a hint.")


class _PuzzleDialogue:
    def __init__(self, engine: Engine, number: int, puzzle: Puzzle) -> None:
        self._engine, self._number, self._x_side = engine, number, puzzle.x_side
        self._puzzle = PuzzleInProgress(engine, puzzle)
        self._refutation: Story | None = None

    def solve(self) -> bool:
        """Play the puzzle out. True if it was solved without help."""
        self._board()
        while not self._puzzle.is_over:
            ask(f"Your move ({self._puzzle.rest.goal}): ", self._obey)
        return self._puzzle.clean

    def _board(self, *remarks: str) -> None:
        position, words = self._puzzle.position, [f"Puzzle {self._number}", "", *remarks]
        if not self._puzzle.is_over:
            words.append(self._puzzle.rest.task)
        print(f"\n{diagram(position, self._x_side, paragraphs=words)}\n")

    def _story(self, move: Move | None = None) -> Story:
        found = explain_position(self._engine, self._puzzle.position, _EXPLAINING_SECONDS, move)
        return Story(found, self._x_side, spoilers=move is None)

    def _obey(self, text: str) -> None:
        match plain(text):
            case "help" | "?":
                for command, meaning in _COMMANDS.items():
                    print(f"  {command:<7}{meaning}")
            case "board":
                self._board()
            case "hint":
                step, again = self._puzzle.hint()
                print(*wrapped(f"Hint: {step if again else step.hint}."), sep="\n")
            case "why":
                if (story := self._refutation) is None:
                    raise FastsearchError("Try a move first, or type show for the solution")
                self._obey(tell_story(story) or "board")
            case "show" | "skip" | "next" as word:
                self._puzzle.give_up()
                if word == "show":
                    tell_story(self._story())
            case _:
                self._try(parse_typed_move(text, self._puzzle.position))

    def _try(self, move: Move) -> None:
        answer = self._puzzle.try_move(move)
        if answer.right:
            self._board(*self._puzzle.verdict(answer), "")
        else:
            print(*self._puzzle.verdict(answer))
            self._refutation = story = self._story(move)
            print(f"\n{(overview if is_interactive() else whole_text)(story)}")
            self._board("Try again, or type why, hint or show.", "")
