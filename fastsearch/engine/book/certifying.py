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
from ..runtime.workers import boards
from ..search.book import Book, Entry
from .entries import book_engine, distinct_moves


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
    moves = distinct_moves(position, entry)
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
    """By the entry's strategy. A book of an earlier version has none, so one is searched for."""
    packed = entry.packed_strategy() if entry.strategy else b""
    if not packed and engine.solve(position, limits, weak=True).value.result is Result.LOSS:
        if (engine.solve(position, Limits(nodes=0), weak=True).value.moves or 0) > moves:
            engine.solve(position, replace(limits, depth=2 * moves))
        found = find_strategy(engine, position, limits, 1)
        packed = found.packed if found else b""
    with engine.searching(position) as (workers, _):
        if not (packed and workers.strategies.follow(packed, *boards(position), False)):
            raise FastsearchError(f"no strategy was found that wins in {moves} after {position}")
        text, _steps = format_proof(workers, win_claim(position, Result.LOSS, moves), packed)
    verify_proof(text)


def _check_draw(engine: Engine, claim: DrawClaim, limits: Limits) -> None:
    check = DrawCheck(claim)
    with engine.searching(claim.position, limits) as (workers, _):
        if write_draw(workers, claim, check.feed) is None:
            cause = "needs more nodes" if workers.is_spent() else "is false"
            raise FastsearchError(f"the claim of {claim} {cause}")
    check.finish()
