"""Sharing visits among the trees, and the trees among threads.

A tree has one thread at a time. Nobody waits for a late one, so each call names the generation
that it is for, and the first thread to hold a tree for a new generation empties it.
"""

from ...compiler.dialect import Memory, export, inline, kernel
from ...compiler.memory import load_shared, memory_at, part_of, store_shared, swap_if
from ..abi import network_words as net
from ..abi.context_words import BIASES, STOPPED
from ..abi.tree_fields import cell_of, edges_end, link_of, points_of, visits_of
from ..llvm.vectors import square_root
from ..shared.stopping import poll
from .edges import UNTRIED_DISCOUNT, achievable
from .growth import TURN_VISITS, take_turn

_ALL_SPENT, _ALL_TAKEN = -1, -2


@export
def grow_trees(
    context: Memory, trees: Memory, number: int, own: int, other: int, visits: int
) -> int:
    """Add visits under ROOT_MOVES, useful cells. 0 once no more can be added. Nobody has a three.

    `trees` holds an address and a generation for each. They get visits by their shares, and each
    favours the moves that the others like, so that all go for the best move overall.
    """
    spent = 0  # a bit for each tree that cannot grow
    while visits > 0:
        index = _neediest(trees, number, spent)
        if index == _ALL_SPENT or context[STOPPED]:
            return 0
        if index == _ALL_TAKEN:
            poll(context)
            continue
        tree, generation = _tree_at(trees, index), trees[2 * index + 1]
        if not swap_if(part_of(tree, net.TAKEN, 1), 0, 1):
            continue
        grew = load_shared(tree, net.GENERATION) == generation
        if grew:
            if tree[net.GROWN_FOR] != generation:
                tree[net.TURNS], tree[net.ROOT], tree[net.FREE] = 0, 0, net.FIRST_NODE
                store_shared(tree, net.GROWN_FOR, generation)
            _bias_by_others(context, trees, number, index)
            grew = take_turn(context, tree, own, other)
        store_shared(tree, net.TAKEN, 0)
        spent, visits = spent | int(not grew) << index, visits - TURN_VISITS
    return 1


@inline
def _tree_at(trees: Memory, index: int) -> Memory:
    address = trees[2 * index]
    return memory_at(address, memory_at(address, net.FIRST_NODE)[net.END])


@inline
def _turns_of(trees: Memory, index: int) -> int:
    tree = _tree_at(trees, index)
    current = load_shared(tree, net.GROWN_FOR) == trees[2 * index + 1]
    return load_shared(tree, net.TURNS) if current else 0


@inline
def _neediest(trees: Memory, number: int, spent: int) -> int:
    chosen, least = _ALL_SPENT if spent == (1 << number) - 1 else _ALL_TAKEN, 1e18
    for index in range(number):
        tree = _tree_at(trees, index)
        cost = _turns_of(trees, index) / square_root(tree[net.SHARE])
        if cost < least and not (spent >> index & 1 or load_shared(tree, net.TAKEN)):
            chosen, least = index, cost
    return chosen


@kernel
def _bias_by_others(context: Memory, trees: Memory, number: int, chosen: int) -> None:
    """A move that another tree has not tried counts there as a little below its best."""
    for cell in range(64):
        context[BIASES + cell] = 0
    for index in range(number):
        tree = _tree_at(trees, index)
        node = link_of(tree, net.ROOT) if index != chosen and _turns_of(trees, index) else 0
        if node:
            weight = tree[net.SHARE] / _tree_at(trees, chosen)[net.SHARE]
            usual = achievable(tree, node) - UNTRIED_DISCOUNT // 2
            for edge in range(node + 1, edges_end(tree, node), 2):
                if visits_of(tree, edge):
                    bias = int(weight * (points_of(tree, edge) - usual))
                    context[BIASES + cell_of(tree, edge)] += bias
