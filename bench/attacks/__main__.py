"""Trains the model that guides the search for deep wins, by turns of searching and learning.

It goes on from the package's file, or else from random weights, and keeps replacing that file.
"""

import argparse
import math
import random
import time
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from fastsearch.engine.kernel.abi.context_words import DOUBLING
from fastsearch.engine.runtime.attack_model import MODEL_FILE, attack_model, write_model
from fastsearch.system.textfile import write_atomically

from .layout import LABEL, LINES, MOVE_LABELS, SAMPLE_WORDS, TURN, USEFUL
from .model import AttackModel
from .searches import AttackSearcher

_TURN_SAMPLES, _BATCH = 2048, 300
_REUSE = 2  # a sample is learned from so many times
_MOST_KEPT = 1_000_000
_MOVES_TO_A_POSITION = 6  # in weight


def _error(guesses: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Poisson's deviance of the ease, which halves in two doublings: hopeless ones count little."""
    guessed, true = guesses / 2, labels / (2 * DOUBLING)
    error = guessed - true
    ease = torch.exp2(-guessed.clamp(min=-2) + (guessed.detach() - guessed) * (guessed < -2))
    return ease + torch.exp2(-true) * (error * math.log(2) - 1) + 0.002 * error.square()


def _loss(model: AttackModel, batch: NDArray[np.int64]) -> torch.Tensor:
    samples = torch.from_numpy(batch)
    useful = (samples[:, USEFUL, None] >> torch.arange(64) & 1).bool()
    positions, moves = model(samples[:, LINES:MOVE_LABELS], useful, samples[:, TURN])
    labelled = samples[:, MOVE_LABELS:] > 0
    of_moves = (
        _error(moves[labelled], samples[:, MOVE_LABELS:][labelled]).sum() / _MOVES_TO_A_POSITION
    )
    return (_error(positions, samples[:, LABEL]).sum() + of_moves) / len(batch)


def train(minutes: float, nodes: int, rate: float) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    model = AttackModel(MODEL_FILE.read_bytes() if MODEL_FILE.exists() else None)
    write_atomically(MODEL_FILE, model.stored())
    groups = [{"params": [model.dense]}, {"params": [model.shapes]}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.003, fused=True)
    searcher, rng = AttackSearcher(nodes, random.Random()), np.random.default_rng()
    kept = np.zeros((_MOST_KEPT, SAMPLE_WORDS), np.int64)
    began, made, reported, error = time.process_time(), 0, 0.0, 0.0
    while (done := (time.process_time() - began) / (60 * minutes)) < 1:
        write_model(attack_model(), model.stored())
        before = made
        while made < before + _TURN_SAMPLES:
            samples = searcher.search()
            kept[(made + np.arange(len(samples))) % _MOST_KEPT] = samples
            made += len(samples)
        for group, share in zip(optimizer.param_groups, (1, 3), strict=True):
            group["lr"] = share * rate * min(0.05 + 30 * done, 1.03 - done)
        for _ in range(_REUSE * (made - before) // _BATCH):
            ages = rng.integers(min(made // 2 + 1, _MOST_KEPT), size=_BATCH)
            loss = _loss(model, kept[(made - 1 - ages) % _MOST_KEPT])
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            error += 0.005 * (loss.item() - error)
        if done >= reported + 0.1:
            write_atomically(MODEL_FILE, model.stored())
            print(f"{done:.0%}: {made:,} samples; error {error:.4f}", flush=True)
            reported += 0.1
    write_atomically(MODEL_FILE, model.stored())


def average(files: list[Path]) -> None:
    """The mean of runs that began from one file does better than any of them."""
    models, mean = [AttackModel(file.read_bytes()) for file in files], AttackModel()
    mean.dense.data = torch.stack([model.dense.data for model in models]).mean(0)
    mean.shapes.data = torch.stack([model.shapes.data for model in models]).mean(0)
    write_atomically(MODEL_FILE, mean.stored())


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m bench.attacks", description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="of processor time")
    parser.add_argument("--nodes", type=int, default=200_000, help="that make a search hard")
    parser.add_argument("--rate", type=float, default=0.001, help="of learning, at first")
    parser.add_argument("--average", type=Path, nargs="+", help="these files, and do not train")
    options = parser.parse_args()
    if options.average:
        average(options.average)
    else:
        train(options.minutes, options.nodes, options.rate)
