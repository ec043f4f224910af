"""The book as a picture: a board for each first move, with the value of every reply."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from fastsearch.core.values import Result
from fastsearch.engine.book.building import first_moves, replies
from fastsearch.engine.search.book import Book, Entry

from .drawing import CELL, GREY, INK, PALE, STRONG, label, save, stone, tile

# Results are the first player's, who is to move.
_KEYS = {
    Result.WIN: ("The reply loses in so many moves, or fewer", PALE[Result.LOSS]),
    Result.DRAW: ("It draws", PALE[Result.DRAW]),
    Result.LOSS: ("It wins", PALE[Result.WIN]),
    Result.UNKNOWN: ("Open", CELL),
}


def draw_opening_map(book: Book, path: Path) -> None:
    figure = Figure(figsize=(12.5, 5.8))
    figure.subplots_adjust(0, 0.06, 1, 1, wspace=0.12, hspace=0.12)
    boards = figure.subplots(2, 5).ravel()
    for axes, opening in zip(boards, reversed(first_moves()), strict=True):
        axes.set(xlim=(-0.52, 7.52), ylim=(7.52, -0.52), frame_on=False, aspect="equal")
        axes.set_xticks(range(8), "12345678", size=7)
        axes.set_yticks(range(8), "ABCDEFGH", size=7)
        axes.tick_params(length=0, labelcolor=GREY)
        value = book.get(opening, Entry()).value.before_move()
        axes.set_title(f"{opening}: {value if value.proven else 'open'}", color=INK, size=11)
        stone(axes, opening, opening.history[0], "")
        for move, position in replies(opening).items():
            value = book.get(position, Entry()).value
            tile(axes, move, _KEYS[value.result][1])
            if value.proven:
                ink = STRONG[value.before_move().result]
                label(axes, move, str(value.moves or "="), ink, 9, "normal")
    keys = [Patch(color=colour, label=text) for text, colour in _KEYS.values()]
    figure.legend(handles=keys, loc="lower center", ncols=4, frameon=False)
    save(boards[0], path)
