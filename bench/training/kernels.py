"""The units of machine code that only training needs."""

# mypy: disable-error-code="empty-body"

from fastsearch.compiler.unit import Unit, Words


class OpponentKernel(Unit):
    sources = ("bench.training.minimax",)

    def simple_move(self, context: Words, own: int, other: int, plies: int, manner: int) -> int: ...
    def find_useful(self, own: int, other: int) -> int: ...
    def find_hint(self, context: Words, own: int, other: int) -> int: ...


class GradientKernel(Unit):
    sources = ("bench.training.gradient",)

    def add_gradients(self, model: Words, space: Words, samples: Words, number: int) -> None: ...
