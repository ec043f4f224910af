"""Trains the draw prover's cost model by turns of proving and learning.

It goes on from the package's file for these rules' kind of line, and keeps replacing that file.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from typing import cast

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel

from fastsearch import Rules
from fastsearch.engine.kernel.abi.cost_words import REPLY_HEAD
from fastsearch.engine.runtime.cost_model import (
    cost_file,
    cost_model,
    format_costs,
    parse_costs,
    write_weights,
)
from fastsearch.system.cores import usable_cores
from fastsearch.system.textfile import write_atomically

from .layout import HEAD, LABEL_STEPS, SAMPLE_WORDS, TARGET
from .model import CostModel, cost_loss, random_costs, reply_loss
from .searches import Samples, Searcher

_TURN_SAMPLES, _BATCH = 8192, 512
_REUSE = 2  # a sample is learned from so many times
_MOST_KEPT = 3_000_000
_AVERAGED_FROM = 0.3  # of the run; the mean of the weights since then does better than the last
_DENSE_RATE, _DECAY = 0.4, 0.003  # the first is beside the embeddings' rate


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


def train(rules: Rules, minutes: float, threads: int, nodes: int, stones: int, rate: float) -> None:
    if not cost_file(rules).exists():
        cost_file(rules).write_bytes(format_costs(random_costs(rules.k)))
    model = CostModel(parse_costs(cost_file(rules).read_bytes()), 4 if rules.diagonals else 2)
    optimizer = torch.optim.AdamW(
        [{"params": model.dense}, {"params": model.embeddings}], weight_decay=_DECAY, fused=True
    )
    torch.set_num_threads(threads)
    rng, kept = np.random.default_rng(), np.zeros((0, SAMPLE_WORDS), np.int64)
    searchers = [Searcher(rules, int(rng.integers(2**62)), nodes, stones) for _ in range(threads)]
    write_weights(cost_model(rules), model.stored())
    mean = AveragedModel(model)
    began, done = time.monotonic(), 0.0
    with ThreadPoolExecutor(threads) as pool:
        while done < 1:
            fresh = np.concatenate(list(pool.map(_search, searchers)))
            kept = np.concatenate([kept[len(fresh) // 2 :], fresh])[-_MOST_KEPT:]
            for group, share in zip(optimizer.param_groups, (_DENSE_RATE, 1), strict=True):
                group["lr"] = share * rate * (1.02 - done)
            for _ in range(1 + _REUSE * len(fresh) // _BATCH):
                optimizer.zero_grad()
                loss = loss_of(model, searchers[0], rng.choice(kept, _BATCH))
                torch.autograd.backward(loss)
                optimizer.step()
                write_weights(cost_model(rules), model.stored()._replace(keys=()))
            if done < _AVERAGED_FROM:
                mean = AveragedModel(model)
            mean.update_parameters(model)
            write_atomically(cost_file(rules), format_costs(cast(CostModel, mean.module).stored()))
            done = (time.monotonic() - began) / (60 * minutes)
            print(
                f"{min(done, 1):.0%}: {len(kept):,} samples kept; loss {loss.item():.2f}",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m bench.costs", description=__doc__)
    parser.add_argument("rules", type=Rules.parse, metavar="RULES")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--threads", type=int, default=usable_cores())
    parser.add_argument("--nodes", type=int, default=200_000, help="the fewest for one search")
    parser.add_argument("--stones", type=int, default=12, help="the most in a new position")
    parser.add_argument("--rate", type=float, default=0.008, help="of learning, at first")
    options = parser.parse_args()
    train(**vars(options))
