"""Deep wins, by a recursive best-first search that the network guides.

An attack's difficulty is the network's doubt of a win at the end of its hardest line, plus a cost
for each move on the way. The search follows the easiest attack, and leaves it when it passes
`limit`, set by the next best. The win prover's connected attacks finish every line.

The defender keeps every reply that can matter, so a win is proven, though it need not be the
shortest. A failure proves nothing. Results are a difficulty, or minus the winner's moves.
"""

from ...compiler.bits import bit_length, count, first_cell, several
from ...compiler.dialect import Memory, export, inline, kernel
from ..abi import network_words as net
from ..abi.context_words import (
    BEST,
    BUSY,
    DOUBLING,
    HOPELESS,
    NO_CELL,
    NODES,
    STOPPED,
)
from ..board.symmetry import distinct_moves
from ..board.threats import sensible_moves, useful_cells, winning_cells
from ..llvm.vectors import number_at
from ..shared.inference import network_space, odds_of, run_network
from ..shared.stopping import must_stop
from ..shared.table import DEFENCES, FAILED_ATTACKS, WINS, bucket_for, probe, store
from ..shared.teamwork import claim, release
from .best_first import (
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
from .wins import attack, connected_attack, known_win, store_win

_SIGHT = 8  # the longest win left to the narrow search
_NODES_AS_LONG = 500  # as a run of the network
_DOUBT_FLOOR = 0.08  # odds of a win that even a drawn-looking position keeps, for each point
# Difficulty for a move, for twice the replies to it, and for half the odds of being played.
_MOVE_COST, _REPLIES_COST, _SURPRISE_COST = 8, 4, 18
_PATIENCE = 16  # how far an attack may fall behind the next best before that one has its turn
_DETOUR = 12  # how much harder an attack may be, for a thread that finds the easiest taken


@export
def prove_deep_win(context: Memory, network: Memory, own: int, other: int, limit: int) -> int:
    """The side to move attacks. With a win, BEST is its first move."""
    if winning_cells(own, other):
        context[BEST] = first_cell(winning_cells(own, other))
        return -1
    return _attack(context, network, own, other, min(limit, HOPELESS - 1))


@export
def prove_deep_loss(context: Memory, network: Memory, own: int, other: int, limit: int) -> int:
    """The side to move defends. With a loss, BEST is a long defence, or NO_CELL if any will do."""
    if winning_cells(own, other):
        return HOPELESS
    return _defend(context, network, other, own, min(limit, HOPELESS - 1))


@inline
def _halvings(share: float) -> float:
    """Roughly -log2, of a number from 0 to 1."""
    scaled = int(min(max(share, 0.0), 1.0) * (1 << 20)) + 1
    return 22 - bit_length(scaled) - scaled / (1 << bit_length(scaled) - 1)


@kernel
def _list_moves(context: Memory, network: Memory, own: int, other: int, moves: int) -> float:
    """Make each move a candidate, by how unlikely it is. Returns the mover's expected points."""
    space, end = network_space(context), first_candidate(own, other)
    run_network(network, space, own, other, 0, moves, 0)
    context[NODES] += _NODES_AS_LONG
    while moves:
        cell = first_cell(moves)
        moves &= moves - 1
        surprise = int(_SURPRISE_COST * _halvings(odds_of(space, cell, net.SOUND)))
        context[end], end = candidate(surprise + 1, cell), end + 1
    return number_at(space, net.POINTS, net.SOUND)


@inline
def _doubt(points: float) -> int:
    """The difficulty of winning a position where the attacker expects these points."""
    return int(DOUBLING * _halvings(max(2 * points - 1, 0.0) + _DOUBT_FLOOR * points)) + 1


@inline
def _after_cost(result: int, cost: int) -> int:
    return min(result + cost, HOPELESS) if result > 0 else result


@kernel
def _attack(context: Memory, network: Memory, attacker: int, defender: int, limit: int) -> int:
    """The attacker, who has no winning cell, moves."""
    assert not winning_cells(attacker, defender)
    bucket, forced = bucket_for(context, attacker, defender), winning_cells(defender, attacker)
    if (
        must_stop(context)
        or several(forced)
        or probe(context, bucket, DEFENCES, attacker, defender)
    ):
        return HOPELESS
    length = known_win(context, probe(context, bucket, WINS, attacker, defender))
    known = probe(context, bucket, FAILED_ATTACKS, attacker, defender)
    began = context[NODES] - work_in(known)
    if not (length or known):
        length = connected_attack(context, attacker, defender, _SIGHT)
    if length > 0:
        return -length
    if difficulty_in(known) > max(limit, 0):
        return difficulty_in(known)
    if forced:
        result = _defend(context, network, attacker | forced, defender, limit)
        context[BEST] = first_cell(forced)
    else:
        result = _try_easiest_first(context, network, attacker, defender, limit)
    if context[STOPPED]:
        return HOPELESS
    work = context[NODES] - began
    if result > 0:
        word = failure(result, NO_CELL, work)
        store(context, bucket, FAILED_ATTACKS, attacker, defender, word, bit_length(work))
        return result
    store_win(context, bucket, attacker, defender, 1 - result, work)
    return result - 1


@inline
def _try_easiest_first(
    context: Memory, network: Memory, attacker: int, defender: int, limit: int
) -> int:
    """The result after the attacker's best move."""
    moves = distinct_moves(context, attacker, defender, sensible_moves(attacker, defender))
    if not moves:
        return HOPELESS
    doubt = _doubt(_list_moves(context, network, attacker, defender, moves))
    start = first_candidate(attacker, defender)
    end = start + count(moves)
    for index in range(start, end):
        context[index] += candidate(doubt, 0)
    while not context[STOPPED]:
        index, second = start, difficulty_of(bring_forward(context, start, end))
        if difficulty_of(context[start]) > limit:
            return difficulty_of(context[start])
        sharing = context[BUSY] != 0
        if sharing and not claim(context, attacker | 1 << cell_of(context[start]), defender):
            sharing = False
            if second <= min(limit, difficulty_of(context[start]) + _DETOUR):
                index = start + 1
                bring_forward(context, index, end)
        cell, patience = cell_of(context[index]), min(limit, second + _PATIENCE)
        result = _defend(context, network, attacker | 1 << cell, defender, patience)
        if sharing:
            release(context, attacker | 1 << cell, defender)
        if result < 0:
            context[BEST] = cell
            return result
        context[index] = candidate(result, cell)
    return HOPELESS


@kernel
def _defend(context: Memory, network: Memory, attacker: int, defender: int, limit: int) -> int:
    """The defender, who has no winning cell, moves."""
    assert not winning_cells(defender, attacker)
    threats = winning_cells(attacker, defender)
    if threats:
        result = -1
        if not several(threats):
            result = _attack(context, network, attacker, defender | threats, limit - _MOVE_COST)
        context[BEST] = first_cell(threats)
        return _after_cost(result, _MOVE_COST)
    # Inverted boards are no position, so the key is never that of an attacker's turn.
    bucket = bucket_for(context, ~attacker, ~defender)
    known = probe(context, bucket, FAILED_ATTACKS, ~attacker, ~defender)
    if difficulty_in(known) > max(limit, 0):
        return difficulty_in(known)
    began = context[NODES] - work_in(known)
    if not known and attack(context, defender, attacker, net.HINTED_WIN, 0) > 0:
        return HOPELESS
    moves = distinct_moves(context, attacker, defender, sensible_moves(defender, attacker))
    context[BEST] = NO_CELL
    if not moves:  # no stone stops the forks, or none matters any more
        return -2 if useful_cells(attacker, defender) else HOPELESS
    cost = _MOVE_COST + int(_REPLIES_COST * _halvings(1 / count(moves)))
    result = _doubt(1 - _list_moves(context, network, defender, attacker, moves))
    if result <= limit - cost:
        first = cell_in(known) if known else NO_CELL
        result = _beat_every_reply(context, network, attacker, defender, limit - cost, moves, first)
    result = _after_cost(result, cost)
    if result > 0 and not context[STOPPED]:
        work = context[NODES] - began
        word = failure(result, context[BEST], work)
        store(context, bucket, FAILED_ATTACKS, ~attacker, ~defender, word, bit_length(work))
    return result


@inline
def _beat_every_reply(
    context: Memory,
    network: Memory,
    attacker: int,
    defender: int,
    limit: int,
    moves: int,
    first: int,
) -> int:
    """The `first` cell, and then the likeliest. BEST is the reply that holds out longest."""
    start = first_candidate(attacker, defender)
    end, longest, longest_cell, deferred = start + count(moves), -2, NO_CELL, 0
    for index in range(start, end):
        if cell_of(context[index]) == first:
            context[index] = candidate(0, first)
    while start < end:
        bring_forward(context, start, end)
        cell = cell_of(context[start])
        # The first reply usually holds, so threads share only the others.
        sharing = context[BUSY] != 0 and longest_cell != NO_CELL and not deferred >> cell & 1
        if sharing and not claim(context, attacker, defender | 1 << cell):
            deferred, context[start] = deferred | 1 << cell, candidate(HOPELESS, cell)
            continue
        result = _attack(context, network, attacker, defender | 1 << cell, limit)
        if sharing:
            release(context, attacker, defender | 1 << cell)
        if result > 0:
            context[BEST] = cell
            return result
        if result < longest or longest_cell == NO_CELL:
            longest, longest_cell = min(result, longest), cell
        start += 1
    context[BEST] = longest_cell
    return longest
