"""The edges of a tree's node: which to visit next, and what they add up to."""

from ...compiler.dialect import Memory, inline, kernel
from ..abi.context_words import BIASES, ROOT_MOVES
from ..abi.network_words import LOST, UNTRIED, WHOLE_POINT, WHOLE_PRIOR, WON
from ..abi.tree_fields import (
    cell_of,
    edge_count,
    edges_end,
    estimate_of,
    is_complete,
    link_of,
    points_of,
    prior_of,
    visits_of,
)
from ..llvm.vectors import square_root

UNTRIED_DISCOUNT = WHOLE_POINT // 10
_EXPLORATION = 0.8 * WHOLE_POINT / WHOLE_PRIOR


@kernel
def chosen_edge(context: Memory, tree: Memory, node: int, at_root: bool) -> int:
    """The best by its points and a bonus for being likely and little tried; 0 if all lose."""
    visits = 1
    for edge in range(node + 1, edges_end(tree, node), 2):
        visits += visits_of(tree, edge)
    bonus, untried = _EXPLORATION * square_root(visits), achievable(tree, node) - UNTRIED_DISCOUNT
    best, best_score = 0, -1e18
    for edge in range(node + 1, edges_end(tree, node), 2):
        link, cell = link_of(tree, edge), cell_of(tree, edge)
        if link == LOST or (at_root and not context[ROOT_MOVES] >> cell & 1):
            continue
        if link == WON:
            return edge
        points = untried if link == UNTRIED else points_of(tree, edge)
        if at_root:
            points += context[BIASES + cell]
        score = points + bonus * prior_of(tree, edge) / (1 + visits_of(tree, edge))
        if score > best_score:
            best, best_score = edge, score
    return best


@inline
def likely_edge(tree: Memory, node: int) -> int:
    """The open edge whose visits lag furthest behind its odds, or 0."""
    best, best_score = 0, -1.0
    for edge in range(node + 1, edges_end(tree, node), 2):
        score = prior_of(tree, edge) / (0.5 + visits_of(tree, edge))
        if score > best_score and not LOST <= link_of(tree, edge) <= WON:
            best, best_score = edge, score
    return best


@inline
def settled(tree: Memory, node: int, fallible: bool) -> int:
    """The result for the side that just moved if the edges decide it, and else the node."""
    best, worst = UNTRIED, WON
    for edge in range(node + 1, edges_end(tree, node), 2):
        link = link_of(tree, edge)
        if link == WON and not fallible:
            return LOST
        best, worst = max(best, link), min(worst, link)
    if (
        is_complete(tree, node)
        and worst >= LOST
        and best <= WON
        and (best == worst or not fallible)
    ):
        return LOST + WON - best
    return node


@kernel
def achievable(tree: Memory, node: int) -> int:
    """The points of a side that chooses: mostly those of its most visited moves."""
    visits, weight, total, refuted = 0, 0.0, 0.0, 0.0
    for edge in range(node + 1, edges_end(tree, node), 2):
        if link_of(tree, edge) == LOST:
            refuted = min(refuted + prior_of(tree, edge) / WHOLE_PRIOR, 1.0)
        else:
            share = visits_of(tree, edge)
            visits, weight = visits + share, weight + share * share
            total += float(share * share) * points_of(tree, edge)
    estimate = estimate_of(tree, node) * (1 - refuted * refuted)
    if not visits:
        return int(estimate)
    if edge_count(tree, node) == 1:
        return int(total / weight)
    return int((estimate + visits * total / weight) / (1 + visits))


@inline
def expected(tree: Memory, node: int) -> int:
    """The points of a fallible side. Its untried moves keep the network's estimate."""
    weight, total = 1, 0
    for edge in range(node + 1, edges_end(tree, node), 2):
        points = points_of(tree, edge) if visits_of(tree, edge) else estimate_of(tree, node)
        weight, total = weight + prior_of(tree, edge), total + prior_of(tree, edge) * points
    return total // weight
