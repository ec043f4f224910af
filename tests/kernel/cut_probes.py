"""The bounded prover's cuts, and a brute force that has none of them."""

from fastsearch.engine.compiler.bits import lowest
from fastsearch.engine.compiler.dialect import Memory, export, kernel
from fastsearch.engine.kernel.board.threats import fork_cells, three_cells, winning_cells
from fastsearch.engine.kernel.board.threats import fork_preparers as preparers
from fastsearch.engine.kernel.provers.shortwins import quiet_moves_in_time


@export
def fork_preparers(attacker: int, defender: int) -> int:
    return preparers(attacker, defender)


@export
def quiet_moves_cut(context: Memory, attacker: int, defender: int, moves: int) -> int:
    quiet = ~(attacker | defender | three_cells(attacker, defender))
    return quiet & ~quiet_moves_in_time(context, attacker, defender, moves, quiet)


@export
def first_winning_move(attacker: int, defender: int, moves: int, cells: int) -> int:
    """The first of the `cells` that wins within so many `moves`, or 0."""
    if winning_cells(attacker, defender) & cells or moves == 1:
        return lowest(winning_cells(attacker, defender) & cells)
    if moves == 2 and not winning_cells(attacker, defender) | winning_cells(defender, attacker):
        return lowest(fork_cells(attacker, defender) & cells)
    while cells:
        if _beats_every_reply(attacker | lowest(cells), defender, moves - 1):
            return lowest(cells)
        cells &= cells - 1
    return 0


@kernel
def _beats_every_reply(attacker: int, defender: int, moves: int) -> bool:
    empty = ~(attacker | defender)
    if winning_cells(defender, attacker) or not empty:
        return False
    replies = winning_cells(attacker, defender) or empty
    likely = three_cells(defender, attacker) | fork_cells(attacker, defender)  # only for speed
    while replies:
        reply = lowest(replies & likely or replies)
        replies ^= reply
        if not first_winning_move(attacker, defender | reply, moves, empty ^ reply):
            return False
    return True
