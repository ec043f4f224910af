"""The unit of machine code that only training needs."""

# mypy: disable-error-code="empty-body"

from fastsearch.engine.compiler.unit import Unit, Words


class OpponentKernel(Unit):
    sources = ("bench.training.minimax",)

    def simple_move(self, context: Words, own: int, other: int, plies: int, manner: int) -> int: ...
    def find_hint(self, context: Words, own: int, other: int) -> int: ...
    def read_network(
        self, weights: Words, space: Words, own: int, other: int, hint: int, moves: int
    ) -> None: ...
