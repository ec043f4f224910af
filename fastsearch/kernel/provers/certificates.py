"""Writes the steps that prove a defence, in the format of docs/proofs.md. No checker trusts it.

It walks the draw prover's proof again, and asks for each reply, which the table mostly holds.
Each function leaves its fact in `slot`, and its zone in the context. `fixed` has the links of the
pairs that are fixed so far, which every fact repeats.
"""

from ...compiler.bits import bit, first_cell, lowest, several, shift_down
from ...compiler.dialect import Memory, export, inline, kernel
from ...compiler.memory import call_address, part_of
from ..abi.certificate_words import (
    COPY,
    DEFENCE,
    FIRST_KEPT,
    FLUSH,
    KEPT,
    KEPT_WORDS,
    OUTPUT_WORDS,
    STEPS,
    USED,
)
from ..abi.context_words import BEST, HOPELESS, SYMMETRIES, SYMMETRY_COUNT
from ..abi.draw_words import ZONE
from ..board.symmetry import distinct_moves, keeps_stones
from ..board.threats import fork_cells, useful_cells, winning_cells
from ..llvm.cell_scores import top_cell
from ..llvm.lanes import WIDTH, Lanes, ahead, lane, lanes_at, merged, put_lanes, spread
from ..shared.stopping import must_stop
from ..shared.table import position_hash
from .counterforks import answer_idle_moves, critical_moves, start_fork_zone
from .draws import attack_scores, find_defence, hold_against
from .fixed_pairs import add_pair, links_between, spare_cell
from .pairing import find_pairing
from .zones import common_pairs, found_pairs, keep_zone, paired_cells, widen_zone

_LONGEST_STEP = 3 + 32
# The words of a fact that is kept for transpositions.
_ATTACKER, _DEFENDER, _SIZE, _ZONE, _PAIRS = range(5)
_FIXED = _PAIRS + 4


@export
def write_defence(
    context: Memory, output: Memory, kept: Memory, attacker: int, defender: int, slot: int
) -> int:
    """1 once it is written that the attacker, who is to move, cannot win; 0 if it can."""
    if winning_cells(attacker, defender):
        return 0
    written = _write_node(
        context, output, kept, attacker, defender, slot, 0, 0, spread(0), spread(0)
    )
    _flush(output)
    return int(written)


@kernel
def _write_node(
    context: Memory,
    output: Memory,
    kept: Memory,
    attacker: int,
    defender: int,
    slot: int,
    avoided: int,
    spent: int,
    agreed: Lanes,
    fixed: Lanes,
) -> bool:
    assert slot + 64 < FIRST_KEPT
    if must_stop(context):
        return False
    forced, replies, began = winning_cells(defender, attacker), 0, output[STEPS]
    place = shift_down(position_hash(attacker, defender), 32) % KEPT & -2
    if several(forced):
        start_fork_zone(context, attacker, defender, spent, agreed)
    elif forced or not find_pairing(context, attacker, defender):
        if _recall(context, output, kept, place, attacker, defender, slot, fixed):
            return True
        spare = 0 if forced else spare_cell(attacker, defender)
        pair = spare | winning_cells(attacker | spare, defender)
        # With no room to search, this only asks whether the prover fixed the pair.
        if spare and hold_against(
            context, attacker | pair, defender | spare, 0, 0, 0, agreed, HOPELESS
        ):
            links = links_between(defender, spare, pair)
            attacker, defender, fixed = attacker | pair, defender | spare, fixed | links
            written = _write_node(
                context, output, kept, attacker, defender, slot, avoided, spent, agreed, fixed
            )
            add_pair(context, pair, links)
            return written
        if forced:
            after, below = attacker | forced, slot + 1
            replies = int(
                _write_reply(
                    context, output, kept, after, defender, below, avoided, spent, agreed, fixed
                )
            )
        else:
            replies = _write_replies(
                context, output, kept, attacker, defender, slot, avoided, fixed
            )
        if not replies:
            return False
    if forced:
        widen_zone(context, attacker, defender, forced, avoided, 0)
    _write_fact(context, output, defender & ~attacker, slot, replies, fixed)
    if replies:
        _keep(context, output, kept, place, attacker, defender, slot, output[STEPS] - began, fixed)
    return True


