"""The value of every move, as a board, as one line and as JSON."""

import json
from collections import deque
from collections.abc import Iterable

from fastsearch.core.move import Move
from fastsearch.core.position import Side
from fastsearch.core.values import Analysis

from .labels import STYLES, estimated_json, long_value, short_value
from .render import grid
from .terminal import is_terminal, paint

_CELL_WIDTH = 7
_LEGEND = """\
Proven: W5 wins in 5, L3 loses in 3, D draws, <= means at most.
Not proven: ~ marks an estimate, where 100 is about an open two."""


def show_analysis(steps: Iterable[Analysis], x_side: Side) -> Analysis:
    """Print the last step's board of values. A terminal shows each as it comes."""
    if not is_terminal():
        analysis = deque(steps, maxlen=1).pop()
        print(_board(analysis, x_side))
        return analysis

    from rich.live import Live
    from rich.text import Text

    with Live(refresh_per_second=8) as live:
        for analysis in steps:
            live.update(Text.from_ansi(_board(analysis, x_side)))
    return analysis


def _board(analysis: Analysis, x_side: Side) -> str:
    position = analysis.position

    def cell(move: Move) -> str:
        if stone := position.stone_at(move):
            return paint(stone.letter(x_side).rjust(_CELL_WIDTH), bold=True)
        label, colour = short_value(analysis.moves[move]), STYLES[analysis.moves[move].result]
        gap = " " * max(1, _CELL_WIDTH - len(label))
        return gap + paint(label, fg=colour, reverse=move == analysis.best)

    effort = f"{analysis.nodes:,} nodes, {analysis.seconds:.2f} s"
    if not all(value.proven for value in analysis.moves.values()):
        effort = f"Estimates from depth {analysis.depth}; {effort}"
    return "\n".join(grid(position.rules, cell, _CELL_WIDTH)) + (
        f"\n\n{position.turn.letter(x_side)} to move: {long_value(analysis.value)}\n"
        f"Best line: {' '.join(map(str, analysis.line))}\n"
        f"{effort}\n\n{paint(_LEGEND, dim=True)}"
    )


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
