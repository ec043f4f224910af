"""Wins in three moves, by bit operations alone: most of the win prover's nodes are these."""

from ...compiler.bits import count, first_cell, lowest, several
from ...compiler.dialect import Memory, inline, kernel
from ..abi.context_words import BEST, NODES, NOT_YET
from ..board.threats import (
    double_threat_cells,
    fork_cells,
    fork_preparers,
    fork_stoppers,
    three_cells,
    winning_cells,
)

_FEW = 2  # so many moves are searched sooner than ruled out


@kernel
def attack_in_three(context: Memory, attacker: int, defender: int) -> int:
    """3 with the first move in BEST, or NOT_YET. Nobody has a three, the attacker no fork."""
    assert not winning_cells(attacker, defender) | winning_cells(defender, attacker)
    threes = three_cells(attacker, defender)
    quiet = double_threat_cells(attacker, defender) & ~threes
    threes &= fork_preparers(attacker, defender)
    while threes:
        move = lowest(threes)
        threes ^= move
        context[NODES] += 1
        block = winning_cells(attacker | move, defender)
        if _forks_in_time(attacker | move, defender | block):
            context[BEST] = first_cell(move)
            return 3
    if count(quiet) > _FEW:
        quiet = _despite_counters(context, attacker, defender, 3, quiet)
    while quiet:
        move = lowest(quiet)
        quiet ^= move
        context[NODES] += 1
        if _cannot_stop_forks(attacker | move, defender):
            context[BEST] = first_cell(move)
            return 3
    return NOT_YET


@kernel
def quiet_moves_in_time(
    context: Memory, attacker: int, defender: int, moves: int, quiet: int
) -> int:
    """Those of the `quiet` moves that might still win within `moves`. Nobody has a three.

    The defender can answer a quiet move with a three, and the block costs the attacker a move.
    Unless the quiet move touches that three or makes a three with the block, the order of the two
    does not matter. So one look at the position after the block serves for all of them.
    """
    assert moves >= 3 and not quiet & three_cells(attacker, defender)
    if moves == 3 and not fork_cells(attacker, defender):
        quiet &= double_threat_cells(attacker, defender)
    return _despite_counters(context, attacker, defender, moves, quiet)


@inline
def _despite_counters(context: Memory, attacker: int, defender: int, moves: int, quiet: int) -> int:
    counters = three_cells(defender, attacker)
    while counters and count(quiet) > _FEW:
        counter = lowest(counters)
        counters ^= counter
        context[NODES] += 1
        block = winning_cells(defender | counter, attacker)
        if several(block):
            quiet &= counter | block
        elif not winning_cells(attacker | block, defender | counter):
            involved = quiet & (counter | block | three_cells(attacker | block, defender | counter))
            if moves > 3 and quiet != involved:
                involved |= quiet_moves_in_time(
                    context, attacker | block, defender | counter, moves - 1, quiet ^ involved
                )
            quiet = involved
    return quiet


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