@inline
def _write_replies(
    context: Memory,
    output: Memory,
    kept: Memory,
    attacker: int,
    defender: int,
    slot: int,
    avoided: int,
    fixed: Lanes,
) -> int:
    """Into the slots after `slot`. Returns how many, or 0."""
    moves, scores = useful_cells(attacker, defender), attack_scores(attacker, defender)
    distinct = moves if merged(fixed) else distinct_moves(context, attacker, defender, moves)
    zone, links, unanswered, untried, last = 0, spread(0), moves, distinct, slot
    fork = lowest(fork_cells(defender, attacker)) if distinct == moves else 0
    critical = critical_moves(attacker, defender, fork)
    while untried & critical:
        move, last = top_cell(scores, untried & critical), last + 1
        after, spent = attacker | move, zone & ~untried & ~paired_cells(links)
        if not _write_reply(
            context, output, kept, after, defender, last, untried, spent, links, fixed
        ):
            return 0
        if distinct == moves:
            links = common_pairs(links, zone, found_pairs(context), context[ZONE])
            zone, unanswered = zone | context[ZONE], unanswered & context[ZONE]
        else:
            zone, unanswered, original = moves, unanswered ^ move, last
            for symmetry in range(context[SYMMETRY_COUNT]):
                images = SYMMETRIES + 64 * symmetry
                image = 1 << context[images + first_cell(move)]
                if image & unanswered and keeps_stones(context, images, attacker, defender):
                    unanswered, last = unanswered ^ image, last + 1
                    _write_copy(output, original, last, symmetry + 1)
        untried = distinct & unanswered & ~paired_cells(links)
        if untried and not untried & critical:
            keep_zone(context, zone, links)
            answer_idle_moves(context, attacker, defender, fork, avoided, unanswered)
            zone, links = context[ZONE], found_pairs(context)
            untried = unanswered & ~paired_cells(links)
    # Each fact keeps within the widened zone, and leaves out as many idle moves as it can.
    firm, wins = zone & ~untried & ~fork, winning_cells(defender | fork, attacker)
    while untried:
        given, last = attacker | lowest(untried) | ~(zone | defender), last + 1
        keep_zone(context, firm, links)
        widen_zone(context, given, defender | fork, wins, untried, 0)
        _write_fact(context, output, (defender | fork) & ~attacker, last, 0, fixed)
        firm, untried = firm | untried & ~context[ZONE], untried & context[ZONE]
    keep_zone(context, zone, links)
    return last - slot


@kernel
def _write_reply(
    context: Memory,
    output: Memory,
    kept: Memory,
    attacker: int,
    defender: int,
    slot: int,
    avoided: int,
    spent: int,
    agreed: Lanes,
    fixed: Lanes,
) -> bool:
    if not find_defence(context, attacker, defender, HOPELESS // 2, avoided, spent, agreed):
        return False
    reply = bit(context[BEST])
    written = _write_node(
        context, output, kept, attacker, defender | reply, slot, avoided, spent, agreed, fixed
    )
    context[ZONE] |= reply
    return written


@inline
def _recall(
    context: Memory,
    output: Memory,
    kept: Memory,
    place: int,
    attacker: int,
    defender: int,
    slot: int,
    fixed: Lanes,
) -> bool:
    for each in range(place, place + 2):
        fact = part_of(kept, each * KEPT_WORDS, KEPT_WORDS)
        same = fact[_ATTACKER] == attacker and fact[_DEFENDER] == defender
        if same and fact[_SIZE] and not merged(lanes_at(fact, _FIXED) ^ fixed):
            keep_zone(context, fact[_ZONE], lanes_at(fact, _PAIRS))
            _write_copy(output, FIRST_KEPT + each, slot, 0)
            return True
    return False


@inline
def _keep(
    context: Memory,
    output: Memory,
    kept: Memory,
    place: int,
    attacker: int,
    defender: int,
    slot: int,
    size: int,
    fixed: Lanes,
) -> None:
    """Of two places, the first is for the largest proof and the second for the latest."""
    place += int(size < kept[place * KEPT_WORDS + _SIZE])
    fact = part_of(kept, place * KEPT_WORDS, KEPT_WORDS)
    fact[_ATTACKER], fact[_DEFENDER] = attacker, defender
    fact[_SIZE], fact[_ZONE] = size, context[ZONE]
    put_lanes(fact, _PAIRS, found_pairs(context))
    put_lanes(fact, _FIXED, fixed)
    _write_copy(output, slot, FIRST_KEPT + place, 0)


@inline
def _write_fact(
    context: Memory, output: Memory, stones: int, slot: int, replies: int, fixed: Lanes
) -> None:
    links, head = found_pairs(context) | fixed, _begin_step(output)
    output[head + 1], output[head + 2] = stones, context[ZONE] & ~paired_cells(links)
    end = head + 3
    for direction in range(WIDTH):
        firsts = lane(links & ~ahead(links, 1), direction)
        while firsts:
            first = second = lowest(firsts)
            while second & lane(links, direction):
                second = lane(ahead(spread(second), 1), direction)
            output[end], end, firsts = first | second, end + 1, firsts ^ first
    output[head], output[USED] = slot << 24 | replies << 16 | end - head - 3 << 8 | DEFENCE, end


@kernel
def _write_copy(output: Memory, source: int, target: int, symmetry: int) -> None:
    head = _begin_step(output)
    output[head], output[head + 1] = target << 24 | symmetry << 8 | COPY, source
    output[USED] = head + 2


@inline
def _begin_step(output: Memory) -> int:
    if output[USED] + _LONGEST_STEP > OUTPUT_WORDS:
        _flush(output)
    output[STEPS] += 1
    return output[USED]


@inline
def _flush(output: Memory) -> None:
    call_address(output[FLUSH], 0, 0)
