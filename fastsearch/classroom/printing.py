"""Judging what a program prints: its board, and the announcement of its move."""

import re
from collections.abc import Sequence

from ..core.errors import quoted
from ..core.move import Move
from ..core.position import Position, Side
from ..core.rules import FOUR, GRID
from ..programs.console.reading import named_cells, shown_boards
from ..programs.console.reply import Reply, excerpt
from ..records.screen import Board
from .requirements import Assessment, Status

_GAP = r"[\s|\[\]():\u2502\u2503\u2551]"  # spacing and grid lines are free
_COLUMNS = re.compile(r"^\W*1\W+2\W+3\W+4\W+5\W+6\W+7\W+8\b", re.MULTILINE)


def standard_board(turns: Sequence[Reply]) -> Assessment:
    """`turns` are the replies that hold a move."""
    if not turns:
        return Assessment(Status.UNTESTED, "it made no move")
    good = []
    for reply in turns:
        assert reply.position
        for board, position in _current_boards(reply):
            if fault := _board_fault(reply.text, board, position, reply.position.turn):
                return Assessment(Status.FAIL, fault, excerpt(reply))
            good.append(reply)
    if len(lacking := [reply for reply in turns if reply not in good]) * 2 > len(turns):
        reason = "it does not print the game's 8x8 board, with rows A to H and columns 1 to 8"
        return Assessment(Status.FAIL, reason, excerpt(lacking[0]))
    return Assessment(Status.PASS, f"all {len(good)} boards were standard", excerpt(good[-1]))


def announces_move(replies: Sequence[Reply]) -> Assessment:
    if not replies:
        return Assessment(Status.UNTESTED, "it made no move")
    if silent := [r for r in replies if r.move is not None and not _names(r, r.move)]:
        reason = f"it did not name its cell in {len(silent)} of {len(replies)} moves, as when it "
        reason += f"played {silent[0].move}"
        return Assessment(Status.FAIL, reason, excerpt(silent[0]))
    return Assessment(Status.PASS, f"it named all {len(replies)} moves", excerpt(replies[-1]))


def _current_boards(reply: Reply) -> list[tuple[Board, Position]]:
    """The boards that show the game just before or after its move."""
    assert reply.position and reply.move is not None
    positions = reply.position, reply.position.play(reply.move)
    shown = shown_boards(reply.text, reply.position.rules)
    return [(b, p) for b in shown for p in positions if b.stones == p.x | p.o]


def _board_fault(text: str, board: Board, position: Position, side: Side) -> str | None:
    if not _COLUMNS.search(text):
        return "its columns are not headed 1 to 8"
    lines = [re.sub(_GAP, "", line) for line in text[board.start : board.end].splitlines()]
    rows = [line[: GRID + 1] for line in lines if line[:1].isalpha()]
    if (labels := "".join(row[0] for row in rows)) != "ABCDEFGH":
        if labels.upper() in ("ABCDEFGH", "HGFEDCBA"):
            return f"its rows are not labelled A to H, but {labels[0]} to {labels[-1]}"
        return "its rows are not labelled A to H"
    marks = {side: "X", side.other: "O", None: "-"}
    wanted = [
        label + "".join(marks[position.stone_at(Move.at(row, column))] for column in range(GRID))
        for row, label in enumerate(labels)
    ]
    if rows == wanted:
        return None
    if rows == [row.translate(str.maketrans("XO", "OX")) for row in wanted]:
        return "it shows itself as O, and the person as X"
    if rows == [row.replace("-", "") for row in wanted]:
        return "its empty cells are blank, not -"
    row, right = next(pair for pair in zip(rows, wanted, strict=True) if pair[0] != pair[1])
    return f"its row {row[0]} reads {quoted(' '.join(row[1:]))}, not {quoted(' '.join(right[1:]))}"


def _names(reply: Reply, move: Move) -> bool:
    """Whether it gives the cell in any usual way. A list of the moves counts."""
    return any(cell.move == move and cell.usual for cell in named_cells(reply.text, FOUR))
