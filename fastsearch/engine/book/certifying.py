"""Streaming the proof behind each entry of the book through the checkers."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from ...core.errors import FastsearchError
from ...core.position import Position
from ...core.values import Limits, Result
from ...proofs.drawfile import DrawCheck, DrawClaim
from ...proofs.prooffile import verify_proof
from ...system.executor import Tasks
from ..certify.strategy import format_proof
from ..certify.writing import find_strategy, win_claim, write_draw
from ..engine import Engine
from ..runtime.budget import UNLIMITED
from ..runtime.workers import boards
from ..search.book import Book, Entry
from .entries import book_engine, distinct_moves

OUT_OF_NODES = "it needs more nodes"  # the one obstacle that says nothing against the entry


def certify_book(
    book: Book, executor: Executor, stones: int, nodes: int | None, hash_mb: int
) -> Iterator[tuple[Position, str]]:
    """Mark the entries of up to so many stones that pass, the earliest and easiest first.

    Yields each position tried, and why it did not pass, if it did not.
    """
    pool = Tasks[tuple[Position, str]](executor)
    for position, entry in sorted(book.items(), key=lambda item: (item[0].stones, item[1].nodes)):
        if position.stones <= stones and not entry.checked and entry.verdict != "open":
            pool.start(partial(_attempt, position, entry, nodes, hash_mb))
    while pool.running:
        position, obstacle = pool.next_result()
        book[position] = replace(book[position], checked=not obstacle)
        yield position, obstacle


def _attempt(
    position: Position, entry: Entry, nodes: int | None, hash_mb: int
) -> tuple[Position, str]:
    engine, limits = book_engine(hash_mb), Limits(nodes=nodes)
    moves = distinct_moves(position, entry.moves)
    if entry.cannot_lose and not moves:
        return position, "it has no safe move yet"
    try:
        if entry.value.result is Result.LOSS:
            _check_loss(engine, position, entry.value.moves or 0, entry, limits)
        elif entry.value.result is Result.WIN:
            for move in moves:
                _check_loss(
                    engine, position.play(move), (entry.value.moves or 0) - 1, entry, limits
                )
        else:
            claims = [DrawClaim(position, None)] if entry.cannot_win else []
            claims += [DrawClaim(position, move, False) for move in moves if entry.cannot_lose]
            for claim in claims:
                _check_draw(engine, claim, limits)
    except FastsearchError as error:
        return position, str(error)
    return position, ""


def _check_loss(
    engine: Engine, position: Position, moves: int, entry: Entry, limits: Limits
) -> None:
    """By the entry's strategy. A leaf has none, nor has a book of an earlier version."""
    if entry.strategy:
        packed = entry.packed_strategy()
    else:
        packed = _search_for_strategy(engine, position, moves, limits)
    with engine.searching(position) as (workers, _):
        if not workers.strategies.follow(packed, *boards(position), False):
            raise FastsearchError(f"its strategy does not win after {position}")
        text, _steps = format_proof(workers, win_claim(position, Result.LOSS, moves), packed)
    verify_proof(text)


def _search_for_strategy(engine: Engine, lost: Position, moves: int, limits: Limits) -> bytes:
    solution = engine.solve(lost, limits, weak=True)
    if solution.value.proven and solution.value.result is not Result.LOSS:
        raise FastsearchError(f"the value after {lost} is {solution.value}, and not a loss")
    if (solution.value.moves or 0) > moves:
        solution = engine.solve(lost, replace(limits, depth=2 * moves))
        if (solution.value.moves or 0) > moves and solution.nodes < (limits.nodes or UNLIMITED):
            raise FastsearchError(f"there is no win in {moves} after {lost}")
    quick_enough = solution.value.moves and solution.value.moves <= moves
    if not (quick_enough and (found := find_strategy(engine, lost, limits, 1))):
        raise FastsearchError(OUT_OF_NODES)
    return found.packed


def _check_draw(engine: Engine, claim: DrawClaim, limits: Limits) -> None:
    check = DrawCheck(claim)
    with engine.searching(claim.position, limits) as (workers, _):
        if write_draw(workers, claim, check.feed) is None:
            false = f"the claim of {claim} is false"
            raise FastsearchError(OUT_OF_NODES if workers.is_spent() else false)
    check.finish()
