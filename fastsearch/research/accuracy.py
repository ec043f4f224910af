"""How often a policy's move keeps the value of a position."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from ..core.errors import FastsearchError, blame
from ..core.forfeit import ForfeitKind
from ..core.player import Player
from ..core.values import Limits
from ..programs.troubles import ForfeitError, after_answer
from .dataset import Dataset
from .planes import Array, from_planes

Policy = str | Player | Callable[[Array], ArrayLike] | ArrayLike
_BATCH = 1024
MOVE_LIMITS = Limits(time=0.1)


@dataclass(frozen=True)
class Accuracy:
    """A position is critical if some move gives its value away. In the others, any move keeps it.

    `chance` is the share that random legal moves would keep, on average. An `illegal` move keeps
    nothing.
    """

    positions: int
    kept: int
    critical: int
    critical_kept: int
    illegal: int
    chance: float

    @property
    def share(self) -> float:
        return self.kept / self.positions

    @property
    def critical_share(self) -> float | None:
        return self.critical_kept / self.critical if self.critical else None

    def __str__(self) -> str:
        lines = [
            f"{self.share:.1%} of moves keep the value ({self.kept:,} of {self.positions:,}); "
            f"random moves would keep {self.chance:.1%}."
        ]
        if self.critical:
            lines.append(
                f"Where some move gives it away: {self.critical_share:.1%} "
                f"({self.critical_kept:,} of {self.critical:,})."
            )
        if self.illegal:
            lines.append(f"Illegal moves, which keep nothing: {self.illegal:,}.")
        return "\n".join(lines)


def policy_accuracy(
    policy: Policy,
    data: Dataset,
    limits: Limits = MOVE_LIMITS,
    *,
    seed: int | None = None,
    progress: Callable[[int], object] = lambda done: None,
) -> Accuracy:
    """Judge a policy's move in each position of `data`.

    It is a player as for `play_match`, which gets `limits` for a move; an array of predictions, or
    its `.npy` file; or a function from a batch of planes to such an array. A prediction is a score
    for every cell, of which the best empty one is played, or a cell's `row * columns + column`.
    """
    if not isinstance(data, Dataset) or not len(data):
        raise FastsearchError("the positions must be a Dataset, and hold at least one")
    keeps = (data.move_values == data.values[:, None, None]).reshape(len(data), -1)
    empty = ~np.isnan(data.move_values).reshape(keeps.shape)
    if isinstance(policy, str) and policy.lower().endswith(".npy") and ":" not in policy[2:]:
        policy = _read_predictions(policy)
    if isinstance(policy, str):
        from ..arena import open_player

        with open_player(policy, data.rules, seed) as player:
            return policy_accuracy(player, data, limits, progress=progress)
    if hasattr(policy, "choose") and not hasattr(policy, "shape"):  # arrays have a `choose` too
        cells = np.fromiter(_played_cells(cast(Player, policy), data, limits, progress), int)
    elif callable(policy):
        batches = [slice(start, start + _BATCH) for start in range(0, len(data), _BATCH)]
        cells = np.concatenate([_cells(policy(data.planes[b].copy()), empty[b]) for b in batches])
    else:
        cells = _cells(policy, empty)
    chosen = cells[:, None] == np.arange(keeps.shape[1])
    kept, critical = (keeps & chosen).any(axis=1), (keeps != empty).any(axis=1)
    return Accuracy(
        positions=len(data),
        kept=int(kept.sum()),
        critical=int(critical.sum()),
        critical_kept=int(kept[critical].sum()),
        illegal=len(data) - int((empty & chosen).sum()),
        chance=float(np.mean(keeps.sum(axis=1) / empty.sum(axis=1))),
    )


def _read_predictions(path: str) -> Array:
    try:
        predictions: Array = np.lib.format.open_memmap(os.path.expanduser(path), "r")
    except ValueError as error:
        raise FastsearchError(
            f"{path} is not an array of numbers from numpy.save: {error}"
        ) from None
    return predictions


def _cells(predictions: object, empty: Array) -> Array:
    given, (count, cells) = np.asarray(predictions), empty.shape
    if given.shape == (count,) and given.dtype.kind in "iu":
        return given
    if given.shape[:1] != (count,) or given.size != empty.size or given.dtype.kind not in "biuf":
        raise FastsearchError(
            f"predictions for {count} positions are {cells} scores or one whole number for each, "
            f"not {given.dtype} of shape {given.shape}"
        )
    scores = given.reshape(empty.shape).astype(float)
    if np.isnan(scores[empty]).any():
        raise FastsearchError("the predictions give an empty cell the score NaN")
    # Even a score of minus infinity ranks above an occupied cell.
    best: Array = np.where(empty, np.nan_to_num(scores), -np.inf).argmax(axis=1)
    return best


def _played_cells(
    player: Player, data: Dataset, limits: Limits, progress: Callable[[int], object]
) -> Iterator[int]:
    for done, planes in enumerate(data.planes):
        progress(done)
        [position] = from_planes(planes[None], data.rules)
        with blame(f"in the position {position}"):
            try:
                move = after_answer(position, player.choose(position, limits)).history[-1]
                cell = move.row * data.rules.columns + move.column
            except ForfeitError as error:
                if error.forfeit.kind is not ForfeitKind.ILLEGAL_MOVE:
                    raise
                cell = -1
        yield cell
