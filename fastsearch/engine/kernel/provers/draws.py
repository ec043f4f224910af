"""The draw prover: can the defender keep the attacker from ever making a line?

The search is recursive best-first: it follows the defence whose proof looks smallest, and leaves
it when its difficulty passes `limit`, set by the next best. Success is a proof, and leaves a zone.
An attacker's move needs no answer of its own if it lies outside the zone of a sibling, or in a
pair that all the siblings agree on. `avoided` cells are the moves that still need one, and `spent`
cells are in the siblings' zones but need none, so a zone takes them at no cost; likewise the
`agreed` pairs.

The defender tries every move in the end, so a failure can be a proof too: a difficulty of
HOPELESS + n says that the attacker wins within n moves.
"""

from ...compiler.bits import bit, bit_length, count, first_cell, lowest, several
from ...compiler.dialect import Memory, export, inline, kernel
from ...compiler.memory import uint32_at
from ..abi.context_words import (
    BEST,
    BEST_SCORE,
    BUSY,
    DIFFICULTY,
    DOUBLING,
    DRAW,
    HOPELESS,
    NO_CELL,
    NODES,
    STOPPED,
)
from ..abi.cost_words import ATTACKER_HEAD
from ..abi.draw_words import HOLDERS, ZONE
from ..board.lines import live
from ..board.symmetry import distinct_moves
from ..board.threats import fork_cells, sensible_moves, useful_cells, winning_cells
from ..llvm.cell_lists import least_in, put_in_list
from ..llvm.cell_scores import top_cell, weigh_cells
from ..llvm.lanes import Lanes, merged, spread
from ..shared.stopping import must_stop
from ..shared.table import FAILED_DEFENCES, REPLIES, WINS, bucket_for, probe, store
from ..shared.teamwork import call_off, claim, end_watch, is_outrun, release, watch
from .answers import attack_scores, critical_moves, join_answer, start_fork_zone
from .best_first import cell_in, difficulty_in, failure, work_in
from .cost import position_cost, read_position
from .defence_entries import recall_zone, store_zone
from .fixed_pairs import add_pair, links_between, spare_cell
from .pairing import find_pairing, move_for_pairing
from .replies import (
    NO_REPLY,
    cell_of,
    difficulty_of,
    entry,
    guess_replies,
    keep_replies,
    list_for,
    recall_replies,
    was_tried,
)
from .win_entries import known_win, store_win
from .zones import found_pairs, keep_zone, paired_cells, widen_zone

_SHARED_FROM = 12 * DOUBLING  # threads split no smaller proof
_FORCED_WORK = 256  # only the other provers look up a forced position, and no cheaper one


@export
def prove_no_win(context: Memory, own: int, other: int, limit: int) -> int:
    """0 if the side to move cannot force a win; else the difficulty, which is above `limit`.

    After 0, BEST_SCORE is the zone. If the difficulty is hopeless, BEST wins.
    """
    if winning_cells(own, other):
        _fail(context, HOPELESS + 1, winning_cells(own, other))
    elif hold_against(context, own, other, min(limit, HOPELESS - 1), 0, 0, spread(0), 0, False):
        context[BEST_SCORE] = context[ZONE]
        return 0
    return context[DIFFICULTY]


@export
def prove_no_loss(context: Memory, own: int, other: int, limit: int) -> int:
    """Likewise 0 if the side to move need not lose. BEST is the way, or else a long defence."""
    context[BEST], context[ZONE] = first_cell(winning_cells(own, other)), ~(own | other)
    if context[BEST] != NO_CELL or find_defence(
        context, other, own, min(limit, HOPELESS - 1), 0, 0, spread(0)
    ):
        context[BEST_SCORE] = context[ZONE]
        return 0
    return context[DIFFICULTY]


@inline
def _fail(context: Memory, difficulty: int, move: int) -> bool:
    context[DIFFICULTY], context[BEST] = difficulty, first_cell(move)
    return False


@inline
def _a_move_earlier(difficulty: int, cost: int) -> int:
    return difficulty + 1 if difficulty > HOPELESS else min(difficulty + cost, HOPELESS)


