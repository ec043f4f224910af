"""The training loop of all three models: turns of searching with a model, and of learning from it.

`bench.training`, `bench.costs` and `bench.attacks` each supply a model, its searches and its loss.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from fastsearch.engine.runtime.model_file import ModelKind, Weights, format_model
from fastsearch.system.textfile import write_atomically

Samples = NDArray[np.int64]  # a row of words for each
_SECONDS_BETWEEN_SAVES = 15


class Model(nn.Module, ABC):
    kind: ModelKind

    @abstractmethod
    def stored(self) -> Weights: ...

    @abstractmethod
    def groups(self) -> Sequence[dict[str, Any]]:
        """The optimizer's groups of parameters. Each has a `share` of the rate of learning."""

    def save(self, file: Path) -> None:
        write_atomically(file, format_model(self.kind, self.stored()))


@dataclass(frozen=True)
class Recipe:
    sample_words: int
    batch: int
    reuse: int  # a sample is learned from so many times
    most_kept: int  # samples
    largest_gradient: float | None = None
    # From this share of the run on, the mean of the weights is saved in place of the last ones.
    averaged_from: float = 1.0


class RecentSamples:
    """The newer half of all samples so far, up to a limit: older ones came from a worse model."""

    def __init__(self, most: int, words: int) -> None:
        self._rows, self._rng = np.zeros((most, words), np.int64), np.random.default_rng()
        self.added = self._newest = 0

    def add(self, samples: Samples) -> None:
        self._rows[(self.added + np.arange(len(samples))) % len(self._rows)] = samples
        self.added, self._newest = self.added + len(samples), len(samples)

    def batch(self, size: int) -> Samples:
        recent = min(max(self.added // 2, self._newest), len(self._rows))
        return self._rows[
            (self.added - 1 - self._rng.integers(recent, size=size)) % len(self._rows)
        ]


def train(
    model: Model,
    search: Callable[[], Samples],
    loss_of: Callable[[Samples], Tensor],
    recipe: Recipe,
    *,
    file: Path,
    minutes: float,
    rate: float,
    earlier: Samples | None = None,
) -> None:
    """Keep replacing `file`. Each turn, `search` gives fresh samples with the present weights."""
    optimizer = torch.optim.AdamW(model.groups(), fused=True)
    kept = RecentSamples(recipe.most_kept, recipe.sample_words)
    if earlier is not None:
        kept.add(earlier)
    began = saved = time.monotonic()
    mean, done, losses = None, 0.0, []
    while done < 1:
        fresh = search()
        kept.add(fresh)
        for group in optimizer.param_groups:
            group["lr"] = rate * group["share"] * _schedule(done)
        for _ in range(1 + recipe.reuse * len(fresh) // recipe.batch):
            losses.append(_step(model, optimizer, loss_of(kept.batch(recipe.batch)), recipe))
        if done >= recipe.averaged_from:
            mean = mean or AveragedModel(model)
            mean.update_parameters(model)
        now = time.monotonic()
        done = min((now - began) / (60 * minutes), 1)
        if done == 1 or now >= saved + _SECONDS_BETWEEN_SAVES:
            (cast(Model, mean.module) if mean else model).save(file)
            print(f"{done:.0%}: {kept.added:,} samples; loss {np.mean(losses):.4f}", flush=True)
            saved, losses = now, []


def _schedule(done: float) -> float:
    """The share of the rate of learning: a short warm-up, and then a straight fall."""
    return min(0.05 + 30 * done, 1.03 - done)


def _step(model: Model, optimizer: torch.optim.Optimizer, loss: Tensor, recipe: Recipe) -> float:
    if not loss.isfinite():  # stop while the file still holds good weights
        raise SystemExit("the loss is no longer a number: train with a lower rate")
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    if recipe.largest_gradient is not None:
        nn.utils.clip_grad_norm_(model.parameters(), recipe.largest_gradient)
    optimizer.step()
    return loss.item()
