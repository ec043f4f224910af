"""Best-first trees of the points to expect, guided by the network. Nothing here is a proof.

There is a tree for each kind of opponent. We choose our moves, and so does a sound opponent. A
fallible one's moves are averaged by the network's odds.
"""

from ...compiler.bits import count, first_cell, several
from ...compiler.dialect import Memory, export, inline, kernel
from ...compiler.memory import memory_at, store_shared
from ..abi import network_words as net
from ..abi.context_words import BEST, NEXT_POLL, ROOT_MOVES, SCRATCH, STOPPED, STYLE_ODDS
from ..abi.network_words import DRAWN, LOST, SIGHT, UNTRIED, WHOLE_POINT, WHOLE_PRIOR, WON
from ..abi.tree_fields import (
    cell_of,
    edge_word,
    link_of,
    node_header,
    prior_of,
    tally_word,
    visits_of,
)
from ..board.symmetry import distinct_moves
from ..board.threats import sensible_moves, useful_cells, winning_cells
from ..llvm.vectors import number_at
from ..provers.wins import attack
from ..shared.inference import hinted_length, network_space, odds_of, run_network, win_hint
from ..shared.stopping import must_stop
from .edges import achievable, chosen_edge, expected, likely_edge, settled

_MOST_EDGES, _LEAST_PRIOR = 16, WHOLE_PRIOR // 500
_ROOT_DOUBT = 0.2  # the share of the root's priors that is spread evenly
TURN_VISITS = 4
_NETWORK_COST = 200  # in nodes, for reading the clock as often as other searches do
_LONGEST_VISIT = 64 * (1 + 2 * 64)  # in words added
# The network cannot tell exactly which moves lose, so it overrates their odds. This is how often
# each style allows a win in 2, 3... 8 or more moves, in per cent of those odds.
# `python -m bench.oversights` prints the table.
_OVERSIGHTS = (
    *(100, 100, 100, 94, 61, 100, 86),
    *(8, 56, 63, 94, 63, 69, 90),
    *(4, 23, 72, 53, 49, 100, 81),
    *(2, 2, 1, 1, 1, 4, 18),
)


@export
def list_style_odds(context: Memory, tree: Memory, own: int, other: int, cell: int) -> int:
    """Put each style's odds of playing the cell in STYLE_ODDS. 0 if the move tells us nothing."""
    moves = useful_cells(own, other)
    if winning_cells(own, other) or winning_cells(other, own) or not moves >> cell & 1:
        return 0
    hint = threat_win(context, own, other)
    if hinted_length(hint) == 2:
        return 0
    run_network(_network_of(tree), network_space(context), own, other, hint, moves)
    for style in range(net.STYLES):
        context[STYLE_ODDS + style] = int(
            WHOLE_PRIOR * odds_of(network_space(context), cell, net.AS_STYLE + style)
        )
    return net.STYLES


@kernel
def threat_win(context: Memory, own: int, other: int) -> int:
    """The network's hint: a short win by threats, or 0."""
    length = attack(context, own, other, net.HINTED_WIN, 0)
    return win_hint(length, context[BEST]) if length > 0 else 0


