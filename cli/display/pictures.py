"""Pictures of analyses, games and timings, as PNG or SVG."""

import textwrap
from pathlib import Path

from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from fastsearch.coach.judging import ReviewedMove
from fastsearch.core.move import moves_in
from fastsearch.core.position import Side
from fastsearch.core.values import Analysis, Result, Value
from fastsearch.records.record import Record

from .drawing import (
    CELL,
    GOLD,
    GREY,
    INK,
    PALE,
    STRONG,
    board,
    label,
    lettered_stones,
    save,
    side_name,
    stone,
    tile,
)
from .fonts import font_families
from .labels import long_value
from .terminal import defused


def draw_analysis(analysis: Analysis, path: Path, x_side: Side) -> None:
    """The board with the value of each empty cell, and the best move framed."""
    position = analysis.position
    axes = board(
        position, f"{side_name(position.turn, x_side)} to move: {long_value(analysis.value)}"
    )
    for move, value in analysis.moves.items():
        fill, ink = _colours(value)
        tile(axes, move, fill, frame=INK if move == analysis.best else "none")
        size, weight = (10, "bold") if value.proven else (8, "normal")
        label(axes, move, value.mark.text, ink, size, weight)
    lettered_stones(axes, position, x_side)
    captions = {
        Result.WIN: "Wn: wins in n",
        Result.DRAW: "D: draws",
        Result.LOSS: "Ln: loses in n",
        Result.UNKNOWN: "\u2248: estimate, not proven",
    }
    shown = {value.result: _colours(value)[0] for value in reversed([*analysis.moves.values()])}
    keys = [Patch(color=shown[key], label=text) for key, text in captions.items() if key in shown]
    axes.legend(
        handles=keys,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=3 if len(keys) < 4 else 2,
        frameon=False,
        fontsize=8.5,
        handlelength=1,
        columnspacing=1.2,
    )
    save(axes, path)


def draw_review(record: Record, moves: list[ReviewedMove], path: Path) -> None:
    """The game's stones numbered in order of play, with its mistakes marked and listed."""
    game, x_side = record.position, record.x_side
    ending = "Draw" if game.is_over else "Not played out" if record.ending else "Unfinished game"
    axes = board(game, f"{side_name(game.winner, x_side)} wins" if game.winner else ending)
    for cell in moves_in(game.winning_line):
        tile(axes, cell, GOLD)
    numbers = {move.move: str(move.position.stones + 1) for move in moves}
    for cell in moves_in(game.x | game.o):
        stone(axes, game, cell, numbers.get(cell, ""))
    mistakes = [move for move in moves if move.mark]
    for move in mistakes:
        axes.text(
            move.move.column + 0.3,
            move.move.row - 0.3,
            move.mark,
            color="white",
            size=7,
            weight="bold",
            ha="center",
            va="center",
            bbox={"boxstyle": "round,pad=0.25", "color": STRONG[Result.LOSS]},
        )
    names = [
        f"{side_name(s, x_side)}: {defused(name)[:40]}" for s, name in record.names.items() if name
    ]
    notes = [*names, *textwrap.wrap(defused(record.ending), 70, max_lines=4)] + [
        f"Stone {numbers[move.move]}, {side_name(move.position.turn, x_side)}: "
        f"{move.move} {move.comment}"
        for move in mistakes
    ]
    text = axes.text(-0.45, game.rules.rows - 0.3, "\n".join(notes), va="top", parse_math=False)
    text.set(size=9, color=INK, linespacing=1.6, family=font_families("".join(notes)))
    save(axes, path)


def plot_depth_times(series: dict[str, list[tuple[int, float]]], path: Path) -> None:
    """One curve for each label, of (depth, seconds) points."""
    axes = Figure(figsize=(6.4, 4)).add_subplot()
    curves = [
        axes.plot([depth for depth, _ in points], [time for _, time in points], "o-", ms=3.5)[0]
        for points in series.values()
    ]
    axes.set(xlabel="Depth (plies)", ylabel="Seconds", yscale="log", title="Time to each depth")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color=CELL)
    legend = axes.legend(curves, series, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    for text in legend.get_texts():
        text.set(parse_math=False, size=9)
    save(axes, path)


def _colours(value: Value) -> tuple[ColorType, ColorType]:
    """A cell's fill and ink. The sooner the game ends, the stronger the fill."""
    if not value.proven:
        return CELL, GREY
    if value.moves is None:
        return PALE[value.result], STRONG[value.result]
    strength = 1 / value.moves if value.result is Result.LOSS else 1 - (value.moves - 1) / 24
    shades = LinearSegmentedColormap.from_list("", [PALE[value.result], STRONG[value.result]])
    return shades(strength), "white" if strength > 0.6 else INK
