"""The one drawing of a board, as SVG: for notebooks, the analysis board and the results page."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .move import Move, moves_in
from .rules import Rules

_CELL, _MARGIN = 48, 22  # pixels; the margin holds the names of the rows and columns
_CAPTION_WIDTH, _CAPTION_CHARACTERS, _LINE_HEIGHT = 420, 56, 19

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
.fs-board .threat rect { fill: #c23b22 }
.fs-board .threat text { fill: #fff; font-size: 20px }
.fs-board .plan rect { fill: #fbd9a5; stroke: #c77700 }
.fs-board .plan text { fill: #6b3f00 }
.fs-board .later rect { fill: #fbeae5; stroke: #c23b22; stroke-width: 1 }
.fs-board .later text { fill: #c23b22 }
.fs-board .choice rect { fill: #c9eadf; stroke: #17735f }
.fs-board .choice text { fill: #17735f; font-size: 20px }
.fs-board .pair circle { fill: #fff; stroke: #3566b0; transform: scale(.62) }
.fs-board .pair text { fill: #1d4682; font-size: 13px }
.fs-board .first circle { fill: #22272e; stroke: #22272e }
.fs-board .first text { fill: #fff }
.fs-board .second circle { fill: #fff; stroke: #22272e }
.fs-board .last circle { stroke: #e08a00; stroke-width: 4 }
.fs-board .link { fill: none; stroke: #3566b0; stroke-width: 4 }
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
    lines = [line for text in caption for line in textwrap.wrap(text, _CAPTION_CHARACTERS) or [""]]
    parts = [
        *_axes(rules),
        *(_cell(cell, marks.get(cell, Mark())) for cell in moves_in(rules.board)),
        *(_link(*link) for link in links),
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


def _escape(text: str) -> str:
    import html  # which start-up does not wait for

    return html.escape(text)


def _centre(index: float) -> float:
    return _MARGIN + _CELL * (index + 0.5)


def _text(style: str, x: float, y: float, text: str) -> str:
    return f'<text class="{style}" x="{x:g}" y="{y:g}" dy=".35em">{_escape(text)}</text>'


def _axes(rules: Rules) -> Iterator[str]:
    for column in range(rules.columns):
        yield _text("axis", _centre(column), _MARGIN / 2, str(column + 1))
    for row in range(rules.rows):
        yield _text("axis", _MARGIN / 2, _centre(row), chr(ord("a") + row))


def _cell(cell: Move, mark: Mark) -> str:
    return (
        f'<g class="cell {_escape(mark.style)}" data-cell="{cell}" '
        f'transform="translate({_centre(cell.column):g} {_centre(cell.row):g})">'
        '<rect x="-22" y="-22" width="44" height="44" rx="7"/><circle r="17"/>'
        f'<text dy=".35em">{_escape(mark.text)}</text></g>'
    )


def _link(a: Move, b: Move) -> str:
    """From rim to rim of the cells' small circles. A link that would cross a cell is bowed."""
    start, end = (complex(_centre(cell.column), _centre(cell.row)) for cell in (a, b))
    bend = (start + end) / 2 + (end - start) * (0.3j if abs(end - start) > 1.5 * _CELL else 0)
    start, end = (point + 11 * (bend - point) / abs(bend - point) for point in (start, end))
    points = (f"{point.real:.1f} {point.imag:.1f}" for point in (start, bend, end))
    return '<path class="link" d="M{}Q{} {}"/>'.format(*points)
