"""Deep wins, by a recursive best-first search that the attack model guides.

An attack's difficulty is the model's guess at the end of its hardest line, plus a cost for each
move on the way. The search follows the easiest attack, and leaves it when it passes `limit`, set by
the next best. The bounded prover finishes every line. With a limit on the attacker's moves, the
same search finds a win that is shorter than a known one.

A result is a difficulty, which proves nothing, or minus a step that wins. A reply that fits the
step of another needs no search. `last` is the attacker's last free move: steps are filed under it.
"""

from ...compiler.bits import bit, bit_length, count, first_cell, lowest, several
from ...compiler.dialect import Memory, export, inline, kernel
from ...compiler.memory import address_of, uint32_at
from ..abi.attack_words import ATTACKER, DEFENDER
from ..abi.context_words import (
    ATTACK_MODEL,
    BEST,
    BUSY,
    CONNECTED,
    DEEP,
    FULL_WIDTH,
    HOPELESS,
    MOST_STONES,
    NO_CELL,
    NODES,
    STEPS,
    STOPPED,
)
from ..board.symmetry import distinct_moves
from ..board.threats import playable_forks, sensible_moves, useful_cells, winning_cells
from ..llvm.cell_lists import least_in, put_in_list
from ..shared.stopping import must_stop
from ..shared.table import (
    DEFENCES,
    FAILED_ATTACKS,
    FAILED_DEFENCES,
    REPLIES,
    bucket_for,
    probe,
    store,
)
from ..shared.teamwork import claim, release
from .attack_model import rate_position
from .best_first import cell_in, difficulty_in, failure, failure_within, with_moves_left, work_in
from .move_lists import (
    NO_MOVE,
    keep_list,
    list_attacks,
    list_for,
    list_replies,
    moves_left,
    put_move,
    rank_of,
    recall_list,
)
from .recent_steps import file_step, recent_step, step_entry, step_in
from .steps import (
    add_answer,
    answer_list,
    finishing_step,
    join_answers,
    length_of,
    move_of,
    steps_of,
)
from .strategies import step_for
from .win_entries import store_win
from .wins import attack, connected_attack

_COUNTERATTACK = 3  # the longest win of the defender's that is looked for
_FREE_DOUBLINGS = 12
_HINT_DOUBLINGS = 9  # of the draw prover's work, before its hardest move is a hint
_SHARED_WORK = 4096  # a smaller proof is not worth telling the other provers


@export
def prove_deep_win(
    context: Memory,
    model: Memory,
    steps: Memory,
    own: int,
    other: int,
    winning: int,
    moves: int,
    limit: int,
) -> int:
    """The win of the side to move, or without `winning` its loss, within so many `moves`."""
    context[ATTACK_MODEL], context[STEPS] = address_of(model, 0), address_of(steps, 0)
    context[MOST_STONES] = count(own & ~other if winning else other & ~own) + moves
    limit = min(limit, HOPELESS - 1)
    if winning:
        return attack_deeply(context, own, other, limit, 0)
    return (
        HOPELESS
        if winning_cells(own, other)
        else defend_deeply(context, other, own, NO_CELL, limit, 0)
    )


@inline
def turn_cost(context: Memory, replies: int) -> int:
    doublings = bit_length((replies + 1) * (replies + 1) >> 1)  # twice over
    return context[DEEP.move_cost] + (context[DEEP.replies_cost] * doublings >> 2)


@inline
def _work_cost(context: Memory, work: int) -> int:
    """What has looked easy for long probably is not."""
    return context[DEEP.work_cost] * bit_length(work >> _FREE_DOUBLINGS)


@inline
def _guess(context: Memory, attacker: int, defender: int, turn: int) -> int:
    """The model knows nothing of the moves left, but a hard win is seldom a short one."""
    difficulty = rate_position(context, attacker, defender, turn)
    within_reach = context[DEEP.per_move] * moves_left(context, attacker, defender)
    return difficulty + max(difficulty - within_reach, 0)


@inline
def _after_cost(result: int, cost: int) -> int:
    return min(result + cost, HOPELESS) if result > 0 else result


