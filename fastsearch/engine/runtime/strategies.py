"""Winning strategies: the blocks that hold their steps, and their packed form for keeping."""

import ctypes
import weakref
from itertools import count
from typing import NamedTuple

from ...core.move import Move, empty_cells, moves_in
from ...core.rules import Rules
from ..kernel.abi import step_words as layout
from ..kernel.abi.context_words import BEST, NO_CELL, UNKNOWN_WIN
from ..kernel.abi.units import BoardKernel, SearchKernel
from .blocks import Block, words_from
from .team import Team

_SEARCH_BYTES = 64 << 20  # about 400,000 steps; pages are touched only as it grows
_UNPACKED_SIZE = 13  # a step takes at most so many times its packed bytes
_MOST_UNPACKED = 5
_BRIEF_MOVES = 4
_serials = count(1)


class Strategy(NamedTuple):
    """A win in one position, and packed steps that keep it. `best` is None for the loser."""

    moves: int
    best: Move | None
    packed: bytes
    defence: Move | None = None  # the loser's reply that these steps take the longest to beat


class Steps(Block):
    def __init__(self, size: int) -> None:
        super().__init__(8 * layout.FIRST_STEP + size)
        self.words[layout.SIZE], self.words[layout.FREE] = len(self.words), layout.FIRST_STEP
        self.words[layout.SERIAL] = next(_serials) % (1 << 30)

    def clear(self) -> None:
        """Far quicker than touching the pages of a new block."""
        words = self.words
        for start, end in (layout.FULL, layout.RINGS), (layout.FIRST_STEP, words[layout.FREE]):
            ctypes.memset(self.address + 8 * start, 0, 8 * (end - start))
        words[layout.FREE], words[layout.SERIAL] = layout.FIRST_STEP, next(_serials) % (1 << 30)

    def head(self, step: int) -> tuple[int, int]:
        """The step's length and its cell."""
        return self.words[step + layout.HEAD] & 255, self.words[step + layout.HEAD] >> 8 & 255


class Strategies:
    """For one team. Boards are as kernels take them, with the side to move first."""

    def __init__(self, team: Team) -> None:
        self._team: Team = weakref.proxy(team)  # a cycle would keep its table alive
        self._steps: Steps | None = None
        self._age = 0
        self._unpacked: dict[tuple[bytes, Rules], Steps] = {}

    def steps(self) -> Steps:
        """The block that searches add to. It is used again unless a late thread may be in it."""
        if not self._steps or self._steps.words[layout.FULL] or self._age != self._team.oldest_age:
            if self._steps and self._team.is_idle:
                self._steps.clear()
            else:
                self._steps = Steps(_SEARCH_BYTES)
            self._age = self._team.oldest_age
        return self._steps

    def build(
        self, own: int, other: int, best: Move | None, moves: int, nodes: int
    ) -> Strategy | None:
        """For a win by `best` that a prover has found, or with None for a loss."""
        steps, build = self.steps(), self._team.unit(SearchKernel).build_strategy
        arguments = steps.for_kernel, own, other, NO_CELL if best is None else best, moves
        step = self._team.call(
            build, *arguments, nodes=nodes, threads=1, brief=moves <= _BRIEF_MOVES
        ).result
        return pack(self._team, steps, step, own, other) if step else None

    def unknown_win(self) -> tuple[int, int] | None:
        """After a failed `build` of any length: a won position whose proof it needs."""
        attacker, defender = (word % (1 << 64) for word in self._team.read(UNKNOWN_WIN, 2))
        return (attacker, defender) if attacker else None

    def follow(self, packed: bytes, own: int, other: int, winning: bool) -> Strategy | None:
        """The quickest of these steps by which the side to move wins, or else loses."""
        steps, step, places = self._quickest(packed, own, other, winning)
        if not step:
            return None
        moves, cell = steps.head(step)
        if winning:
            return _of_a_win(self._team, moves, places[cell], packed, own, other)
        empty = empty_cells(own, other)
        mirrored = sum(1 << image for image, place in places.items() if empty >> place & 1)
        slowest = self._team.unit(SearchKernel).slowest_replies(steps.for_kernel, step, mirrored)
        replies = sum(1 << places[image] for image in moves_in(slowest & mirrored))
        return _of_a_loss(self._team, moves - (cell != NO_CELL), replies, packed, own, other)

    def extract(
        self, packed: bytes, own: int, other: int, winning: bool
    ) -> tuple[bytes, dict[int, int]]:
        """The steps that `follow` finds, the first one last, and where their cells lie here."""
        steps, step, places = self._quickest(packed, own, other, winning)
        assert step
        return pack(self._team, steps, step, own, other).packed, places

    def _quickest(
        self, packed: bytes, own: int, other: int, winning: bool
    ) -> tuple[Steps, int, dict[int, int]]:
        kernel = self._team.unit(SearchKernel)
        if (steps := self._unpacked.pop((packed, self._team.rules), None)) is None:
            steps, words = Steps(_UNPACKED_SIZE * 8 * (len(packed) // 8)), words_from(packed)
            self._team.call_plainly(kernel.unpack_steps, steps.for_kernel, words, len(words))
        self._unpacked = dict(
            [*self._unpacked.items(), ((packed, self._team.rules), steps)][-_MOST_UNPACKED:]
        )
        sides = (own, other) if winning else (other, own)
        step = self._team.call_plainly(kernel.quickest_step, steps.for_kernel, *sides, winning)
        images = self._team.rules.symmetries[self._team.read(BEST)[0]] if step else {}
        return steps, step, {image: cell for cell, image in images.items()}


def pack(team: Team, steps: Steps, step: int, own: int, other: int) -> Strategy:
    room = Block(8 * (step + 256 - layout.FIRST_STEP))  # its steps are all earlier ones
    end = team.unit(SearchKernel).pack_steps(steps.for_kernel, step, room.for_kernel)
    (moves, cell), packed = steps.head(step), room.memory[16 : 8 * end]
    if cell == NO_CELL:
        slowest = team.unit(SearchKernel).slowest_replies
        replies = slowest(steps.for_kernel, step, empty_cells(own, other))
        return _of_a_loss(team, moves, replies, packed, own, other)
    return _of_a_win(team, moves, cell, packed, own, other)


def _of_a_loss(
    team: Team, moves: int, replies: int, packed: bytes, own: int, other: int
) -> Strategy:
    """The slowest answer serves for the `replies`, though some of them could be beaten sooner."""
    empty = empty_cells(own, other)
    defence = team.unit(SearchKernel).likeliest_defence(other, own, replies or empty)
    return Strategy(min(moves, empty.bit_count() // 2), None, packed, moves_in(defence & empty)[0])


def _of_a_win(team: Team, moves: int, cell: int, packed: bytes, own: int, other: int) -> Strategy:
    """A step from another position may be longer than this one needs, or play a stone it has."""
    empty = empty_cells(own, other)
    if wins := team.unit(BoardKernel).find_wins(own, other) & empty:
        return Strategy(1, moves_in(wins)[0], packed)
    best = Move(cell) if empty >> cell & 1 else moves_in(empty)[0]
    return Strategy(min(moves, (empty.bit_count() + 1) // 2), best, packed)
