"""The parts of the report that are drawn as SVG: its boards, and the authors' names.

ReportLab neither orders right-to-left text nor joins Arabic letters, and does not look for a font.
The SVG renderer does all three, so the names are pictures, over invisible text that can be
searched and copied.
"""

import io
import re
import textwrap
import unicodedata
from functools import cache
from itertools import groupby
from typing import Final

from PIL import Image as Pixels
from PIL import ImageOps
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, Image

from fastsearch.core.drawing import Drawing, draw_board, text
from fastsearch.core.position import Position

from ..display.rendering import png
from .style import AUTHOR, BOARD, WIDTH

_BOARD_PIXELS = 440  # about 300 to the inch
_NAME_ZOOM = 8  # pixels to the point
_SPACE = 3 * _NAME_ZOOM
_LINE_CHARACTERS = 64
_INVISIBLE: Final = 3  # a PDF's text mode
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff](?:\W*[\u0590-\u08ff])*")


def board_picture(position: Position) -> Flowable:
    board = draw_board(position.rules, position.marks())
    side = max(board.width, board.height)
    pixels = io.BytesIO(png(board, zoom=_BOARD_PIXELS / side))
    size = BOARD * board.width / side, BOARD * board.height / side
    return Image(pixels, *size, hAlign="LEFT")


def name_lines(names: str) -> list[Flowable]:
    return [_NameLine(line) for line in textwrap.wrap(names, _LINE_CHARACTERS)]


def name_pixels(line: str) -> Pixels.Image:
    """The line in grey tones. The renderer shapes a text as one script, so each is drawn apart."""
    parts = [_inked(" ".join(words)) for _, words in groupby(line.split(), _script)]
    pixels = Pixels.new("L", (sum(part.width + _SPACE for part in parts), parts[0].height), "white")
    left = 0
    for part in parts:
        pixels.paste(part, (left, 0))
        left += part.width + _SPACE
    return pixels


def _script(word: str) -> str:
    """The first word of a letter's name in Unicode, such as LATIN or ARABIC."""
    letter = next(filter(str.isalpha, word), "a")
    return unicodedata.name(letter, "").partition(" ")[0]


def _inked(words: str) -> Pixels.Image:
    """Cut off on the right where the ink ends."""
    room = Drawing(
        AUTHOR.fontSize * (len(words) + 4), AUTHOR.leading, text("caption", 1, 16, words)
    )
    with Pixels.open(io.BytesIO(png(room, _NAME_ZOOM))) as drawn:
        pixels = drawn.convert("L")
    ink = ImageOps.invert(pixels).getbbox()
    return pixels.crop((0, 0, ink[2] if ink else 1, pixels.height))


class _NameLine(Flowable):
    def __init__(self, line: str) -> None:
        super().__init__()
        self.width, self.height = WIDTH, AUTHOR.leading
        self._line = line

    def draw(self) -> None:
        pixels = name_pixels(self._line)
        scale = min(1 / _NAME_ZOOM, WIDTH / pixels.width)
        self.canv.drawImage(ImageReader(pixels), 0, 0, pixels.width * scale, pixels.height * scale)

        font = _hidden_font()
        hidden = re.sub(r"[^\0-\uffff]", "?", self._line)  # ReportLab cannot name the others
        for character in hidden:
            font.face.charToGlyph.setdefault(ord(character), font.face.charToGlyph[ord("?")])
        self.canv.setFont(font.fontName, AUTHOR.fontSize * scale * _NAME_ZOOM)
        # A PDF holds text in the order in which it stands on the page.
        self.canv.drawString(1, 7, _RIGHT_TO_LEFT.sub(lambda run: run[0][::-1], hidden), _INVISIBLE)


@cache
def _hidden_font() -> TTFont:
    registerFont(font := TTFont("Vera", "Vera.ttf"))
    return font
