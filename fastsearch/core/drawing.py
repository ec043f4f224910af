"""The one drawing of a board, as SVG: for notebooks, web pages, picture files and the report."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .move import Move, moves_in
from .rules import Rules

_CELL, _MARGIN = 48, 22  # pixels; the margin holds the names of the rows and columns
_LINE_CHARACTERS, _LINE_HEIGHT = 56, 19
_NOT_XML = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")

# Every rule names the drawing, since a notebook puts it into a page that it shares.
STYLE = """
.fs-board { font-family: system-ui, "Segoe UI", Arial, "DejaVu Sans", sans-serif }
.fs-board { font-size: 15px; font-weight: 700 }
.fs-board text { fill: #22272e; text-anchor: middle }
.fs-board .paper { fill: #fff }
.fs-board .axis { fill: #667080; font-size: 12px; font-weight: 400 }
.fs-board .caption { font-size: 13px; font-weight: 400; text-anchor: start }
.fs-board .title { font-size: 17px; text-anchor: start }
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
.fs-board .mistake rect { fill: #d9593d }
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
.fs-board .grid { stroke: #e9e5dc }
.fs-board .curve { fill: none; stroke-width: 2; stroke-linejoin: round }
"""


@dataclass(frozen=True)
class Mark:
    """What a cell shows: a few characters, and the classes of `STYLE` that it takes."""

    text: str = ""
    style: str = ""


@dataclass(frozen=True)
class Drawing:
    """SVG elements, and the room in pixels that they take from the top left corner."""

    width: float
    height: float
    elements: str = ""

    def moved(self, x: float, y: float) -> str:
        if x == y == 0:
            return self.elements
        return f'<g transform="translate({x:g} {y:g})">{self.elements}</g>'

    def padded(self, margin: float) -> "Drawing":
        return Drawing(
            self.width + 2 * margin, self.height + 2 * margin, self.moved(margin, margin)
        )

    def svg(self, *, styled: bool = True) -> str:
        """A page that includes `STYLE` once asks for drawings that are not `styled`."""
        paper = ""
        if styled:
            paper = f'<style>{STYLE}</style><rect class="paper" width="100%" height="100%" rx="8"/>'
        width, height = f"{self.width:.0f}", f"{self.height:.0f}"
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="fs-board" width="{width}" '
            f'height="{height}" viewBox="0 0 {width} {height}">{paper}{self.elements}</svg>'
        )


def beside(*drawings: Drawing, gap: float = 16) -> Drawing:
    """The drawings from left to right, with their tops in line."""
    x, elements = 0.0, []
    for drawing in drawings:
        elements.append(drawing.moved(x, 0))
        x += drawing.width + gap
    return Drawing(x - gap, max(drawing.height for drawing in drawings), "".join(elements))


def above(*drawings: Drawing, gap: float = 10) -> Drawing:
    """The drawings from top to bottom, with their left edges in line."""
    y, elements = 0.0, []
    for drawing in drawings:
        elements.append(drawing.moved(0, y))
        y += drawing.height + gap
    return Drawing(max(drawing.width for drawing in drawings), y - gap, "".join(elements))


def draw_board(
    rules: Rules,
    marks: Mapping[Move, Mark],
    links: Iterable[tuple[Move, Move]] = (),
    caption: Sequence[str] = (),
) -> Drawing:
    """`links` join cells, and the paragraphs of `caption` stand beside the board.

    A page's script can change a cell by setting the class and the text of the group whose
    `data-cell` names it.
    """
    elements = [*_axes(rules)]
    for cell in moves_in(rules.board):
        x, y = _centre(cell.column), _centre(cell.row)
        place = f'data-cell="{cell}" transform="translate({x:g} {y:g})"'
        elements.append(_cell(marks.get(cell, Mark()), place))
    elements += [_link(*link) for link in links]
    width, height = (_MARGIN + _CELL * cells for cells in (rules.columns, rules.rows))
    board = Drawing(width, height, "".join(elements))
    return beside(board, draw_words(caption).padded(_MARGIN), gap=0) if caption else board


def board_svg(
    rules: Rules,
    marks: Mapping[Move, Mark],
    links: Iterable[tuple[Move, Move]] = (),
    caption: Sequence[str] = (),
    *,
    styled: bool = True,
) -> str:
    return draw_board(rules, marks, links, caption).svg(styled=styled)


def draw_words(paragraphs: Iterable[str]) -> Drawing:
    """Wrapped text. An empty paragraph is a blank line."""
    lines = []
    for paragraph in paragraphs:
        lines += textwrap.wrap(paragraph, _LINE_CHARACTERS, break_on_hyphens=False) or [""]
    drawn = (
        Drawing(_width(line, 13), _LINE_HEIGHT, text("caption", 0, 14, line)) for line in lines
    )
    return above(*drawn, gap=0)


def draw_title(title: str) -> Drawing:
    return Drawing(_width(title, 19), 24, text("title", 0, 18, title))  # bold letters are wider


def draw_key(mark: Mark, meaning: str) -> Drawing:
    """A small cell with `mark`, and what it means."""
    sample = Drawing(24, 24, _cell(mark, 'transform="translate(12 10) scale(.55)"'))
    return beside(sample, draw_words([meaning]), gap=6)


def text(style: str, x: float, baseline: float, words: str) -> str:
    """One line. It has no `dy`, which would displace the first letter of Hebrew in a PNG."""
    return f'<text class="{style}" x="{x:g}" y="{baseline:g}">{escape(words)}</text>'


def escape(words: str) -> str:
    import html  # which start-up does not wait for

    return html.escape(_NOT_XML.sub("?", words))


def _width(line: str, font_size: int) -> float:
    """Enough room in a wide font. The viewer picks the font, so it cannot be measured."""
    width = 0.0
    for character in line:
        if unicodedata.east_asian_width(character) in "WF":
            width += 1
        else:
            width += 0.8 if character.isupper() else 0.58
    return width * font_size


def _centre(index: float) -> float:
    return _MARGIN + _CELL * (index + 0.5)


def _axes(rules: Rules) -> Iterator[str]:
    for column in range(rules.columns):
        yield text("axis", _centre(column), _MARGIN / 2 + 4, str(column + 1))
    for row in range(rules.rows):
        yield text("axis", _MARGIN / 2, _centre(row) + 4, chr(ord("a") + row))


def _cell(mark: Mark, attributes: str) -> str:
    return (
        f'<g class="cell {escape(mark.style)}" {attributes}>'
        '<rect x="-22" y="-22" width="44" height="44" rx="7"/><circle r="17"/>'
        f'<text dy=".35em">{escape(mark.text)}</text></g>'
    )


def _link(a: Move, b: Move) -> str:
    """From rim to rim of the cells' small circles. A link that would cross a cell is bowed."""
    start, end = (complex(_centre(cell.column), _centre(cell.row)) for cell in (a, b))
    bend = (start + end) / 2 + (end - start) * (0.3j if abs(end - start) > 1.5 * _CELL else 0)
    start, end = (point + 11 * (bend - point) / abs(bend - point) for point in (start, end))
    points = (f"{point.real:.1f} {point.imag:.1f}" for point in (start, bend, end))
    return '<path class="link" d="M{}Q{} {}"/>'.format(*points)
