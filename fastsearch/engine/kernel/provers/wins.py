"""The win prover: can the attacker make a line within so many of its own moves?

The defender always keeps every reply that can matter, so a win is proven at any breadth.
Breadth limits the attacker alone. At 0 it plays only threes and moves that prepare a fork; each
step up allows one quiet move, after the few moves that the evaluation likes best. At FULL_WIDTH
it tries everything, and a failure is a proof too.
"""

from ...compiler.bits import bit, count, first_cell, lowest, several
from ...compiler.dialect import Memory, export, inline, kernel
from ..abi.context_words import (
    BEST,
    BEST_SCORE,
    BUSY,
    CONNECTED,
    FULL_WIDTH,
    MAX_MOVES,
    NEVER,
    NO_CELL,
    NODES,
    NOT_YET,
    OLD_STONES,
    REFUTERS,
    STOPPED,
    WINNERS,
)
from ..abi.variant import K
from ..board.lines import cells_of, lacking, live, potential, touching
from ..board.symmetry import distinct_moves
from ..board.threats import (
    fork_cells,
    fork_stoppers,
    playable_forks,
    sensible_moves,
    three_cells,
    useful_cells,
    winning_cells,
)
from ..llvm.cell_scores import top_cell
from ..shared.ordering import most_promising
from ..shared.stopping import must_stop
from ..shared.table import WINS, bucket_for, near_bucket_for, probe
from ..shared.teamwork import claim, release
from .shortwins import attack_in_three, quiet_moves_in_time
from .win_entries import is_settled, settled_result, store_result, store_win
from .win_order import counterattack_scores, defence_scores, scores_to_win

_SHORT_BREADTHS = 2  # that `solve_short` tries
_SHARED_FROM = 5  # threads split the work only where this many moves are left


@export
def prove_win(context: Memory, own: int, other: int, moves: int, breadth: int) -> int:
    """The side to move attacks. With a win, BEST is its first move."""
    wins = winning_cells(own, other)
    if wins:
        context[BEST] = first_cell(wins)
        return 1
    if moves < 2:
        return NOT_YET
    return attack(context, own, other, min(moves, MAX_MOVES), _within_range(breadth))


@export
def prove_loss(context: Memory, own: int, other: int, moves: int, breadth: int) -> int:
    """The side to move defends. BEST is its longest defence, or NO_CELL if any will do.

    After a failure at FULL_WIDTH, that is a move that holds.
    """
    context[BEST] = first_cell(winning_cells(own, other))
    if context[BEST] != NO_CELL:
        return NEVER
    context[BEST] = first_cell(winning_cells(other, own))
    if several(winning_cells(other, own)):
        return 1
    if moves < 2:
        return NOT_YET
    result = _defend(context, other, own, min(moves, MAX_MOVES), _within_range(breadth))
    if result == NEVER and context[BEST] == NO_CELL:
        context[BEST] = _lowering_potential(other, own)
    return result


@export
def solve_short(context: Memory, own: int, other: int, moves: int, exact: int) -> int:
    """A win or loss at a narrow breadth, and if `exact` its distance, all in one call.

    Even after a stop, BEST_SCORE is the moves proven so far, negative for a loss, and BEST the way.
    """
    length, winning = 0, False
    for attempt in range(2 * _SHORT_BREADTHS):
        winning, breadth = not attempt & 1, attempt >> 1
        length = _prove(context, own, other, winning, moves, breadth)
        if length > 0 or context[STOPPED]:
            break
    best = context[BEST]
    while exact and length > 2:  # a win in one would have come before a win in two
        shorter = _prove(context, own, other, winning, length - 1, FULL_WIDTH)
        if shorter > 0 or not (winning or context[STOPPED]):
            best = context[BEST]
        if shorter <= 0:
            break
        length = shorter
    length = max(length, 0)
    context[BEST], context[BEST_SCORE] = best, length if winning else -length
    return 0


@kernel
def _prove(context: Memory, own: int, other: int, winning: bool, moves: int, breadth: int) -> int:
    if winning:
        return prove_win(context, own, other, moves, breadth)
    return prove_loss(context, own, other, moves, breadth)


