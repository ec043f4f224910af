"""How the report looks: its type and its colours."""

from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle

INK, GREY, RULE = HexColor("#22272e"), HexColor("#6b7280"), HexColor("#c9c5bb")
BAND = HexColor("#f1efe9")
MARGIN, BOARD, LABELS = 44, 110, 12
WIDTH = A4[0] - 2 * MARGIN - 12  # a frame pads each side by 6

BODY = ParagraphStyle("body", fontSize=10, leading=14, textColor=INK, spaceAfter=6)
CAPTION = ParagraphStyle("caption", BODY, fontSize=8, leading=10, leftIndent=LABELS, spaceBefore=4)
HEADING = ParagraphStyle(
    "heading", BODY, fontName="Helvetica-Bold", fontSize=14, leading=18, spaceBefore=12
)
COVER = ParagraphStyle("cover", HEADING, fontSize=24, leading=30, spaceAfter=10)
PART = ParagraphStyle("part", HEADING, fontSize=18, leading=22, spaceBefore=0, spaceAfter=6)
AUTHOR = ParagraphStyle("author", BODY, fontSize=13, leading=23)
CODE = ParagraphStyle("code", BODY, fontName="Courier", fontSize=7.6, leading=9.4)
_ALL, _TOP_ROW = ((0, 0), (-1, -1)), ((0, 0), (-1, 0))
SUMMARY: list[Any] = [
    ("FONTNAME", *_TOP_ROW, "Helvetica-Bold"),
    ("BACKGROUND", *_TOP_ROW, BAND),
    ("LINEBELOW", *_ALL, 0.4, RULE),
    ("TEXTCOLOR", *_ALL, INK),
]
GRID = [("VALIGN", *_ALL, "TOP"), ("LEFTPADDING", *_ALL, 0), ("BOTTOMPADDING", *_ALL, 12)]
