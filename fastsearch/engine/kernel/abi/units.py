"""The units of machine code, and the exported kernels of each as Python sees them.

Boards come back as signed words. A kernel that takes a context is called through `Workers`.
"""

# mypy: disable-error-code="empty-body"

from ...compiler.unit import Unit, Words

_KERNEL = __name__.removesuffix(".abi.units")


class BoardKernel(Unit):
    """What the stones show, and plain minimax."""

    sources = f"{_KERNEL}.board.lines", f"{_KERNEL}.board.threats", f"{_KERNEL}.minimax"
    effort = 0.3

    def has_line(self, own: int, other: int) -> int: ...
    def count_open_twos(self, own: int, other: int, gaps: int) -> int: ...
    def find_wins(self, own: int, other: int) -> int: ...
    def find_forced(self, own: int, other: int) -> int: ...
    def find_threes(self, own: int, other: int) -> int: ...
    def find_forks(self, own: int, other: int) -> int: ...
    def find_useful(self, own: int, other: int) -> int: ...
    def find_sensible_moves(self, own: int, other: int) -> int: ...
    def minimax(self, counts: Words, own: int, other: int, plies: int, gaps: int) -> int: ...


class SearchKernel(Unit):
    """Alpha-beta, the bounded win prover that it calls, and strategies."""

    sources = (
        f"{_KERNEL}.board.evaluation",
        f"{_KERNEL}.provers.wins",
        f"{_KERNEL}.provers.win_order",
        f"{_KERNEL}.provers.strategies",
        f"{_KERNEL}.provers.packing",
        f"{_KERNEL}.alphabeta",
    )
    effort = 3

    def static_score(self, context: Words, own: int, other: int) -> int: ...
    def remembered_cell(self, context: Words, own: int, other: int) -> int: ...
    def prove_win(self, context: Words, own: int, other: int, moves: int, breadth: int) -> int: ...
    def prove_loss(self, context: Words, own: int, other: int, moves: int, breadth: int) -> int: ...
    def solve_short(self, context: Words, own: int, other: int, moves: int, exact: int) -> int: ...
    def build_strategy(
        self, context: Words, steps: Words, own: int, other: int, cell: int, moves: int
    ) -> int: ...
    def pack_steps(self, steps: Words, first: int, packed: Words) -> int: ...
    def unpack_steps(self, context: Words, steps: Words, packed: Words, words: int) -> int: ...
    def quickest_step(
        self, context: Words, steps: Words, attacker: int, defender: int, attacking: int
    ) -> int: ...
    def slowest_replies(self, steps: Words, step: int, empty: int) -> int: ...
    def likeliest_defence(self, attacker: int, defender: int, moves: int) -> int: ...
    def search_root(
        self, context: Words, own: int, other: int, depth: int, alpha: int, beta: int, first: int
    ) -> int: ...


class TreeKernel(Unit):
    """The network, its trees and the deep wins, for lines of four without diagonals."""

    sources = (
        f"{_KERNEL}.trees.growth",
        f"{_KERNEL}.trees.turns",
        f"{_KERNEL}.provers.deep_wins",
    )
    effort = 4

    def prove_deep_win(
        self,
        context: Words,
        model: Words,
        steps: Words,
        own: int,
        other: int,
        winning: int,
        moves: int,
        limit: int,
    ) -> int: ...
    def list_style_odds(
        self, context: Words, tree: Words, own: int, other: int, cell: int
    ) -> int: ...
    def grow_trees(
        self, context: Words, trees: Words, number: int, own: int, other: int, visits: int
    ) -> int: ...


ALPHA_BETA_UNITS = BoardKernel, SearchKernel
