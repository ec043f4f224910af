"""The network in PyTorch, and its loss."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastsearch import FOUR
from fastsearch.engine.kernel.abi import network_words as net
from fastsearch.engine.runtime.model_file import NETWORK, Weights

from ..learning import Model
from .games import HEAD, HINT, MOVES, ODDS, OTHER, OWN, TARGET

_POINTS_WEIGHT = 4.0  # against the odds
_MESSAGE_SCALE, _SUM_SCALE = 0.25, 1 / 16


def _cells(boards: Tensor) -> Tensor:
    return (boards[:, None] >> torch.arange(64) & 1).float()


_WINDOWS = _cells(torch.from_numpy(np.array(FOUR.windows, np.uint64).view(np.int64)))
_IN_ROWS = len(_WINDOWS) // 2  # these come first


def _logarithm_of_odds(logits: Tensor) -> Tensor:
    """The kernel's exponential is an approximation."""
    return 256 * torch.log1p(logits.clamp(-40, 40) / 256)


def random_weights(seed: int) -> Weights:
    weights = np.random.default_rng(seed).normal(size=(net.WEIGHT_VECTORS, net.CHANNELS))
    weights[: net.MATRICES_END] *= 0.6 / np.sqrt(net.CHANNELS)
    weights[net.POINTS_MATRIX : net.MATRICES_END] *= 0.2
    weights[net.WINDOW_BIASES : net.HINTS] *= 0.4
    weights[net.HINTS :] *= 0.05
    weights[net.CROSSING_GATES : net.SUMMARY_BIAS, ::2] = -1
    return Weights((), weights.astype("<f4").tobytes(), b"")


class Network(Model):
    """What `kernel.shared.inference` computes."""

    kind = NETWORK

    def __init__(self, start: Weights) -> None:
        super().__init__()
        weights = np.frombuffer(start.dense, "<f4").reshape(-1, net.CHANNELS)
        self.matrices = nn.Parameter(torch.tensor(weights[: net.MATRICES_END]))
        self.vectors = nn.Parameter(torch.tensor(weights[net.MATRICES_END :]))

    def weights(self) -> Tensor:
        return torch.cat([self.matrices, self.vectors])

    def stored(self) -> Weights:
        return Weights((), self.weights().detach().numpy().astype("<f4").tobytes(), b"")

    def groups(self) -> list[dict[str, Any]]:
        return [
            {"params": self.matrices, "share": 1, "weight_decay": 0.02},
            {"params": self.vectors, "share": 1, "weight_decay": 0},
        ]

    def forward(self, samples: Tensor) -> tuple[Tensor, Tensor]:
        """At each sample's head: the logit of its points, and the logarithm of each cell's odds."""

        def times(vectors: Tensor, matrix: int) -> Tensor:
            return vectors @ self.matrices[matrix : matrix + net.CHANNELS]

        weights, own, other = self.weights(), _cells(samples[:, OWN]), _cells(samples[:, OTHER])
        mine, theirs = (own @ _WINDOWS.T).long(), (other @ _WINDOWS.T).long()
        live, kinds = mine * theirs == 0, torch.where(theirs > 0, theirs + 2, mine)
        kinds = functional.one_hot(kinds * live, net.WINDOW_KINDS) * live[..., None].float()
        useful = ((live.float() @ _WINDOWS > 0) * (1 - own - other))[..., None]
        hint = samples[:, HINT, None]
        hints = (2 * (hint >> 8) - 5 + (hint & 255 == torch.arange(64))) * (hint != 0)
        cells = functional.embedding(net.HINTS + hints, weights) * useful
        biases = weights[net.WINDOW_BIASES : net.HINTS].view(net.ROUNDS, net.WINDOW_KINDS, -1)
        matrices = self.matrices[net.WINDOW_MATRICES : net.SUM_MATRIX]
        matrices = matrices.view(-1, net.WINDOW_KINDS * net.CHANNELS, net.CHANNELS)
        windows = kinds @ biases[0]
        for stage in range(net.ROUNDS):
            row = _WINDOWS[:_IN_ROWS].T @ windows[:, :_IN_ROWS]
            column = _WINDOWS[_IN_ROWS:].T @ windows[:, _IN_ROWS:]
            given = row + column + weights[net.CROSSING_GATES + stage] * torch.maximum(row, column)
            change = times(given * _MESSAGE_SCALE, net.CELL_MATRICES + stage * net.CHANNELS)
            cells = cells + (change + weights[net.CELL_BIASES + stage]).relu() * useful
            if stage + 1 < net.ROUNDS:
                given = kinds[..., None] * (_WINDOWS @ cells * _MESSAGE_SCALE)[:, :, None]
                change = given.flatten(2) @ matrices[stage] + kinds @ biases[stage + 1]
                windows = windows + change.relu()
        summary = times(cells.sum(1) * _SUM_SCALE, net.SUM_MATRIX) + weights[net.SUMMARY_BIAS]
        summary = (summary + times(cells.amax(1).relu(), net.PEAK_MATRIX)).relu()
        points = times(summary, net.POINTS_MATRIX) + weights[net.POINTS_BIAS]
        odds = times((cells + times(summary, net.OUTLOOK_MATRIX)[:, None]).relu(), net.ODDS_MATRIX)
        each, head = torch.arange(len(samples)), samples[:, HEAD]
        odds = _logarithm_of_odds(odds[each, :, head]) - 1000 * (1 - _cells(samples[:, MOVES]))
        return _logarithm_of_odds(points[each, head]), odds.log_softmax(1)

    def loss(self, samples: Tensor) -> Tensor:
        """Cross-entropy, of the points and of the odds."""
        points, odds = self(samples)
        wanted = samples[:, ODDS:].contiguous().view(torch.uint8) * _cells(samples[:, MOVES])
        target = samples[:, TARGET] / net.WHOLE_POINT
        by_points = functional.binary_cross_entropy_with_logits(points, target)
        by_odds: Tensor = -(functional.normalize(wanted, p=1) * odds).sum(1).mean()
        return _POINTS_WEIGHT * by_points + by_odds
