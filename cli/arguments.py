"""Arguments that name a game or an output file."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.core.errors import FastsearchError, blame, quoted
from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import Rules
from fastsearch.core.tokens import tokenize
from fastsearch.records.gamefile import load_game, parse_typed
from fastsearch.records.record import Record
from fastsearch.system.bundled import IS_BUNDLE
from fastsearch.system.outputs import OutputKind, writable

from .display.terminal import defused
from .options import parser

IMAGE_MARK = "Drawn by fastsearch"  # in the metadata, near the start of a PNG or SVG file
IMAGE = OutputKind("a picture that fastsearch drew", rb".{0,2000}?" + IMAGE_MARK.encode())
_FILE_NAME = re.compile(r".*[^\W\d]\w*\.[a-z]{3,5}(:[0-9]+)?", re.IGNORECASE)
_WORD = re.compile(r"\S*(?![xo]{3})[^\W\d]{3}\S*", re.IGNORECASE)  # and not a row of a board


def notify(text: str) -> None:
    """Say, beside the results, what was skipped or assumed."""
    print(f"fastsearch: {defused(text)}", file=sys.stderr)


def names_a_file(text: str) -> bool:
    """Whether a game argument is a file. Bare moves are moves, whatever files there are."""
    tokens = tokenize(text)
    if "/" not in text and all(token.is_move or token.text == "startpos" for token in tokens):
        return False
    names = (os.path.expanduser(name) for name in (text, text.rpartition(":")[0]))
    if any(map(os.path.exists, names)) or _FILE_NAME.fullmatch(text[-100:]):
        return True
    # One word that holds no move is a missing file, and the error should say so.
    return bool(_WORD.fullmatch(text[:300])) and not any(token.is_move for token in tokens)


def read_record(words: list[str] | None, rules: Rules | None) -> Record:
    """The game argument of every command: a file, or a game that is typed, quoted or not."""
    text = " ".join(words or ["-"])
    if names_a_file(text):
        return open_game(text, rules)
    if text != "-" and os.path.isfile(text):
        notify(f"{text} is read as moves: for the file, write ./{text}")
    return _noticed(parse_typed(text, rules))


def open_game(file: str, rules: Rules | None) -> Record:
    """A game where only a file is meant, and `-` is standard input."""
    return _noticed(load_game(file, rules))


def _noticed(record: Record) -> Record:
    for notice in record.notices:
        notify(notice)
    return record


def read_game(
    words: list[str] | None, rules: Rules | None, before: str | None = None
) -> tuple[Position, Side]:
    """The game argument as an unfinished position, and the side that shows as X.

    A game from a file goes back to where the move `before` was played, if it was.
    """
    record = read_record(words, rules)
    position = record.position
    if words and names_a_file(" ".join(words)):
        position = _taken_back(position, before)
    position.require_unfinished()
    return position, record.x_side


def read_position(words: list[str] | None, rules: Rules | None) -> Position:
    return read_game(words, rules)[0]


def _taken_back(position: Position, before: str | None) -> Position:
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
    return position


def image_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg"):
        raise FastsearchError(f"{quoted(text)} must end in .png or .svg")
    if IS_BUNDLE and Path(text).suffix.lower() == ".png":
        raise FastsearchError("a bundle has no fonts for a .png: name an .svg file")
    return IMAGE.check(text)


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
