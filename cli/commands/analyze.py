"""`fastsearch analyze`: the value of every move."""

import json
import sys
from collections import deque
from typing import TYPE_CHECKING

from fastsearch.move import Move
from fastsearch.position import Position, Side
from fastsearch.values import Analysis, Limits

from .. import options
from ..arguments import GameArgument, ImageOption, read_game
from ..display.labels import STYLES, estimated_json, long_value, short_value
from ..display.progress import progress_bar

if TYPE_CHECKING:
    from rich.text import Text

    from fastsearch.engine import Engine

_CELL_WIDTH = 7
_LEGEND = """\
Proven: W5 wins in 5, L3 loses in 3, D draws, <= means at most.
Not proven: ~ marks an estimate, where 100 is about an open two."""


def analyze(
    words: GameArgument = None,
    time: options.TimeOption = 5,
    as_json: options.JsonOption = False,
    image: ImageOption = None,
    no_book: options.NoBookOption = False,
    rules: options.OptionalRulesOption = None,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
) -> None:
    """Show the value of every move on the board.

    \b
    Examples:
      fastsearch analyze e5 d5 e4 e3
      fastsearch analyze e5 d5 --time 20 --image board.png
      fastsearch analyze game.txt
    """
    position, x_side = read_game(words, rules)
    engine = options.start_engine(
        position.rules, threads=threads, hash_mb=hash_mb, book=not no_book
    )
    if as_json:
        with progress_bar("Analyzing"):
            analysis = deque(engine.analyze(position, Limits(time=time)), maxlen=1).pop()
        print(_as_json(position, analysis))
    else:
        analysis = show_analysis(engine, position, Limits(time=time), x_side)
    if image:
        from ..display.pictures import draw_analysis

        draw_analysis(analysis, image, x_side)


def show_analysis(
    engine: "Engine", position: Position, limits: Limits, x_side: Side = Side.FIRST
) -> Analysis:
    """Analyze and print the board of values, live on a terminal. `x_side` shows as X."""
    if not sys.stdout.isatty():
        analysis = deque(engine.analyze(position, limits), maxlen=1).pop()
        print(_as_text(position, analysis, x_side).plain)
        return analysis

    from rich.live import Live

    with Live(refresh_per_second=8) as live:
        for analysis in engine.analyze(position, limits):
            live.update(_as_text(position, analysis, x_side))
    return analysis


def _as_text(position: Position, analysis: Analysis, x_side: Side) -> "Text":
    from rich.text import Text

    columns = range(position.rules.columns)
    text = Text(" " + "".join(f"{column + 1:>{_CELL_WIDTH}}" for column in columns))
    for row in range(position.rules.rows):
        text.append(f"\n{chr(ord('A') + row)}")
        for column in columns:
            stone = position.stone_at(cell := Move.at(row, column))
            label, style = (stone.letter(x_side), "bold") if stone else _empty_cell(analysis, cell)
            text.append(" " * max(1, _CELL_WIDTH - len(label))).append(label, style)
    return text.append(
        f"\n\n{position.turn.letter(x_side)} to move: {long_value(analysis.value)}\n"
        f"Best line: {' '.join(map(str, analysis.line))}\n"
        f"Depth {analysis.depth}, {analysis.nodes:,} nodes, {analysis.seconds:.2f} s\n\n"
    ).append(_LEGEND, "dim")


def _empty_cell(analysis: Analysis, cell: Move) -> tuple[str, str]:
    value = analysis.moves[cell]
    return short_value(value), STYLES[value.result] + (" reverse" if cell == analysis.best else "")


def _as_json(position: Position, analysis: Analysis) -> str:
    return json.dumps(
        {
            "position": str(position),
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
