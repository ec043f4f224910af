"""Exports of kernels that only other kernels call, so that tests can reach them."""

from fastsearch.engine.compiler.dialect import Memory, export
from fastsearch.engine.kernel.abi.context_words import BEST
from fastsearch.engine.kernel.llvm.cell_scores import load_scores, top_cell, weigh_cells
from fastsearch.engine.kernel.provers.win_entries import known_win, store_win
from fastsearch.engine.kernel.shared.ordering import window_scores
from fastsearch.engine.kernel.shared.table import WINS, bucket_for, probe, store


@export
def put(context: Memory, kind: int, own: int, other: int, word: int, priority: int) -> None:
    store(context, bucket_for(context, own, other), kind, own, other, word, priority)


@export
def get(context: Memory, kind: int, own: int, other: int) -> int:
    return probe(context, bucket_for(context, own, other), kind, own, other)


@export
def add_win(context: Memory, moves: int, cell: int) -> int:
    """Store a win, always for one position. Returns the moves that the table then gives."""
    bucket, context[BEST] = bucket_for(context, 1, 2), cell
    store_win(context, bucket, 1, 2, moves, 0)
    return known_win(context, probe(context, bucket, WINS, 1, 2))


@export
def best_by_bytes(scores: Memory, cells: int, bonus: int, moves: int) -> int:
    return top_cell(load_scores(scores, 0) + weigh_cells(cells, bonus), moves)


@export
def best_by_windows(own: int, other: int, weights: Memory, moves: int) -> int:
    scores = window_scores(own, other, weights[0], weights[1], weights[2], weights[3], weights[4])
    return top_cell(scores, moves)
