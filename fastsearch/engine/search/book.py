"""The opening book of the main game, and its file.

The first line gives the version. The others are sorted, so that one is looked up without reading
the rest. Each is `position ; verdict ; moves ; nodes`, and then those of these marks that apply:

    checked         its value and moves have passed the checkers
    closed          every reply to its moves is in the book or is quick to decide (version 3)
    leaf            the book does not follow it. It may lack a move, though one is safe (version 4)
    difficulty N    of an undecided leaf, as `Solver.difficulty` (version 4)
    strategy TEXT   the winner's steps, packed as in `kernel/provers/packing.py` (version 3), or a
                    draw's outline (version 4); compressed with zlib, and in Base64

A verdict is `win in N`, `loss in N` (either may say `at most`), `draw`, `no loss`, `no win` or
`open`.
"""

import base64
import mmap
import re
import zlib
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain, zip_longest
from pathlib import Path

from ...core.errors import FastsearchError, quoted
from ...core.move import Move, empty_cells, moves_in
from ...core.position import Position
from ...core.rules import FOUR
from ...core.values import Result, Value

HEADER = "fastsearch book 4"
_HEADERS = "fastsearch book 1", "fastsearch book 2", "fastsearch book 3", HEADER
BOOK_FILE = Path(__file__).parents[1] / "data" / "book.txt"
MOST_STONES = 35
QUICK_NODES = 8_000_000  # the book ends where the solver needs no more, from an empty table
_WHOLE_BOARDS = 2  # with so many stones, the book has an entry after every move
_IMAGE_WIDTH = 128  # bits: x's board above o's
_IMAGE_MASK, _IMAGE_SHIFTS = (1 << _IMAGE_WIDTH) - 1, range(0, 8 * _IMAGE_WIDTH, _IMAGE_WIDTH)
_NAMES = [str(Move(cell)) for cell in range(64)]
_MARKS = "checked", "closed", "leaf"
_LINE = re.compile(
    r"(?P<position>[^;]*?) *; *"
    r"(?P<verdict>(?P<result>win|loss) in (?P<bound>at most )?(?P<length>[1-9][0-9]?)"
    r"|draw|no loss|no win|open) *;(?P<moves>[^;]*); *(?P<nodes>[0-9]{1,19})"
    r"(?P<checked> *; *checked)?(?P<closed> *; *closed)?(?P<leaf> *; *leaf)?"
    r"(?: *; *difficulty (?P<difficulty>[0-9]{1,9}))?"
    r"(?: *; *strategy (?P<strategy>[A-Za-z0-9+/=]+))?"
)


@dataclass(frozen=True)
class Entry:
    """For the side to move. Each of `moves` keeps whatever is proven."""

    value: Value = Value()  # noqa: RUF009 (it is immutable)
    cannot_lose: bool = False
    cannot_win: bool = False
    moves: tuple[Move, ...] = ()
    nodes: int = 0
    checked: bool = False
    closed: bool = False
    strategy: str = ""
    leaf: bool = False
    difficulty: int = 0

    @property
    def verdict(self) -> str:
        if self.value.proven:
            return str(self.value)
        return "no loss" if self.cannot_lose else "no win" if self.cannot_win else "open"

    @property
    def is_solved(self) -> bool:
        """Whether it has a value, and a move that keeps it."""
        return self.value.proven and bool(self.moves)

    def ends_line(self, position: Position) -> bool:
        """At a win's strategy. In a loss after the first move, the search finds the traps."""
        if self.leaf:
            return True
        if self.value.result is Result.WIN:
            return bool(self.strategy)
        return self.value.result is Result.LOSS and position.stones > 1

    def packed_strategy(self) -> bytes:
        return _unpacked(self.strategy)

    def with_strategy(self, packed: bytes) -> "Entry":
        return replace(self, strategy=base64.b64encode(zlib.compress(packed, 9)).decode())


Book = dict[Position, Entry]


@lru_cache(8)
def _unpacked(strategy: str) -> bytes:
    try:
        return zlib.decompress(base64.b64decode(strategy))
    except (ValueError, zlib.error):
        raise FastsearchError("a strategy in the book is damaged") from None


@cache
def _image_bits() -> list[int]:
    """For each cell, its bit in every image of the board. The images lie side by side."""
    return [
        sum(1 << _IMAGE_WIDTH * i + images[cell] for i, images in enumerate(FOUR.symmetries))
        for cell in range(64)
    ]


