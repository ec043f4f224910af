"""The book as a picture: a board for each first move, with the value of every reply."""

from pathlib import Path

from fastsearch.core.drawing import Drawing, Mark, above, beside, draw_board, draw_key, draw_title
from fastsearch.core.position import Position
from fastsearch.core.values import Result
from fastsearch.engine.book.building import first_moves, replies
from fastsearch.engine.search.book import Book, Entry

from .rendering import save_picture

_BOARDS_IN_A_ROW = 4
_KEYS = {
    Result.LOSS: "The reply loses in so many moves, or fewer",
    Result.DRAW: "It draws",
    Result.WIN: "It wins",
    Result.UNKNOWN: "Open",
}


def draw_opening_map(book: Book, path: Path) -> None:
    parts = [_opening(book, opening) for opening in reversed(first_moves())]
    keys = [draw_key(Mark(style=result), meaning) for result, meaning in _KEYS.items()]
    parts.append(above(*keys).padded(56))
    starts = range(0, len(parts), _BOARDS_IN_A_ROW)
    rows = [beside(*parts[start : start + _BOARDS_IN_A_ROW], gap=24) for start in starts]
    save_picture(above(*rows, gap=24), path)


def _opening(book: Book, opening: Position) -> Drawing:
    marks = {opening.history[0]: Mark(style="first")}
    for move, position in replies(opening).items():
        value = book.get(position, Entry()).value  # the first player's, who is to move
        label = str(value.moves or "=") if value.proven else ""
        marks[move] = Mark(label, value.before_move().result)
    value = book.get(opening, Entry()).value.before_move()
    title = draw_title(f"{opening}: {value if value.proven else 'open'}")
    return above(title, draw_board(opening.rules, marks), gap=0)
