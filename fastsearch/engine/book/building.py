"""Building the opening book, in independent tasks that any executor can run.

Every reply to every first move is attempted with a small budget, which grows fourfold a round for
those still open. Then the book follows the second player's moves for as long as solving is slow.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from ...core.move import Move
from ...core.position import Position
from ...core.values import Result, Value
from ...system.executor import results_by_key
from ..search.book import MOST_STONES, QUICK_NODES, Book, Entry, canonical
from .entries import choose_traps, outline_entry, solve_entry, solve_if_slow
from .shrinking import SMALL_ENOUGH, shrink_entry

Task = Callable[[], Entry | None]
_FIRST_NODES = 250_000
_NODES_FOR_FIRST_MOVES = 16_000_000  # beyond that, their replies decide them
_TRAP_NODES = 10_000_000
_LARGEST_STRATEGY = 100_000  # characters; a larger one is slow to unpack, and swells the package


def first_moves() -> list[Position]:
    return list(dict.fromkeys(canonical(Position().play(move)) for move in range(64)))


def replies(opening: Position) -> dict[Move, Position]:
    """Each legal reply, and the position under which the book holds it."""
    return {move: canonical(opening.play(move)) for move in opening.legal_moves()}


def following(position: Position, entry: Entry) -> list[Position]:
    """Where the side to move may be next, if it plays the entry's moves."""
    if entry.ends_line(position):
        return []
    after = (later for move in entry.moves for later in replies(position.play(move)).values())
    return [later for later in dict.fromkeys(after) if not later.is_over]


def extend_book(
    book: Book, executor: Executor, nodes: int, hash_mb: int, stones: int = MOST_STONES
) -> Iterator[Position]:
    """Add to `book` until no position has had fewer than `nodes`. Yields each one worked on."""
    yield from _open_with_two_moves(book, executor, nodes, hash_mb)
    for level in range(1, stones - 1, 2) if nodes >= QUICK_NODES else ():
        for position, entry in sorted(book.items(), key=lambda item: item[0].history):
            if position.stones == level and entry.value.proven and not (entry.closed or entry.leaf):
                later = following(position, entry)
                tasks = {
                    each: partial(_later_entry, each, nodes, hash_mb)
                    for each in later
                    if each not in book
                    or book[each].leaf
                    or (book[each].nodes < nodes and not book[each].value.proven)
                }
                yield from _run(book, executor, tasks.items())
                closed = all(
                    book[each].value.proven
                    for each in later
                    if each in book and not book[each].leaf
                )
                book[position] = replace(entry, closed=closed and bool(later))
                yield position
    shrinking = [
        (position, partial(shrink_entry, position, entry, hash_mb))
        for position, entry in book.items()
        if entry.value.moves
        and len(entry.strategy) > SMALL_ENOUGH
        and position.stones <= min(stones, 2)
        and not entry.checked
    ]
    yield from _run(book, executor, shrinking)
    outlining = [
        (position, partial(outline_entry, position, entry, nodes, hash_mb))
        for position, entry in book.items()
        if entry.value.result is Result.DRAW
        and not (entry.strategy or entry.leaf)
        and position.stones <= stones
    ]
    yield from _run(book, executor, outlining)


def _later_entry(position: Position, nodes: int, hash_mb: int) -> Entry | None:
    """A win whose strategy is too large is followed move by move instead, however long."""
    entry = solve_if_slow(position, nodes, hash_mb)
    if entry and len(entry.strategy) > SMALL_ENOUGH:
        entry = shrink_entry(position, entry, hash_mb) or entry
    if entry and entry.cannot_lose and len(entry.strategy) > _LARGEST_STRATEGY:
        value = Value(Result.WIN, (position.empty.bit_count() + 1) // 2)
        return replace(entry, value=value, strategy="")
    return entry


def _run(
    book: Book, executor: Executor, tasks: Iterable[tuple[Position, Task]]
) -> Iterator[Position]:
    for position, entry in results_by_key(executor, tasks):
        if entry:
            book[position] = entry
        yield position


def _open_with_two_moves(
    book: Book, executor: Executor, nodes: int, hash_mb: int
) -> Iterator[Position]:
    def solving(positions: Iterable[Position], allowed: int) -> Iterator[Position]:
        entries = {position: book.get(position, Entry()) for position in positions}
        tasks = [
            (position, partial(solve_entry, position, entry, allowed, hash_mb))
            for position, entry in entries.items()
            if (
                not entry.strategy
                if entry.value.moves and allowed == nodes
                else entry.nodes < allowed and not entry.value.proven
            )
        ]
        return _run(book, executor, tasks)

    openings = {opening: replies(opening) for opening in first_moves()}
    pairs = list(dict.fromkeys(reply for each in openings.values() for reply in each.values()))
    allowed = min(_FIRST_NODES, nodes)
    while True:
        early = [Position(), *openings] if allowed <= _NODES_FOR_FIRST_MOVES else []
        yield from solving(early + pairs, allowed)
        if allowed >= nodes:
            break
        allowed = min(4 * allowed, nodes)
    for opening, answers in openings.items():
        book[opening] = _summary(book, opening, answers)
    yield from solving([p for p in (Position(), *openings) if book[p].value.moves], nodes)
    traps = [
        (
            opening,
            partial(
                choose_traps,
                opening,
                entry,
                _sound_replies(book, opening, answers),
                min(nodes, _TRAP_NODES),
                hash_mb,
            ),
        )
        for opening, answers in openings.items()
        if (entry := book[opening]).value.result is not Result.WIN
        and not entry.closed
        and not entry.checked
    ]
    yield from _run(book, executor, traps)
    yield Position()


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