@kernel
def attack_deeply(context: Memory, attacker: int, defender: int, limit: int, last: int) -> int:
    bucket, forced = bucket_for(context, attacker, defender), winning_cells(defender, attacker)
    moves = moves_left(context, attacker, defender)
    if winning_cells(attacker, defender) or (
        not several(forced) and playable_forks(attacker, defender)
    ):
        return -step_for(context, attacker, defender, min(moves, 2), CONNECTED, last) or HOPELESS
    if must_stop(context) or several(forced) or moves < 3:
        return HOPELESS
    steps, known = steps_of(context), probe(context, bucket, FAILED_ATTACKS, attacker, defender)
    step = step_in(steps, known)
    if step and length_of(steps, step) <= moves:
        return -step
    known = failure_within(known, moves)
    if difficulty_in(known) > max(limit, 0):
        return difficulty_in(known)
    if probe(context, bucket, DEFENCES, attacker, defender):
        return HOPELESS
    began = context[NODES] - work_in(known)
    step = recent_step(context, attacker, defender, last, context[DEEP.reach])
    if step and length_of(steps, step) <= moves:
        return -step
    limit -= _work_cost(context, work_in(known))
    result, sight = 0, min(moves, context[DEEP.sight])
    length = 0 if known else connected_attack(context, attacker, defender, sight)
    if length > 0:
        result = -step_for(context, attacker, defender, length, CONNECTED, last)
    result = result or _search_on(context, bucket, attacker, defender, limit, last)
    if context[STOPPED]:
        return HOPELESS
    work = context[NODES] - began
    if result > 0:
        result = _after_cost(result, _work_cost(context, work))
        word = with_moves_left(failure(result, NO_CELL, work), moves)
    else:
        word = step_entry(steps, -result)
        if length <= 0:
            file_step(steps, last, -result)
        if work > _SHARED_WORK and not attacker >> move_of(steps, -result) & 1:
            context[BEST] = move_of(steps, -result)
            store_win(context, bucket, attacker, defender, length_of(steps, -result), work)
    store(context, bucket, FAILED_ATTACKS, attacker, defender, word, bit_length(work))
    return result


@inline
def _search_on(
    context: Memory, bucket: Memory, attacker: int, defender: int, limit: int, last: int
) -> int:
    """The result of a position with no known step and no short win."""
    moves, forced = moves_left(context, attacker, defender), winning_cells(defender, attacker)
    if moves <= context[DEEP.last_moves]:
        length = attack(context, attacker, defender, moves, FULL_WIDTH)
        if length <= 0:
            return HOPELESS
        return -step_for(context, attacker, defender, length, FULL_WIDTH, last) or HOPELESS
    if forced:
        return defend_deeply(context, attacker | forced, defender, first_cell(forced), limit, last)
    hint = probe(context, bucket, FAILED_DEFENCES, attacker, defender)
    return _try_easiest_first(context, attacker, defender, limit, hint)


@inline
def _try_easiest_first(context: Memory, attacker: int, defender: int, limit: int, hint: int) -> int:
    """The result of the attacker's best move.

    The `hint` is the draw prover's failure here. A move that it cannot answer looks easier.
    """
    hinted = cell_in(hint)
    bonus = (
        context[DEEP.hint] * bit_length(work_in(hint) >> _HINT_DOUBLINGS) if hinted < NO_CELL else 0
    )
    moves = list_for(context, attacker, defender, ATTACKER)
    if not recall_list(context, attacker, defender, ATTACKER):
        cells = distinct_moves(context, attacker, defender, sensible_moves(attacker, defender))
        guess = _guess(context, attacker, defender, ATTACKER) if cells else HOPELESS
        if guess - bonus > max(limit, 0):
            return guess - bonus
        list_attacks(context, moves, cells, guess)
    if bonus and uint32_at(moves, hinted) != NO_MOVE:
        put_move(moves, hinted, 1)  # to be ranked again
    while not context[STOPPED]:
        best = least_in(moves)
        if rank_of(best) > limit:
            keep_list(context, attacker, defender, ATTACKER)
            return rank_of(best)
        put_in_list(moves, best & 63, NO_MOVE)
        second = least_in(moves)
        shared = context[BUSY] != 0
        if shared and not claim(context, attacker | 1 << (best & 63), defender):
            # Every attack within the limit must be tried, so the next is no waste.
            shared = rank_of(second) <= limit and claim(
                context, attacker | 1 << (second & 63), defender
            )
            if shared:
                put_in_list(moves, best & 63, best)
                best = second
        cell = best & 63
        discount = bonus if cell == hinted else 0
        patience = min(limit, rank_of(second) + context[DEEP.patience] + (rank_of(second) >> 4))
        patience += discount
        result = defend_deeply(context, attacker | 1 << cell, defender, cell, patience, cell)
        if shared:
            release(context, attacker | 1 << cell, defender)
        if result < 0:
            return result
        put_move(moves, cell, max(result - discount, 1) if result < HOPELESS else result)
    return HOPELESS


