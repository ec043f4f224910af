"""`fastsearch report`: the classic players' games, step by step, as one PDF."""

import secrets
import unicodedata
from itertools import count
from typing import TYPE_CHECKING, Annotated

import typer

from fastsearch.core.errors import FastsearchError, blame
from fastsearch.core.move import Move
from fastsearch.core.player import Player
from fastsearch.core.position import Position, parse_moves
from fastsearch.core.rules import THREE, Rules
from fastsearch.core.values import Limits
from fastsearch.players.registry import make_player
from fastsearch.system.textfile import write_atomically

from .. import options
from ..arguments import OutOption, notify
from ..dialogue.human import HumanPlayer
from ..display.render import print_screen
from ..display.rendering import missing_font

if TYPE_CHECKING:
    from ..report.pdf import ShownGame

_MOST_AUTHOR_CHARACTERS = 300
_PAIRINGS = (
    ("Beginner", "Human"),
    ("Beginner", "Advanced"),
    ("Advanced", "Beginner"),
    ("Advanced", "Master"),
    ("Master", "Advanced"),
)


def report(
    out: OutOption,
    human_moves: Annotated[
        str | None,
        typer.Option("--human-moves", metavar="MOVES", help="The human's moves against Beginner."),
    ] = None,
    author: Annotated[
        list[str] | None,
        typer.Option("--author", metavar="NAMES", help="Names for the first page."),
    ] = None,
    code: Annotated[
        bool, typer.Option("--code", help="Add the players' commented source as an appendix.")
    ] = False,
    seed: options.SeedOption = None,
    gaps: options.GapsOption = False,
    rules: options.RulesOption = THREE,
) -> None:
    """Write the classic players' games as one PDF, in Parts I to III.

    In the first game Beginner plays a human, whose moves you type or give with --human-moves.
    With neither, that game is left out.

    \b
    Examples:
      fastsearch report --out games.pdf --human-moves "a2 b2 b3 b4" --seed 1
      fastsearch report --out games.pdf --author "Ann Lee, Bo Chen" --code
    """
    from ..report.pdf import REPORT, ShownGame, build_pdf

    REPORT.check(out)
    names = _names(author or [])
    script = None if human_moves is None else _GivenMoves(human_moves, rules)
    seed = secrets.randbelow(10_000) if seed is None else seed
    seeds = count(seed)

    def seat(name: str) -> Player:
        return make_player(name, rules, seed=next(seeds), gaps=gaps)

    games = [ShownGame(*names, rules) for names in _PAIRINGS]
    if script:
        games[0].play(seat("Beginner"), script)
        script.warn_of_leftovers()
    else:
        _play_typed(games[0], seat("Beginner"))
    for game in games[1:]:
        game.play(seat(game.first), seat(game.second))
    write_atomically(out, build_pdf(games, rules, seed, gaps, names, code))
    note = "" if games[0].plies else "; the human's game is left out, as no moves were given"
    print(f"Wrote {out} with {sum(bool(game.plies) for game in games)} games{note}.")


def _names(authors: list[str]) -> str:
    """The names on one line, checked before any game is played."""
    names = " ".join(unicodedata.normalize("NFC", ", ".join(authors)).split())
    # Invisible marks, such as Persian's non-joiner, are part of a name. Control codes are not.
    names = "".join(c if c.isprintable() or unicodedata.category(c) == "Cf" else "?" for c in names)
    with blame("--author"):
        if len(names) > _MOST_AUTHOR_CHARACTERS:
            raise FastsearchError(f"the names have at most {_MOST_AUTHOR_CHARACTERS} characters")
        if problem := missing_font(names):
            raise FastsearchError(problem)
    return names


class _GivenMoves:
    """A human whose moves were given beforehand."""

    def __init__(self, text: str, rules: Rules) -> None:
        with blame("--human-moves"):
            self._moves = iter(list(parse_moves(text, rules)))

    def choose(self, position: Position, limits: Limits) -> Move:
        if (move := next(self._moves, None)) is None:
            raise FastsearchError(f"--human-moves: the game needs another move after {position}")
        if position.stone_at(move):
            raise FastsearchError(f"--human-moves: {move} is already taken after {position}")
        return move

    def warn_of_leftovers(self) -> None:
        if left := " ".join(map(str, self._moves)):
            notify(f"the game ended before the human played {left}")


def _play_typed(game: "ShownGame", beginner: Player) -> None:
    print("Game 1: Beginner (X) against you (O). Type quit to leave it out.")
    try:
        game.play(beginner, HumanPlayer())
        print_screen(game.plies[-1].position)
    except EOFError:
        print()
        if len(game.plies) == 1:  # Beginner's opening alone is no game
            game.plies.clear()
