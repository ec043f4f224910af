"""The value of every move, as a board, as one line and as JSON."""

import json
from typing import TYPE_CHECKING

from fastsearch.move import Move
from fastsearch.position import Side
from fastsearch.values import Analysis

from .labels import STYLES, estimated_json, long_value, short_value

if TYPE_CHECKING:
    from rich.text import Text

_CELL_WIDTH = 7
_LEGEND = """\
Proven: W5 wins in 5, L3 loses in 3, D draws, <= means at most.
Not proven: ~ marks an estimate, where 100 is about an open two."""


def analysis_board(analysis: Analysis, x_side: Side) -> "Text":
    from rich.text import Text

    position = analysis.position
    columns = range(position.rules.columns)
    text = Text(" " + "".join(f"{column + 1:>{_CELL_WIDTH}}" for column in columns))
    for row in range(position.rules.rows):
        text.append(f"\n{chr(ord('A') + row)}")
        for column in columns:
            stone = position.stone_at(cell := Move.at(row, column))
            label, style = (stone.letter(x_side), "bold") if stone else _empty_cell(analysis, cell)
            text.append(" " * max(1, _CELL_WIDTH - len(label))).append(label, style)
    is_estimated = not all(value.proven for value in analysis.moves.values())
    depth = f"Estimates from depth {analysis.depth}; " * is_estimated
    return text.append(
        f"\n\n{position.turn.letter(x_side)} to move: {long_value(analysis.value)}\n"
        f"Best line: {' '.join(map(str, analysis.line))}\n"
        f"{depth}{analysis.nodes:,} nodes, {analysis.seconds:.2f} s\n\n"
    ).append(_LEGEND, "dim")


def _empty_cell(analysis: Analysis, cell: Move) -> tuple[str, str]:
    value = analysis.moves[cell]
    return short_value(value), STYLES[value.result] + (" reverse" if cell == analysis.best else "")


def analysis_json(analysis: Analysis) -> str:
    return json.dumps(
        {
            "position": str(analysis.position),
            **estimated_json(analysis.value),
            "best": str(analysis.best),
            "line": [str(move) for move in analysis.line],
            "depth": analysis.depth,
            "nodes": analysis.nodes,
            "seconds": round(analysis.seconds, 6),
            "moves": [
                {"move": str(move), **estimated_json(value)}
                for move, value in analysis.moves.items()
            ],
        }
    )


def analysis_line(analysis: Analysis) -> str:
    position = analysis.position
    moves = ", ".join(f"{move} {short_value(value)}" for move, value in analysis.moves.items())
    return f"{position} ; {position.turn} to move: {long_value(analysis.value)} ; {moves}"
