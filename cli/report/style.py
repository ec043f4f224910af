"""How the report looks: its type, its colours and its boards."""

from typing import Any

from reportlab.graphics.shapes import Circle, Drawing, Line, Rect, String
from reportlab.lib.colors import HexColor, white
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle

from fastsearch.core.move import moves_in
from fastsearch.core.position import Position, Side

INK, GREY, RULE = HexColor("#22272e"), HexColor("#6b7280"), HexColor("#c9c5bb")
_LAST_MOVE, _WINNING_LINE, BAND = HexColor("#fbeec4"), HexColor("#f2c14e"), HexColor("#f1efe9")
_MARKS = {Side.FIRST: HexColor("#c8492d"), Side.SECOND: HexColor("#3f6fb0")}
MARGIN, BOARD, LABELS = 44, 100, 10
WIDTH = A4[0] - 2 * MARGIN - 12  # a frame pads each side by 6

BODY = ParagraphStyle("body", fontSize=10, leading=14, textColor=INK, spaceAfter=6)
CAPTION = ParagraphStyle("caption", BODY, fontSize=8, leading=10, leftIndent=LABELS)
HEADING = ParagraphStyle(
    "heading", BODY, fontName="Helvetica-Bold", fontSize=14, leading=18, spaceBefore=12
)
COVER = ParagraphStyle("cover", HEADING, fontSize=24, leading=30, spaceAfter=10)
PART = ParagraphStyle("part", HEADING, fontSize=18, leading=22, spaceBefore=0, spaceAfter=6)
AUTHOR = ParagraphStyle("author", BODY, fontSize=13, leading=18, spaceAfter=10)
CODE = ParagraphStyle("code", BODY, fontName="Courier", fontSize=7.6, leading=9.4)
_ALL, _TOP_ROW = ((0, 0), (-1, -1)), ((0, 0), (-1, 0))
SUMMARY: list[Any] = [
    ("FONTNAME", *_TOP_ROW, "Helvetica-Bold"),
    ("BACKGROUND", *_TOP_ROW, BAND),
    ("LINEBELOW", *_ALL, 0.4, RULE),
    ("TEXTCOLOR", *_ALL, INK),
]
GRID = [("VALIGN", *_ALL, "TOP"), ("LEFTPADDING", *_ALL, 0), ("BOTTOMPADDING", *_ALL, 12)]


def draw_board(position: Position) -> Drawing:
    rules = position.rules
    size = BOARD / max(rules.rows, rules.columns)
    top = rules.rows * size + 4
    drawing = Drawing(BOARD + LABELS, top + LABELS)

    def label(x: float, y: float, text: str) -> None:
        string = String(x, y, text, fontName="Helvetica", fontSize=6.5, textAnchor="middle")
        string.fillColor = GREY
        drawing.add(string)

    for cell in moves_in(rules.board):
        x, y = LABELS + (cell.column + 0.5) * size, top - (cell.row + 0.5) * size
        fill = _LAST_MOVE if position.history[-1:] == (cell,) else white
        fill = _WINNING_LINE if position.winning_line >> cell & 1 else fill
        square = Rect(x - size / 2, y - size / 2, size, size)
        square.fillColor, square.strokeColor = fill, RULE
        drawing.add(square)
        if side := position.stone_at(cell):
            _mark(drawing, side, x, y, size / 4)
        if cell.row == 0:
            label(x, top + 3, str(cell.column + 1))
        if cell.column == 0:
            label(4, y - 2, str(cell)[0])
    return drawing


def _mark(drawing: Drawing, side: Side, x: float, y: float, r: float) -> None:
    ink, width = _MARKS[side], r / 3
    if side is Side.FIRST:
        for rise in (r, -r):
            drawing.add(Line(x - r, y - rise, x + r, y + rise, strokeColor=ink, strokeWidth=width))
    else:
        drawing.add(Circle(x, y, 1.1 * r, fillColor=None, strokeColor=ink, strokeWidth=width))
