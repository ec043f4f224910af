"""Exports of the draw prover's inner kernels, so that tests can reach them."""

from fastsearch.engine.compiler.dialect import Memory, export
from fastsearch.engine.compiler.memory import address_of
from fastsearch.engine.kernel.abi.context_words import BUSY, STOPPED
from fastsearch.engine.kernel.abi.cost_words import ATTACKER_HEAD
from fastsearch.engine.kernel.abi.draw_words import ZONE
from fastsearch.engine.kernel.board.symmetry import distinct_moves
from fastsearch.engine.kernel.llvm.lanes import spread, with_lane
from fastsearch.engine.kernel.provers.answers import start_fork_zone
from fastsearch.engine.kernel.provers.cost import (
    extra_cost,
    model_of,
    position_cost,
    read_position,
    space_of,
)
from fastsearch.engine.kernel.provers.fixed_pairs import spare_cell
from fastsearch.engine.kernel.provers.replies import keep_replies, recall_replies
from fastsearch.engine.kernel.shared.teamwork import call_off, end_watch, is_outrun, watch

STEPS = 1_000_000  # to a doubling


@export
def costs(context: Memory, attacker: int, defender: int, extras: Memory, cells: int) -> int:
    read_position(context, attacker, defender)
    for cell in range(64):
        if cells >> cell & 1:
            extras[cell] = extra_cost(model_of(context), space_of(context), cell, STEPS)
    return position_cost(context, ATTACKER_HEAD, STEPS)


@export
def spare(attacker: int, defender: int) -> int:
    return spare_cell(attacker, defender)


@export
def fork_zone(context: Memory, attacker: int, defender: int) -> int:
    """When the siblings' zones have every cell, and a pair in every four of a row."""
    start_fork_zone(context, attacker, defender, -1, with_lane(spread(0), 0, 0x1111111111111111))
    return context[ZONE]


@export
def distinct(context: Memory, own: int, other: int) -> int:
    return distinct_moves(context, own, other, -1)


@export
def resumed_at(context: Memory, shared: Memory, ended: int) -> int:
    """Inside positions 1 to 5, the one where the search goes on once `ended` has; 0 if none."""
    context[BUSY], context[STOPPED], resumed = address_of(shared, 0), 0, 0
    for position in range(1, 6):
        watch(context, position, 0)
    call_off(context, ended, 0)
    outrun = is_outrun(context)
    for position in range(5, 0, -1):
        resumed += position * int(end_watch(context))
    return -1 if context[STOPPED] or outrun != (resumed != 0) else resumed


@export
def lists_recalled(context: Memory, keep: int) -> int:
    """How many of many positions, each with one board of the first, get the first one's list."""
    if keep:
        keep_replies(context, 0, 0)
    found = int(recall_replies(context, 0, 0))
    for stones in range(1, 100_000):
        found += int(recall_replies(context, stones, 0)) + int(recall_replies(context, 0, stones))
    return found
