"""The compiled form of `textbook.minimax`, which Advanced and Master run."""

import sys
import time
from dataclasses import dataclass

from ..core.move import Move
from ..core.position import Position
from ..engine.kernel.abi.units import BoardKernel
from ..engine.kernel.loader import load_unit
from ..engine.runtime.blocks import words_of
from ..engine.runtime.workers import boards

# Windows counts processor time in ticks of 15.6 ms, far longer than most of these searches.
_cpu_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


@dataclass(frozen=True)
class Minimax:
    """Each move's score for the side to move, and what the search cost. The root counts too."""

    scores: dict[Move, int]
    visited_after: dict[Move, int]
    expanded: int
    visited: int
    cpu_seconds: float


def minimax(position: Position, plies: int, gaps: bool = False) -> Minimax:
    """Search every line to `plies`, one or more. A win outranks any h, a sooner one a later."""
    position.require_unfinished()
    search = load_unit(BoardKernel, position.rules).minimax
    own, other = boards(position)
    counts = words_of([1, 1])
    scores, visited_after, began = {}, {}, _cpu_clock()
    for move in position.legal_moves():
        before = counts[1]
        scores[move] = -search(counts, other, own | 1 << move, max(plies - 1, 0), gaps)
        visited_after[move] = counts[1] - before
    return Minimax(scores, visited_after, counts[0], counts[1], _cpu_clock() - began)
