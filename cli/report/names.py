"""The authors' names on the report's first page, in any script.

ReportLab neither orders right-to-left text nor joins Arabic letters. Matplotlib does both, so the
names are drawn as its outlines, over invisible text that can be searched and copied.
"""

import re
import textwrap
from functools import cache
from typing import Final

import numpy as np
from matplotlib import get_data_path
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable

from fastsearch.core.errors import FastsearchError, quoted

from ..display.fonts import family_with, font_families
from .style import AUTHOR, INK, WIDTH

_LINE_CHARACTERS = 64
_INVISIBLE: Final = 3  # a PDF's text mode
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff](?:\W*[\u0590-\u08ff])*")


def name_lines(names: str) -> list[Flowable]:
    for character in names:
        if not family_with(character):
            raise FastsearchError(f"no font on this computer has the character {quoted(character)}")
    font = FontProperties(family=font_families(names))
    return [_NameLine(line, font) for line in textwrap.wrap(names, _LINE_CHARACTERS)]


class _NameLine(Flowable):
    def __init__(self, text: str, font: FontProperties) -> None:
        super().__init__()
        self.width, self.height = WIDTH, AUTHOR.leading + 2
        self._text = text
        self._outline = TextPath((0, 0), text.replace("$", r"\$"), 1000, font)

    def draw(self) -> None:
        canvas, path = self.canv, self.canv.beginPath()
        width = self._outline.vertices[:, 0].max(initial=1)
        scale = min(AUTHOR.fontSize / 1000, WIDTH / width)
        canvas.transform(scale, 0, 0, scale, 0, 7)
        for start, *points in map(np.asarray, self._outline.to_polygons()):
            path.moveTo(*start)
            for point in points:
                path.lineTo(*point)
        canvas.setFillColor(INK)
        canvas.drawPath(path, stroke=0, fill=1, fillMode=1)  # overlapping letters stay filled

        hidden = _hidden_font()
        text = re.sub(r"[^\0-\uffff]", "?", self._text)  # ReportLab cannot name the others
        for character in text:
            hidden.face.charToGlyph.setdefault(ord(character), hidden.face.charToGlyph[ord("?")])
        canvas.setFont(hidden.fontName, 1000)
        # A PDF holds text in the order in which it stands on the page.
        canvas.drawString(0, 0, _RIGHT_TO_LEFT.sub(lambda run: run[0][::-1], text), _INVISIBLE)


@cache
def _hidden_font() -> TTFont:
    registerFont(font := TTFont("DejaVuSans", f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf"))
    return font
