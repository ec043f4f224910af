"""Arguments that name a position or an output file."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.core.errors import FastsearchError, blame, quoted
from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import FOUR, Rules
from fastsearch.records.gamefile import load_game
from fastsearch.records.record import Record
from fastsearch.system.outputs import OutputKind, writable

from .display.terminal import defused
from .options import parser

IMAGE_MARK = "Drawn by fastsearch"  # in the metadata, near the start of a PNG or SVG file
IMAGE = OutputKind("a picture that fastsearch drew", rb".{0,2000}?" + IMAGE_MARK.encode())
_FILE_NAME = re.compile(r".*[^\W\d]\w*\.[a-z]{3,5}(:[0-9]+)?", re.IGNORECASE)


def read_position(words: list[str] | None, rules: Rules) -> Position:
    """The unfinished position that the words spell, quoted as one or not."""
    position = Position.parse(" ".join(words or ["-"]), rules)
    position.require_unfinished()
    return position


def notify(text: str) -> None:
    """Say, beside the results, what was skipped or assumed."""
    print(f"fastsearch: {defused(text)}", file=sys.stderr)


def open_game(file: str, rules: Rules | None) -> Record:
    record = load_game(file, rules)
    for notice in record.notices:
        notify(notice)
    return record


def read_game(
    words: list[str] | None, rules: Rules | None, before: str | None = None
) -> tuple[Position, Side]:
    """An unfinished position from words or a game file, and the side that shows as X.

    Words that spell a position are one, whatever files there are. A game goes back to where
    the move `before` was played, if it was.
    """
    try:
        return read_position(words, rules or FOUR), Side.FIRST
    except FastsearchError:
        if not (words and len(words) == 1 and names_a_file(words[0])):
            raise
    record = open_game(words[0], rules)
    position = record.position
    with blame("--move"):
        move = None if before is None else Move.parse(before, position.rules)
    while move in position.history:
        position = position.undo()
    if position.is_over and position.history:
        position = position.undo()
        notify(
            "the game is over, so this is the position before its last move; "
            "fastsearch review shows where it was decided"
        )
    position.require_unfinished()
    return position, record.x_side


def names_a_file(word: str) -> bool:
    names = (os.path.expanduser(name) for name in (word, word.rpartition(":")[0]))
    return any(map(os.path.exists, names)) or bool(_FILE_NAME.fullmatch(word[-100:]))


def image_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg"):
        raise FastsearchError(f"{quoted(text)} must end in .png or .svg")
    return IMAGE.check(text)


PositionArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[POSITION]",
        help="Moves such as e5 d5, a board string, or - for the empty board (the default).",
        show_default=False,
    ),
]
GameArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[POSITION]",
        help="Moves such as e5 d5, a board string, a saved game, or - for the empty board.",
        show_default=False,
    ),
]
OutOption = Annotated[
    Path, typer.Option("--out", parser=parser(writable), metavar="FILE", help="File to write.")
]
ImageOption = Annotated[
    Path | None,
    typer.Option(
        "--image", parser=parser(image_path), metavar="FILE", help="Draw a .png or .svg picture."
    ),
]
