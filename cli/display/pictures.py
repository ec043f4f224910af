"""Pictures of an analysis and of a reviewed game."""

from pathlib import Path

from fastsearch.coach.judging import ReviewedMove
from fastsearch.core.drawing import Mark, above, beside, draw_board, draw_key, draw_title
from fastsearch.core.position import Side
from fastsearch.core.values import Analysis, Result
from fastsearch.records.record import Record

from .labels import long_value
from .rendering import save_picture
from .terminal import defused

_LONGEST_NAME, _LONGEST_ENDING = 40, 280
_KEYS = {
    Result.WIN: "Wn: wins in n",
    Result.DRAW: "D: draws",
    Result.LOSS: "Ln: loses in n",
    Result.UNKNOWN: "\u2248: estimate, not proven",
}


def draw_analysis(analysis: Analysis, path: Path, x_side: Side) -> None:
    """The board with the value of each empty cell, and the best move framed."""
    position = analysis.position
    title = f"{_side_name(position.turn, x_side)} to move: {long_value(analysis.value)}"
    board = draw_board(position.rules, position.marks(x_side) | analysis.marks())
    shown = {value.result for value in analysis.moves.values()}
    keys = [draw_key(Mark(style=result), _KEYS[result]) for result in _KEYS if result in shown]
    columns = [above(*keys[start : start + 2], gap=4) for start in range(0, len(keys), 2)]
    save_picture(above(draw_title(title), board, beside(*columns)), path)


def draw_review(record: Record, moves: list[ReviewedMove], path: Path) -> None:
    """The game's stones numbered in order of play, with its mistakes marked and listed."""
    game, x_side = record.position, record.x_side
    marks = game.marks(x_side)
    notes = [
        f"{_side_name(side, x_side)}: {defused(name)[:_LONGEST_NAME]}"
        for side, name in record.names.items()
        if name
    ]
    if record.ending:
        notes.append(defused(record.ending)[:_LONGEST_ENDING])
    for move in moves:
        number, style = str(move.position.stones + 1), marks[move.move].style
        if move.mark:
            style += " mistake"
            side = _side_name(move.position.turn, x_side)
            notes += ["", f"Stone {number}, {side}: {move.move}{move.mark} {move.comment}"]
        marks[move.move] = Mark(number, style)
    if notes[:1] == [""]:
        del notes[0]
    board = draw_board(game.rules, marks, caption=notes)
    save_picture(above(draw_title(_outcome(record)), board), path)


def _outcome(record: Record) -> str:
    if winner := record.position.winner:
        return f"{_side_name(winner, record.x_side)} wins"
    if record.position.is_over:
        return "Draw"
    return "Not played out" if record.ending else "Unfinished game"


def _side_name(side: Side, x_side: Side) -> str:
    return f"{side.letter(x_side)} ({'black' if side is Side.FIRST else 'white'})"
