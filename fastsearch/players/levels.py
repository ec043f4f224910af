"""Five levels between Master and full strength, so that a person can win."""

from ..core.errors import FastsearchError
from ..core.rules import FOUR, Rules
from .noisy import NoisyPlayer

_PLIES_AND_NOISE = {1: (1, 90), 2: (1, 35), 3: (2, 25), 4: (3, 12), 5: (5, 20)}


class LevelPlayer(NoisyPlayer):
    def __init__(self, level: int, rules: Rules = FOUR, seed: int | None = None) -> None:
        if level not in _PLIES_AND_NOISE:
            raise FastsearchError(f"levels run from 1 to {len(_PLIES_AND_NOISE)}, not {level}")
        plies, noise = _PLIES_AND_NOISE[level]
        super().__init__(plies, rules, seed, noise)
