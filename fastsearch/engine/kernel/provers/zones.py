"""What a defence needs: a zone of empty cells, some of which may be fixed pairs.

The defence works even if the attacker is given every empty cell outside the zone, and one cell of
each pair, whose partner the defender takes in reply. A prover leaves both in ZONE and PAIRS.

Pairs are held as links: each cell from the first of a pair up to, but without, the second.

    . a . a b b . .     links: 0 1 1 0 1 0 0 0
"""

from ...compiler.dialect import Memory, inline, kernel
from ..abi.draw_words import PAIRS, ZONE
from ..abi.variant import K
from ..board.lines import cells_of, holding, live, touching
from ..llvm.cell_scores import scores_of, top_cell, weigh_windows
from ..llvm.lanes import Lanes, ahead, back, lanes_at, merged, put_lanes, spread


@inline
def found_pairs(context: Memory) -> Lanes:
    return lanes_at(context, PAIRS)


@inline
def keep_zone(context: Memory, zone: int, links: Lanes) -> None:
    context[ZONE] = zone
    put_lanes(context, PAIRS, links)


@inline
def paired_cells(links: Lanes) -> int:
    return merged(links ^ ahead(links, 1))


@inline
def _without(links: Lanes, broken: Lanes) -> Lanes:
    """Drop every pair that has one of the `broken` links."""
    broken &= links
    for _ in range(K - 2):
        broken |= (ahead(broken, 1) | back(broken, 1)) & links
    return links ^ broken


@inline
def clear_of(links: Lanes, cells: int) -> Lanes:
    """The pairs that have none of these cells, and none between their two."""
    return _without(links, spread(cells) | back(spread(cells), 1))


@inline
def common_pairs(links: Lanes, zone: int, other_links: Lanes, other_zone: int) -> Lanes:
    """The pairs that two defences agree on: both have them, or one has no use for their cells."""
    unlike = links ^ other_links
    shared = _without(links, unlike | ahead(unlike, 1) | back(unlike, 1))
    return shared | clear_of(links, other_zone) | clear_of(other_links, zone)


@inline
def _with_a_pair(links: Lanes) -> Lanes:
    """The windows that hold a whole pair, among stray bits that start no window."""
    firsts, seconds = links & ~ahead(links, 1), ahead(links, 1) & ~links
    begun, whole = firsts, spread(0)
    for offset in range(1, K):
        whole |= begun & back(seconds, offset)
        begun |= back(firsts, offset)
    return whole


@inline
def is_pairing(defender: int, links: Lanes) -> bool:
    return not merged(live(defender) & ~_with_a_pair(links))


@inline
def _short_of_two(cells: int) -> Lanes:
    return ~touching(cells) | holding(cells, 1)


@kernel
def widen_zone(
    context: Memory, attacker: int, defender: int, threats: int, avoided: int, unanswered: int
) -> None:
    """Add the defender's winning cells, and enough others that no three could outrun them.

    Every live window needs a pair or two cells of the zone, even without any one cell of
    `unanswered`. `avoided` and paired cells are taken last, and one at a time.
    """
    empty, zone = ~(attacker | defender), context[ZONE] | threats
    links = clear_of(found_pairs(context), threats)
    paired, unpaired = paired_cells(links), live(defender) & ~_with_a_pair(links)
    while True:
        plain = zone & empty & ~paired
        exposed = unpaired & _short_of_two(plain & ~unanswered)
        if unanswered:
            exposed &= _short_of_two(plain) | holding(plain, 2)
        cells = cells_of(exposed) & empty & ~plain
        if not cells:
            break
        taken = cells & ~paired & ~avoided
        if not taken:
            cells = cells & ~paired or cells
            taken = top_cell(scores_of(weigh_windows(exposed, 1)), cells & ~avoided or cells)
        zone |= taken
        if taken & paired:
            links = clear_of(links, taken)
            paired, unpaired = paired_cells(links), live(defender) & ~_with_a_pair(links)
    keep_zone(context, zone, links)
