"""The one store of what is proven. It includes the book, and every search reads and adds to it."""

from collections.abc import Iterator
from itertools import islice

from ...core.move import Move, moves_in
from ...core.position import Position
from ...core.rules import FOUR
from ...core.values import Result, Value
from ..runtime.workers import Workers, boards
from .book import Entry, shipped_entry
from .promises import Promises
from .proven import Proven

_MOST_POSITIONS = 10_000  # beyond that, the half that was asked for longest ago is forgotten
_EARLY_STONES = 9  # later positions are seldom in the book, so only a search's own is looked up
_LATEST_STRATEGIES = 3  # they may be either side's


class Knowledge:
    """For one engine. It must forget when the rules change."""

    def __init__(self, workers: Workers, book: bool) -> None:
        self.book = book
        self.promises = Promises()  # they outlast `forget`
        self._workers = workers
        self._positions: dict[tuple[int, int], Proven] = {}
        self._followed: bytes | None = None  # serves a position that comes without its history

    def forget(self) -> None:
        self._positions.clear()
        self._followed = None

    def adopt(self, packed: bytes) -> None:
        self._followed = packed

    def about(self, own: int, other: int) -> Proven:
        """The position's record, which the caller may add to."""
        if not (proven := self._positions.pop((own, other), None)):
            proven = Proven()
            if (own | other).bit_count() <= _EARLY_STONES:
                self._add_book(proven, own, other)
        if len(self._positions) >= _MOST_POSITIONS:
            self._positions = dict(islice(self._positions.items(), _MOST_POSITIONS // 2, None))
        self._positions[own, other] = proven
        return proven

    def recall(self, position: Position) -> Proven:
        """As `about`, with what follows from the positions next to it and earlier strategies."""
        own, other = boards(position)
        proven = self.about(own, other)
        remembers = len(self._positions) > 1  # else a short solve is spared the look at each move
        if position.stones > _EARLY_STONES:
            self._add_book(proven, own, other)
        if position.history:
            last = position.history[-1]
            if (earlier := self.about(other ^ 1 << last, own)).best == last:
                proven.add(earlier.after_best())
        for packed in dict.fromkeys(self._strategies(position)):
            for winning in True, False:
                if not proven.rules_out(winning) and (
                    found := self._workers.strategies.follow(packed, own, other, winning)
                ):
                    proven.add(Proven.decided(winning, *found[:2], found))
        if proven.strategy:
            self._followed = proven.strategy.packed
        for move in moves_in(position.empty) if remembers else ():
            if later := self._positions.get((other, own | 1 << move)):
                proven.add(later.before(move))
        return proven

    def has_safe_move(self, position: Position) -> bool:
        """Whether the opponent could not win a move ago. Which move is safe may be unknown."""
        own, other = boards(position)
        return any(self.about(other ^ 1 << last, own).cannot_win for last in position.history[-1:])

    def book_value(self, position: Position) -> Value:
        """Unknown, unless the book has decided the position."""
        booked = Proven()
        self._add_book(booked, *boards(position))
        return booked.value

    def book_moves(self, position: Position) -> tuple[Move, ...]:
        """Those that the book plays, in a position that it has decided."""
        entry = self._entry(*boards(position))
        if not entry or not entry.value.proven or entry.leaf:  # in a leaf, the search sets traps
            return ()
        return entry.moves if entry.cannot_lose or not entry.ends_line(position) else ()

    def book_outlines(self, position: Position) -> list[bytes]:
        """The outline of the latest draw of the book that the side to move has been in, if any."""
        for own, other in islice(_earlier_boards(position), 0, None, 2):
            entry = self._entry(own, other)
            if entry and entry.strategy and entry.value.result is Result.DRAW:
                return [entry.packed_strategy()]
        return []

    def book_rules_out_loss(self, own: int, other: int) -> bool:
        """The book may know that without a safe move, and then `about` leaves it out."""
        entry = (own | other).bit_count() <= _EARLY_STONES and self._entry(own, other)
        return bool(entry and entry.cannot_lose)

    def _entry(self, own: int, other: int) -> Entry | None:
        return shipped_entry(own, other) if self.book and self._workers.rules == FOUR else None

    def _add_book(self, proven: Proven, own: int, other: int) -> None:
        if not (entry := self._entry(own, other)):
            return
        proven.in_book = True
        if entry.moves:
            proven.add(Proven(entry.value, entry.moves[0], entry.cannot_win, entry.cannot_lose))
        else:
            proven.add(Proven(cannot_win=entry.cannot_win))

    def _strategies(self, position: Position) -> Iterator[bytes]:
        """Those promised, the one last followed, and the game's latest: searched, and booked."""
        yield from self.promises.due(position, Result.WIN)
        if self._followed:
            yield self._followed
        searched, booked = 0, True
        for own, other in _earlier_boards(position):
            proven = self._positions.get((own, other))
            if proven and proven.strategy and searched < _LATEST_STRATEGIES:
                searched += 1
                yield proven.strategy.packed
            entry = booked and self._entry(own, other)
            # Unpacking can make one hurried move late by milliseconds, which beats losing the win.
            if entry and entry.value.moves and entry.strategy:
                booked = False
                yield entry.packed_strategy()


def _earlier_boards(position: Position) -> Iterator[tuple[int, int]]:
    """The position's own, and then those before each of its moves, the latest first."""
    own, other = boards(position)
    yield own, other
    for move in reversed(position.history):
        own, other = other ^ 1 << move, own
        yield own, other
