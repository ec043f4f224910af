"""Trains the network by turns of play and learning, and writes FOLDER/network.bin.

It goes on from the weights and games in FOLDER. Copy network.bin into fastsearch/ to use it.
"""

import argparse
import multiprocessing
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch

from fastsearch import FOUR
from fastsearch.engine.kernel.loader import engine_units, load_units
from fastsearch.engine.runtime.blocks import Block
from fastsearch.engine.runtime.network import format_weights, parse_weights
from fastsearch.system.cores import usable_cores

from .games import SAMPLE_WORDS, Trainee
from .kernels import OpponentKernel
from .model import Network, random_weights

_TURN_SECONDS = 15
_BATCH, _REUSE = 256, 8  # a sample is learned from so many times
_DECAY = 0.02
_RECENT_SHARE = 0.6  # of all samples so far


def _play(weights: bytes, seed: int, visits: int) -> tuple[bytearray, list[Sequence[float]]]:
    """Samples, and the games and points after e5 by style."""
    deadline, block = time.monotonic() + _TURN_SECONDS, Block(len(weights))
    block.memory[: len(weights)] = weights
    trainee = Trainee(block, seed, visits)
    while time.monotonic() < deadline:
        trainee.play_itself()
        trainee.play_opponent()
    return trainee.samples, [trainee.games, trainee.points]


def train(folder: Path, minutes: float, visits: int, rates: tuple[float, float]) -> None:
    load_units([*engine_units(FOUR), OpponentKernel], FOUR)
    folder.mkdir(parents=True, exist_ok=True)
    file, games, threads = folder / "network.bin", folder / "samples.bin", usable_cores()
    weights = random_weights(1)
    if file.exists():
        weights.ravel()[:] = parse_weights(file.read_bytes())
    games.touch()
    network, began = Network(weights), time.monotonic()
    optimizer = torch.optim.AdamW([network.matrices], weight_decay=_DECAY)
    optimizer.add_param_group({"params": network.vectors, "weight_decay": 0})
    chance = np.random.default_rng(games.stat().st_size)
    # Forked players share the compiled kernels, and do not queue for the interpreter.
    with ProcessPoolExecutor(threads, multiprocessing.get_context("fork")) as players:
        while (done := (time.monotonic() - began) / (60 * minutes)) < 1:
            play = partial(_play, weights.tobytes(), visits=visits)
            played = list(players.map(play, chance.integers(2**62, size=threads).tolist()))
            with games.open("ab") as stored:
                fresh = sum(stored.write(each) for each, _ in played) // (8 * SAMPLE_WORDS)
            samples = np.memmap(games, np.int64, "r").reshape(-1, SAMPLE_WORDS)
            oldest = min(int((1 - _RECENT_SHARE) * len(samples)), len(samples) - fresh)
            for group in optimizer.param_groups:
                group["lr"] = rates[0] + done * (rates[1] - rates[0])
            for _ in range(1 + _REUSE * fresh // _BATCH):
                optimizer.zero_grad()
                batch = samples[chance.integers(oldest, len(samples), _BATCH)]
                torch.autograd.backward(loss := network.loss(torch.tensor(batch)))
                optimizer.step()
            weights = network.weights().detach().numpy()
            file.write_bytes(format_weights(weights.ravel().tolist()))
            counts, points = np.sum([results for _, results in played], axis=0)
            print(
                f"{done:.0%}: {len(samples):,} samples; loss {loss.item():.2f}; "
                f"points after e5 by style {(points / np.maximum(counts, 1)).round(2)}",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m bench.training", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--visits", type=int, default=80, help="for each move")
    parser.add_argument(
        "--rates", type=float, nargs=2, default=(0.002, 0.00005), help="first and last"
    )
    options = parser.parse_args()
    train(options.folder, options.minutes, options.visits, options.rates)
