"""An explanation as a picture: the line in numbered stones, or what holds a draw."""

import textwrap
from pathlib import Path

from matplotlib.axes import Axes

from fastsearch.coach.explain import PairingStrategy
from fastsearch.coach.story import Story
from fastsearch.core.move import moves_in
from fastsearch.core.values import Result

from .drawing import GOLD, GREY, INK, PALE, STRONG, board, label, lettered_stones, save, stone, tile

_TEXT_COLUMNS = 62
_PAIR_COLOURS = (STRONG[Result.DRAW], STRONG[Result.LOSS])


def draw_explanation(story: Story, path: Path) -> None:
    found = story.found
    axes = board(found.position, story.headline())
    notes = story.steps()
    line = found.line
    if holds := found.holds:
        line = tuple(step for step in line if step.position != holds.position)
        for cell in holds.draw:
            tile(axes, cell, PALE[Result.DRAW])
        for cell in holds.unproven:
            label(axes, cell, "?", GREY, 10, "normal")
        notes = [*notes[: len(line)], f"{story.holding(holds)} Blue cells hold."]
        # One board can show only the pairings of one position.
        pairings = [p for p in found.pairings if p.position == holds.position] or found.pairings
        if pairings and pairings[0].position != holds.position:
            line = found.line
        for pairing, colour in zip(pairings, _PAIR_COLOURS, strict=False):
            _link(axes, pairing, colour)
            name = "Blue" if colour == _PAIR_COLOURS[0] else "Red"
            notes += ["", story.paired(pairing) + f" {name} links join them." * bool(pairing.pairs)]
    elif found.defences:
        notes += ["", story.only_defences(found.defences)]
    notes += story.gaps()
    for cell in moves_in(line[-1].after.winning_line if line else 0):
        tile(axes, cell, GOLD)
    lettered_stones(axes, found.position, story.x_side)
    for number, step in enumerate(line, 1):
        stone(axes, step.after, step.move, str(number))
    text = "\n".join(_wrapped(note) for note in notes)
    corner = found.position.rules.columns - 0.2, -0.45
    axes.text(*corner, text, va="top", size=9, color=INK, linespacing=1.6)
    save(axes, path)


def _wrapped(note: str) -> str:
    hang = " " * 5 * note[:2].strip().isdecimal()  # under a move's number
    return textwrap.fill(note, _TEXT_COLUMNS, subsequent_indent=hang, break_on_hyphens=False)


def _link(axes: Axes, pairing: PairingStrategy, colour: str) -> None:
    """The two sides' links are drawn a little apart, and those that pass over a cell are bowed."""
    shift = 0.1 if colour == _PAIR_COLOURS[0] else -0.1
    for a, b in pairing.pairs:
        ends = [(cell.column + shift, cell.row + shift) for cell in (a, b)]
        bow = 0.25 if max(abs(a.row - b.row), abs(a.column - b.column)) > 1 else 0
        style = {"arrowstyle": "-", "color": colour, "lw": 2, "connectionstyle": f"arc3,rad={bow}"}
        axes.annotate("", ends[0], ends[1], arrowprops=style | {"shrinkA": 0, "shrinkB": 0})
        axes.scatter([x for x, _ in ends], [y for _, y in ends], s=30, color=colour, zorder=3)
