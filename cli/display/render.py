"""The board, the move list and what players say, as text."""

import shutil
from collections.abc import Callable
from itertools import zip_longest

from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import THREE, Rules
from fastsearch.core.values import Info, Result
from fastsearch.records.gamefile import rounds

from .labels import estimate, long_value
from .terminal import is_terminal, paint

_COLOURS = {"X": "bright_red", "O": "bright_cyan"}
_LINES_BELOW_SCREEN = 5  # a move, a remark, the prompt and the gaps between them
_ROUNDS_IN_A_PACKED_LINE = 4


def show_move(move: Move, rules: Rules) -> str:
    """`b3`, or `b3 (2,3)` on the classic 4x4 board."""
    return f"{move} ({move.row + 1},{move.column + 1})" if rules == THREE else str(move)


def grid(rules: Rules, cell: Callable[[Move], str], width: int) -> list[str]:
    """The lines of a board with its labels. Each `cell` takes `width` columns of the screen."""
    columns = range(rules.columns)
    return [" " + "".join(f"{column + 1:>{width}}" for column in columns)] + [
        chr(ord("A") + row) + "".join(cell(Move.at(row, column)) for column in columns)
        for row in range(rules.rows)
    ]


def screen(
    position: Position, x_side: Side = Side.FIRST, title: str = "Player vs. Opponent"
) -> str:
    """The board beside the move list. The stones of `x_side` show as X."""
    rules = position.rules
    heading, *board = grid(rules, lambda cell: f" {show_cell(position, cell, x_side)}", 2)
    moves = [
        f"{number:>9}.{rest}" for number, _, rest in (r.partition(".") for r in rounds(position))
    ]
    beside, below = moves[: rules.rows], moves[rules.rows :]
    if is_terminal() and len(moves) + 1 + _LINES_BELOW_SCREEN > shutil.get_terminal_size().lines:
        below = _packed(below)
    return "\n".join(
        [
            f"{heading}     {title}",
            *(row + text for row, text in zip_longest(board, beside, fillvalue="")),
            *(" " * (2 * rules.columns + 1) + text for text in below),
        ]
    )


def print_screen(position: Position, x_side: Side = Side.FIRST) -> None:
    print(f"\n{screen(position, x_side)}\n")


def show_cell(position: Position, cell: Move, x_side: Side) -> str:
    if (stone := position.stone_at(cell)) is None:
        return paint("-", dim=True)
    mark = stone.letter(x_side)
    colour = "bright_green" if position.winning_line >> cell & 1 else _COLOURS[mark]
    return paint(mark, fg=colour, bold=True, reverse=position.history[-1:] == (cell,) or None)


def _packed(moves: list[str]) -> list[str]:
    """Several rounds to a line, so that a long game leaves the board in a short window."""
    step = _ROUNDS_IN_A_PACKED_LINE
    return [
        moves[i] + "".join(text[5:] for text in moves[i + 1 : i + step])
        for i in range(0, len(moves), step)
    ]


def _speed(info: Info) -> str:
    return f"{info.nodes / max(info.seconds, 1e-6) / 1e6:.1f}M nodes/s"


def basis(info: Info) -> str:
    """What a value rests on. A proof has no depth."""
    return "proven" if info.value.proven else f"depth {info.depth}"


def progress(info: Info) -> str:
    """The live line of a search."""
    line = " ".join(map(str, info.line))
    return f"{basis(info)} | {long_value(info.value)} | {_speed(info)} | {line}"


def verdict(info: Info) -> str:
    """What the computer says after its move."""
    value = info.value
    if not value.proven:
        guess = "" if estimate(value) is None else f"; my estimate is {value.estimate:+d}"
        return f"Nothing is proven{guess}." + paint(f" ({basis(info)}, {_speed(info)})", dim=True)
    if value.moves is None:
        return "With best play, this is a draw."
    bound = "" if value.exact else "at most "
    if value.result is Result.WIN:
        return f"I win in {bound}{value.moves - 1}."  # one of its moves is on the board now
    return f"You can win in {bound}{value.moves}."