def _least_image(x: int, o: int) -> tuple[str, dict[int, int]]:
    """The moves under which the book holds these stones, and the symmetry that leads there."""
    # An analysis asks this of every move, so one sum makes all the images of a side at once.
    bits = _image_bits().__getitem__
    side_by_side = sum(map(bits, moves_in(x))) << 64 | sum(map(bits, moves_in(o)))
    images = [side_by_side >> shift & _IMAGE_MASK for shift in _IMAGE_SHIFTS]
    least = min(images)
    turns = zip_longest(*map(moves_in, divmod(least, 1 << 64)))
    moves = " ".join([_NAMES[move] for move in chain(*turns) if move is not None])
    return moves or "-", FOUR.symmetries[images.index(least)]


def canonical(position: Position) -> Position:
    """The one image of a position that the book holds."""
    return Position.parse(_least_image(position.x, position.o)[0])


@cache
def _shipped_lines() -> mmap.mmap:
    with open(BOOK_FILE, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _shipped_line(start: bytes) -> str | None:
    """The line that starts so, found by halving."""
    lines = _shipped_lines()
    low, high = lines.find(b"\n") + 1, len(lines)  # each is where a line starts, or the end
    while low < high:
        middle = lines.rfind(b"\n", 0, (low + high) // 2) + 1
        found = lines[middle : middle + len(start)]
        if found > start:
            high = middle
            continue
        low = lines.find(b"\n", middle) + 1 or high
        if found == start:
            return lines[middle:low].decode().strip()
    return None


@lru_cache(256)
def shipped_entry(own: int, other: int) -> Entry | None:
    """With its moves turned to fit the position. A strategy fits every mirror image."""
    stones = (own | other).bit_count()
    if stones > MOST_STONES or (stones > 4 and stones % 2 == 0):  # it follows the second player
        return None
    x, o = (own, other) if own.bit_count() == other.bit_count() else (other, own)
    moves, images = _least_image(x, o)
    if not (line := _shipped_line(f"{moves} ;".encode())):
        return None
    entry = _parse_line(line)[1]
    back = {image: cell for cell, image in images.items()}
    return replace(entry, moves=tuple(Move(back[move]) for move in entry.moves))


@lru_cache(64)
def moves_that_cannot_win(own: int, other: int) -> int:
    """A bitboard of those after which the shipped book knows that the opponent cannot lose."""
    if (own | other).bit_count() > _WHOLE_BOARDS:
        return 0
    moves = 0
    for move in moves_in(empty_cells(own, other)):
        entry = shipped_entry(other, own | 1 << move)
        if entry and entry.cannot_lose:
            moves |= 1 << move
    return moves


def format_book(book: Book) -> str:
    lines = (_format_line(position, entry) for position, entry in book.items())
    return "\n".join([HEADER, *sorted(lines), ""])


def _format_line(position: Position, entry: Entry) -> str:
    fields = [str(position), entry.verdict, " ".join(map(str, entry.moves)), str(entry.nodes)]
    fields += [mark for mark in _MARKS if getattr(entry, mark)]
    if entry.difficulty:
        fields.append(f"difficulty {entry.difficulty}")
    if entry.strategy:
        fields.append(f"strategy {entry.strategy}")
    return " ; ".join(fields)


def parse_book(text: str) -> Book:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if lines and lines[0][1] not in _HEADERS:
        raise FastsearchError(f"a book starts with {HEADER!r}, not {quoted(lines[0][1])}")
    book = {}
    for number, line in lines[1:]:
        try:
            moves, entry = _parse_line(line)
            book[position := Position.parse(moves)] = entry
            for move in entry.moves:
                position.play(move)  # it refuses an illegal one
        except FastsearchError as error:
            raise FastsearchError(f"line {number} of the book: {error}") from None
    return book


def _parse_line(line: str) -> tuple[str, Entry]:
    if not (match := _LINE.fullmatch(line)):
        raise FastsearchError(f"{quoted(line)} is not `moves ; verdict ; moves ; nodes`")
    value, word = Value(), match["result"] or match["verdict"]
    if match["result"]:
        value = Value(Result(word), int(match["length"]), exact=not match["bound"])
    elif word == "draw":
        value = Value(Result.DRAW, exact=True)
    moves = tuple(map(Move.parse, match["moves"].split()))
    cannot_lose, cannot_win = word in ("win", "draw", "no loss"), word in ("loss", "draw", "no win")
    if not moves and (value.moves or (cannot_lose and not match["leaf"])):
        raise FastsearchError(f"{quoted(line)} names no move to play")
    return match["position"], Entry(
        value,
        cannot_lose,
        cannot_win,
        moves,
        int(match["nodes"]),
        checked=bool(match["checked"]),
        closed=bool(match["closed"]),
        strategy=match["strategy"] or "",
        leaf=bool(match["leaf"]),
        difficulty=int(match["difficulty"] or 0),
    )
