"""Building the opening book, in independent tasks that any executor can run.

Every reply to every first move is attempted with a small budget. The budget then grows fourfold
a round, for the replies that are still open.
"""

import random
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from ..move import Move
from ..position import Position
from ..rules import FOUR
from ..runtime.budget import Budget
from ..runtime.workers import Workers
from ..search.book import Book, Entry, canonical
from ..search.forecast import Forecast
from ..search.solver import Claim, Solver
from ..system.executor import Tasks
from ..values import Limits, Result, Value

_FIRST_NODES = 250_000
_NODES_FOR_FIRST_MOVES = 16_000_000  # beyond that, their replies decide them
_SHORTENING_NODES = 4_000_000
_TRAP_NODES = 10_000_000
_SEEDS = 6  # each names its best trap, so that the book does not always play one line
_worker = threading.local()


def first_moves() -> list[Position]:
    return list(dict.fromkeys(canonical(Position().play(move)) for move in range(64)))


def replies(opening: Position) -> dict[Move, Position]:
    """Each legal reply, and the position under which the book holds it."""
    return {move: canonical(opening.play(move)) for move in opening.legal_moves()}


def extend_book(book: Book, executor: Executor, nodes: int, hash_mb: int) -> Iterator[Position]:
    """Add to `book` until no position has had fewer than `nodes`. Yields each one changed."""

    def run(tasks: Iterable[tuple[Callable[..., Entry], Position, object]]) -> Iterator[Position]:
        pool = Tasks[tuple[Position, Entry]](executor)
        for task, position, detail in tasks:
            entry = book.get(position, Entry())
            pool.start(partial(_labelled, task, position, entry, detail, hash_mb))
        while pool.running:
            position, entry = pool.next_result()
            book[position] = entry
            yield position

    openings = {opening: replies(opening) for opening in first_moves()}
    allowed = min(_FIRST_NODES, nodes)
    while True:
        wanted = [Position(), *openings] if allowed <= _NODES_FOR_FIRST_MOVES else []
        wanted += dict.fromkeys(reply for each in openings.values() for reply in each.values())
        yield from run(
            (_prove, position, allowed)
            for position in wanted
            if (entry := book.get(position, Entry())).nodes < allowed and not entry.value.proven
        )
        if allowed >= nodes:
            break
        allowed = min(4 * allowed, nodes)

    for opening, answers in openings.items():
        book[opening] = _summary(book, opening, answers)
    yield from run(
        (_choose_traps, opening, (_sound_replies(book, opening, answers), min(nodes, _TRAP_NODES)))
        for opening, answers in openings.items()
        if book[opening].value.result is not Result.WIN
    )
    yield Position()


def _labelled(
    task: Callable[..., Entry], position: Position, *details: object
) -> tuple[Position, Entry]:
    return position, task(position, *details)


def _summary(book: Book, opening: Position, answers: dict[Move, Position]) -> Entry:
    """A first move's entry, with what follows from the entries of its replies."""
    entry = book.get(opening, Entry())
    after = {move: book.get(position, Entry()) for move, position in answers.items()}
    best = max(after, key=lambda move: after[move].value.before_move().rank)
    value = replace(after[best].value.before_move(), exact=False)
    holding = [move for move in after if after[move].cannot_win]
    cannot_lose = entry.cannot_lose or bool(holding)
    cannot_win = entry.cannot_win or all(reply.cannot_lose for reply in after.values())
    if entry.value.proven:
        return entry
    if value.result in (Result.WIN, Result.LOSS):
        return Entry(value, cannot_lose, cannot_win, (best,), entry.nodes)
    value = Value(Result.DRAW, exact=True) if cannot_lose and cannot_win else Value()
    moves = entry.moves if entry.cannot_lose else tuple(holding[:1])
    return Entry(value, cannot_lose, cannot_win, moves, entry.nodes)


def _sound_replies(book: Book, opening: Position, answers: dict[Move, Position]) -> list[Move]:
    entry = book[opening]
    if entry.cannot_lose:
        holding = [move for move, position in answers.items() if book[position].cannot_win]
        return holding or list(entry.moves)
    unrefuted = [m for m, position in answers.items() if book[position].value.result != Result.WIN]
    return unrefuted or list(answers)


def _begin(nodes: int, hash_mb: int) -> Workers:
    if getattr(_worker, "hash_mb", None) != hash_mb:
        _worker.workers, _worker.hash_mb = Workers(FOUR, hash_mb), hash_mb
    workers: Workers = _worker.workers
    workers.begin(FOUR, Budget.start(Limits(nodes=nodes)))
    return workers


def _prove(position: Position, entry: Entry, nodes: int, hash_mb: int) -> Entry:
    solver = Solver(_begin(nodes, hash_mb), position)
    if entry.cannot_lose:
        solver.deny(Claim.LOSS, entry.moves[0])
    if entry.cannot_win:
        solver.deny(Claim.WIN, None)
    value = solver.advance(weak=True)
    if value.proven:
        _begin(_SHORTENING_NODES, hash_mb)
        value = solver.advance()
    cannot_lose = value.result is Result.WIN or solver.rules_out(Claim.LOSS)
    cannot_win = value.result is Result.LOSS or solver.rules_out(Claim.WIN)
    moves = (solver.best,) if value.proven or cannot_lose else ()
    return _revised(entry, Entry(value, cannot_lose, cannot_win, moves, nodes))


def _choose_traps(
    position: Position, entry: Entry, work: tuple[list[Move], int], hash_mb: int
) -> Entry:
    moves, nodes = work
    good = set()
    for seed in range(_SEEDS):
        traps = Forecast(
            _begin(nodes, hash_mb), position, random.Random(seed), not entry.cannot_lose
        )
        traps.explore(moves, nodes)
        chances = traps.chances() or {moves[0]: 0.0}
        good.add(max(chances, key=chances.__getitem__))
    # A trap need not be the longest defence.
    value = replace(entry.value, exact=entry.value.result is Result.DRAW)
    return _revised(entry, replace(entry, value=value, moves=tuple(sorted(good))))


def _revised(old: Entry, new: Entry) -> Entry:
    """An entry stays checked only while it claims nothing more."""
    same = new.verdict == old.verdict and set(new.moves) <= set(old.moves)
    return replace(new, checked=old.checked and same)
