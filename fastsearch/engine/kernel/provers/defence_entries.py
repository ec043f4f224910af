"""The draw prover's entries in the table: a zone with its pairs."""

from ...compiler.dialect import Memory, inline
from ..abi.draw_words import PAIRS, ZONE
from ..llvm.lanes import spread
from ..shared.table import DEFENCES, extend_entry, probe_extended, store
from .zones import keep_zone


@inline
def store_zone(context: Memory, bucket: Memory, attacker: int, defender: int, effort: int) -> None:
    """There is room for the pairs in rows and columns. Any others become plain cells."""
    header = store(context, bucket, DEFENCES, attacker, defender, context[ZONE], effort)
    if header and context[PAIRS] | context[PAIRS + 1]:
        extend_entry(context, bucket, header, context[PAIRS], context[PAIRS + 1])


@inline
def recall_zone(context: Memory, bucket: Memory, attacker: int, defender: int) -> bool:
    keep_zone(context, 0, spread(0))
    context[ZONE] = probe_extended(context, bucket, DEFENCES, attacker, defender, PAIRS)
    return context[ZONE] != 0
