"""Wins in three moves, by bit operations alone: most of the win prover's nodes are these."""

from ...compiler.bits import first_cell, lowest, several
from ...compiler.dialect import Memory, inline, kernel
from ..abi.context_words import BEST, NODES, NOT_YET
from ..board.threats import (
    double_threat_cells,
    fork_cells,
    fork_stoppers,
    three_cells,
    winning_cells,
)


@kernel
def attack_in_three(context: Memory, attacker: int, defender: int) -> int:
    """3 with the first move in BEST, or NOT_YET. Nobody has a three, the attacker no fork."""
    assert not winning_cells(attacker, defender) | winning_cells(defender, attacker)
    threes = three_cells(attacker, defender)
    quiet = double_threat_cells(attacker, defender) & ~threes
    while threes:
        move = lowest(threes)
        threes ^= move
        context[NODES] += 1
        block = winning_cells(attacker | move, defender)
        if _forks_in_time(attacker | move, defender | block):
            context[BEST] = first_cell(move)
            return 3
    while quiet:
        move = lowest(quiet)
        quiet ^= move
        context[NODES] += 1
        if _cannot_stop_forks(attacker | move, defender):
            context[BEST] = first_cell(move)
            return 3
    return NOT_YET


@inline
def _forks_in_time(attacker: int, defender: int) -> bool:
    forks = fork_cells(attacker, defender)
    if not forks:
        return False
    forced = winning_cells(defender, attacker)
    return not forced or (forks & forced != 0 and not several(forced))


@inline
def _cannot_stop_forks(attacker: int, defender: int) -> bool:
    forks = fork_cells(attacker, defender)
    if not several(forks) or fork_stoppers(attacker, defender, forks):
        return False
    counters = three_cells(defender, attacker)
    while counters:
        if not _forks_in_time(attacker, defender | lowest(counters)):
            return False
        counters &= counters - 1
    return True
