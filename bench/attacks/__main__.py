"""Trains the model that guides the search for deep wins, by turns of searching and learning.

It goes on from the package's file, or else from random weights, and keeps replacing that file. It
searches fresh positions and variations of the hard wins that it has met, and learns the
difficulties that the search backs up, or a win that the bounded prover finds where it saw none.

Start from random weights with `--nodes 20000 --rate 0.004`. Later only hard searches teach it much,
so raise `--nodes`. The shipped file took about two and a half hours of one core, the last 25
minutes with `--nodes 400000 --rate 0.001`. After training, run `fastsearch book --retry`.
"""

import argparse
import math
import random
from functools import partial
from pathlib import Path

import numpy as np
import torch

from fastsearch.engine.kernel.abi.context_words import DOUBLING
from fastsearch.engine.runtime.attack_model import ATTACK_FILE, ATTACK_LAYOUT, attack_model
from fastsearch.engine.runtime.model_file import ATTACKS, read_model

from ..learning import Recipe, Samples, train
from .layout import LABEL, LINES, MOVE_LABELS, SAMPLE_WORDS, TURN, USEFUL
from .model import AttackModel
from .searches import AttackSearcher

_TURN_SAMPLES = 2048
_RECIPE = Recipe(SAMPLE_WORDS, batch=300, reuse=2, most_kept=1_000_000, largest_gradient=1.0)
_MOVES_TO_A_POSITION = 6  # in weight


def _error(guesses: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Poisson's deviance of the ease, which halves in two doublings: hopeless ones count little."""
    guessed, true = guesses / 2, labels / (2 * DOUBLING)
    error = guessed - true
    ease = torch.exp2(-guessed.clamp(min=-2) + (guessed.detach() - guessed) * (guessed < -2))
    return ease + torch.exp2(-true) * (error * math.log(2) - 1) + 0.002 * error.square()


def _loss(model: AttackModel, batch: Samples) -> torch.Tensor:
    samples = torch.from_numpy(batch)
    useful = (samples[:, USEFUL, None] >> torch.arange(64) & 1).bool()
    positions, moves = model(samples[:, LINES:MOVE_LABELS], useful, samples[:, TURN])
    labelled = samples[:, MOVE_LABELS:] > 0
    of_moves = (
        _error(moves[labelled], samples[:, MOVE_LABELS:][labelled]).sum() / _MOVES_TO_A_POSITION
    )
    return (_error(positions, samples[:, LABEL]).sum() + of_moves) / len(batch)


def train_attacks(minutes: float, nodes: int, rate: float) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    model = AttackModel(read_model(ATTACKS, ATTACK_FILE) if ATTACK_FILE.exists() else None)
    model.save(ATTACK_FILE)  # the searcher loads it
    searcher = AttackSearcher(nodes, random.Random())

    def search() -> Samples:
        ATTACK_LAYOUT.write(attack_model(), model.stored())
        found: list[Samples] = []
        while sum(map(len, found)) < _TURN_SAMPLES:
            found.append(searcher.search())
        return np.concatenate(found)

    train(
        model, search, partial(_loss, model), _RECIPE, file=ATTACK_FILE, minutes=minutes, rate=rate
    )


def average(files: list[Path]) -> None:
    """The mean of runs that began from one file does better than any of them."""
    models, mean = [AttackModel(read_model(ATTACKS, file)) for file in files], AttackModel()
    mean.dense.data = torch.stack([model.dense.data for model in models]).mean(0)
    mean.shapes.data = torch.stack([model.shapes.data for model in models]).mean(0)
    mean.save(ATTACK_FILE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m bench.attacks", description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--nodes", type=int, default=200_000, help="that make a search hard")
    parser.add_argument("--rate", type=float, default=0.001, help="of learning, at first")
    parser.add_argument("--average", type=Path, nargs="+", help="these files, and do not train")
    options = parser.parse_args()
    if options.average:
        average(options.average)
    else:
        train_attacks(options.minutes, options.nodes, options.rate)
