"""What a console program's output shows: its move, or that its game is no longer the referee's."""

import re
from dataclasses import replace
from functools import lru_cache

from ...core.errors import FastsearchError, quoted
from ...core.move import Move, moves_in
from ...core.position import Position
from ...core.rules import Rules
from ...records.screen import Board, boards
from ..troubles import ForfeitError
from .dialogue import FROM_BOARD, STANDARD_MOVE

_NAMED_CELL = re.compile(
    r"^(?!.*(?:e\.g|example|format|such as|like))(.*?(?:mov|cho|play|select|place|pick|take|put)"
    r"[^\d\n]{0,24}?)\b([a-h][1-8])\b",
    re.IGNORECASE | re.MULTILINE,
)
_RESULT = re.compile(
    r"^.*\b(?:wins?|won|winner|loses?|lost|draw|tie|game over)\b.*$", re.IGNORECASE | re.MULTILINE
)


@lru_cache(maxsize=4)  # a silent program's output is looked at again and again
def shown_boards(text: str, rules: Rules) -> tuple[Board, ...]:
    return tuple(board for board in boards(text) if board.fits(rules))


def shows(board: Board, position: Position) -> bool:
    """Whether `board` is `position`, whichever side it calls X."""
    return {board.x, board.o} == {position.x, position.o}


def move_on_board(text: str, position: Position) -> tuple[Move, int] | None:
    """The move that the first board with a new stone shows, and where that board ends.

    It raises `ForfeitError` at a board that no move from `position` explains.
    """
    known = position.x | position.o
    for board in shown_boards(text, position.rules):
        new = moves_in(board.stones & ~known)
        if len(new) == 1 and fits(board, position.play(new[0])):
            return new[0], board.end
        if new and text[board.end - 1] == "\n":  # or the last row may still be on its way
            raise difference(board, position)
    return None


def fits(board: Board, position: Position) -> bool:
    """Whether `board` is `position`, as far as it tells the sides apart."""
    one_mark_for_both = not (board.x and board.o) and board.stones == position.x | position.o
    return one_mark_for_both or shows(board, position)


def difference(board: Board, position: Position) -> ForfeitError:
    """The forfeit for showing `board` when the game stands at `position`."""
    cells = min(
        ((x ^ position.x) | (o ^ position.o) for x, o in ((board.x, board.o), (board.o, board.x))),
        key=int.bit_count,
    )
    listed = " ".join(map(str, moves_in(cells)))
    return ForfeitError(f"illegal move: its board differs from the game's at {listed}")


def check_board(text: str, position: Position) -> None:
    """Refuse a last board that is not `position`, unless it only lags or is printed turned."""
    for board in shown_boards(text, position.rules)[-1:]:
        if not (board.x and board.o) or shows(board, position):
            return
        recent = [position]
        while len(recent) < 3 and recent[-1].history:
            recent.append(recent[-1].undo())
        turns = position.rules.symmetries
        if not any(shows(board, each.transformed(turn)) for each in recent for turn in turns):
            raise difference(board, position)


def announcement(text: str, pattern: str) -> tuple[str, int] | None:
    """What `pattern` takes for the move, which need not be one, and where it ends."""
    if match := re.search(pattern, text, re.IGNORECASE | re.MULTILINE):
        return " ".join(filter(None, match.groups())).strip(".!"), match.end()
    return None


def as_move(text: str, rules: Rules) -> Move | None:
    try:
        return Move.parse(text, rules)
    except FastsearchError:
        return None


def announced_move(text: str, pattern: str, position: Position) -> Move | None:
    """The free cell that `text` announces by `pattern`, if it does."""
    said = pattern != FROM_BOARD and announcement(text, pattern)
    move = as_move(said[0], position.rules) if said else None
    return move if move and position.empty >> move & 1 else None


def named_moves(text: str, rules: Rules) -> list[tuple[str, Move]]:
    """Each cell in a sentence such as `I play e5`, with the words before it."""
    found = ((lead, as_move(cell, rules)) for lead, cell in _NAMED_CELL.findall(text))
    return [(lead, move) for lead, move in found if move is not None]


def move_in_words(text: str, position: Position) -> tuple[str, int] | None:
    """A move that no board shows: a standard announcement, or one named as the game ends."""
    if announced_move(text, STANDARD_MOVE, position):
        return announcement(text, STANDARD_MOVE)
    for _, move in named_moves(text, position.rules)[-1:]:
        if position.empty >> move & 1 and position.play(move).is_over:
            return str(move), len(text)
    return None


def false_claim(text: str, position: Position) -> ForfeitError | None:
    """The forfeit for ending, in `text`, a game that goes on at `position`."""
    if position.stones < position.rules.k or not (claims := _RESULT.findall(text)):
        return None  # earlier, such words are its instructions
    windows = replace(position.rules, diagonals=True).windows
    diagonal = any(side & line == line for side in (position.x, position.o) for line in windows)
    return ForfeitError(
        f"false claim: it ended the game with {quoted(claims[0].strip(), 60)}, but the rules give "
        f"no win or draw yet{' (diagonals do not count)' if diagonal else ''}"
    )


def missing_move(text: str, position: Position) -> ForfeitError:
    """Why a program that has printed `text`, and waits again, made no move in `position`."""
    if not position.stones:
        return ForfeitError("no move: it waits for its opponent, though it was to start")
    shown = shown_boards(text, position.rules)
    taken = [move for _, move in named_moves(text, position.rules) if position.mover >> move & 1]
    if len(shown) > 1 and shown[-1].stones == shown[-2].stones:
        taken = moves_in(shown[-1].x ^ shown[-2].x) or taken
    if taken:
        return ForfeitError(
            f"no move on a free cell: it played on the stone at {taken[-1]}, which is already "
            "taken, so its board left the game's"
        )
    if shown and position.history and not shown[-1].stones >> position.history[-1] & 1:
        return ForfeitError(f"no move: its board lacks its opponent's {position.history[-1]}")
    if shown and not shows(shown[-1], position):
        return difference(shown[-1], position)
    if len(shown) > 1:
        return ForfeitError(
            "no move: its board shows no new stone, so it passed or played on a stone of its own"
        )
    return ForfeitError("no move: it prompted again, and no move of its own was read")
