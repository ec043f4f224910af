"""The units of the draw prover and of its proofs' writer, as in `units`."""

# mypy: disable-error-code="empty-body"

from ...compiler.unit import Unit, Words

_KERNEL = __name__.removesuffix(".abi.draw_units")


class DrawKernel(Unit):
    """The draw prover."""

    sources = (
        f"{_KERNEL}.provers.pairing",
        f"{_KERNEL}.provers.draws",
        f"{_KERNEL}.provers.long_wins",
    )
    effort = 2.5

    def pairing_cells(self, context: Words, attacker: int, defender: int) -> int: ...
    def prove_long_win(
        self, context: Words, own: int, other: int, winning: int, moves: int
    ) -> int: ...
    def prove_no_win(self, context: Words, own: int, other: int, limit: int) -> int: ...
    def prove_no_loss(self, context: Words, own: int, other: int, limit: int) -> int: ...


class CertificateKernel(Unit):
    """The writer of draw proofs."""

    sources = (f"{_KERNEL}.provers.certificates",)
    effort = 3

    def write_defence(
        self, context: Words, writer: Words, attacker: int, defender: int, slot: int
    ) -> int: ...
