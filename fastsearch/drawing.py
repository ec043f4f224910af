"""The one drawing of a board, as SVG: for notebooks, the analysis board and the results page."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from .move import Move, moves_in
from .rules import Rules

_CELL, _MARGIN = 48, 22  # pixels; the margin holds the names of the rows and columns
_CAPTION_WIDTH, _CAPTION_CHARACTERS, _LINE_HEIGHT = 440, 56, 19

# Every rule names the drawing, since a notebook puts it into a page that it shares.
STYLE = """
.fs-board { font-family: system-ui, sans-serif; font-size: 15px; font-weight: 700 }
.fs-board text { fill: #22272e; text-anchor: middle }
.fs-board .paper { fill: #fff }
.fs-board .axis { fill: #667080; font-size: 12px; font-weight: 400 }
.fs-board .caption { font-size: 13px; font-weight: 400; text-anchor: start }
.fs-board .cell rect { fill: #e9e5dc; stroke-width: 2 }
.fs-board .cell circle { fill: none; stroke-width: 1.5 }
.fs-board .win rect { fill: #17735f }
.fs-board .win text { fill: #fff }
.fs-board .draw rect { fill: #c4d8f3 }
.fs-board .draw text { fill: #1d4682 }
.fs-board .loss rect { fill: #f5dbd2 }
.fs-board .loss text { fill: #9c3620; font-size: 13px; font-weight: 500 }
.fs-board .bound text { font-size: 12px; letter-spacing: -.5px }
.fs-board .unknown rect { fill: none; stroke: #a9a69e; stroke-width: 1; stroke-dasharray: 3 3 }
.fs-board .unknown text { fill: #5d6673; font-size: 11px; font-style: italic; font-weight: 400 }
.fs-board .best rect { stroke: #22272e; stroke-width: 2.5 }
.fs-board .line rect { fill: #f2c14e }
.fs-board .threat circle { fill: #c23b22 }
.fs-board .threat text { fill: #fff }
.fs-board .plan circle { fill: #fdeec3; stroke: #b57a00 }
.fs-board .later circle { stroke: #c23b22; stroke-dasharray: 4 3 }
.fs-board .later text { fill: #c23b22 }
.fs-board .choice circle { fill: #d3eee5; stroke: #17735f; stroke-width: 2.5 }
.fs-board .pair circle { fill: #fff; stroke: #3566b0; transform: scale(.62) }
.fs-board .pair text { fill: #1d4682; font-size: 13px }
.fs-board .first circle { fill: #22272e; stroke: #22272e }
.fs-board .first text { fill: #fff }
.fs-board .second circle { fill: #fff; stroke: #22272e }
.fs-board .last circle { stroke: #e08a00; stroke-width: 4 }
.fs-board .link { fill: none; stroke: #3566b0; stroke-width: 4; stroke-linecap: round }
"""


@dataclass(frozen=True)
class Mark:
    """What a cell shows: a few characters, and the classes of `STYLE` that it takes."""

    text: str = ""
    style: str = ""


def board_svg(
    rules: Rules,
    marks: Mapping[Move, Mark],
    links: Iterable[tuple[Move, Move]] = (),
    caption: Sequence[str] = (),
    *,
    styled: bool = True,
) -> str:
    """`links` join cells, and the paragraphs of `caption` stand beside the board.

    A page that includes `STYLE` once asks for drawings that are not `styled`. Its script can
    change a cell by setting the class and the text of the group whose `data-cell` names it.
    """
    width, height = (_MARGIN + _CELL * cells for cells in (rules.columns, rules.rows))
    cells = [(cell, marks.get(cell, Mark())) for cell in moves_in(rules.board)]
    lines = [line for text in caption for line in textwrap.wrap(text, _CAPTION_CHARACTERS) or [""]]
    parts = [
        *_axes(rules),
        # Links pass over the empty cells, and under what the others show.
        *(_cell(cell, mark) for cell, mark in cells if not mark.text),
        *(_link(*link) for link in links),
        *(_cell(cell, mark) for cell, mark in cells if mark.text),
        *(
            _text("caption", width + 16, _MARGIN + _LINE_HEIGHT * number, line)
            for number, line in enumerate(lines, 1)
        ),
    ]
    if lines:
        width, height = width + _CAPTION_WIDTH, max(height, 2 * _MARGIN + _LINE_HEIGHT * len(lines))
    paper = f'<style>{STYLE}</style><rect class="paper" width="100%" height="100%" rx="8"/>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="fs-board" width="{width}" '
        f'height="{height}" viewBox="0 0 {width} {height}">{paper * styled}{"".join(parts)}</svg>'
    )


def _centre(index: float) -> float:
    return _MARGIN + _CELL * (index + 0.5)


def _text(style: str, x: float, y: float, text: str) -> str:
    return f'<text class="{style}" x="{x:g}" y="{y:g}" dy=".35em">{escape(text)}</text>'


def _axes(rules: Rules) -> Iterator[str]:
    for column in range(rules.columns):
        yield _text("axis", _centre(column), _MARGIN / 2, str(column + 1))
    for row in range(rules.rows):
        yield _text("axis", _MARGIN / 2, _centre(row), chr(ord("a") + row))


def _cell(cell: Move, mark: Mark) -> str:
    return (
        f'<g class="cell {escape(mark.style)}" data-cell="{cell}" '
        f'transform="translate({_centre(cell.column):g} {_centre(cell.row):g})">'
        '<rect x="-22" y="-22" width="44" height="44" rx="7"/><circle r="17"/>'
        f'<text dy=".35em">{escape(mark.text)}</text></g>'
    )


def _link(a: Move, b: Move) -> str:
    """A link that would cross a cell is bowed."""
    down, right = b.row - a.row, b.column - a.column
    bow = 0.35 if max(abs(down), abs(right)) > 1 else 0
    bend = a.column + right / 2 + bow * down, a.row + down / 2 - bow * right
    x0, y0, x1, y1, x2, y2 = map(_centre, (a.column, a.row, *bend, b.column, b.row))
    return f'<path class="link" d="M{x0:g} {y0:g}Q{x1:g} {y1:g} {x2:g} {y2:g}"/>'
