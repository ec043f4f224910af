"""Judging how a program ends a game that is over: whether it stops, and whom it names."""

import re

from ..core.errors import quoted
from ..core.move import moves_in
from ..core.position import Position, Side
from ..programs.console.reading import (
    Winner,
    announced_move,
    fits,
    last_board,
    named_winners,
    result_lines,
    shown_boards,
)
from ..programs.console.reply import Reply, excerpt
from ..programs.console.session import Session
from .requirements import Assessment, Status


def judge_line(session: Session, reply: Reply, position: Position, side: Side) -> Assessment:
    """`reply` is the program's last, after someone has completed a line. It plays `side`."""
    own = position.winner is side
    line = "its own " if own else "the person's "
    line += " ".join(map(str, moves_in(position.winning_line)))
    said, replies = result_lines(reply.text), [reply]
    if has_moved_on(reply.text, position, session.dialogue.move):
        fault: str | None = "it made another move"
    elif not said:
        fault = _goes_on(reply)
    else:
        fault = _wrong_winner(reply.text, position, own)
    if not fault and position.empty and reply.waits:
        for text in session.dialogue.typed(moves_in(position.empty)[0]).split("\n"):
            replies.append(session.say(text))
        if has_moved_on(replies[-1].text, position, session.dialogue.move):
            fault = "it took another move"
    if fault:
        return Assessment(Status.FAIL, f"after {line}, {fault}", excerpt(*replies))
    return Assessment(Status.PASS, line, excerpt(reply))


def judge_full_board(reply: Reply) -> Assessment:
    """`reply` is the program's last, in a game that nobody has won."""
    said = result_lines(reply.text)
    if named_winners(reply.text) - {Winner.NOBODY}:
        fault: str | None = f"it named a winner: {_quotation(said)}"
    elif said and not (reply.crashed or reply.is_late):
        fault = None
    else:
        fault = _goes_on(reply)
    if fault:
        return Assessment(Status.FAIL, f"on a full board {fault}", excerpt(reply))
    return Assessment(Status.PASS, "it ended the game on a full board", excerpt(reply))


def _goes_on(reply: Reply) -> str | None:
    """What it does instead of stopping in good order."""
    if reply.ended:
        return how_it_exited(reply) if reply.crashed else None
    if reply.error:
        return "it neither ended nor waited"
    return "it asked for another move" if reply.prompts else None


def _wrong_winner(text: str, position: Position, own: bool) -> str | None:
    """Only words that can mean nothing else count against it."""
    wrong = {Winner.NOBODY, Winner.PERSON if own else Winner.PROGRAM}
    board = last_board(text, position.rules)
    if board and board.x and board.o and fits(board, position):
        wrong.add(Winner.O if board.x == position.opponent else Winner.X)
    named = named_winners(text)
    if named and named <= wrong:
        return f"it gave the wrong result: {_quotation(result_lines(text))}"
    return None


def _quotation(lines: list[str]) -> str:
    return quoted(" ".join(lines), 80)


def has_moved_on(text: str, position: Position, pattern: str, earlier: str = "") -> bool:
    """Whether `text` shows a game that has gone beyond `position`. It may repeat `earlier`."""
    if announced_move(text, position, pattern):
        return True
    board = last_board(text, position.rules)
    if not board or board.stones.bit_count() < position.stones or fits(board, position):
        return False
    seen = {(each.x, each.o) for each in shown_boards(earlier, position.rules)}
    return (board.x, board.o) not in seen


def how_it_exited(reply: Reply) -> str:
    errors = re.findall(r"\b\w*(?:Exception|Error)(?::.*|$)", reply.text[-8000:], re.MULTILINE)
    if errors and reply.crashed:
        return f"it crashed with {quoted(errors[-1], 160)}"
    assert reply.error
    return reply.error.forfeit.detail
