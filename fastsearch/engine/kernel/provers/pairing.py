"""Pairing strategies: disjoint pairs of empty cells, with a whole pair in every live window.

    x . a a . b b .     The defender answers a stone in a pair with its partner,
                        so the attacker fills no window (Hales and Jewett).

A table pairs up each line alone. What is left to search is which direction gets each cell.
Neighbouring positions have much the same pairings, so the last one found is the first guess.
"""

from ...compiler.bits import count, lowest
from ...compiler.dialect import Memory, export, inline, kernel
from ..abi.context_words import NO_DEFENCE, NODES
from ..abi.draw_words import CULPRITS, LAST_PAIRING, PAIRERS, PAIRING_STEPS, ZONE
from ..board.lines import cells_by_lane, lacking, live
from ..llvm.cell_scores import scores_of, top_cell, weigh_cells, weigh_windows
from ..llvm.lanes import (
    WIDTH,
    Lanes,
    crossings,
    lane,
    lanes_at,
    merged,
    put_lanes,
    spread,
    total,
    with_lane,
)
from ..llvm.line_pairings import (
    across,
    chosen_cells,
    from_rows,
    links_of,
    needed_cells,
    paired_rows,
    row_starts,
    to_rows,
    usable_cells,
    whole_rows,
)
from .zones import keep_zone

_MOST_STEPS = 40
_BLAME_DEPTH = 3
_MOST_TRIES = 8  # nearly every stone that leaves a pairing is among the first so many


@export
def pairing_cells(context: Memory, attacker: int, defender: int) -> int:
    """The cells of a pairing against the attacker, or NO_DEFENCE if none is found quickly."""
    return context[ZONE] if find_pairing(context, attacker, defender) else NO_DEFENCE


@inline
def find_pairing(context: Memory, attacker: int, defender: int) -> bool:
    """A pairing that is found is left as the zone."""
    context[PAIRING_STEPS] = _MOST_STEPS
    free = to_rows(spread(~(attacker | defender)))
    return _pair_up(context, row_starts(live(defender)), free, spread(0), spread(0))


@kernel
def move_for_pairing(context: Memory, attacker: int, defender: int, moves: int) -> int:
    """One of the defender's `moves` that leaves a pairing, or 0 if none is found quickly."""
    windows, free = row_starts(live(defender)), to_rows(spread(~(attacker | defender)))
    reach, paired = cells_by_lane(live(defender)), paired_rows(windows, free)
    # The stone must touch every line that has no pairing, and one of any two that need one cell.
    moves &= merged(reach)
    unpaired = from_rows(~paired)
    for direction in range(WIDTH):
        line = lane(unpaired, direction)
        if line:
            moves &= line & lane(reach, direction) if count(line) == 8 else 0
    contested = crossings(from_rows(needed_cells(windows, free) & paired))
    while contested and moves:
        moves &= merged(from_rows(whole_rows(to_rows(spread(lowest(contested))))) & reach)
        contested &= contested - 1
    if not moves:
        return 0
    begun = lacking(attacker, defender, 2) | lacking(attacker, defender, 3)
    scores = scores_of(weigh_windows(live(defender), 2) + weigh_windows(begun, 1))
    scores = scores + weigh_cells(crossings(from_rows(chosen_cells(windows, free))), 6)
    broken = from_rows(~paired_rows(windows, free & lanes_at(context, LAST_PAIRING)))
    scores = scores + weigh_cells(merged(broken & reach), 8)
    scores = scores + weigh_cells(context[PAIRERS], 20) + weigh_cells(context[PAIRERS + 1], 8)
    for _ in range(_MOST_TRIES):
        put_lanes(context, CULPRITS, spread(0))
        move = top_cell(scores, moves)
        moves ^= move
        if find_pairing(context, attacker, defender | move):
            if move != context[PAIRERS]:
                context[PAIRERS], context[PAIRERS + 1] = move, context[PAIRERS]
            return move
        # The same lines would fail again after any stone that is in none of them.
        moves &= merged(from_rows(lanes_at(context, CULPRITS)) & reach)
        if not moves:
            break
    return 0


@kernel
def _pair_up(context: Memory, windows: Lanes, free: Lanes, settled: Lanes, yielded: Lanes) -> bool:
    """`windows`, each direction's `free` cells, and the `settled` pairs are all in rows.

    So are the cells that a line has `yielded` to one that crosses it.
    """
    while context[PAIRING_STEPS] > 0:
        context[PAIRING_STEPS] -= 1
        context[NODES] += 1
        needed = needed_cells(windows, free)
        lost = across(needed)
        stuck = ~paired_rows(windows, free)
        if merged(stuck):
            return _blame(context, _first_of(stuck), yielded)
        if merged(needed & lost):
            stuck = _first_of(needed & lost)
            return _blame(context, stuck | across(stuck), yielded)
        least, familiar = chosen_cells(windows, free), free & lanes_at(context, LAST_PAIRING)
        guess = chosen_cells(windows, familiar) | least & ~paired_rows(windows, familiar)
        chosen = from_rows(guess)
        disputed = crossings(chosen)
        if not disputed:
            settled |= guess
            put_lanes(context, LAST_PAIRING, settled)
            keep_zone(context, merged(from_rows(settled)), links_of(settled))
            return True
        free = usable_cells(windows, free)
        wanted = across(free)
        if total(least) > count(lane(free | wanted, 0)):
            break
        # A cell that one line cannot do without is lost to the others.
        if merged(free & lost):
            free, yielded = free & ~lost, yielded | free & lost
            continue
        # A line that can do with cells that no other could use takes them, and frees the rest.
        private = free & ~wanted
        taken = chosen_cells(windows, private)
        if merged(taken):
            windows &= ~paired_rows(windows, private)
            settled |= taken
            continue
        cell = lowest(disputed)
        claimant = spread(0)
        for direction in range(WIDTH):
            if lane(chosen, direction) & cell:
                claimant = with_lane(spread(0), direction, cell)
        if _pair_up(context, windows, free & ~to_rows(claimant), settled, yielded):
            return True
        free &= ~to_rows(spread(cell) & ~claimant)
    return _blame(context, windows, yielded)


@inline
def _first_of(rows: Lanes) -> Lanes:
    return rows & spread(lowest(merged(rows)))


@inline
def _blame(context: Memory, stuck: Lanes, yielded: Lanes) -> bool:
    """Add the lines of these cells to the culprits, and the lines that took cells from them."""
    lines = whole_rows(stuck)
    for _ in range(_BLAME_DEPTH):
        lines |= whole_rows(across(lines & yielded))
    put_lanes(context, CULPRITS, lanes_at(context, CULPRITS) | lines)
    return False