@kernel
def hold_against(
    context: Memory,
    attacker: int,
    defender: int,
    limit: int,
    avoided: int,
    spent: int,
    agreed: Lanes,
    guess: int,
    unpaired: bool,
) -> bool:
    """Whether the defender is proven to hold, with the attacker to move and without a winning cell.

    If so, ZONE and PAIRS are what the defence needs. If not, DIFFICULTY is above `limit`, and BEST
    is the attack that made it so. `avoided`, `spent` and `agreed` only steer the zone, as above.
    `guess` is the difficulty that the caller expects, or 0 to ask the model. `unpaired` says that
    the caller has looked for a pairing in vain.
    """
    assert not winning_cells(attacker, defender)
    if must_stop(context):
        return False
    forced = winning_cells(defender, attacker)
    if several(forced):
        start_fork_zone(context, attacker, defender, spent, agreed)
        widen_zone(context, attacker, defender, forced, avoided, 0)
        return True
    if not forced and fork_cells(attacker, defender):
        return _fail(context, HOPELESS + 2, fork_cells(attacker, defender))
    known = 0
    if not forced:  # a forced move is played sooner than the table answers
        bucket = bucket_for(context, attacker, defender)
        if not unpaired and find_pairing(context, attacker, defender):
            return True
        if not guess and limit >= context[DRAW.trusted_below]:  # while the bucket is on its way
            read_position(context, attacker, defender)
            guess = position_cost(context, ATTACKER_HEAD, DOUBLING)
        if recall_zone(context, bucket, attacker, defender):
            return True
        length = known_win(context, probe(context, bucket, WINS, attacker, defender))
        if length:
            return _fail(context, HOPELESS + length, bit(context[BEST]))
        known = probe(context, bucket, FAILED_DEFENCES, attacker, defender)
    estimate = difficulty_in(known) if known else max(guess or limit, 1)
    if estimate > limit:
        return _fail(context, estimate, 0)

    began, shared = context[NODES] - work_in(known), not forced and _is_shared(context, estimate)
    if forced:
        holds = find_defence(context, attacker | forced, defender, limit, avoided, spent, agreed)
        if holds:
            widen_zone(context, attacker, defender, forced, avoided, 0)
        else:
            _fail(context, _a_move_earlier(context[DIFFICULTY], 0), forced)
    else:
        if shared:
            watch(context, attacker, defender)
        hardest = bit(cell_in(known)) if known else 0
        holds = _hold_quietly(context, attacker, defender, limit, avoided, estimate, hardest)
        if shared and end_watch(context):
            return hold_against(context, attacker, defender, limit, avoided, spent, agreed, 1, True)
    if context[STOPPED]:
        return False
    _remember(context, attacker, defender, holds, forced != 0, context[NODES] - began)
    if shared:
        call_off(context, attacker, defender)
    return holds


@inline
def _remember(
    context: Memory, attacker: int, defender: int, holds: bool, forced: bool, work: int
) -> None:
    """Store the result. A failure looks the harder for the `work` that it took."""
    lost = not holds and context[DIFFICULTY] > HOPELESS
    if forced and work < _FORCED_WORK and not lost:
        return
    bucket = bucket_for(context, attacker, defender)
    if holds:
        store_zone(context, bucket, attacker, defender, bit_length(work))
    elif lost:
        store_win(context, bucket, attacker, defender, context[DIFFICULTY] - HOPELESS, work)
    else:
        doublings = max(bit_length(work) - context[DRAW.free_doublings], 0)
        penalty = context[DRAW.failure_cost] * doublings
        context[DIFFICULTY] = min(context[DIFFICULTY] + penalty, HOPELESS)
        word = failure(context[DIFFICULTY], context[BEST], work)
        store(context, bucket, FAILED_DEFENCES, attacker, defender, word, bit_length(work))


@inline
def _is_shared(context: Memory, estimate: int) -> bool:
    return estimate >= _SHARED_FROM and context[BUSY] != 0


@inline
def _hold_quietly(
    context: Memory,
    attacker: int,
    defender: int,
    limit: int,
    avoided: int,
    estimate: int,
    hardest: int,
) -> bool:
    """Either fix a pair, or answer every move with its cells left free.

    The `hardest` move of the last visit comes first.
    """
    spare = spare_cell(attacker, defender)
    pair = spare | winning_cells(attacker | spare, defender)
    fixed, free = 0 if spare else NO_REPLY, min(estimate + context[DRAW.free_cost], limit)
    while not context[STOPPED]:
        if fixed <= free:
            patience = min(limit, free + context[DRAW.leeway])
            given, walled = attacker | pair, defender | spare
            if hold_against(context, given, walled, patience, avoided, 0, spread(0), fixed, True):
                add_pair(context, pair, links_between(defender, spare, pair))
                return True
            fixed = context[DIFFICULTY]
        else:
            patience = min(limit, fixed + context[DRAW.leeway])
            shared = _is_shared(context, estimate)
            if _answer_every_move(context, attacker, defender, patience, avoided, hardest, shared):
                return True
            free = context[DIFFICULTY]
        if free > HOPELESS:  # only this failure says anything about the game
            break
        if min(fixed, free) > limit:
            return _fail(context, min(fixed, free), bit(context[BEST]))
    return False


