"""The transposition table that all searches and threads share.

An entry is four words: a header, both bitboards and the stored word. The whole position is the
key, so there are no false hits. The header is a sequence lock, so there are no torn ones:

    | version 24 | age 28 | priority 8 | kind 3 | locked 1 |

An entry may have an extension of two words in its bucket's other entry, which repeats its header.
"""

from ...compiler.bits import shift_down, signed
from ...compiler.dialect import Memory, inline
from ...compiler.memory import load_shared, memory_at, part_of, prefetch, store_shared, swap_if
from ..abi.context_words import (
    AGE,
    BUCKET_BYTES,
    BUCKETS,
    LAST_AGE,
    OLDEST_AGE,
    STOPPED,
    TABLE,
)

# Kinds, in place in the header.
SCORES, WINS, DEFENCES, FAILED_DEFENCES, REPLIES, _EXTENSION, FAILED_ATTACKS = range(2, 16, 2)
_LOCKED, _KIND_AND_LOCK = 1, 15
_NEAR_BUCKETS = 4096
_MIX = signed(0x9E3779B97F4A7C15), signed(0xC2B2AE3D27D4EB4F), signed(0xD6E8FEB86659FD93)


@inline
def position_hash(own: int, other: int) -> int:
    mixed = own * _MIX[0] + (other ^ shift_down(other, 29)) * _MIX[1]
    return (mixed ^ shift_down(mixed, 31)) * _MIX[2]


@inline
def bucket_for(context: Memory, own: int, other: int) -> Memory:
    """The position's two entries, which start on their way into the cache."""
    return _bucket_among(context, context[BUCKETS], own, other)


@inline
def near_bucket_for(context: Memory, own: int, other: int) -> Memory:
    """For results that are not worth a wait for memory: a part of the table that stays cached."""
    return _bucket_among(context, min(context[BUCKETS], _NEAR_BUCKETS), own, other)


@inline
def _bucket_among(context: Memory, buckets: int, own: int, other: int) -> Memory:
    index = shift_down(shift_down(position_hash(own, other), 32) * buckets, 32)
    bucket = memory_at(context[TABLE] + index * BUCKET_BYTES, BUCKET_BYTES // 8)
    prefetch(bucket)
    return bucket


@inline
def probe(context: Memory, bucket: Memory, kind: int, own: int, other: int) -> int:
    """The word stored for this position, or 0."""
    for entry in range(0, 8, 4):
        header = load_shared(bucket, entry)
        if _holds(context, bucket, entry, header, kind, own, other):
            word = load_shared(bucket, entry + 3)
            return word if load_shared(bucket, entry) == header else 0
    return 0


@inline
def store(
    context: Memory, bucket: Memory, kind: int, own: int, other: int, word: int, priority: int
) -> int:
    """Replace the position's own entry, or else the less valuable of the two.

    Returns the new header, or 0 if another thread was writing there.
    """
    assert 0 <= priority < 256 and not context[STOPPED]
    first, second = load_shared(bucket, 0), load_shared(bucket, 4)
    in_second = not _holds(context, bucket, 0, first, kind, own, other) and (
        _holds(context, bucket, 4, second, kind, own, other)
        or _worth(context, second) < _worth(context, first)
    )
    entry, old = (4, second) if in_second else (0, first)
    new = _next_header(old, entry, context[AGE], priority, kind)
    return new if _write(part_of(bucket, entry, 4), old, new, own, other, word) else 0


@inline
def extend_entry(context: Memory, bucket: Memory, header: int, first: int, second: int) -> None:
    """Add two words to the entry just stored with this header, unless they would cost too much."""
    for entry in range(0, 8, 4):
        old = load_shared(bucket, entry)
        if old != header and _worth(context, old) <= _worth(context, header):
            new = _next_header(old, entry, context[AGE], priority_of(header) >> 1, _EXTENSION)
            if load_shared(bucket, entry ^ 4) == header:
                _write(part_of(bucket, entry, 4), old, new, first, second, header)


@inline
def probe_extended(
    context: Memory, bucket: Memory, kind: int, own: int, other: int, target: int
) -> int:
    """As `probe`. If the entry still has its extension, that goes into the context at `target`."""
    for entry in range(0, 8, 4):
        header, rest = load_shared(bucket, entry), entry ^ 4
        if _holds(context, bucket, entry, header, kind, own, other):
            word, tail = load_shared(bucket, entry + 3), load_shared(bucket, rest)
            first, second = load_shared(bucket, rest + 1), load_shared(bucket, rest + 2)
            joined = kind_of(tail) == _EXTENSION and load_shared(bucket, rest + 3) == header
            if load_shared(bucket, entry) != header:
                return 0
            if joined and load_shared(bucket, rest) == tail:
                context[target], context[target + 1] = first, second
            return word
    return 0


@inline
def _write(slot: Memory, old: int, new: int, first: int, second: int, third: int) -> bool:
    if old & _LOCKED or not swap_if(slot, old, old | _LOCKED):
        return False
    store_shared(slot, 1, first)
    store_shared(slot, 2, second)
    store_shared(slot, 3, third)
    store_shared(slot, 0, new)
    return True


@inline
def _next_header(old: int, entry: int, age: int, priority: int, kind: int) -> int:
    # Only the second entry's versions are odd, so that a header tells the two apart.
    version = (old >> 40) + 2 | entry >> 2
    return version << 40 | age << 12 | priority << 4 | kind


@inline
def kind_of(header: int) -> int:
    """A locked entry is of no kind."""
    return header & _KIND_AND_LOCK


@inline
def age_of(header: int) -> int:
    return header >> 12 & LAST_AGE


@inline
def priority_of(header: int) -> int:
    return header >> 4 & 255


@inline
def _holds(
    context: Memory, bucket: Memory, entry: int, header: int, kind: int, own: int, other: int
) -> bool:
    return (
        load_shared(bucket, entry + 1) == own
        and load_shared(bucket, entry + 2) == other
        and kind_of(header) == kind
        and age_of(header) >= context[OLDEST_AGE]
    )


@inline
def _worth(context: Memory, header: int) -> int:
    age = age_of(header)
    if age < context[OLDEST_AGE]:
        return -1
    return priority_of(header) + (256 if age == context[AGE] else 0)
