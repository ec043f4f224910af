"""Pairs that a defence fixes for good, and so drops from the search.

    o x x u v . .     Every live window through u, the spare cell, also holds v.

The defender pairs u with v. For all other windows v counts as the attacker's, and u as a wall: a
stone of both sides, so that the windows through it are dead and the defender makes no three with
it. If the defence holds there, it holds here. Otherwise every two would double the proof.
"""

from ...compiler.bits import lowest
from ...compiler.dialect import Memory, inline
from ..abi.draw_words import ZONE
from ..board.lines import cells_by_lane, live, touching
from ..board.threats import three_cells, winning_cells
from ..llvm.lanes import Lanes, crossings, merged, spread
from .zones import found_pairs, keep_zone


@inline
def spare_cell(attacker: int, defender: int) -> int:
    """One that the defender needs for no three of its own, or 0. The attacker has no fork."""
    cells = three_cells(attacker, defender) & ~crossings(cells_by_lane(live(defender)))
    while cells:
        cell = lowest(cells)
        partner = winning_cells(attacker | cell, defender)
        outside = live(defender) & touching(cell) & ~touching(partner)
        if not (merged(outside) or three_cells(defender, attacker | partner) & cell):
            return cell
        cells ^= cell
    return 0


@inline
def links_between(defender: int, spare: int, pair: int) -> Lanes:
    first = lowest(pair)
    return spread((pair ^ first) - first) & cells_by_lane(live(defender) & touching(spare))


@inline
def add_pair(context: Memory, pair: int, links: Lanes) -> None:
    keep_zone(context, context[ZONE] | pair, found_pairs(context) | links)
