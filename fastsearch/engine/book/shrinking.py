"""Making a stored strategy smaller, so that it takes little room and no time to unpack.

One that comes from the draw prover's failure wins slowly everywhere. The search for deep wins does
better in most of its positions, and the old strategy leads it through the others.
"""

from dataclasses import replace

from ...core.move import Move
from ...core.position import Position
from ...core.values import Value
from ..kernel.abi.context_words import ANY_LENGTH
from ..runtime.budget import UNLIMITED
from ..runtime.strategies import Strategy
from ..runtime.workers import Workers, boards
from ..search.book import Entry
from .entries import book_engine

SMALL_ENOUGH = 30_000  # characters
_DEEP_NODES = 200_000  # more gives no smaller strategies


def shrink_entry(position: Position, entry: Entry, hash_mb: int) -> Entry | None:
    """None if no smaller strategy is found that wins as soon."""
    engine, best = book_engine(hash_mb), entry.moves[0] if entry.cannot_lose else None
    engine.new_game()
    with engine.searching(position) as (workers, _):
        found = _rebuild(workers, entry.packed_strategy(), boards(position), best)
    if not found or found.moves > (entry.value.moves or 0):
        return None
    value = entry.value if entry.value.exact else Value(entry.value.result, found.moves)
    smaller = replace(entry, value=value, checked=False).with_strategy(found.packed)
    return smaller if len(smaller.strategy) < 0.9 * len(entry.strategy) else None


def _rebuild(
    workers: Workers, old: bytes, stones: tuple[int, int], best: Move | None
) -> Strategy | None:
    strategies = workers.strategies
    while not (strategy := strategies.build(*stones, best, ANY_LENGTH, UNLIMITED)):
        if not (won := strategies.unknown_win()):
            return None
        attack = workers.prove_deeply(*won, True, nodes=_DEEP_NODES)
        way = (attack and attack.strategy) or strategies.follow(old, *won, True)
        if not (way and _rebuild(workers, old, won, way.best)):
            return None
    return strategy
