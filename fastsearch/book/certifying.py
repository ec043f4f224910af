"""Streaming the proof behind each entry of the book through the checkers."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import lru_cache, partial

from ..certify.strategy import build_strategy
from ..certify.writing import write_draw
from ..engine import Engine
from ..errors import FastsearchError
from ..position import Position
from ..proofs.drawfile import DrawCheck, DrawClaim
from ..proofs.prooffile import format_proof, verify_proof
from ..search.book import Book, Entry, canonical
from ..system.executor import Tasks
from ..values import Limits, Result, Value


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


@lru_cache(1)
def _engine(hash_mb: int) -> Engine:
    return Engine(hash_mb=hash_mb)


def _attempt(
    position: Position, entry: Entry, nodes: int | None, hash_mb: int
) -> tuple[Position, str]:
    engine, limits = _engine(hash_mb), Limits(nodes=nodes)
    # Moves that mirror one another have one proof.
    moves = {canonical(position.play(move)): move for move in entry.moves}.values()
    try:
        if entry.value.result is Result.LOSS:
            _check_loss(engine, position, entry.value.moves or 0, limits)
        elif entry.value.result is Result.WIN:
            for move in moves:
                _check_loss(engine, position.play(move), (entry.value.moves or 0) - 1, limits)
        else:
            claims = [DrawClaim(position, None)] if entry.cannot_win else []
            claims += [DrawClaim(position, move, False) for move in moves if entry.cannot_lose]
            for claim in claims:
                _check_draw(engine, claim, limits)
    except FastsearchError as error:
        return position, str(error)
    return position, ""


def _check_loss(engine: Engine, position: Position, moves: int, limits: Limits) -> None:
    # A depth limit shuts out the provers that find the deep wins, so it comes second.
    found = engine.solve(position, limits, weak=True)
    if found.value.result is Result.LOSS and (found.value.moves or 0) > moves:
        found = engine.solve(position, replace(limits, depth=2 * moves), weak=True)
    if found.value.result is not Result.LOSS:
        spent = limits.nodes is not None and found.nodes >= limits.nodes
        cause = "needs more nodes to find a" if spent else "found no"
        raise FastsearchError(f"the solver {cause} loss in {moves} after {position}")
    verify_proof(format_proof(*build_strategy(engine, position, Value(Result.LOSS, moves))))


def _check_draw(engine: Engine, claim: DrawClaim, limits: Limits) -> None:
    check = DrawCheck(claim)
    with engine.searching(claim.position, limits) as workers:
        if write_draw(workers, claim, check.feed) is None:
            cause = "needs more nodes" if workers.is_spent() else "is false"
            raise FastsearchError(f"the claim of {claim} {cause}")
    check.finish()
