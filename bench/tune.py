"""Fits the evaluation's weights to the results of self-play, and prints them for weights.py.

python -m bench.tune [GAMES]
"""

import random
from collections.abc import Iterator

import numpy as np

from fastsearch import FOUR, Limits, Position
from fastsearch.core.move import moves_in
from fastsearch.engine.kernel.abi.context_words import FEATURES
from fastsearch.engine.kernel.abi.features import Features
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.deepening import Deepening

from .openings import level_openings
from .parts import size

_SCORE_PER_LOGIT = 200
_LAST_STONE = 36  # later play is nearly always drawn, and teaches nothing
_NOISE = 12


def _self_play(
    workers: Workers, position: Position, chance: random.Random
) -> Iterator[tuple[Position, float]]:
    """The quiet positions of one noisy game, each with the mover's points."""
    kernel, quiet, winner = workers.kernel, [], None
    workers.begin(FOUR, Budget.start(Limits()))
    while position.stones < _LAST_STONE:
        own, other = boards(position)
        if (attack := workers.prove_win(own, other, 8, 0, nodes=3000)) and attack.moves:
            winner = position.turn
            break
        if threats := kernel.find_wins(other, own):
            position = position.play(moves_in(threats & position.empty)[0])
            continue
        if not kernel.find_forks(other, own):
            quiet.append(position)
        search = Deepening(workers, position, position.empty)
        search.bias([round(chance.gauss(0, _NOISE)) for _ in range(64)])
        for _ in range(chance.randint(1, 4)):
            search.deepen()
        position = position.play(search.best)
    return ((p, 0.5 if winner is None else float(p.turn is winner)) for p in quiet)


def fit(games: int) -> list[int]:
    """Logistic regression of the points on the features, by Newton's method."""
    workers, chance, openings = Workers(FOUR, 4), random.Random(1), level_openings(1000)
    rows = [
        row for _ in range(games) for row in _self_play(workers, chance.choice(openings), chance)
    ]
    stones, columns = [boards(position) for position, _ in rows], []
    for feature in range(FEATURES):
        workers.begin(FOUR, Budget.start(Limits()), [int(i == feature) for i in range(FEATURES)])
        columns.append([workers.static_score(*pair) for pair in stones])
    features, points = np.array(columns, float).T, np.array([points for _, points in rows])
    weights = np.zeros(FEATURES)
    for _ in range(10):
        expected = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * (expected * (1 - expected))) @ features + np.eye(FEATURES)
        weights += np.linalg.solve(curvature, features.T @ (points - expected))
    return [round(_SCORE_PER_LOGIT * weight) for weight in weights]


if __name__ == "__main__":
    fitted = fit(size("games", 20_000))
    print(f"(*{Features(*fitted[: FEATURES // 2])}, *{Features(*fitted[FEATURES // 2 :])})")
