"""Which of the attacker's moves need an answer: the rules of the draw prover and of its writer.

When the defender threatens a fork, only a few moves are critical: those in the fork's cells, and
threes. Every other move is idle, and loses to the fork. One widening of the zone answers them all.
"""

from ...compiler.dialect import Memory, inline
from ..abi.draw_words import ZONE
from ..abi.move_weights import DRAWS
from ..board.lines import cells_of, live
from ..board.threats import three_cells, winning_cells
from ..llvm.cell_scores import CellScores
from ..llvm.lanes import Lanes
from ..shared.ordering import window_scores
from .zones import clear_of, common_pairs, found_pairs, keep_zone, paired_cells, widen_zone


@inline
def attack_scores(attacker: int, defender: int) -> CellScores:
    twos, ones, blanks, their_twos, their_ones = DRAWS
    return window_scores(attacker, defender, twos, ones, blanks, their_twos, their_ones)


@inline
def critical_moves(attacker: int, defender: int, fork: int) -> int:
    """With no fork, every move is."""
    if not fork:
        return -1
    return fork | winning_cells(defender | fork, attacker) | three_cells(attacker, defender)


@inline
def join_answer(
    context: Memory,
    attacker: int,
    defender: int,
    zone: int,
    links: Lanes,
    fork: int,
    avoided: int,
    unanswered: int,
) -> None:
    """Add the siblings' `zone` and `links` to those just found.

    If only idle moves are left, widen the zone until the fork wins whichever one of `unanswered`
    the attacker takes. That may break a pair, and so uncover a critical move.
    """
    links = common_pairs(links, zone, found_pairs(context), context[ZONE])
    keep_zone(context, zone | context[ZONE], links)
    untried = unanswered & ~paired_cells(links)
    if untried and not untried & critical_moves(attacker, defender, fork):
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
