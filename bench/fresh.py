"""New positions of the main game, for training and for measuring."""

import random
from collections.abc import Iterator

from fastsearch import FOUR, Limits, Position
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.players.noisy import NoisyPlayer


def fresh_positions(chance: random.Random) -> Iterator[Position]:
    """From games of a few random moves, and then noisy ones, until one side has a fork."""
    players = [
        NoisyPlayer(plies, seed=chance.getrandbits(32), noise=noise)
        for plies, noise in ((2, 25), (1, 50), (2, 90), (1, 200))
    ]
    kernel = Workers(FOUR, 1, units=()).kernel
    while True:
        position, player, opening = Position(), chance.choice(players), chance.randint(1, 4)
        for ply in range(chance.randint(3, 13)):
            at_random = ply < opening or chance.random() < 0.08
            move = (
                chance.choice(position.legal_moves())
                if at_random
                else player.choose(position, Limits())
            )
            position = position.play(move)
            if position.is_over or kernel.find_forks(*boards(position)):
                break
            if not kernel.find_forced(*boards(position)) and chance.random() < 0.6:
                yield position
