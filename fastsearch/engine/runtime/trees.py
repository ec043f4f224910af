"""The memory of a tree that `kernel.trees` grows, and what its root says."""

from typing import NamedTuple

from ...core.move import Move
from ..kernel.abi import network_words as net
from ..kernel.abi import tree_fields as field
from .blocks import Block

_TREE_BYTES = 12 << 20  # about 50,000 visits; pages are touched only as it grows
# Searchers of 7 and of 9 plies are deeper than any that the network has met. They are taken to play
# as its plain searchers of 4 to 6 plies do, but to see every win by threats in 4 or in 5 moves.
SEARCHING_STYLE, DEEP_FORESIGHTS = 1, (4, 5)


class Edge(NamedTuple):
    """A move at the root. `points` are the mover's, and `settled` ones will not change."""

    prior: float
    visits: int
    points: float
    settled: bool


class Tree:
    """Against the opponent of one of the network's heads. It is used again for each move.

    That opponent never misses a win by threats of up to `foresight` moves.
    """

    def __init__(
        self, network: Block, opponent: int, size: int = _TREE_BYTES, foresight: int = 2
    ) -> None:
        self._block, self._network = Block(size), network
        self.address, self.memory = self._block.address, self._block.for_kernel
        words = self._block.words
        words[net.NETWORK], words[net.OPPONENT] = network.address, opponent
        words[net.END], words[net.FORESIGHT] = size // 8, foresight

    def clear(self, share: float, gambling: bool) -> None:
        """Start again, with this share in the points of a move."""
        words = self._block.words
        words[net.SHARE], words[net.GAMBLING] = max(round(1000 * share), 1), gambling
        words[net.GENERATION] += 1

    @property
    def generation(self) -> int:
        return self._block.words[net.GENERATION]

    def edges(self, untried: bool = False) -> dict[Move, Edge]:
        """Of moves that mirror one another, the root has one."""
        words = self._block.words
        node = field.link_of(words, net.ROOT) if words[net.GROWN_FOR] == self.generation else 0
        return {
            Move(field.cell_of(words, edge)): Edge(
                field.prior_of(words, edge) / net.WHOLE_PRIOR,
                field.visits_of(words, edge),
                field.points_of(words, edge) / net.WHOLE_POINT,
                net.LOST <= field.link_of(words, edge) <= net.WON,
            )
            for edge in (range(node + 1, field.edges_end(words, node), 2) if node else ())
            if untried or field.visits_of(words, edge)
        }


def plant_trees(network: Block, size: int = _TREE_BYTES) -> list[Tree]:
    """By head: against a sound opponent and each fallible style. Then against deep searchers."""
    trees = [Tree(network, opponent, size) for opponent in range(net.AS_STYLE)]
    head = net.AGAINST_STYLE + SEARCHING_STYLE
    return trees + [Tree(network, head, size, foresight) for foresight in DEEP_FORESIGHTS]
