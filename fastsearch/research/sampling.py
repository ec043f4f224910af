"""Unfinished positions from random or plausible play. A batch of games is played side by side."""

from enum import StrEnum
from itertools import zip_longest

import numpy as np

from ..core.move import moves_in
from ..core.rules import Rules
from .planes import Array, pack_boards, unpack_boards

BATCH = 1024


class PlayStyle(StrEnum):
    """Random play takes any empty cell. Plausible play finishes a line if it can, and otherwise
    blocks one; failing both, it prefers the cells of lines that one side has begun."""

    RANDOM = "random"
    PLAUSIBLE = "plausible"


def sample_planes(
    rules: Rules, stones: tuple[int, int], style: PlayStyle, chance: np.random.Generator
) -> Array:
    """At most `BATCH` positions, each from a game of its own, so that no two share a history.

    Each game is to stop at a random number of `stones`. One that is won before is dropped.
    """
    cells = np.array([1 << cell for cell in moves_in(rules.board)], np.uint64)
    lines = np.array([*rules.windows, 0], np.uint64)
    # The lines through each cell, filled up with the last line, which has no cells.
    crossing = [[n for n, line in enumerate(rules.windows) if line & int(cell)] for cell in cells]
    through = np.array(list(zip_longest(*crossing, fillvalue=-1)) or [(-1,) * len(cells)])
    lengths = chance.integers(*stones, BATCH, endpoint=True)
    boards = np.zeros((BATCH, 2), np.uint64)
    playing, won = np.arange(BATCH), np.zeros(BATCH, bool)
    for ply in range(stones[1]):
        playing = playing[(lengths[playing] > ply) & ~won[playing]]
        own, other = boards[playing, :1], boards[playing, 1:]
        weights = ((own | other) & cells == 0).astype(np.int64)
        if style is PlayStyle.PLAUSIBLE:
            weights = _plausible(weights, own & lines, other & lines, through, rules.k)
        totals = weights.cumsum(axis=1)  # whole numbers, so that every machine agrees
        own |= cells[(totals > chance.integers(totals[:, -1:])).argmax(axis=1, keepdims=True)]
        boards[playing] = np.hstack([other, own])
        won[playing] = (own & lines[:-1] == lines[:-1]).any(axis=1)
    return unpack_boards(boards[~won], rules)


def symmetry_keys(planes: Array) -> list[bytes]:
    """For each position, bytes that only its reflections and rotations share."""
    turns = [planes, planes.swapaxes(2, 3)] if planes.shape[2] == planes.shape[3] else [planes]
    images = [np.flip(turn, axes) for turn in turns for axes in ((), 2, 3, (2, 3))]
    keys = [pack_boards(image).view("V16").ravel().tolist() for image in images]
    return list(map(min, *keys))


def _plausible(empty: Array, own: Array, other: Array, through: Array, k: int) -> Array:
    """Each empty cell's weight. `own` and `other` are each side's stones in each line."""
    # A line that is still open to a side is worth 3 to the power of its stones there.
    mine, theirs = (
        np.where(rival, 0, 3 ** np.bitwise_count(side))
        for side, rival in ((own, other), (other, own))
    )
    mine[:, -1] = theirs[:, -1] = 0
    weights: Array = empty * (1 + (mine + theirs)[:, through].sum(axis=1, dtype=np.int64)) ** 4
    for side in theirs, mine:
        urgent = empty * (side == 3 ** (k - 1))[:, through].any(axis=1)
        weights = np.where(urgent.any(axis=1, keepdims=True), urgent, weights)
    return weights
