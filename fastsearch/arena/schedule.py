"""Who meets whom in a tournament, and in which numbered game.

Numbers follow from the entrants at the start. The games of those who join later come after all
others, and one who withdraws leaves gaps, so no game ever changes its number.
"""

import random
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from typing import NamedTuple, TypeVar

T = TypeVar("T")
GROUP = 3


class Meeting(NamedTuple):
    """A game's place in the schedule. `opening` counts through the event's openings."""

    number: int
    first: str
    second: str
    opening: int


def form_groups(entrants: Sequence[T]) -> list[Sequence[T]]:
    """Threes. One left over makes the last group a four; two left over are a group."""
    starts = list(range(0, max(1, len(entrants) - 1), GROUP))
    return [entrants[a:b] for a, b in zip(starts, [*starts[1:], len(entrants)], strict=True)]


def places(groups: int) -> int:
    """How many go on: the winners, and enough runners-up to fill the next round's groups."""
    return 1 if groups == 1 else groups + -groups % GROUP


def round_ends(entrants: int, games: int, in_groups: bool) -> list[int]:
    """0, and the number of each round's last game."""
    ends = [0]
    while entrants > 1:
        groups = form_groups(range(entrants)) if in_groups else [range(entrants)]
        ends.append(ends[-1] + sum(games * len(each) * (len(each) - 1) // 2 for each in groups))
        entrants = places(len(groups))
    return ends


def round_of(number: int, ends: Sequence[int]) -> int:
    """Those who joined late play in round 1."""
    return bisect_left(ends, number) if number <= ends[-1] else 1


class RoundSchedule:
    """The `groups` of one round, and the `lots` that part entrants when nothing else does."""

    def __init__(
        self, names: Sequence[str], joined: Sequence[str], in_groups: bool, dice: random.Random
    ) -> None:
        self.lots = {name: dice.random() for name in names}
        self._first_groups = form_groups(dice.sample(names, len(names))) if in_groups else [names]
        self.groups = [list(group) for group in self._first_groups]
        self._late: list[tuple[str, list[str]]] = []
        for name in joined:
            smallest = min(reversed(self.groups), key=len)
            self._late.append((name, smallest[:]))
            smallest.append(name)
            self.lots[name] = dice.random()
        self.late_meetings = sum(len(rivals) for _, rivals in self._late)

    def meetings(self, games: int, after: int, late_after: int) -> Iterator[Meeting]:
        """`games` for each two of a group, numbered on from `after` and from `late_after`."""
        openings = range(games // 2)
        early = (
            (n, one, other)
            for n in openings
            for group in self._first_groups
            for one, other in combinations(group, 2)
        )
        late = (
            (n, name, rival) for name, rivals in self._late for n in openings for rival in rivals
        )
        for numbers, pairs in (count(after + 1), early), (count(late_after + 1), late):
            for opening, one, other in pairs:
                yield Meeting(next(numbers), one, other, opening)
                yield Meeting(next(numbers), other, one, opening)
