"""How a console program's game has parted from the referee's."""

from dataclasses import replace

from ...core.errors import quoted
from ...core.forfeit import ForfeitKind
from ...core.move import moves_in
from ...core.position import Position
from ...records.screen import Board
from ..troubles import ForfeitError, after_answer
from .reading import (
    announcements,
    last_board,
    named_cells,
    result_lines,
    shown_boards,
    shows,
)
from .reply import Reply


def why_no_move(reply: Reply, position: Position, pattern: str, earlier: str = "") -> ForfeitError:
    """The forfeit for a `reply` that has no legal move in `position`, or after which it stopped.

    `earlier` is its reply before, since one that offers another game is found out a move late.
    """
    stopped = not reply.crashed if reply.ended else reply.waits and not reply.prompts
    if stopped and (claim := false_claim(reply.text, position) or false_claim(earlier, position)):
        return claim
    if reply.move is None:
        try:
            for said, _ in list(announcements(reply.text, pattern))[-1:]:
                after_answer(position, said)
        except ForfeitError as illegal:
            return illegal
    board = last_board(reply.text, position.rules)
    if board and board.stones & position.empty and position.stones and not reply.crashed:
        return _difference(board, position)
    return reply.error or _missing_move(reply.text, position)


def false_claim(text: str, position: Position) -> ForfeitError | None:
    """The forfeit for ending, in `text`, a game that goes on at `position`."""
    if position.stones < position.rules.k or not (claims := result_lines(text)):
        return None  # earlier, such words are its instructions
    detail = f"it ended the game with {quoted(claims[0], 60)}, "
    detail += "but the rules give no win or draw yet"
    windows = replace(position.rules, diagonals=True).windows
    if any(stones & line == line for stones in (position.x, position.o) for line in windows):
        detail += " (diagonals do not count)"
    return ForfeitError.of(ForfeitKind.FALSE_CLAIM, detail)


def wrong_board(text: str, position: Position) -> ForfeitError | None:
    """The forfeit for a last board that is not `position`, unless it lags or is printed turned."""
    board = last_board(text, position.rules)
    if not (board and board.x and board.o) or shows(board, position):
        return None
    recent = [position]
    while len(recent) < 3 and recent[-1].history:
        recent.append(recent[-1].undo())
    turns = position.rules.symmetries
    if any(shows(board, each.transformed(turn)) for each in recent for turn in turns):
        return None
    return _difference(board, position)


def _difference(board: Board, position: Position) -> ForfeitError:
    cells = min(
        ((x ^ position.x) | (o ^ position.o) for x, o in ((board.x, board.o), (board.o, board.x))),
        key=int.bit_count,
    )
    listed = " ".join(map(str, moves_in(cells)))
    detail = f"its board differs from the game's at {listed}"
    return ForfeitError.of(ForfeitKind.ILLEGAL_MOVE, detail)


def _missing_move(text: str, position: Position) -> ForfeitError:
    """Why a program that has printed `text`, and waits again, made no move in `position`."""
    shown = shown_boards(text, position.rules)
    told = (cell.move for cell in named_cells(text, position.rules) if cell.is_plain)
    taken = [move for move in told if position.mover >> move & 1]
    if len(shown) > 1 and shown[-1].stones == shown[-2].stones:
        taken = moves_in(shown[-1].x ^ shown[-2].x) or taken
    if not position.stones:
        detail = "it waits for its opponent, though it was to start"
    elif taken:
        detail = f"it played on the stone at {taken[-1]}, which is already taken"
    elif shown and position.history and not shown[-1].stones >> position.history[-1] & 1:
        detail = f"its board lacks its opponent's {position.history[-1]}"
    elif shown and not shows(shown[-1], position):
        return _difference(shown[-1], position)
    elif len(shown) > 1:
        detail = "its board shows no new stone, so it passed or played on a stone of its own"
    else:
        detail = "it prompted again, and no move of its own was read"
    return ForfeitError.of(ForfeitKind.NO_MOVE, detail)
