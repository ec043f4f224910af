"""Unfinished positions from random or plausible play. A batch of games is played side by side."""

from enum import StrEnum

import numpy as np

from ..rules import GRID, Rules
from .planes import Array, pack_boards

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
    cells = [GRID * row + column for row in range(rules.rows) for column in range(rules.columns)]
    lines = np.array([[w >> cell & 1 for cell in cells] for w in rules.windows], np.float32)
    lines = lines.reshape(-1, len(cells))
    lengths = chance.integers(*stones, BATCH, endpoint=True)
    planes = np.zeros((BATCH, 2, len(cells)), np.int8)
    playing, won = np.arange(BATCH), np.zeros(BATCH, bool)
    for ply in range(stones[1]):
        playing = playing[(lengths[playing] > ply) & ~won[playing]]
        own, other = planes[playing, 0], planes[playing, 1]
        weights = (1 - own - other).astype(np.int64)
        if style is PlayStyle.PLAUSIBLE:
            weights = _plausible(
                weights, _product(own, lines.T), _product(other, lines.T), lines, rules.k
            )
        totals = weights.cumsum(axis=1)
        moves = (totals > chance.integers(totals[:, -1:])).argmax(axis=1)
        own[np.arange(len(playing)), moves] = 1
        planes[playing, 0], planes[playing, 1] = other, own
        won[playing] = (_product(own, lines.T) == rules.k).any(axis=1)
    return planes[~won].reshape(-1, 2, rules.rows, rules.columns)


def symmetry_keys(planes: Array) -> list[bytes]:
    """For each position, bytes that only its reflections and rotations share."""
    turns = [planes, planes.swapaxes(2, 3)] if planes.shape[2] == planes.shape[3] else [planes]
    images = [np.flip(turn, axes) for turn in turns for axes in ((), 2, 3, (2, 3))]
    keys = [pack_boards(image).view("V16").ravel().tolist() for image in images]
    return list(map(min, *keys))


def _plausible(empty: Array, own: Array, other: Array, lines: Array, k: int) -> Array:
    """Each cell's weight. `own` and `other` count the stones in each line."""
    own, other = np.where(other, -1, own), np.where(own, -1, other)  # -1: the line is blocked
    promise = sum(np.where(side < 0, 0, 3 ** side.clip(0)) for side in (own, other))
    weights = empty * (1 + _product(np.asarray(promise), lines)) ** 4
    for side in other, own:
        urgent = empty * (_product(side == k - 1, lines) > 0)
        weights = np.where(urgent.any(axis=1, keepdims=True), urgent, weights)
    return weights


def _product(left: Array, right: Array) -> Array:
    """Of small whole numbers. Floats are faster, and as exact, so every machine agrees."""
    product: Array = left.astype(np.float32) @ right
    return product.astype(np.int64)
