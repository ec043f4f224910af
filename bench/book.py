"""What the shipped book knows about early positions, and what going on with it would cost."""

import random
import time
from collections import Counter

from fastsearch import Engine, Limits, Position, Result
from fastsearch.engine.book.building import replies
from fastsearch.engine.book.inference import Defences
from fastsearch.engine.book.survey import solve_leaves
from fastsearch.engine.search.book import BOOK_FILE, Book, canonical, parse_book

from .parts import chosen

_FOUR_STONES = 477_000  # positions, up to symmetry
_SAMPLE = 100


def shipped_book() -> Book:
    return parse_book(BOOK_FILE.read_text(encoding="utf-8"))


def _random_position(chance: random.Random, stones: int) -> Position:
    position = Position()
    for _ in range(stones):
        position = position.play(chance.choice(position.legal_moves()))
    return position


def contents() -> None:
    """The positions of three stones, by their result and by what vouches for it."""
    book, checked, counts = shipped_book(), Defences(), Counter[str]()
    for position, entry in book.items():
        if entry.checked and position.stones <= 3:
            checked.add(position, entry)
    three = {position: entry for position, entry in book.items() if position.stones == 3}
    for position, entry in three.items():
        safe = checked.cannot_lose(position) or checked.safe_move(position) is not None
        if not entry.is_solved:
            counts["undecided"] += 1
        elif entry.checked:
            counts[f"{entry.value.result}, checked"] += 1
        elif entry.value.result is Result.DRAW and safe and checked.cannot_win(position):
            counts["draw, not checked, but follows from checked entries"] += 1
        else:
            counts[f"{entry.value.result}, not checked"] += 1
    print(f"The book is {BOOK_FILE.stat().st_size / 1e6:.1f} MB. Of {len(three):,} positions:")
    for kind, count in sorted(counts.items()):
        print(f"{count:>8,}  {kind}")
    openings = [position for position in book if position.stones == 2]
    whole = sum(all(book[each].value.proven for each in replies(p).values()) for p in openings)
    print(f"{whole} of {len(openings)} boards of two stones have a result for every cell.")


def boards() -> None:
    """The cells of 14 random boards of two stones that an analysis proves at once, and in 1 s."""
    chance = random.Random(1)
    positions = [_random_position(chance, 2) for _ in range(14)]
    for name, limits in ("At once", Limits(nodes=0)), ("In 1 s", Limits(time=1)):
        engine, proven = Engine(threads=2), []
        for position in positions:
            *_, analysis = engine.analyze(position, limits, weak=True)
            proven.append(sum(value.proven for value in analysis.moves.values()))
        print(f"{name}: {sum(proven)} of {62 * 14} cells, and {proven.count(62)} of 14 boards")


def four() -> None:
    """The cost of `book --complete 4`, from a sample too small to gain from inference."""
    chance, book = random.Random(1), shipped_book()
    positions = [canonical(_random_position(chance, 4)) for _ in range(_SAMPLE)]
    seconds = 0.0
    for nodes in 10**6, 10**8:
        # The clock starts with the first result, after the book has been read.
        began = 0.0
        for _ in solve_leaves(book, positions, None, nodes, 1024, 1):
            began = began or time.process_time()
        seconds += time.process_time() - began if began else 0
        decided = sum(book[position].value.proven for position in positions)
        hours = seconds / _SAMPLE * _FOUR_STONES / 3600
        print(f"--nodes {nodes}: {decided} of {_SAMPLE} decided; {hours:.0f} core-hours for all")


if __name__ == "__main__":
    for part in chosen(contents, boards, four):
        part()
