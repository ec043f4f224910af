"""What the pictures of boards are made of."""

import io
from pathlib import Path
from warnings import catch_warnings

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch
from matplotlib.typing import ColorType

from fastsearch.core.move import Move, moves_in
from fastsearch.core.position import Position, Side
from fastsearch.core.values import Result
from fastsearch.system.textfile import write_atomically

from ..arguments import IMAGE, IMAGE_MARK

INK, GREY, CELL, GOLD = "#22272e", "#6b7280", "#ece9e2", "#f2c14e"
STRONG = {Result.WIN: "#16796b", Result.LOSS: "#c8492d", Result.DRAW: "#3f6fb0"}
PALE = {Result.WIN: "#a5d8cc", Result.LOSS: "#f8dcd2", Result.DRAW: "#cfdff3"}
_CELL_INCHES = 0.56


def side_name(side: Side, x_side: Side) -> str:
    return f"{side.letter(x_side)} ({'black' if side is Side.FIRST else 'white'})"


def board(position: Position, title: str) -> Axes:
    rows, columns = position.rules.rows, position.rules.columns
    axes = Figure(figsize=(columns * _CELL_INCHES, rows * _CELL_INCHES)).add_axes((0, 0, 1, 1))
    axes.set(xlim=(-0.52, columns - 0.48), ylim=(rows - 0.48, -0.52), frame_on=False)
    axes.set_xticks(range(columns), [str(column + 1) for column in range(columns)])
    axes.set_yticks(range(rows), [chr(ord("A") + row) for row in range(rows)])
    axes.xaxis.tick_top()
    axes.tick_params(length=0, labelcolor=GREY)
    axes.set_title(title, color=INK, size=12, weight="bold", pad=10, parse_math=False)
    for cell in moves_in(position.rules.board):
        tile(axes, cell, CELL)
    return axes


def tile(axes: Axes, cell: Move, fill: ColorType, frame: str = "none") -> None:
    corner = cell.column - 0.38, cell.row - 0.38
    axes.add_patch(FancyBboxPatch(corner, 0.76, 0.76, "round,pad=0.09", fc=fill, ec=frame, lw=2))


def lettered_stones(axes: Axes, position: Position, x_side: Side) -> None:
    for cell in moves_in(position.x | position.o):
        stone(axes, position, cell, (position.stone_at(cell) or x_side).letter(x_side))


def stone(axes: Axes, position: Position, cell: Move, text: str) -> None:
    fill, ink = (INK, "white") if position.stone_at(cell) is Side.FIRST else ("white", INK)
    axes.add_patch(Circle((cell.column, cell.row), 0.37, fc=fill, ec=INK, lw=1.2))
    label(axes, cell, text, ink, 11, "bold")


def label(axes: Axes, cell: Move, text: str, ink: ColorType, size: int, weight: str) -> None:
    centred = {"ha": "center", "va": "center_baseline"}
    axes.text(cell.column, cell.row, text, centred, color=ink, size=size, weight=weight)


def save(axes: Axes, path: Path) -> None:
    figure, picture = axes.get_figure(root=True), io.BytesIO()
    assert figure is not None
    # Text stays text, so it can be searched. A name may have a character that the font lacks.
    with rc_context({"svg.fonttype": "none"}), catch_warnings(action="ignore"):
        figure.savefig(
            picture,
            format=path.suffix[1:].lower(),
            dpi=130,
            bbox_inches="tight",
            pad_inches=0.15,
            metadata={"Description": IMAGE_MARK},
        )
    write_atomically(IMAGE.check(path), picture.getvalue())
