"""Proving the result of every move of many positions."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..core.errors import FastsearchError, blame, whole_number
from ..core.rules import FOUR, GRID, Rules, as_rules
from ..core.values import Limits, Result
from ..engine.bulk import SearchSettings
from ..engine.settings import EngineSettings
from ..players.registry import compile_players
from ..system.executor import open_executor, results_by_key
from .planes import Array, from_planes

Key = TypeVar("Key")
DEFAULT_NODES = 1_000_000
CHUNK = 32  # positions in a task: enough to make its sending cheap, few enough to share the end
_HASH_MB = 32
_TASKS_ON_A_CLUSTER = 2048
_NUMBERS = {Result.WIN: 1, Result.DRAW: 0, Result.LOSS: -1, Result.UNKNOWN: np.nan}


def label_planes(
    planes: ArrayLike,
    rules: Rules | str = FOUR,
    *,
    nodes: int = DEFAULT_NODES,
    workers: int = 1,
    scheduler: str | None = None,
) -> Array:
    """The `move_values` of your own positions: 1, 0 or -1 for the mover, and NaN on a stone.

    A move that `nodes` for its position did not decide is NaN too.
    """
    planes, rules = np.asarray(planes), as_rules(rules)
    for index, position in enumerate(from_planes(planes, rules)):
        with blame(f"planes[{index}]"):
            position.require_unfinished()
    move_values = np.empty(planes[:, 0].shape, np.float32)
    chunks = ((start, planes[start : start + CHUNK]) for start in range(0, len(planes), CHUNK))
    with open_labeller(rules, nodes, workers, scheduler) as label:
        for start, labels in label(chunks):
            move_values[start : start + CHUNK] = labels
    return move_values


class Labeller(Protocol):
    def __call__(self, chunks: Iterable[tuple[Key, Array]]) -> Iterator[tuple[Key, Array]]:
        """Each chunk's key with the labels of its planes, as they are finished."""


@contextmanager
def open_labeller(
    rules: Rules, nodes: int, workers: int, scheduler: str | None
) -> Iterator[Labeller]:
    """A label depends on its position and `nodes` alone, wherever it is worked out."""
    if whole_number(nodes, "nodes") < 1:
        raise FastsearchError(f"nodes must be 1 or more, not {nodes}")
    job = partial(
        _label, rules, SearchSettings(Limits(nodes=nodes), True, EngineSettings(_HASH_MB))
    )
    if scheduler is None:
        compile_players(["engine"], rules)  # once, not in every worker
    alone = workers == 1 and scheduler is None
    at_once = 4 * workers if scheduler is None else _TASKS_ON_A_CLUSTER
    with nullcontext() if alone else open_executor(workers, scheduler) as executor:
        yield lambda chunks: results_by_key(
            executor,
            ((key, partial(job, planes)) for key, planes in chunks),
            1 if alone else at_once,
        )


def _label(rules: Rules, search: SearchSettings, planes: Array) -> Array:
    labels = np.full((len(planes), GRID * GRID), np.nan, np.float32)
    for row, position in zip(labels, from_planes(planes, rules), strict=True):
        moves = search.analyze(position).moves
        row[list(moves)] = [_NUMBERS[value.result] for value in moves.values()]
    return labels.reshape(-1, GRID, GRID)[:, : rules.rows, : rules.columns]
