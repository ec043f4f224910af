"""Plain minimax over open twos, as the classic players define it."""

import sys
import time
from dataclasses import dataclass

from ..kernel.abi.units import BoardKernel
from ..kernel.loader import load_unit
from ..move import Move
from ..position import Position, Side
from ..runtime.blocks import words_of
from ..runtime.workers import boards

# Windows counts processor time in ticks of 15.6 ms, far longer than most of these searches.
_cpu_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


@dataclass(frozen=True)
class Minimax:
    """Each move's score for the side to move, and what the search cost. The root counts too."""

    scores: dict[Move, int]
    expanded: int
    visited: int
    cpu_seconds: float


def open_twos(position: Position, side: Side, gaps: bool = False) -> int:
    """Runs one short of a line, counted once for each blank end; with `gaps`, split ones too."""
    return _kernel(position).count_open_twos(*_boards_of(position, side), gaps)


def completing_cells(position: Position, side: Side, gaps: bool = False) -> int:
    """The bitboard of the blanks that complete the side's open twos."""
    cells = _kernel(position).open_two_cells(*_boards_of(position, side), gaps)
    return cells & position.empty


def minimax(position: Position, plies: int, gaps: bool = False) -> Minimax:
    """Search every line to `plies`, one or more. A win outranks any h, a sooner one a later."""
    position.require_unfinished()
    search = _kernel(position).minimax
    own, other = boards(position)
    counts = words_of([1, 1])
    began = _cpu_clock()
    scores = {
        move: -search(counts, other, own | 1 << move, max(plies - 1, 0), gaps)
        for move in position.legal_moves()
    }
    return Minimax(scores, counts[0], counts[1], _cpu_clock() - began)


def _kernel(position: Position) -> BoardKernel:
    return load_unit(BoardKernel, position.rules)


def _boards_of(position: Position, side: Side) -> tuple[int, int]:
    mover, opponent = boards(position)
    return (mover, opponent) if side is position.turn else (opponent, mover)
