"""The top of a long full-width search: can the attacker make a line within so many moves?

Most attacks in such a search do not win at all, and the draw prover often shows that in a
hundredth of the nodes. So it gets a try first, the more patient the more moves are left. A defence
that holds also answers every attack outside its zone. The bounded prover does the last moves.
"""

from ...compiler.bits import bit_length, first_cell, several
from ...compiler.dialect import Memory, export, inline, kernel
from ..abi.context_words import (
    BEST,
    BOUNDED,
    BUSY,
    FULL_WIDTH,
    MAX_MOVES,
    NEVER,
    NO_CELL,
    NODES,
    NOT_YET,
    STOPPED,
    USUAL_WORK,
)
from ..abi.draw_words import ZONE
from ..board.symmetry import distinct_moves
from ..board.threats import playable_forks, sensible_moves, winning_cells
from ..llvm.cell_scores import top_cell
from ..llvm.lanes import spread
from ..shared.stopping import begin_allowance, end_allowance, must_stop
from ..shared.table import WINS, bucket_for, probe, store
from ..shared.teamwork import claim, release
from .draws import find_defence
from .win_entries import is_settled, settled_result, store_result
from .win_order import counterattack_scores, scores_to_win
from .wins import attack, prove_loss, prove_win

_LEAST_ALLOWANCE = 200


@export
def prove_long_win(
    context: Memory, own: int, other: int, winning: int, moves: int, ruled_out: int
) -> int:
    """As `prove_win` at full width, or without `winning` as `prove_loss`.

    The first moves that are `ruled_out` are proven not to win, and get no search.
    """
    if winning_cells(own, other) or several(winning_cells(other, own)):
        if winning:
            return prove_win(context, own, other, moves, FULL_WIDTH)
        return prove_loss(context, own, other, moves, FULL_WIDTH)
    if winning:
        return _attack(context, own, other, min(moves, MAX_MOVES), ruled_out)
    return _defend(context, other, own, min(moves, MAX_MOVES))


@kernel
def _attack(context: Memory, attacker: int, defender: int, moves: int, ruled_out: int) -> int:
    forced = winning_cells(defender, attacker)
    if moves < context[BOUNDED.long_from] or several(forced) or playable_forks(attacker, defender):
        return attack(context, attacker, defender, moves, FULL_WIDTH)
    if must_stop(context):
        return NOT_YET
    if forced:
        result = _defend(context, attacker | forced, defender, moves - 1)
        context[BEST] = first_cell(forced)
        return result + 1 if result > 0 else result
    bucket, began = bucket_for(context, attacker, defender), context[NODES]
    known = probe(context, bucket, WINS, attacker, defender)
    if is_settled(known, moves, FULL_WIDTH):
        return settled_result(context, known, moves, FULL_WIDTH)
    result = _try_every_attack(context, attacker, defender, moves, ruled_out)
    if not context[STOPPED]:
        store_result(
            context,
            bucket,
            attacker,
            defender,
            known,
            moves,
            FULL_WIDTH,
            result,
            context[NODES] - began,
        )
    return result


@inline
def _try_every_attack(
    context: Memory, attacker: int, defender: int, moves: int, ruled_out: int
) -> int:
    untried = distinct_moves(context, attacker, defender, sensible_moves(attacker, defender))
    untried &= ~ruled_out
    scores, result, deferred = scores_to_win(context, attacker, defender, 0, FULL_WIDTH), NEVER, 0
    while untried:
        ready = untried & ~deferred
        move, shared = top_cell(scores, ready or untried), context[BUSY] != 0 and ready != 0
        if shared and not claim(context, attacker | move, defender):
            deferred |= move
            continue
        if _is_refuted(context, attacker | move, defender, moves - 1):
            outcome = NOT_YET
        elif _holds_for_good(context, attacker | move, defender, moves - 1, untried):
            untried, outcome = untried & context[ZONE], NEVER
        else:
            began = context[NODES]
            outcome = _try_every_reply(context, attacker | move, defender, moves - 1)
            _note_defence(
                context, attacker | move, defender, moves - 1, outcome, context[NODES] - began
            )
        if shared:
            release(context, attacker | move, defender)
        if context[STOPPED]:
            return NOT_YET
        if outcome > 0:
            context[BEST] = first_cell(move)
            return outcome + 1
        untried, result = untried & ~move, max(result, outcome)
    return result


@inline
def _is_refuted(context: Memory, attacker: int, defender: int, moves: int) -> bool:
    """By another thread or an earlier call. Inverted boards keep a defender's turn apart."""
    bucket = bucket_for(context, ~attacker, ~defender)
    return probe(context, bucket, WINS, ~attacker, ~defender) >= moves


@inline
def _note_defence(
    context: Memory, attacker: int, defender: int, moves: int, outcome: int, work: int
) -> None:
    if context[STOPPED]:
        return
    context[USUAL_WORK + moves] += work - context[USUAL_WORK + moves] >> 3  # a running mean
    if outcome == NOT_YET:
        bucket = bucket_for(context, ~attacker, ~defender)
        store(context, bucket, WINS, ~attacker, ~defender, moves, bit_length(work))


@inline
def _defend(context: Memory, attacker: int, defender: int, moves: int) -> int:
    if _holds_for_good(context, attacker, defender, moves, 0):
        return NEVER
    return _try_every_reply(context, attacker, defender, moves)


@inline
def _holds_for_good(
    context: Memory, attacker: int, defender: int, moves: int, avoided: int
) -> bool:
    """If so, BEST is the reply, and its ZONE has as few of the `avoided` cells as it can."""
    further = moves - context[BOUNDED.long_from]
    limit = context[BOUNDED.defence_limit] + context[BOUNDED.limit_per_move] * further
    nodes = context[USUAL_WORK + moves] * context[BOUNDED.defence_share] >> 6
    node_limit = begin_allowance(context, _LEAST_ALLOWANCE + nodes)
    holds = find_defence(context, attacker, defender, limit, avoided, 0, spread(0))
    holds = holds and not context[STOPPED]
    end_allowance(context, node_limit)
    return holds


@kernel
def _try_every_reply(context: Memory, attacker: int, defender: int, moves: int) -> int:
    """BEST is a reply that holds, or else the one that resists the longest."""
    untried = winning_cells(attacker, defender) or sensible_moves(defender, attacker)
    untried = distinct_moves(context, attacker, defender, untried)
    scores = counterattack_scores(context, attacker, defender, 0)
    longest, longest_cell = 2, NO_CELL
    while untried and not context[STOPPED]:
        move = top_cell(scores, untried)
        untried ^= move
        result = _attack(context, attacker, defender | move, moves, 0)
        if result <= 0:
            context[BEST] = first_cell(move)
            return result
        if result > longest or longest_cell == NO_CELL:
            longest, longest_cell = result, first_cell(move)
    context[BEST] = longest_cell
    return longest