@inline
def _is_worth_sifting(attacker: int, defender: int, moves: int) -> bool:
    """With more moves left, counter-threes rule out too few quiet moves.

    On a nearly full board, trying those moves may show that no number of moves would win.
    """
    return moves <= 5 and count(~(attacker | defender)) > 20


@inline
def _within_range(breadth: int) -> int:
    return min(max(breadth, 0), FULL_WIDTH)


@inline
def _lowering_potential(attacker: int, defender: int) -> int:
    """A low potential saves the defender only if it takes the cell that lowers it most."""
    untried, best, least = useful_cells(attacker, defender), 0, 0
    while untried:
        move = lowest(untried)
        untried ^= move
        left = potential(attacker, defender | move)
        if not best or left < least:
            best, least = move, left
    return first_cell(best)


@inline
def attack(context: Memory, attacker: int, defender: int, moves: int, breadth: int) -> int:
    """The attacker moves. It has no winning cell, and at least two moves are allowed."""
    assert not winning_cells(attacker, defender) and moves >= 2
    context[NODES] += 1
    forced = winning_cells(defender, attacker)
    if several(forced):
        return NEVER
    forks = playable_forks(attacker, defender)
    if forks:
        context[BEST] = first_cell(forks)
        return 2
    if moves < 3:
        return NOT_YET
    if forced:
        result = _defend(context, attacker | forced, defender, moves - 1, breadth)
        context[BEST] = first_cell(forced)
        return result + 1 if result > 0 else result
    if moves == 3:
        return attack_in_three(context, attacker, defender)
    if moves == 4 and breadth == FULL_WIDTH and _is_worth_sifting(attacker, defender, moves):
        return _attack_in_four(context, attacker, defender)
    return _choose_attack(context, attacker, defender, moves, breadth)


@inline
def connected_attack(context: Memory, attacker: int, defender: int, moves: int) -> int:
    """As at breadth 0, but each move after the second shares a window with an earlier one."""
    context[OLD_STONES] = attacker
    return attack(context, attacker, defender, moves, CONNECTED)


@kernel
def _attack_in_four(context: Memory, attacker: int, defender: int) -> int:
    """At full width. Most such searches fail, so putting the moves in order would not pay."""
    bucket = near_bucket_for(context, attacker, defender)
    if must_stop(context):
        return NOT_YET
    known = probe(context, bucket, WINS, attacker, defender)
    if is_settled(known, 4, FULL_WIDTH):
        return settled_result(context, known, 4, FULL_WIDTH)
    threes = three_cells(attacker, defender)
    quiet = sensible_moves(attacker, defender) & ~threes
    untried = threes | quiet_moves_in_time(context, attacker, defender, 4, quiet)
    result = NOT_YET
    while untried and not result:
        move = lowest(untried & threes or untried)
        untried ^= move
        outcome = _defend(context, attacker | move, defender, 3, FULL_WIDTH)
        if outcome > 0:
            result, context[BEST] = outcome + 1, first_cell(move)
            # The other provers and the strategies look for it in the usual place.
            store_win(
                context, bucket_for(context, attacker, defender), attacker, defender, result, 0
            )
    store_result(context, bucket, attacker, defender, known, 4, FULL_WIDTH, result, 0)
    return result


@inline
def _attacks_within(context: Memory, attacker: int, defender: int, breadth: int) -> int:
    cells = sensible_moves(attacker, defender)
    if breadth <= 0:
        cells &= three_cells(attacker, defender) | cells_of(lacking(attacker, defender, 3))
    played = attacker & ~context[OLD_STONES]
    if breadth == CONNECTED and several(played) and not fork_cells(defender, attacker):
        cells &= cells_of(live(defender) & touching(played))
    return cells


