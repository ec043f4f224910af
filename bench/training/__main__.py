"""Trains the network by turns of play and learning, and writes FOLDER/network.bin.

It goes on from the weights and games in FOLDER. To use network.bin, copy it into
fastsearch/engine/data.
"""

import argparse
import multiprocessing
import random
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch

from fastsearch import FOUR
from fastsearch.engine.kernel.loader import engine_units, load_units
from fastsearch.engine.runtime.model_file import NETWORK, Weights, read_model
from fastsearch.engine.runtime.network import network_block
from fastsearch.system.cores import usable_cores

from ..learning import Recipe, Samples, train
from .games import SAMPLE_WORDS, Trainee
from .kernels import OpponentKernel
from .model import Network, random_weights

_TURN_SECONDS = 15
_RECIPE = Recipe(SAMPLE_WORDS, batch=256, reuse=8, most_kept=5_000_000)


def _play(weights: Weights, seed: int, visits: int) -> tuple[bytearray, list[Sequence[float]]]:
    """Samples, and the games and points after e5 by style."""
    deadline = time.monotonic() + _TURN_SECONDS
    trainee = Trainee(network_block(weights), seed, visits)
    while time.monotonic() < deadline:
        trainee.play_itself()
        trainee.play_opponent()
    return trainee.samples, [trainee.games, trainee.points]


def _as_samples(packed: bytes) -> Samples:
    return np.frombuffer(packed, np.int64).reshape(-1, SAMPLE_WORDS)


def train_network(folder: Path, minutes: float, visits: int, rate: float) -> None:
    load_units([*engine_units(FOUR), OpponentKernel], FOUR)
    folder.mkdir(parents=True, exist_ok=True)
    file, games, cores = folder / "network.bin", folder / "samples.bin", usable_cores()
    network = Network(read_model(NETWORK, file) if file.exists() else random_weights(1))
    games.touch()

    def search() -> Samples:
        seeds = [random.getrandbits(62) for _ in range(cores)]
        played = list(players.map(partial(_play, network.stored(), visits=visits), seeds))
        fresh = b"".join(samples for samples, _ in played)
        with games.open("ab") as stored:
            stored.write(fresh)
        counts, points = np.sum([results for _, results in played], axis=0)
        print(f"points after e5 by style: {(points / np.maximum(counts, 1)).round(2)}")
        return _as_samples(fresh)

    def loss_of(samples: Samples) -> torch.Tensor:
        return network.loss(torch.from_numpy(samples))

    earlier = _as_samples(games.read_bytes())
    # Forked players share the compiled kernels, and do not queue for the interpreter.
    with ProcessPoolExecutor(cores, multiprocessing.get_context("fork")) as players:
        train(
            network,
            search,
            loss_of,
            _RECIPE,
            file=file,
            minutes=minutes,
            rate=rate,
            earlier=earlier,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m bench.training", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--visits", type=int, default=80, help="for each move")
    parser.add_argument("--rate", type=float, default=0.002, help="of learning, at first")
    train_network(**vars(parser.parse_args()))
