"""Principal variation search. Scores are for the side to move, and fail soft.

A score beyond PROVEN is a true bound: moves are dropped on a guess only once another is known
not to lose, and the leaves never guess a win.
"""

from ..compiler.bits import bit, bit_length, first_cell, lowest, several
from ..compiler.dialect import Memory, export, inline, kernel
from .abi.context_words import (
    BEST,
    BEST_SCORE,
    BIASES,
    KILLERS,
    NO_CELL,
    NODES,
    ROOT_MOVES,
    STOPPED,
)
from .abi.scores import PROVEN, WIN, loss_in, win_in
from .board.evaluation import evaluate
from .board.symmetry import distinct_moves
from .board.threats import (
    find_forced,
    fork_cells,
    fork_stoppers,
    sensible_moves,
    three_cells,
    winning_cells,
)
from .llvm.cell_scores import top_cell, weigh_cells
from .provers.wins import attack
from .shared.ordering import move_scores, update_history
from .shared.score_entries import LOWER, UPPER, bound_of, cell_of, depth_of, score_of, stored_score
from .shared.stopping import must_stop
from .shared.table import SCORES, bucket_for, probe, store

_FORCING_MOVES = 3
_FUTILITY = 80  # the most that a quiet position is taken to change by in a ply
_HISTORY_PEAK = 48
_TABLE_DEPTH = 1  # a shallower search costs less than a cache miss


@export
def search_root(
    context: Memory, own: int, other: int, depth: int, alpha: int, beta: int, first: int
) -> int:
    """Search ROOT_MOVES, the cell `first` first. None of them wins at once.

    BEST and BEST_SCORE follow each move that beats alpha, so they hold even if it is stopped.
    """
    assert not context[ROOT_MOVES] & (own | other | winning_cells(own, other))
    untried = distinct_moves(context, own, other, context[ROOT_MOVES])
    scores = move_scores(context, own, other, 0) + weigh_cells(bit(first), 255)
    best, best_cell, tried = -WIN, NO_CELL, 0
    while untried:
        move = top_cell(scores, untried)
        untried ^= move
        if winning_cells(other, own | move):
            score = loss_in(1, 0)
        else:
            reduction = _reduction(depth, tried) // 2
            bias = context[BIASES + first_cell(move)]
            low, high = _biased(alpha, -bias), _biased(beta, -bias)
            score = _try_move(context, own | move, other, depth, reduction, low, high, 0, tried)
            score = _biased(score, bias)
        if context[STOPPED]:
            break
        best, tried = max(best, score), tried + 1
        if score > alpha:
            best_cell, context[BEST_SCORE], alpha = first_cell(move), score, score
            if score >= beta:
                break
    context[BEST] = best_cell
    return best


@export
def remembered_cell(context: Memory, own: int, other: int) -> int:
    """The move to continue a best line with, or NO_CELL."""
    forced = find_forced(own, other) or fork_cells(own, other)
    if forced:
        return first_cell(forced)
    known = probe(context, bucket_for(context, own, other), SCORES, own, other)
    return cell_of(known) if known else NO_CELL


@inline
def _biased(score: int, bias: int) -> int:
    return score + bias if -PROVEN <= score <= PROVEN else score


@inline
def _reduction(depth: int, tried: int) -> int:
    return bit_length(depth - 1) * bit_length(tried >> 1) // 3


@inline
def _try_move(
    context: Memory,
    own: int,
    other: int,
    depth: int,
    reduction: int,
    alpha: int,
    beta: int,
    ply: int,
    tried: int,
) -> int:
    """The score of the move just added to `own`. Later moves must first earn a full search."""
    if tried:
        score = -search(context, other, own, depth - 1 - reduction, -alpha - 1, -alpha, ply + 1)
        if score > alpha and reduction:
            score = -search(context, other, own, depth - 1, -alpha - 1, -alpha, ply + 1)
        if score <= alpha or score >= beta:
            return score
    return -search(context, other, own, depth - 1, -beta, -alpha, ply + 1)


@kernel
def search(
    context: Memory, own: int, other: int, depth: int, alpha: int, beta: int, ply: int
) -> int:
    """The side to move has no winning cell."""
    assert not winning_cells(own, other)
    if must_stop(context):
        return 0
    threats = winning_cells(other, own)
    if several(threats):  # only one can be blocked
        return loss_in(1, ply)
    if threats:  # a forced block costs no depth
        return -search(context, other, own | threats, depth, -beta, -alpha, ply + 1)
    if fork_cells(own, other):
        return win_in(2, ply)
    if alpha >= win_in(3, ply):  # without a fork, none is faster
        return win_in(3, ply)
    if depth <= 0:
        return _quiesce(context, own, other, alpha, beta, ply)
    return _search_moves(context, own, other, depth, alpha, beta, ply)


