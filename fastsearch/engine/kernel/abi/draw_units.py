"""The unit of the draw prover, as in `units`."""

# mypy: disable-error-code="empty-body"

from ...compiler.unit import Unit, Words

_KERNEL = __name__.removesuffix(".abi.draw_units")


class DrawKernel(Unit):
    """The draw prover, the writer of its proofs, and their outlines."""

    sources = (
        f"{_KERNEL}.provers.pairing",
        f"{_KERNEL}.provers.draws",
        f"{_KERNEL}.provers.long_wins",
        f"{_KERNEL}.provers.certificates",
        f"{_KERNEL}.provers.outlines",
    )
    effort = 4.2

    def pairing_cells(self, context: Words, attacker: int, defender: int) -> int: ...
    def prove_long_win(
        self, context: Words, own: int, other: int, winning: int, moves: int, ruled_out: int
    ) -> int: ...
    def prove_no_win(self, context: Words, own: int, other: int, limit: int) -> int: ...
    def prove_no_loss(self, context: Words, own: int, other: int, limit: int) -> int: ...
    def safe_moves(
        self, context: Words, outline: Words, words: int, own: int, other: int
    ) -> int: ...
    def write_defence(
        self, context: Words, writer: Words, attacker: int, defender: int, slot: int
    ) -> int: ...
