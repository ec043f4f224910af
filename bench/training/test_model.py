"""The PyTorch network against the kernel, and a few steps of training."""

import numpy as np
import pytest

from fastsearch import FOUR
from fastsearch.engine.kernel.abi import network_words as net
from fastsearch.engine.kernel.loader import load_unit
from fastsearch.engine.runtime.blocks import Block
from fastsearch.engine.runtime.model_file import NETWORK, read_model
from fastsearch.engine.runtime.network import NETWORK_FILE, shipped_network

from .games import HEAD, HINT, MOVES, SAMPLE_WORDS, Trainee
from .kernels import OpponentKernel

torch = pytest.importorskip("torch")
from .model import Network, random_weights  # noqa: E402


def test_the_model_agrees_with_the_kernel_and_learns() -> None:
    torch.set_num_threads(1)  # more would spin on a busy machine
    shipped, space = shipped_network(), Block(8 * net.SPACE_WORDS)
    trainee = Trainee(shipped, 1, 20)
    for _ in range(4):
        trainee.play_itself()
        trainee.play_opponent()
    samples = torch.frombuffer(trainee.samples, dtype=torch.int64).view(-1, SAMPLE_WORDS)
    assert samples[:, HINT].any() and samples[:, HEAD].any()
    outputs = np.frombuffer(space.memory, np.float32).reshape(-1, net.CHANNELS)
    weights = read_model(NETWORK, NETWORK_FILE)
    assert Network(weights).stored() == weights
    with torch.no_grad():
        all_points, all_odds = Network(weights)(samples)
    read = load_unit(OpponentKernel, FOUR).read_network
    for sample, points, odds in zip(samples.tolist(), all_points, all_odds.exp(), strict=True):
        read(shipped.for_kernel, space.for_kernel, *sample[:HEAD])
        found = outputs[:, sample[HEAD]]
        moves = [cell for cell in range(64) if sample[MOVES] >> cell & 1]
        assert found[net.POINTS] == pytest.approx(points.sigmoid().item(), abs=0.001)
        shares = found[net.CELL_ODDS :][moves] / found[net.ODDS_SUM]
        assert shares == pytest.approx(odds[moves].numpy(), abs=0.001)

    network = Network(random_weights(1))
    optimizer, before = torch.optim.Adam(network.parameters(), 0.005), network.loss(samples).item()
    for _ in range(30):
        optimizer.zero_grad()
        torch.autograd.backward(network.loss(samples))
        optimizer.step()
    assert network.loss(samples).item() < 0.9 * before
