"""An outline of a defence: those facts of its proof that are slow to find. Play finds the others.

It is a list of steps as in docs/proofs.md, but without the replies that are quick. From a position
that fits one of its facts, each move of the attacker has an answer that fits another or is quick.
"""

from ...compiler.bits import byte, several
from ...compiler.dialect import Memory, export, inline, kernel
from ...compiler.memory import address_of
from ..abi.certificate_words import QUICK_NODES, TRIAL_BUCKETS, TRIAL_TABLE, TRIAL_WORDS
from ..abi.context_words import (
    BUCKETS,
    HOPELESS,
    NEXT_POLL,
    NODE_LIMIT,
    NODES,
    STOPPED,
    SYMMETRIES,
    SYMMETRY_COUNT,
    TABLE,
)
from ..abi.draw_words import CACHED_LISTS, HOLDERS, LIST_KEYS
from ..board.symmetry import image_of
from ..llvm.lanes import Lanes
from .draws import find_defence

_STONES, _OPEN, _PAIRS = 1, 2, 3  # the words of a step, after its head


@kernel
def is_quick(
    context: Memory,
    writer: Memory,
    attacker: int,
    defender: int,
    avoided: int,
    spent: int,
    agreed: Lanes,
) -> bool:
    """As `find_defence`, but in few nodes and with nothing remembered, as play may have to."""
    for word in range(TRIAL_TABLE, TRIAL_TABLE + TRIAL_WORDS):
        writer[word] = 0
    for word in range(HOLDERS, LIST_KEYS + 2 * CACHED_LISTS):
        context[word] = 0
    table, buckets, limit = context[TABLE], context[BUCKETS], context[NODE_LIMIT]
    context[TABLE], context[BUCKETS] = address_of(writer, TRIAL_TABLE), TRIAL_BUCKETS
    context[NODE_LIMIT] = min(limit, context[NODES] + writer[QUICK_NODES])
    context[NEXT_POLL] = min(context[NEXT_POLL], context[NODE_LIMIT])
    holds = find_defence(context, attacker, defender, HOPELESS // 2, avoided, spent, agreed)
    context[TABLE], context[BUCKETS], context[NODE_LIMIT] = table, buckets, limit
    if context[STOPPED]:  # if the whole search must stop too, the next node sees that again
        context[STOPPED], context[NEXT_POLL] = 0, context[NODES]
        return False
    return holds


@export
def safe_moves(context: Memory, outline: Memory, words: int, own: int, other: int) -> int:
    """The moves after which the position, or a mirror image of it, fits a fact of the outline."""
    moves = _fitting_moves(outline, words, own, other)
    for images in range(SYMMETRIES, SYMMETRIES + 64 * context[SYMMETRY_COUNT], 64):
        mirrored = _fitting_moves(
            outline, words, image_of(context, images, own), image_of(context, images, other)
        )
        for cell in range(64):
            moves |= (mirrored >> context[images + cell] & 1) << cell
    return moves & ~(own | other)


@kernel
def _fitting_moves(outline: Memory, words: int, own: int, other: int) -> int:
    moves = step = 0
    while step < words:
        end = step + _PAIRS + byte(outline[step], 1)
        needed = outline[step + _STONES] & ~own
        if not (several(needed) or outline[step + _OPEN] & other):
            for word in range(step + _PAIRS, end):
                needed |= _answer_in(outline[word], own, other)
            if not (several(needed) or needed & other):
                moves |= needed or -1
        step = end
    return moves


@inline
def _answer_in(pair: int, own: int, other: int) -> int:
    """The cell that the defender must take. If the attacker has both, it would need both."""
    if pair & own or not pair & other:
        return 0
    return pair & ~other or pair
