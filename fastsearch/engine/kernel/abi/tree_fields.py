"""The packed words of a tree. A node is a header and two words for each edge:

header  | the network's estimate 32 | complete 1 | edges 7 |
edge    | link 40 | prior 16 | cell 8 |   and   | visits 40 | points 24 |
"""

from ...compiler.dialect import Memory, inline
from .network_words import WHOLE_PRIOR

_COMPLETE = 128
_POINTS = (1 << 24) - 1


@inline
def node_header(estimate: int, complete: bool, edges: int) -> int:
    return estimate << 8 | _COMPLETE * complete | edges


@inline
def estimate_of(tree: Memory, node: int) -> int:
    return tree[node] >> 8


@inline
def is_complete(tree: Memory, node: int) -> bool:
    """Whether it has an edge for every move."""
    return tree[node] & _COMPLETE != 0


@inline
def edge_count(tree: Memory, node: int) -> int:
    return tree[node] & _COMPLETE - 1


@inline
def edges_end(tree: Memory, node: int) -> int:
    return node + 1 + 2 * edge_count(tree, node)


@inline
def edge_word(link: int, prior: int, cell: int) -> int:
    """Of words without a link, the likelier is the greater."""
    return link << 24 | prior << 8 | cell


@inline
def link_of(tree: Memory, edge: int) -> int:
    return tree[edge] >> 24


@inline
def prior_of(tree: Memory, edge: int) -> int:
    return tree[edge] >> 8 & WHOLE_PRIOR


@inline
def cell_of(tree: Memory, edge: int) -> int:
    return tree[edge] & 63


@inline
def tally_word(visits: int, points: int) -> int:
    return visits << 24 | points


@inline
def visits_of(tree: Memory, edge: int) -> int:
    return tree[edge + 1] >> 24


@inline
def points_of(tree: Memory, edge: int) -> int:
    return tree[edge + 1] & _POINTS
