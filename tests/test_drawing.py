from xml.etree import ElementTree

from fastsearch import THREE, Move, Position
from fastsearch.core.drawing import Mark, board_svg


def drawn(svg):
    """The text and the classes of each cell."""
    groups = ElementTree.fromstring(svg).iterfind("{*}g[@data-cell]")
    return {
        g.get("data-cell"): ("".join(g.itertext()), *g.get("class").split()[1:]) for g in groups
    }


def test_a_position_draws_itself():
    cells = drawn(Position.parse("a1 d1 b2 d2 c3", THREE)._repr_svg_())
    assert len(cells) == 16
    assert {name: cell for name, cell in cells.items() if cell != ("",)} == {
        "a1": ("X", "first", "line"),
        "b2": ("X", "first", "line"),
        "c3": ("X", "first", "last", "line"),
        "d1": ("O", "second"),
        "d2": ("O", "second"),
    }


def test_text_stays_text():
    svg = board_svg(THREE, {Move(0): Mark("<b>", '"')}, caption=["<script>&"])
    assert drawn(svg)["a1"] == ("<b>", '"')
    assert "<script>&" in ElementTree.fromstring(svg).itertext()
