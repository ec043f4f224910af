"""One proof for all the positions of three stones in which x has the same two.

If o can hold against those two with no stone on the board, it can with its stone anywhere. That
proof costs about as much as the hardest of the positions that it stands for.
"""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial

from ...core.move import Move
from ...core.position import Position
from ...core.values import Limits, Result
from ...system.executor import results_by_key
from ..search.book import Book
from ..search.solver import Solver
from .entries import book_engine
from .inference import Defences, mirror_images

_FEWEST = 3  # positions that must gain from such a proof


def defend_pairs(
    book: Book,
    positions: list[Position],
    defences: Defences,
    executor: Executor | None,
    nodes: int,
    hash_mb: int,
) -> Iterator[list[Position]]:
    """Add to `defences`. Yields the positions of each pair that o can hold against."""
    families: dict[int, list[Position]] = defaultdict(list)
    for position in positions:
        families[min(mirror_images(position.x))].append(position)
    hardest = {}
    for pair, family in families.items():
        entries = [book[position] for position in family]
        if any(entry.value.result is Result.LOSS for entry in entries):
            continue
        if any(entry.leaf and entry.nodes >= nodes for entry in entries):
            continue  # an earlier run has tried this pair, and gone on to its positions
        due = [entry for entry in entries if not entry.moves and entry.nodes < nodes]
        if len(due) >= _FEWEST:
            hardest[pair] = max(entry.difficulty for entry in due)
    tasks = (
        (pair, partial(_safe_move, pair, nodes, hash_mb))
        for pair in sorted(hardest, key=hardest.__getitem__)
    )
    for pair, move in results_by_key(executor, tasks):
        if move is not None:
            defences.add_board(pair, 1 << move)
            yield families[pair]


def _safe_move(pair: int, nodes: int, hash_mb: int) -> Move | None:
    with book_engine(hash_mb).searching(Position(), Limits(nodes=nodes)) as (workers, _):
        solver = Solver(workers, (0, pair))
        solver.advance(weak=True, winning=False)
        return solver.best if solver.proven.cannot_lose else None
