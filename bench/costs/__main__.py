"""Trains the draw prover's cost model by turns of proving and learning.

It goes on from the package's file for these rules' kind of line, and keeps replacing that file.
The model's guesses are far too high for hard positions, since a failed search teaches the
difficulty that it reached. That keeps the search to safe lines: scaling them down costs nodes.

The main game's file took about an hour, the later half on hard searches only (`--nodes 2000000
--stones 7 --rate 0.0015`), and more gains nothing. The others took 15 minutes or less.
"""

import argparse
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from fastsearch import Rules
from fastsearch.engine.kernel.abi.cost_words import REPLY_HEAD
from fastsearch.engine.runtime.cost_model import COST_LAYOUT, cost_file, cost_model
from fastsearch.engine.runtime.model_file import COSTS, read_model
from fastsearch.system.cores import usable_cores

from ..learning import Recipe, train
from .layout import HEAD, LABEL_STEPS, SAMPLE_WORDS, TARGET
from .model import CostModel, cost_loss, random_costs, reply_loss
from .searches import Samples, Searcher

_TURN_SAMPLES = 8192
_RECIPE = Recipe(SAMPLE_WORDS, batch=512, reuse=2, most_kept=3_000_000, averaged_from=0.3)


def _search(searcher: Searcher) -> Samples:
    found: list[Samples] = []
    while sum(map(len, found)) < _TURN_SAMPLES and len(found) < 500:
        found.append(searcher.search())
    return np.concatenate(found)


def loss_of(model: CostModel, searcher: Searcher, samples: Samples) -> torch.Tensor:
    rows, batch = torch.from_numpy(searcher.rows(samples)), torch.from_numpy(samples)
    replies = batch[:, HEAD] == REPLY_HEAD
    costs = model(rows[~replies], batch[~replies, HEAD], 1)[0]
    guesses = model(rows[replies], batch[replies, HEAD], 2)[1]
    total = cost_loss(costs, batch[~replies, TARGET] / LABEL_STEPS).sum()
    return (total + reply_loss(guesses, rows[replies]).sum()) / len(batch)


def train_costs(
    rules: Rules, minutes: float, threads: int, nodes: int, stones: int, rate: float
) -> None:
    torch.set_num_threads(threads)
    file = cost_file(rules)
    start = read_model(COSTS, file) if file.exists() else random_costs(rules.k)
    model = CostModel(start, 4 if rules.diagonals else 2)
    model.save(file)  # the searchers load it
    searchers = [Searcher(rules, random.getrandbits(62), nodes, stones) for _ in range(threads)]

    def update_kernel() -> None:
        COST_LAYOUT.write(cost_model(rules), model.stored()._replace(keys=()))  # the keys stay

    def search() -> Samples:
        update_kernel()
        return np.concatenate(list(pool.map(_search, searchers)))

    def present_loss(samples: Samples) -> torch.Tensor:
        update_kernel()  # a reply's label is the model's own cost for the position after it
        return loss_of(model, searchers[0], samples)

    with ThreadPoolExecutor(threads) as pool:
        train(model, search, present_loss, _RECIPE, file=file, minutes=minutes, rate=rate)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m bench.costs", description=__doc__)
    parser.add_argument("rules", type=Rules.parse, metavar="RULES")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--threads", type=int, default=usable_cores())
    parser.add_argument("--nodes", type=int, default=200_000, help="the fewest for one search")
    parser.add_argument("--stones", type=int, default=12, help="the most in a new position")
    parser.add_argument("--rate", type=float, default=0.008, help="of learning, at first")
    train_costs(**vars(parser.parse_args()))