@inline
def _network_of(tree: Memory) -> Memory:
    return memory_at(tree[net.NETWORK], net.WEIGHT_VECTORS * net.VECTOR_BYTES // 8)


@inline
def _head(tree: Memory, ply: int) -> int:
    opponent = tree[net.OPPONENT]
    return opponent + net.STYLES if ply & 1 and opponent != net.SOUND else opponent


@kernel
def take_turn(context: Memory, tree: Memory, own: int, other: int) -> bool:
    """Add TURN_VISITS visits, with BIASES on the root's moves. False if the tree cannot grow."""
    if not tree[net.TURNS]:
        moves = distinct_moves(context, own, other, context[ROOT_MOVES])
        tree[net.ROOT] = edge_word(_new_node(context, tree, own, other, 0, moves, 0), 0, 0)
    store_shared(tree, net.TURNS, tree[net.TURNS] + 1)
    for _ in range(TURN_VISITS):
        edge = chosen_edge(context, tree, link_of(tree, net.ROOT), True)
        if (
            not edge
            or link_of(tree, edge) == WON
            or tree[net.FREE] + _LONGEST_VISIT > tree[net.END]
        ):
            return False
        if not context[STOPPED]:
            _visit(context, tree, edge, other, own | 1 << cell_of(tree, edge), 1)
    return tree[net.TURNS] < tree[net.END] // 32  # a visit to a drawn end adds no node


@kernel
def _visit(context: Memory, tree: Memory, edge: int, own: int, other: int, ply: int) -> None:
    """Add one position below the edge that led to this one, and update the edge."""
    node, fallible = link_of(tree, edge), _head(tree, ply) >= net.AS_STYLE
    fresh = node == UNTRIED
    if fresh:
        node = _examine(context, tree, own, other, ply)
        if context[STOPPED]:
            return
    if node > WON and (not fresh or winning_cells(other, own)):
        child = likely_edge(tree, node) if fallible else chosen_edge(context, tree, node, False)
        if child and link_of(tree, child) != WON:
            _visit(context, tree, child, other, own | 1 << cell_of(tree, child), ply + 1)
        node = settled(tree, node, fallible)
        tree[net.WIN_LENGTH] += 1 - (ply & 1)
    prior, points = prior_of(tree, edge), (node - LOST) * WHOLE_POINT // 2
    if node > WON:
        points = WHOLE_POINT - (expected(tree, node) if fallible else achievable(tree, node))
    elif node == LOST and _head(tree, ply - 1) >= net.AS_STYLE:
        prior = (
            prior * _oversight(tree[net.OPPONENT] - net.AGAINST_STYLE, tree[net.WIN_LENGTH]) // 100
        )
    tree[edge] = edge_word(node, prior, cell_of(tree, edge))
    tree[edge + 1] = tally_word(visits_of(tree, edge) + 1, points)


@inline
def _oversight(style: int, length: int) -> int:
    assert 0 <= style < net.STYLES and length >= 2
    index = style * SIGHT + min(length - 2, SIGHT - 1)
    return _OVERSIGHTS[min(max(index, 0), net.STYLES * SIGHT - 1)]  # or it might raise


@inline
def _examine(context: Memory, tree: Memory, own: int, other: int, ply: int) -> int:
    """A new node, or the result for the side that just moved. The mover has no three."""
    assert not winning_cells(own, other)
    tree[net.WIN_LENGTH] = 2
    block, fallible = winning_cells(other, own), _head(tree, ply) >= net.AS_STYLE
    if must_stop(context) or several(block):
        return WON
    if block:
        context[SCRATCH] = edge_word(UNTRIED, WHOLE_PRIOR, first_cell(block))
        return _add_node(context, tree, WHOLE_POINT // 2, True, 1)
    if fallible and tree[net.GAMBLING]:
        hint = threat_win(context, own, other)
        if hint and _is_foreseen(context, tree, own, other, hinted_length(hint)):
            return LOST
    else:
        longest = SIGHT if _head(tree, ply - 1) >= net.AS_STYLE else net.HINTED_WIN
        hint, length = 0, attack(context, own, other, longest, 0)
        if length > 0:
            tree[net.WIN_LENGTH] = length
            return LOST
    if not useful_cells(own, other):
        return DRAWN
    moves = useful_cells(own, other) if fallible else sensible_moves(own, other)
    return _new_node(context, tree, own, other, hint, moves, ply) if moves else WON


@inline
def _is_foreseen(context: Memory, tree: Memory, own: int, other: int, length: int) -> bool:
    """The win that was found first need not be the shortest."""
    foresight = tree[net.FORESIGHT]
    return length <= foresight or attack(context, own, other, foresight, 0) > 0


@kernel
def _new_node(
    context: Memory, tree: Memory, own: int, other: int, hint: int, moves: int, ply: int
) -> int:
    """Its edges are the likeliest moves, in order. The root has them all."""
    run_network(_network_of(tree), network_space(context), own, other, hint, moves)
    context[NEXT_POLL] -= _NETWORK_COST
    head, listed, rest = _head(tree, ply), SCRATCH, moves
    while rest:
        cell = first_cell(rest)
        rest &= rest - 1
        odds = odds_of(network_space(context), cell, head)
        if ply == 0:
            odds += _ROOT_DOUBT * (1 / count(moves) - odds)
        prior = int(WHOLE_PRIOR * odds)
        if prior >= _LEAST_PRIOR or count(moves) <= _MOST_EDGES:
            word, place = edge_word(UNTRIED, prior, cell), listed
            while place > SCRATCH and context[place - 1] < word:
                context[place] = context[place - 1]
                place -= 1
            context[place], listed = word, listed + 1
    edges = min(listed - SCRATCH, _MOST_EDGES if ply else 64)
    estimate = int(WHOLE_POINT * number_at(network_space(context), net.POINTS, head))
    return _add_node(context, tree, estimate, edges == count(moves), edges)


@kernel
def _add_node(context: Memory, tree: Memory, estimate: int, complete: bool, edges: int) -> int:
    """The edges' first words are in SCRATCH."""
    node = tree[net.FREE]
    tree[node], tree[net.FREE] = node_header(estimate, complete, edges), node + 1 + 2 * edges
    for index in range(edges):
        tree[node + 1 + 2 * index], tree[node + 2 + 2 * index] = context[SCRATCH + index], 0
    return node
