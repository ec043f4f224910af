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
from ..abi.context_words import (
    BEST,
    BEST_SCORE,
    BUSY,
    DIFFICULTY,
    DOUBLING,
    HOPELESS,
    NO_CELL,
    NODES,
    STOPPED,
)
from ..abi.cost_words import ATTACKER_HEAD, REPLY_HEAD
from ..abi.draw_words import HOLDERS, ZONE
from ..board.lines import live
from ..board.symmetry import distinct_moves
from ..board.threats import fork_cells, sensible_moves, useful_cells, winning_cells
from ..llvm.cell_scores import CellScores, top_cell, weigh_cells
from ..llvm.lanes import Lanes, merged, spread
from ..shared.ordering import window_scores
from ..shared.stopping import must_stop
from ..shared.table import FAILED_DEFENCES, REPLIES, WINS, bucket_for, probe, store
from ..shared.teamwork import call_off, claim, end_watch, is_outrun, release, watch
from .best_first import (
    NO_CANDIDATE,
    bring_forward,
    candidate,
    cell_in,
    cell_of,
    difficulty_in,
    difficulty_of,
    failure,
    first_candidate,
    work_in,
)
from .cost import extra_cost, model_of, position_cost, read_position, space_of
from .counterforks import answer_idle_moves, critical_moves, start_fork_zone
from .defence_entries import recall_zone, store_zone
from .fixed_pairs import add_pair, links_between, spare_cell
from .pairing import find_pairing, move_for_pairing
from .wins import known_win, store_win
from .zones import common_pairs, found_pairs, keep_zone, paired_cells, widen_zone

# What is added for one more move of the attacker, and for a forced one.
_MOVE_COST, _FORCED_COST = 72, 14
_FREE_COST = 24  # for leaving a pair unfixed
_PATIENCE = 28  # how far a defence may fall behind the next best before that one has its turn
# A reply's first guess is hopeful, so that the costlier the proof, the more replies get a look.
_HOPEFUL_DOUBLING, _HOPEFUL_BASE = 25, 27
_SIBLING_BONUS = 27  # for the reply that held against the move before
_TRUSTED_BELOW = 230  # so small a proof does not repay a second guess
_SHARED_FROM = 12 * DOUBLING  # threads split no smaller proof


