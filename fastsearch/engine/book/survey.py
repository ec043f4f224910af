"""A result for every position of three stones, or of four. These entries are leaves of the book.

A result is two facts: that the side to move cannot win, and that it cannot lose. Each is inferred
from other entries where it can be. Most of the rest take little search, and a few take nearly all
the time. So a first short round measures how hard each is, and later rounds go from easy to hard.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from ...core.move import moves_in
from ...core.position import Position
from ...system.executor import results_by_key
from ..search.book import Book, Entry, canonical
from ..search.proven import DRAW
from .inference import Defences
from .leaves import solve_leaf
from .pairs import defend_pairs

# Most wins take under a million nodes. Beyond that one round is best, since a search that runs out
# is wasted.
_SHORT_ROUNDS = 150_000, 10**6


def every_position(stones: int) -> list[Position]:
    """Up to symmetry."""
    level = [Position()]
    for _ in range(stones):
        later = (position.play(move) for position in level for move in position.legal_moves())
        level = list(dict.fromkeys(map(canonical, dict.fromkeys(later))))
    return level


def survey(
    book: Book, executor: Executor | None, nodes: int, hash_mb: int, stones: int, at_once: int
) -> Iterator[Position]:
    """Work on every position of three to so many `stones`, until it is solved or has had `nodes`.

    Only `at_once` tasks are handed out at a time, so that each gains from the results before it.
    """
    for level in range(3, stones + 1):
        yield from solve_leaves(book, every_position(level), executor, nodes, hash_mb, at_once)


def solve_leaves(
    book: Book,
    positions: list[Position],
    executor: Executor | None,
    nodes: int,
    hash_mb: int,
    at_once: int,
) -> Iterator[Position]:
    """The positions are canonical, and have equally many stones. Yields each one worked on."""
    defences = Defences()
    for position, entry in book.items():
        if position.stones <= positions[0].stones:
            defences.add(position, entry)

    def tasks(allowed: int) -> Iterator[tuple[Position, Callable[[], Entry]]]:
        for position in sorted(positions, key=lambda each: _urgency(book.get(each, Entry()))):
            entry = _inferred(position, book.get(position, Entry(leaf=True)), defences)
            book[position] = entry
            if entry.nodes < allowed and not entry.is_solved:
                wins, attacks = _related_wins(book, position), position.legal_moves()
                if allowed not in _SHORT_ROUNDS and not entry.cannot_win:
                    attacks = defences.possible_wins(position)
                task = partial(solve_leaf, position, entry, wins, attacks, allowed, hash_mb)
                yield position, task

    for allowed in *(each for each in _SHORT_ROUNDS if each < nodes), nodes:
        if allowed > _SHORT_ROUNDS[-1] and positions[0].stones == 3:
            for family in defend_pairs(book, positions, defences, executor, allowed, hash_mb):
                for position in family:
                    book[position] = _inferred(position, book[position], defences)
                    yield position
        for position, entry in results_by_key(executor, tasks(allowed), at_once):
            book[position] = entry
            defences.add(position, entry)
            yield position
        for position in positions:  # late results settle some that came earlier
            book[position] = _inferred(position, book[position], defences)


def _urgency(entry: Entry) -> tuple[bool, bool, int]:
    """Results come before the moves that keep them.

    A proof that one position is not lost rules out a winning move in others, so those come first.
    """
    return entry.value.proven, entry.cannot_lose, entry.difficulty


def _inferred(position: Position, entry: Entry, defences: Defences) -> Entry:
    if entry.is_solved:
        return entry
    if not entry.moves and (move := defences.safe_move(position)) is not None:
        entry = replace(entry, cannot_lose=True, moves=(move,))
    cannot_lose = entry.cannot_lose or defences.cannot_lose(position)
    cannot_win = entry.cannot_win or defences.cannot_win(position)
    if cannot_lose and cannot_win:
        return replace(entry, value=DRAW, cannot_lose=True, cannot_win=True, difficulty=0)
    return replace(entry, cannot_lose=cannot_lose, cannot_win=cannot_win)


def _related_wins(book: Book, position: Position) -> list[Entry]:
    """The won and lost openings of one stone from each side. Their strategies may fit here."""
    openings = (
        canonical(Position(x=1 << first, o=1 << second))
        for x in moves_in(position.x)
        for o in moves_in(position.o)
        for first, second in ((x, o), (o, x))
    )
    entries = (book.get(opening, Entry()) for opening in dict.fromkeys(openings))
    return [entry for entry in entries if entry.value.moves and entry.strategy]
