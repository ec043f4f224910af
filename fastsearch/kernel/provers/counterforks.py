"""The zone of a fork that the defender makes, or threatens to make.

Against such a threat only a few moves are critical: those in the fork's cells, and threes. Every
other move is idle, and loses to the fork. One widening of the zone answers them all.
"""

from ...compiler.dialect import Memory, inline
from ..board.lines import cells_of, live
from ..board.threats import three_cells, winning_cells
from ..llvm.lanes import Lanes
from .zones import clear_of, keep_zone, paired_cells, widen_zone


@inline
def critical_moves(attacker: int, defender: int, fork: int) -> int:
    """With no fork, every move is."""
    if not fork:
        return -1
    return fork | winning_cells(defender | fork, attacker) | three_cells(attacker, defender)


@inline
def answer_idle_moves(
    context: Memory, attacker: int, defender: int, fork: int, avoided: int, unanswered: int
) -> None:
    """Widen the zone until the fork wins whichever idle cell of `unanswered` the attacker takes."""
    threats = fork | winning_cells(defender | fork, attacker)
    widen_zone(context, attacker, defender | fork, threats, avoided, unanswered)


@inline
def start_fork_zone(
    context: Memory, attacker: int, defender: int, spent: int, links: Lanes
) -> None:
    """A fork needs no cell in particular, so it takes the siblings' and keeps their pairs.

    It takes no useless cell: no search answers a move there, which a proof would then need.
    """
    cells = cells_of(live(defender)) & ~attacker
    links = clear_of(links, ~cells)
    keep_zone(context, spent & cells | paired_cells(links), links)
