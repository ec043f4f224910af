"""A classic player's search, move by move, for a student to compare with their own."""

# mypy: disable-error-code="empty-body"

from dataclasses import dataclass
from math import perm

from ..core.errors import FastsearchError
from ..core.move import Move
from ..core.position import Position
from ..engine.compiler.unit import Unit, Words
from ..engine.kernel.loader import load_unit
from ..engine.runtime.blocks import words_of
from ..engine.runtime.workers import boards
from .minimax import minimax
from .textbook import WIN

MOST_LINES = 5_000_000_000


class PruningKernel(Unit):
    sources = ("fastsearch.engine.kernel.pruning",)
    effort = 0.2

    def pruned_minimax(
        self, visited: Words, own: int, other: int, plies: int, gaps: int, alpha: int, beta: int
    ) -> int: ...


@dataclass(frozen=True)
class TracedMove:
    """A move's score for the side that makes it, and the line that ends at that score.

    `nodes` are those visited from the move on. `pruned_nodes` are its part of one alpha-beta
    search of the position, which tries moves by row and then column.
    """

    score: int
    line: tuple[Move, ...]
    nodes: int
    pruned_nodes: int


def trace_minimax(position: Position, plies: int, gaps: bool = False) -> dict[Move, TracedMove]:
    """Every legal move, best first."""
    position.require_unfinished()
    empty = position.empty.bit_count()
    if perm(empty, min(plies, empty)) > MOST_LINES or not 1 <= plies <= 64:
        most = max(depth for depth in range(65) if perm(empty, min(depth, empty)) <= MOST_LINES)
        raise FastsearchError(
            f"the depth runs from 1 to {most} here, not {plies}: "
            f"plain minimax follows at most {MOST_LINES:,} lines"
        )
    search, prune = minimax(position, plies, gaps), load_unit(PruningKernel, position.rules)
    own, other = boards(position)
    traced, alpha = {}, -2 * WIN
    for move, score in search.scores.items():
        visited = words_of([0])
        prune.pruned_minimax(visited, other, own | 1 << move, plies - 1, gaps, -2 * WIN, -alpha)
        alpha = max(alpha, score)
        line = move, *_best_line(position.play(move), plies - 1, gaps)
        traced[move] = TracedMove(score, line, search.visited_after[move], visited[0])
    return dict(sorted(traced.items(), key=lambda item: -item[1].score))


def _best_line(position: Position, plies: int, gaps: bool) -> list[Move]:
    """Of tied moves, it takes the first."""
    if position.is_over or not plies:
        return []
    scores = minimax(position, plies, gaps).scores
    best = max(scores, key=scores.__getitem__)
    return [best, *_best_line(position.play(best), plies - 1, gaps)]
