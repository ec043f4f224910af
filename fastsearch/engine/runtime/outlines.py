"""Writing and following the outline of a defence, which `kernel/provers/outlines.py` describes."""

from ...core.move import Move, moves_in
from ...core.position import Position
from ..kernel.abi.context_words import HOPELESS
from ..kernel.abi.draw_units import DrawKernel
from .blocks import words_from
from .budget import UNLIMITED, Budget
from .certificates import CertificateWriter
from .workers import Workers, boards

QUICK_REPLY = 2000  # nodes, or about 0.1 ms. An outline leaves out the replies that take no more


def write_outline(
    workers: Workers, position: Position, nodes: int = UNLIMITED, budget: Budget | None = None
) -> bytes | None:
    """Of the defence against the side to move. None if there is none, or the budget ran out."""
    if position.is_over:
        return b""
    parts: list[bytes] = []
    if CertificateWriter(workers, parts.append, QUICK_REPLY).write(position, 0, nodes, budget):
        return b"".join(parts)
    return None


def safe_moves(workers: Workers, outline: bytes, position: Position) -> list[Move]:
    """Those after which the outline defends the side to move."""
    words, find = words_from(outline), workers.unit(DrawKernel).safe_moves
    cells = workers.call_plainly(find, words, len(words), *boards(position))
    return moves_in(cells & position.empty)


def quick_reply(workers: Workers, position: Position, nodes: int, budget: Budget) -> Move | None:
    """A move that is proven not to lose, looked for on this thread alone."""
    prove, limit = workers.unit(DrawKernel).prove_no_loss, HOPELESS - 1
    found = workers.call(prove, *boards(position), limit, nodes=nodes, budget=budget, brief=True)
    if found.result != 0:
        return None
    return position.legal_moves()[0] if found.best is None else found.best