@inline
def _answer_every_move(
    context: Memory,
    attacker: int,
    defender: int,
    limit: int,
    avoided: int,
    hardest: int,
    shared: bool,
) -> bool:
    scores = attack_scores(attacker, defender) + weigh_cells(hardest, 255)
    moves = useful_cells(attacker, defender)
    unanswered = distinct_moves(context, attacker, defender, moves)
    mirrored = unanswered != moves
    fork = 0 if mirrored else lowest(fork_cells(defender, attacker))
    critical = critical_moves(attacker, defender, fork)
    zone, links, untried, deferred = 0, spread(0), unanswered, 0
    while untried & critical:
        ready, width = untried & critical & ~deferred, count(untried & critical)
        if shared and is_outrun(context):
            return False
        sharing = shared and ready != 0
        move = top_cell(scores, ready or untried & critical)
        if sharing and not claim(context, attacker | move, defender):
            deferred |= move
            continue
        after, spent = attacker | move, zone & ~untried & ~paired_cells(links)
        cost = context[DRAW.turn_cost] + context[DRAW.width_cost] * bit_length(width * width) // 2
        holds = find_defence(context, after, defender, limit - cost, untried, spent, links)
        if sharing:
            release(context, after, defender)
        if not holds:
            difficulty = _a_move_earlier(context[DIFFICULTY], cost)
            return _fail(context, max(limit + 1, difficulty), move)
        if mirrored:  # a zone says nothing about the moves that were left out
            zone, unanswered = moves, unanswered ^ move
        else:
            unanswered &= context[ZONE]
            join_answer(context, attacker, defender, zone, links, fork, avoided, unanswered)
            zone, links = context[ZONE], found_pairs(context)
        untried = unanswered & ~paired_cells(links)
    keep_zone(context, zone, links)
    return True


@inline
def _reply_with(context: Memory, move: int) -> bool:
    context[BEST], context[ZONE] = first_cell(move), context[ZONE] | move
    return True


@kernel
def find_defence(
    context: Memory,
    attacker: int,
    defender: int,
    limit: int,
    avoided: int,
    spent: int,
    agreed: Lanes,
) -> bool:
    """The defender, who has no winning cell, moves. BEST is its reply, or NO_CELL for any."""
    assert not winning_cells(defender, attacker)
    context[NODES] += 1
    threats = winning_cells(attacker, defender)
    if several(threats):
        return _fail(context, HOPELESS + 1, threats)
    move = threats or lowest(fork_cells(defender, attacker))
    if move:
        if hold_against(
            context, attacker, defender | move, limit, avoided, spent, agreed, 0, False
        ):
            return _reply_with(context, move)
        return _fail(context, context[DIFFICULTY], move)
    if not merged(live(defender)):
        keep_zone(context, 0, spread(0))
        return _reply_with(context, 0)

    began, moves = context[NODES], 0
    listed = recall_replies(context, attacker, defender)
    if not listed:
        moves = distinct_moves(context, attacker, defender, sensible_moves(defender, attacker))
        move = move_for_pairing(context, attacker, defender, moves)
        if move:
            return _reply_with(context, move)
    bucket = bucket_for(context, attacker, defender)
    if not listed:  # while the bucket is on its way
        guess_replies(context, attacker, defender, moves)
    move = probe(context, bucket, REPLIES, attacker, defender)
    if move:  # it held before, so it holds again
        after = defender | move
        holds = hold_against(context, attacker, after, HOPELESS - 1, avoided, 0, agreed, 1, True)
        return holds and _reply_with(context, move)

    move = _try_easiest_first(context, attacker, defender, limit, avoided, agreed)
    if context[STOPPED]:
        return False
    keep_replies(context, attacker, defender)
    if not move:
        return False
    context[HOLDERS + count(attacker ^ defender)] = move
    store(context, bucket, REPLIES, attacker, defender, move, bit_length(context[NODES] - began))
    return _reply_with(context, move)


@inline
def _try_easiest_first(
    context: Memory, attacker: int, defender: int, limit: int, avoided: int, agreed: Lanes
) -> int:
    """The move of the position's list that holds, or 0."""
    replies = list_for(context, attacker, defender)
    best = least_in(replies)
    while difficulty_of(best) <= min(limit, HOPELESS):
        cell, guess = cell_of(best), difficulty_of(best)
        put_in_list(replies, cell, NO_REPLY)
        second, after = least_in(replies), defender | 1 << cell
        rival = min(difficulty_of(second), limit)
        patience = min(limit, rival + context[DRAW.leeway] + (rival * context[DRAW.slope] >> 8))
        guess = guess if was_tried(best) or guess < context[DRAW.trusted_below] else 0
        if hold_against(context, attacker, after, patience, avoided, 0, agreed, guess, True):
            put_in_list(replies, cell, entry(1, cell, True))
            return 1 << cell
        if context[STOPPED]:
            return 0
        best = entry(context[DIFFICULTY], cell, True)
        put_in_list(replies, cell, best)
        best = min(best, second)
    if difficulty_of(best) <= HOPELESS:
        _fail(context, difficulty_of(best), 0)
        return 0
    # Every reply in the list loses, and any other loses to a fork. The last resists the longest.
    _fail(context, HOPELESS + 2, 0)
    for cell in range(64):
        word = uint32_at(replies, cell)
        if word != NO_REPLY and difficulty_of(word) > context[DIFFICULTY]:
            _fail(context, difficulty_of(word), 1 << cell)
    return 0