@kernel
def _choose_attack(context: Memory, attacker: int, defender: int, moves: int, breadth: int) -> int:
    bucket = bucket_for(context, attacker, defender)
    if must_stop(context):
        return NOT_YET
    untried = _attacks_within(context, attacker, defender, breadth)
    if not untried:
        return NEVER
    untried = distinct_moves(context, attacker, defender, untried)
    result = NEVER
    if breadth == FULL_WIDTH and _is_worth_sifting(attacker, defender, moves):
        quiet = untried & ~three_cells(attacker, defender)
        untried &= ~quiet | quiet_moves_in_time(context, attacker, defender, moves, quiet)
        result = NOT_YET
        if not untried:
            return result
    winner = WINNERS + count(attacker ^ defender)
    scores = scores_to_win(context, attacker, defender, bit(context[winner]), breadth)

    known = probe(context, bucket, WINS, attacker, defender)
    if is_settled(known, moves, breadth):
        return settled_result(context, known, moves, breadth)

    favourites = -1
    if 0 < breadth < FULL_WIDTH:
        favourites = most_promising(context, attacker, defender, untried, breadth + 1)
    began = context[NODES]
    sharing, deferred = context[BUSY] != 0 and moves >= _SHARED_FROM, 0
    while untried:
        move = top_cell(scores, untried)
        untried ^= move
        if sharing and not claim(context, attacker | move, defender):
            deferred |= move
        else:
            child_breadth = breadth if move & favourites else 0
            outcome = _defend(context, attacker | move, defender, moves - 1, child_breadth)
            if sharing:
                release(context, attacker | move, defender)
            if context[STOPPED]:
                return NOT_YET
            if outcome > 0:
                result = outcome + 1
                context[BEST] = context[winner] = first_cell(move)
                break
            result = max(result, outcome)
        if not untried:
            untried, deferred, sharing = deferred, 0, False

    store_result(
        context, bucket, attacker, defender, known, moves, breadth, result, context[NODES] - began
    )
    return result


@kernel
def _defend(context: Memory, attacker: int, defender: int, moves: int, breadth: int) -> int:
    """The defender moves. It has no winning cell, and the attacker has at most one."""
    assert not winning_cells(defender, attacker) and not several(winning_cells(attacker, defender))
    context[NODES] += 1
    threat = winning_cells(attacker, defender)
    if threat:
        result = attack(context, attacker, defender | threat, moves, breadth)
        context[BEST] = first_cell(threat)
        return result

    forks = fork_cells(attacker, defender)
    counters = three_cells(defender, attacker)
    if forks:
        untried = fork_stoppers(attacker, defender, forks) | counters
    elif breadth <= 0:
        return NEVER
    else:
        untried = distinct_moves(context, attacker, defender, useful_cells(attacker, defender))
        if potential(attacker, defender) < 1 << K:
            context[BEST] = NO_CELL
            return NEVER
        if breadth < FULL_WIDTH:
            breadth -= 1

    refuter = REFUTERS + count(attacker ^ defender)
    last_refuter = bit(context[refuter]) & untried
    longest, longest_cell = 2, NO_CELL
    if last_refuter and (breadth < FULL_WIDTH or moves <= 3):  # it often saves scoring the replies
        longest = attack(context, attacker, defender | last_refuter, moves, breadth)
        longest_cell = first_cell(last_refuter)
        untried ^= last_refuter
        if longest <= 0:
            context[BEST] = longest_cell
            return longest
    if breadth == FULL_WIDTH:
        scores = counterattack_scores(context, attacker, defender, last_refuter)
    else:
        scores = defence_scores(attacker, defender)
    sharing, deferred = context[BUSY] != 0 and moves >= _SHARED_FROM and not forks, 0
    while untried:
        move = top_cell(scores, untried)
        untried ^= move
        shared = sharing and longest_cell != NO_CELL  # the first reply usually refutes
        if shared and not claim(context, attacker, defender | move):
            deferred |= move
        else:
            result = attack(context, attacker, defender | move, moves, breadth)
            if shared:
                release(context, attacker, defender | move)
            if result <= 0:
                context[BEST] = context[refuter] = first_cell(move)
                return result
            if result > longest or longest_cell == NO_CELL:
                longest, longest_cell = result, first_cell(move)
        if not untried:
            untried, deferred, sharing = deferred, 0, False
    context[BEST] = longest_cell
    return longest
