"""How often each style allows a win of each length, in per cent of what the network expects.

python -m bench.oversights [GAMES]

It prints the table for `kernel/trees/growth.py`.
"""

import random
from collections.abc import Iterator

import numpy as np

from fastsearch import FOUR, Engine, Limits, Move, Position, Result
from fastsearch.engine.kernel.abi import network_words as net
from fastsearch.engine.kernel.abi.network_words import SIGHT
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.workers import Workers, boards

from .openings import level_openings
from .parts import size
from .training.opponents import Opponent

_MOVE, _LAST_STONE = Limits(nodes=60_000), 24
_PRIOR_BLUNDERS = 0.5  # so that a length which never came up is not called impossible


def _turns(style: int, games: int) -> Iterator[tuple[Position, Move]]:
    """The moves of random opponents of this style against the engine, half of them after e5."""
    engine, rival, chance = (
        Engine(hash_mb=8, seed=1, book=False),
        Workers(FOUR, 1),
        random.Random(style),
    )
    for game, opening in enumerate(level_openings(games)):
        opponent, position = Opponent(rival, style, chance), opening
        if game % 2:
            position = Position.parse("e5")
        engine.new_game()
        while position.stones < _LAST_STONE:
            *_, info = engine.search(position, _MOVE)
            position = position.play(info.best)
            if position.is_over or info.value.result is Result.WIN:
                break
            move = opponent.choose(position)
            yield position, move
            position = position.play(move)
            if position.is_over:
                break


def rates(style: int, games: int) -> list[int]:
    """For wins in 2, 3... SIGHT + 1 or more. They scale the odds, which then add up to 1 again."""
    workers, turns = Workers(FOUR, 8), []
    made = np.zeros(SIGHT + 1)  # the last is for moves that allow no win
    for position, played in _turns(style, games):
        workers.begin(FOUR, Budget.start(Limits()))
        (own, other), odds = boards(position), np.zeros(SIGHT + 1)
        for move in position.legal_moves():
            if styles := workers.style_odds(workers.trees[net.SOUND], own, other, move):
                win = workers.prove_win(other, own | 1 << move, SIGHT + 1, 0)
                kind = win.moves - 2 if win and win.moves else SIGHT
                odds[kind] += styles[style] + 1
                made[kind] += move == played
        if odds.any():
            turns.append(odds)
    scales = np.ones(SIGHT + 1)
    for _ in range(200):  # iterative scaling, to the greatest likelihood
        scaled = np.array(turns) * scales
        expected = (scaled / scaled.sum(axis=1, keepdims=True)).sum(axis=0)
        scales *= (made + _PRIOR_BLUNDERS) / (expected + _PRIOR_BLUNDERS * scales)
        scales /= scales[SIGHT]
    return [min(max(round(100 * scale), 1), 100) for scale in scales[:SIGHT]]


if __name__ == "__main__":
    games = size("games", 300)
    for each in range(net.STYLES):
        print(f"*{tuple(rates(each, games))},", flush=True)