@kernel
def _search_moves(
    context: Memory, own: int, other: int, depth: int, alpha: int, beta: int, ply: int
) -> int:
    untried = sensible_moves(own, other)
    threatened = fork_cells(other, own) != 0
    if not untried:
        return loss_in(2, ply) if threatened else 0
    if depth > 2:  # the win prover sees much further along threats, for little
        moves = attack(context, own, other, min(3 + depth, 9), 0)
        if moves > 0:
            return win_in(moves, ply)
    narrow = beta - alpha == 1
    if narrow and not threatened and depth <= 3 and beta > -PROVEN:
        standing = evaluate(context, own, other)
        if standing - _FUTILITY * depth >= beta:
            return standing

    bucket = bucket_for(context, own, other)
    scores = move_scores(context, own, other, ply) + weigh_cells(bit(context[KILLERS + ply]), 40)
    known = probe(context, bucket, SCORES, own, other) if depth > _TABLE_DEPTH else 0
    if known:
        score = _shifted(score_of(known), -ply)
        bound = LOWER if score >= beta else UPPER
        if narrow and depth_of(known) >= depth and bound_of(known) & bound:
            return score
        scores = scores + weigh_cells(bit(cell_of(known)), 255)

    best, best_move, tried, floor = -WIN, 0, 0, alpha
    most_moves = 4 + 3 * depth
    while untried:
        move = top_cell(scores, untried)
        untried ^= move
        reduction = _reduction(depth, tried)
        score = _try_move(context, own | move, other, depth, reduction, alpha, beta, ply, tried)
        if context[STOPPED]:
            return 0
        tried += 1
        if score > best:
            best, best_move, alpha = score, move, max(alpha, score)
            if score >= beta:
                context[KILLERS + ply] = first_cell(move)
                update_history(context, ply, move, _HISTORY_PEAK, depth)
                break
        update_history(context, ply, move, 0, 1)
        if tried >= most_moves and best > -PROVEN:
            break

    if depth > _TABLE_DEPTH:
        bound = (LOWER if best > floor else 0) | (UPPER if best < beta else 0)
        word = stored_score(_shifted(best, ply), bound, depth, first_cell(best_move))
        store(context, bucket, SCORES, own, other, word, 2 * depth)
    return best


@inline
def _shifted(score: int, plies: int) -> int:
    """The table counts a win from its own position; the search counts it from the root."""
    return score + plies if score > PROVEN else score - plies if score < -PROVEN else score


@inline
def _quiesce(context: Memory, own: int, other: int, alpha: int, beta: int, ply: int) -> int:
    """Look for a win by threes; else answer a threatened fork; else estimate."""
    if several(three_cells(own, other)):
        moves = _win_by_threes(context, own, other, _FORCING_MOVES)
        if moves:
            return win_in(moves, ply)
    forks = fork_cells(other, own)
    if not forks:
        return evaluate(context, own, other)
    stoppers, counters = fork_stoppers(other, own, forks), three_cells(own, other)
    best = loss_in(2, ply)
    untried = stoppers
    counters &= ~stoppers
    while best < beta:
        if not untried and best < -PROVEN:
            untried, counters = counters, 0
        if not untried:
            break
        move = lowest(untried)
        untried ^= move
        floor = max(alpha, best)
        best = max(best, -search(context, other, own | move, 0, -beta, -floor, ply + 1))
    return best


@kernel
def _win_by_threes(context: Memory, own: int, other: int, most_threes: int) -> int:
    """The moves in a win by threes and then a fork, or 0. Nobody has a three, `own` no fork."""
    assert not winning_cells(own, other) | winning_cells(other, own) | fork_cells(own, other)
    untried = three_cells(own, other)
    while untried:
        move = lowest(untried)
        untried ^= move
        context[NODES] += 1
        attacker = own | move
        defender = other | winning_cells(attacker, other)
        if winning_cells(defender, attacker):
            continue
        if fork_cells(attacker, defender):
            return 3
        # Only a three that makes a new two can lead anywhere.
        if most_threes > 1 and three_cells(attacker, defender) & ~three_cells(own, other):
            moves = _win_by_threes(context, attacker, defender, most_threes - 1)
            if moves:
                return moves + 1
    return 0
