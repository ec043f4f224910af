"""The PyTorch model against the kernel, and a turn of training."""

from pathlib import Path

import numpy as np
import pytest

from fastsearch import FOUR, Rules
from fastsearch.engine.kernel.abi.cost_words import ATTACKER_HEAD, REPLY_HEAD
from fastsearch.engine.runtime.blocks import words_of
from fastsearch.engine.runtime.cost_model import COST_LAYOUT, cost_file, cost_model
from fastsearch.engine.runtime.model_file import COSTS, read_model

from .layout import (
    ATTACKER,
    COST_STEPS,
    DEFENDER,
    HEAD,
    LABELS,
    NO_LABEL,
    USEFUL,
)
from .searches import Searcher

torch = pytest.importorskip("torch")
from . import __main__ as trainer  # noqa: E402
from .model import CostModel, random_costs  # noqa: E402


@pytest.mark.parametrize("rules", [Rules.parse("four"), Rules.parse("8x8:5d")], ids=str)
def test_the_model_agrees_with_the_kernel(rules: Rules) -> None:
    shipped, searcher = read_model(COSTS, cost_file(rules)), Searcher(rules, 1, 30_000, 12)
    model = CostModel(shipped, 4 if rules.diagonals else 2)
    torch.set_num_threads(1)  # more would spin on a busy machine
    assert model.stored() == shipped
    samples = np.concatenate([searcher.search() for _ in range(20)])[:300]
    rows, found = searcher.rows(samples), words_of([0] * 64)
    with torch.no_grad():
        costs, replies = model(torch.from_numpy(rows), torch.from_numpy(samples[:, HEAD]), 2)
    assert {ATTACKER_HEAD, REPLY_HEAD} <= set(samples[:, HEAD])
    for sample, row, cost, guesses in zip(samples.tolist(), rows, costs, replies, strict=True):
        arguments = sample[ATTACKER], sample[DEFENDER], sample[HEAD], found
        whole = searcher.workers.call_plainly(searcher.kernel.guess_costs, *arguments)
        # The kernel rounds to 16 bits.
        assert whole / COST_STEPS == pytest.approx(cost.item(), abs=0.4, rel=0.02)
        moves = row[LABELS:USEFUL] != NO_LABEL
        extras = np.array(found)[moves] / COST_STEPS
        assert extras == pytest.approx((guesses - cost).numpy()[moves], abs=0.4, rel=0.02)


def test_steps_from_random_weights_lower_the_loss() -> None:
    torch.set_num_threads(1)
    searcher, model = Searcher(FOUR, 1, 30_000, 12), CostModel(random_costs(4), 2)
    samples = np.concatenate([searcher.search() for _ in range(20)])[:500]
    optimizer, losses = torch.optim.Adam(model.parameters(), 0.01), []
    for _ in range(60):
        optimizer.zero_grad()
        losses.append(trainer.loss_of(model, searcher, samples))
        torch.autograd.backward(losses[-1])
        optimizer.step()
    assert losses[-1] < 0.5 * losses[0]


def test_training_replaces_the_file(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    shipped, path = read_model(COSTS, cost_file(FOUR)), tmp_path / "costs.bin"
    monkeypatch.setattr(trainer, "cost_file", lambda _: path)
    try:
        trainer.train_costs(FOUR, minutes=0.001, threads=1, nodes=30_000, stones=12, rate=0.008)
    finally:
        COST_LAYOUT.write(cost_model(FOUR), shipped)
    trained = read_model(COSTS, path)
    assert trained.keys == shipped.keys and trained != random_costs(4)
