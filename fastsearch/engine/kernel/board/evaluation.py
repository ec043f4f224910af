"""The estimate of a position: each side's open twos and live windows, and where they cross.

Games are won where lines cross, so most features count the empty cells that are promising in one
direction and also in another. `abi.features` names them.
"""

from ...compiler.bits import count
from ...compiler.dialect import Memory, export, inline
from ..abi.context_words import FEATURES, WEIGHTS
from ..abi.features import PLACE
from ..llvm.lanes import Lanes, ahead, back, crossings, merged, total
from .lines import cells_by_lane, lacking, live


@inline
def evaluate(context: Memory, own: int, other: int) -> int:
    """The score for the side to move, whose features have weights of their own."""
    mine = _prospects(context, WEIGHTS, own, other)
    return mine - _prospects(context, WEIGHTS + FEATURES // 2, other, own)


@inline
def _shared_cells(windows: Lanes) -> Lanes:
    """The cells in both windows of an open pair."""
    pairs = windows & back(windows, 1)
    return cells_by_lane(pairs) & ahead(cells_by_lane(pairs), 1)


@inline
def _meetings(strong: Lanes, weak: Lanes, empty: int) -> int:
    return count(merged(strong) & crossings(strong | weak) & empty)


@inline
def _prospects(context: Memory, weights: int, own: int, other: int) -> int:
    empty = ~(own | other)
    twos, ones = lacking(own, other, 2), lacking(own, other, 3)
    near_one, in_open_one = cells_by_lane(ones), _shared_cells(ones)
    in_live, in_open = cells_by_lane(live(other)), _shared_cells(live(other))
    near_pair = cells_by_lane(ones & back(ones, 1))
    return (
        context[weights + PLACE.twos] * total(twos)
        + context[weights + PLACE.ones] * total(ones)
        + context[weights + PLACE.blanks] * total(lacking(own, other, 4))
        + context[weights + PLACE.live_meets_live] * count(crossings(in_live) & empty)
        + context[weights + PLACE.one_meets_live] * _meetings(near_one, in_live, empty)
        + context[weights + PLACE.paired_ones_meet_open] * _meetings(near_pair, in_open, empty)
        + context[weights + PLACE.open_one_meets_open] * _meetings(in_open_one, in_open, empty)
        + context[weights + PLACE.open_one_meets_one] * _meetings(in_open_one, near_one, empty)
        + context[weights + PLACE.open_one_meets_open_one] * count(crossings(in_open_one) & empty)
        + context[weights + PLACE.two_meets_open] * _meetings(cells_by_lane(twos), in_open, empty)
    )


@export
def static_score(context: Memory, own: int, other: int) -> int:
    return evaluate(context, own, other)
