"""Counting nodes, and stopping at the deadline, the node limit or a flag."""

from ...compiler.dialect import Memory, inline, kernel
from ...compiler.memory import address_of, call_address, load_shared, memory_at
from ..abi.context_words import (
    CLOCK,
    CLOCK_ARGUMENT,
    CLOCK_READING,
    DEADLINE,
    NEXT_POLL,
    NODE_LIMIT,
    NODES,
    STOPPED,
    TEAM_STOP,
    USER_STOP,
)

_NODES_BETWEEN_POLLS = 512


@inline
def must_stop(context: Memory) -> bool:
    """Count a node. After True, every caller returns at once and stores nothing."""
    context[NODES] += 1
    return context[NODES] >= context[NEXT_POLL] and poll(context)


@kernel
def poll(context: Memory) -> bool:
    if (
        context[NODES] >= context[NODE_LIMIT]
        or load_shared(memory_at(context[USER_STOP], 1), 0)
        or load_shared(memory_at(context[TEAM_STOP], 1), 0)
        or _now(context) >= context[DEADLINE]
    ):
        context[STOPPED] = 1
        return True
    context[NEXT_POLL] = min(context[NODES] + _NODES_BETWEEN_POLLS, context[NODE_LIMIT])
    return False


@inline
def begin_allowance(context: Memory, nodes: int) -> int:
    """Stop after so many more nodes. Returns the limit for `end_allowance` to put back."""
    limit = context[NODE_LIMIT]
    context[NODE_LIMIT] = min(limit, context[NODES] + nodes)
    context[NEXT_POLL] = min(context[NEXT_POLL], context[NODE_LIMIT])
    return limit


@inline
def end_allowance(context: Memory, limit: int) -> None:
    """The search goes on. If it had another reason to stop, its next node will find that."""
    context[NODE_LIMIT], context[STOPPED] = limit, 0


@inline
def _now(context: Memory) -> int:
    call_address(context[CLOCK], context[CLOCK_ARGUMENT], address_of(context, CLOCK_READING))
    return context[CLOCK_READING] * 1_000_000_000 + context[CLOCK_READING + 1]