@kernel
def defend_deeply(
    context: Memory, attacker: int, defender: int, cell: int, limit: int, last: int
) -> int:
    """The defender, who has no winning cell, answers the attacker's `cell`."""
    assert not winning_cells(defender, attacker)
    threat = lowest(winning_cells(attacker, defender))
    if threat:
        return _block(context, attacker, defender, cell, limit, last, threat)
    # Inverted boards are no position, so the key is never that of an attacker's turn.
    bucket = bucket_for(context, ~attacker, ~defender)
    moves = moves_left(context, attacker, defender)
    known = failure_within(probe(context, bucket, FAILED_ATTACKS, ~attacker, ~defender), moves)
    if difficulty_in(known) > max(limit, 0):
        return difficulty_in(known)
    began = context[NODES] - work_in(known)
    if (
        not useful_cells(attacker, defender)
        or probe(context, bucket_for(context, attacker, defender), REPLIES, attacker, defender)
        or attack(context, defender, attacker, _COUNTERATTACK, 0) > 0
    ):
        return HOPELESS
    cells, result = sensible_moves(defender, attacker), 0
    cost, context[BEST] = turn_cost(context, count(cells)), NO_CELL
    if not (known and recall_list(context, attacker, defender, DEFENDER)):
        result = max(_guess(context, attacker, defender, DEFENDER), cost + 1) if cells else 0
        if result <= max(limit, 0):
            list_replies(context, list_for(context, attacker, defender, DEFENDER), cells)
            keep_list(context, attacker, defender, DEFENDER)
    if result <= max(limit, 0):
        first = bit(cell_in(known)) if known else 0
        result = _beat_every_reply(context, attacker, defender, cell, limit - cost, last, first)
        result = _after_cost(result, cost)
    if result > 0 and not context[STOPPED]:
        work = context[NODES] - began
        word = with_moves_left(failure(result, context[BEST], work), moves)
        store(context, bucket, FAILED_ATTACKS, ~attacker, ~defender, word, bit_length(work))
    return result


@inline
def _block(
    context: Memory, attacker: int, defender: int, cell: int, limit: int, last: int, threat: int
) -> int:
    cost, end = turn_cost(context, 1), answer_list(attacker, defender)
    result = attack_deeply(context, attacker, defender | threat, limit - cost, last)
    finish = finishing_step(context, attacker, defender, threat) if result < 0 else 0
    if not finish:
        return _after_cost(result, cost) if result > 0 else HOPELESS
    add_answer(context, end, finish, attacker, defender)
    add_answer(context, end + 2, -result, attacker, defender)
    return -join_answers(context, attacker, defender, cell, end + 4) or HOPELESS


@inline
def _beat_every_reply(
    context: Memory, attacker: int, defender: int, cell: int, limit: int, last: int, first: int
) -> int:
    """The `first`, and then the hardest that no step answers yet. BEST is one that holds out."""
    replies, start = (
        list_for(context, attacker, defender, DEFENDER),
        answer_list(attacker, defender),
    )
    end, left, deferred = start, ~(attacker | defender), 0
    while left:
        reply, entry = first & left, least_in(replies)
        if entry == NO_MOVE:  # what is not listed loses to a fork, or changes nothing
            reply = reply or lowest(left)
        elif not reply:
            put_in_list(replies, entry & 63, NO_MOVE)
            reply = left & 1 << (entry & 63)
            if not reply:
                continue
        # The first reply usually holds, so threads share only the others.
        shared = context[BUSY] != 0 and end > start and entry != NO_MOVE and not reply & deferred
        if shared and not claim(context, attacker, defender | reply):
            deferred |= reply
            continue
        result = attack_deeply(context, attacker, defender | reply, limit, last)
        if shared:
            release(context, attacker, defender | reply)
        if result > 0:
            context[BEST] = first_cell(reply)
            return result
        left &= ~add_answer(context, end, -result, attacker, defender)
        end += 2
    return -join_answers(context, attacker, defender, cell, end) or HOPELESS
