"""Positions as arrays of shape (2, rows, columns): the mover's stones, then its opponent's."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.errors import PositionError, blame
from ..core.position import Position, as_position
from ..core.rules import FOUR, GRID, Rules, as_rules

Array: TypeAlias = NDArray[Any]


def to_planes(positions: Iterable[Position | str], rules: Rules | str = FOUR) -> Array:
    """An int8 array of shape (N, 2, rows, columns)."""
    rules = as_rules(rules)
    each = (as_position(position, rules) for position in positions)
    return unpack_boards([(position.mover, position.opponent) for position in each], rules)


def from_planes(planes: ArrayLike, rules: Rules | str = FOUR) -> list[Position]:
    """The positions of an array of zeros and ones, of shape (N, 2, rows, columns)."""
    planes, rules = np.asarray(planes), as_rules(rules)
    if planes.shape[1:] != (2, rules.rows, rules.columns):
        raise PositionError(
            f"planes for the rules {rules} have the shape (N, 2, {rules.rows}, {rules.columns}), "
            f"not {planes.shape}"
        )
    if not np.isin(planes, (0, 1)).all():
        raise PositionError("planes hold only 0 and 1")
    positions = []
    for index, (mover, opponent) in enumerate(pack_boards(planes).tolist()):
        with blame(f"planes[{index}]"):
            if (ahead := opponent.bit_count() - mover.bit_count()) not in (0, 1):
                raise PositionError(
                    "the first plane is the mover's, which has as many stones as the second "
                    "or one fewer"
                )
            positions.append(Position(rules, *((opponent, mover) if ahead else (mover, opponent))))
    return positions


def pack_boards(grids: Array) -> Array:
    """The bitboard of each grid in the last two axes."""
    rows = np.zeros((*grids.shape[:-2], GRID), np.uint8)
    rows[..., : grids.shape[-2]] = np.packbits(grids != 0, axis=-1, bitorder="little")[..., 0]
    return rows.view("<u8")[..., 0]


def unpack_boards(bitboards: ArrayLike, rules: Rules) -> Array:
    """The reverse, for pairs of bitboards."""
    rows = np.asarray(bitboards, "<u8").reshape(-1, 2, 1).view(np.uint8)
    grids = np.unpackbits(rows[..., None], axis=-1, bitorder="little")
    return grids[..., : rules.rows, : rules.columns].astype(np.int8)