@export
def prove_no_win(context: Memory, own: int, other: int, limit: int) -> int:
    """0 if the side to move cannot force a win; else the difficulty, which is above `limit`.

    After 0, BEST_SCORE is the zone. If the difficulty is hopeless, BEST wins.
    """
    if winning_cells(own, other):
        _fail(context, HOPELESS + 1, winning_cells(own, other))
    elif hold_against(context, own, other, min(limit, HOPELESS - 1), 0, 0, spread(0), 0):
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
) -> bool:
    """The attacker, who has no winning cell, moves.

    A `guess` at the difficulty says that a pairing was already sought. Otherwise it is 0.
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
    bucket = bucket_for(context, attacker, defender)
    if not (forced or guess) and find_pairing(context, attacker, defender):
        return True
    if recall_zone(context, bucket, attacker, defender):
        return True
    length = known_win(context, probe(context, bucket, WINS, attacker, defender))
    if length:
        return _fail(context, HOPELESS + length, bit(context[BEST]))
    known = probe(context, bucket, FAILED_DEFENCES, attacker, defender)
    estimate, began = difficulty_in(known), context[NODES] - work_in(known)
    if known and estimate > limit:
        return _fail(context, estimate, bit(cell_in(known)))

    shared = False
    if forced:
        holds = find_defence(
            context, attacker | forced, defender, limit - _FORCED_COST, avoided, spent, agreed
        )
        if holds:
            widen_zone(context, attacker, defender, forced, avoided, 0)
        else:
            _fail(context, _a_move_earlier(context[DIFFICULTY], _FORCED_COST), forced)
    else:
        estimate = estimate or _estimate(context, attacker, defender, guess)
        if estimate > limit:
            holds, began = _fail(context, estimate, 0), context[NODES]
        else:
            hardest = bit(cell_in(known)) if known else 0
            shared = _is_shared(context, estimate)
            if shared:
                watch(context, attacker, defender)
            holds = _hold_quietly(context, attacker, defender, limit, avoided, estimate, hardest)
            if shared and end_watch(context):
                return hold_against(
                    context, attacker, defender, limit, avoided, spent, agreed, guess
                )
    if context[STOPPED]:
        return False
    work = context[NODES] - began
    if holds:
        store_zone(context, bucket, attacker, defender, bit_length(work))
    elif context[DIFFICULTY] > HOPELESS:
        store_win(context, bucket, attacker, defender, context[DIFFICULTY] - HOPELESS, work)
    else:
        word = failure(context[DIFFICULTY], context[BEST], work)
        store(context, bucket, FAILED_DEFENCES, attacker, defender, word, bit_length(work))
    if shared:
        call_off(context, attacker, defender)
    return holds


@inline
def _estimate(context: Memory, attacker: int, defender: int, guess: int) -> int:
    if 0 < guess < _TRUSTED_BELOW:
        return guess
    read_position(context, attacker, defender)
    return max(position_cost(context, ATTACKER_HEAD, DOUBLING), 1)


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
    fixed, free = 0 if spare else NO_CANDIDATE, min(estimate + _FREE_COST, limit)
    while not context[STOPPED]:
        if fixed <= free:
            patience = min(limit, free + _PATIENCE)
            if hold_against(
                context,
                attacker | pair,
                defender | spare,
                patience,
                avoided,
                0,
                spread(0),
                HOPELESS,
            ):
                add_pair(context, pair, links_between(defender, spare, pair))
                return True
            fixed = context[DIFFICULTY]
        else:
            patience = min(limit, fixed + _PATIENCE)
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
def attack_scores(attacker: int, defender: int) -> CellScores:
    return window_scores(attacker, defender, twos=24, ones=8, blanks=2, their_twos=9, their_ones=2)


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
        ready = untried & critical & ~deferred
        if shared and is_outrun(context):
            return False
        sharing = shared and ready != 0
        move = top_cell(scores, ready or untried & critical)
        if sharing and not claim(context, attacker | move, defender):
            deferred |= move
            continue
        after, spent = attacker | move, zone & ~untried & ~paired_cells(links)
        holds = find_defence(context, after, defender, limit - _MOVE_COST, untried, spent, links)
        if sharing:
            release(context, after, defender)
        if not holds:
            difficulty = _a_move_earlier(context[DIFFICULTY], _MOVE_COST)
            return _fail(context, max(limit + 1, difficulty), move)
        if mirrored:  # a zone says nothing about the moves that were left out
            zone, unanswered = moves, unanswered ^ move
        else:
            links = common_pairs(links, zone, found_pairs(context), context[ZONE])
            zone, unanswered = zone | context[ZONE], unanswered & context[ZONE]
        untried = unanswered & ~paired_cells(links)
        if untried and not untried & critical:
            keep_zone(context, zone, links)
            answer_idle_moves(context, attacker, defender, fork, avoided, unanswered)
            zone, links = context[ZONE], found_pairs(context)
            untried = unanswered & ~paired_cells(links)  # a broken pair may hold a critical move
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
        if hold_against(context, attacker, defender | move, limit, avoided, spent, agreed, 0):
            return _reply_with(context, move)
        return _fail(context, context[DIFFICULTY], move)
    if not merged(live(defender)):
        keep_zone(context, 0, spread(0))
        return _reply_with(context, 0)

    began = context[NODES]
    moves = distinct_moves(context, attacker, defender, sensible_moves(defender, attacker))
    move = move_for_pairing(context, attacker, defender, moves)
    if move:
        return _reply_with(context, move)
    bucket = bucket_for(context, attacker, defender)
    read_position(context, attacker, defender)  # while the bucket is on its way
    move = probe(context, bucket, REPLIES, attacker, defender)
    if move:  # it held before, so it holds again
        holds = hold_against(
            context, attacker, defender | move, HOPELESS - 1, avoided, 0, agreed, HOPELESS
        )
        return holds and _reply_with(context, move)

    start, holder = first_candidate(attacker, defender), HOLDERS + count(attacker ^ defender)
    end = _list_replies(context, moves, start, context[holder])
    move = _try_easiest_first(context, attacker, defender, limit, avoided, agreed, start, end)
    if not move:
        return False
    context[holder] = move
    store(context, bucket, REPLIES, attacker, defender, move, bit_length(context[NODES] - began))
    return _reply_with(context, move)


@inline
def _list_replies(context: Memory, moves: int, start: int, sibling: int) -> int:
    """Add a candidate for each move of the position just read, and return their end."""
    model, space, end, rest = model_of(context), space_of(context), start, moves
    base = _HOPEFUL_BASE + position_cost(context, REPLY_HEAD, _HOPEFUL_DOUBLING)
    while rest:
        cell = first_cell(rest)
        rest &= rest - 1
        hope = base + extra_cost(model, space, cell, _HOPEFUL_DOUBLING)
        context[end], end = candidate(max(hope, _SIBLING_BONUS + 1), cell), end + 1
    if sibling & moves:
        context[start + count(moves & sibling - 1)] -= candidate(_SIBLING_BONUS, 0)
    return end


@inline
def _try_easiest_first(
    context: Memory,
    attacker: int,
    defender: int,
    limit: int,
    avoided: int,
    agreed: Lanes,
    start: int,
    end: int,
) -> int:
    """The move that holds, or 0. Each word from `start` to `end` is a candidate."""
    while not context[STOPPED]:
        second = bring_forward(context, start, end)
        best = context[start] if start < end else NO_CANDIDATE
        if difficulty_of(best) > HOPELESS:
            _lose_slowly(context, start, end)
            break
        if difficulty_of(best) > limit:
            _fail(context, difficulty_of(best), 0)
            break
        cell, patience = cell_of(best), min(limit, difficulty_of(second) + _PATIENCE)
        if hold_against(
            context,
            attacker,
            defender | 1 << cell,
            patience,
            avoided,
            0,
            agreed,
            difficulty_of(best),
        ):
            return 1 << cell
        context[start] = candidate(context[DIFFICULTY], cell)
    return 0


@inline
def _lose_slowly(context: Memory, start: int, end: int) -> None:
    """Every candidate loses, and any other move loses to a fork."""
    _fail(context, HOPELESS + 2, 0)
    for index in range(start, end):
        if difficulty_of(context[index]) > context[DIFFICULTY]:
            _fail(context, difficulty_of(context[index]), 1 << cell_of(context[index]))
