"""Writes the steps that prove a defence, in the format of docs/proofs.md. No checker trusts it.

It walks the draw prover's proof again, and asks for each reply, which the table mostly holds.
Each function leaves its fact in `slot`, and its zone in the context. With QUICK_NODES it writes
only an outline, which `outlines` describes.
"""

from ...compiler.bits import bit, first_cell, lowest, several, shift_down
from ...compiler.dialect import Memory, export, inline, kernel
from ...compiler.memory import call_address, part_of
from ..abi.certificate_words import (
    COPY,
    DEFENCE,
    FIRST_KEPT,
    FIXED,
    FLUSH,
    KEPT,
    KEPT_WORDS,
    QUICK_NODES,
    STEPS,
    STEPS_END,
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
from .answers import attack_scores, critical_moves, join_answer
from .draws import find_defence, hold_against
from .fixed_pairs import add_pair, links_between, spare_cell
from .outlines import is_quick
from .zones import found_pairs, is_pairing, keep_zone, paired_cells, widen_zone

_ANY_DIFFICULTY = HOPELESS // 2
_LONGEST_STEP = 3 + 32
# The words of a fact that is kept for transpositions.
_ATTACKER, _DEFENDER, _SIZE, _ZONE, _PAIRS = range(5)
_FIXED = _PAIRS + 4


@export
def write_defence(context: Memory, writer: Memory, attacker: int, defender: int, slot: int) -> int:
    """1 once it is written that the attacker, who is to move, cannot win; 0 if it can."""
    none = spread(0)
    written = (
        not winning_cells(attacker, defender)
        and hold_against(context, attacker, defender, _ANY_DIFFICULTY, 0, 0, none, 0, False)
        and _write_node(context, writer, attacker, defender, slot, 0, 0, none)
    )
    call_address(writer[FLUSH], 0, 0)
    return int(written)


@kernel
def _write_node(
    context: Memory,
    writer: Memory,
    attacker: int,
    defender: int,
    slot: int,
    avoided: int,
    spent: int,
    agreed: Lanes,
) -> bool:
    """The prover has just held this position. After a fork or a pairing, its zone is the fact."""
    assert slot + 64 < FIRST_KEPT
    forced, began = winning_cells(defender, attacker), writer[STEPS]
    if several(forced) or is_pairing(defender, found_pairs(context)):
        _write_fact(context, writer, defender & ~attacker, slot, 0)
        return True
    if must_stop(context):
        return False
    place = shift_down(position_hash(attacker, defender), 32) % KEPT & -2
    if _recall(context, writer, place, attacker, defender, slot):
        return True
    spare = 0 if forced else spare_cell(attacker, defender)
    pair = spare | winning_cells(attacker | spare, defender)
    given, walled = attacker | pair, defender | spare
    # With no room to search, this only asks whether the prover fixed the pair.
    if spare and hold_against(context, given, walled, 0, 0, 0, spread(0), 1, True):
        links, fixed = links_between(defender, spare, pair), lanes_at(writer, FIXED)
        put_lanes(writer, FIXED, fixed | links)
        written = _write_node(context, writer, given, walled, slot, avoided, spent, agreed)
        put_lanes(writer, FIXED, fixed)
        add_pair(context, pair, links)
        return written
    if forced:
        given = attacker | forced
        replies = int(
            _write_reply(context, writer, given, defender, slot + 1, avoided, spent, agreed)
        )
        widen_zone(context, attacker, defender, forced, avoided, 0)
    else:
        replies = _write_replies(context, writer, attacker, defender, slot, avoided)
    if replies:
        _write_fact(context, writer, defender & ~attacker, slot, replies)
        _keep(context, writer, place, attacker, defender, slot, writer[STEPS] - began)
    return replies != 0


@inline
def _write_replies(
    context: Memory, writer: Memory, attacker: int, defender: int, slot: int, avoided: int
) -> int:
    """Into the slots after `slot`. Returns how many, or 0."""
    moves = distinct = useful_cells(attacker, defender)
    if not merged(lanes_at(writer, FIXED)):
        distinct = distinct_moves(context, attacker, defender, moves)
    zone, links, unanswered, untried, last = 0, spread(0), moves, distinct, slot
    fork = lowest(fork_cells(defender, attacker)) if distinct == moves else 0
    scores, critical = attack_scores(attacker, defender), critical_moves(attacker, defender, fork)
    while untried & critical:
        move, last = top_cell(scores, untried & critical), last + 1
        after, spent = attacker | move, zone & ~untried & ~paired_cells(links)
        if not _write_reply(context, writer, after, defender, last, untried, spent, links):
            return 0
        if distinct == moves:
            unanswered &= context[ZONE]
            join_answer(context, attacker, defender, zone, links, fork, avoided, unanswered)
            zone, links = context[ZONE], found_pairs(context)
        else:
            zone, unanswered, original = moves, unanswered ^ move, last
            for symmetry in range(context[SYMMETRY_COUNT]):
                images = SYMMETRIES + 64 * symmetry
                image = 1 << context[images + first_cell(move)]
                if image & unanswered and keeps_stones(context, images, attacker, defender):
                    unanswered, last = unanswered ^ image, last + 1
                    _write_copy(writer, original, last, symmetry + 1)
        untried = distinct & unanswered & ~paired_cells(links)
    # Each fact keeps within the widened zone, and leaves out as many idle moves as it can.
    firm, wins = zone & ~untried & ~fork, winning_cells(defender | fork, attacker)
    while untried and not writer[QUICK_NODES]:
        given, last = attacker | lowest(untried) | ~(zone | defender), last + 1
        keep_zone(context, firm, links)
        widen_zone(context, given, defender | fork, wins, untried, 0)
        _write_fact(context, writer, (defender | fork) & ~attacker, last, 0)
        firm, untried = firm | untried & ~context[ZONE], untried & context[ZONE]
    keep_zone(context, zone, links)
    return last - slot


@inline
def _write_reply(
    context: Memory,
    writer: Memory,
    attacker: int,
    defender: int,
    slot: int,
    avoided: int,
    spent: int,
    agreed: Lanes,
) -> bool:
    if writer[QUICK_NODES] and is_quick(
        context, writer, attacker, defender, avoided, spent, agreed
    ):
        return True
    if not find_defence(context, attacker, defender, _ANY_DIFFICULTY, avoided, spent, agreed):
        return False
    reply = bit(context[BEST])
    context[ZONE] &= ~reply
    written = _write_node(context, writer, attacker, defender | reply, slot, avoided, spent, agreed)
    context[ZONE] |= reply
    return written


@inline
def _kept_at(writer: Memory, place: int) -> Memory:
    return part_of(writer, STEPS_END + place * KEPT_WORDS, KEPT_WORDS)


@inline
def _recall(
    context: Memory, writer: Memory, place: int, attacker: int, defender: int, slot: int
) -> bool:
    for each in range(place, place + 2):
        fact = _kept_at(writer, each)
        same = fact[_ATTACKER] == attacker and fact[_DEFENDER] == defender
        if same and fact[_SIZE] and not merged(lanes_at(fact, _FIXED) ^ lanes_at(writer, FIXED)):
            keep_zone(context, fact[_ZONE], lanes_at(fact, _PAIRS))
            _write_copy(writer, FIRST_KEPT + each, slot, 0)
            return True
    return False


@inline
def _keep(
    context: Memory, writer: Memory, place: int, attacker: int, defender: int, slot: int, size: int
) -> None:
    """Of two places, the first is for the largest proof and the second for the latest."""
    place += int(size < _kept_at(writer, place)[_SIZE])
    fact = _kept_at(writer, place)
    fact[_ATTACKER], fact[_DEFENDER] = attacker, defender
    fact[_SIZE], fact[_ZONE] = size, context[ZONE]
    put_lanes(fact, _PAIRS, found_pairs(context))
    put_lanes(fact, _FIXED, lanes_at(writer, FIXED))
    _write_copy(writer, slot, FIRST_KEPT + place, 0)


@kernel
def _write_fact(context: Memory, writer: Memory, stones: int, slot: int, replies: int) -> None:
    links, head = found_pairs(context) | lanes_at(writer, FIXED), _begin_step(writer)
    writer[head + 1], writer[head + 2] = stones, context[ZONE] & ~paired_cells(links)
    end = head + 3
    for direction in range(WIDTH):
        firsts = lane(links & ~ahead(links, 1), direction)
        while firsts:
            first = second = lowest(firsts)
            while second & lane(links, direction):
                second = lane(ahead(spread(second), 1), direction)
            writer[end], end, firsts = first | second, end + 1, firsts ^ first
    writer[head], writer[USED] = slot << 24 | replies << 16 | end - head - 3 << 8 | DEFENCE, end


@kernel
def _write_copy(writer: Memory, source: int, target: int, symmetry: int) -> None:
    if writer[QUICK_NODES]:  # an outline's facts are found by their fit, and not by their slots
        return
    head = _begin_step(writer)
    writer[head], writer[head + 1] = target << 24 | symmetry << 8 | COPY, source
    writer[USED] = head + 2


@inline
def _begin_step(writer: Memory) -> int:
    if writer[USED] + _LONGEST_STEP > STEPS_END:
        call_address(writer[FLUSH], 0, 0)
    writer[STEPS] += 1
    return writer[USED]
