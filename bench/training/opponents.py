"""Random fallible opponents in four styles. None is modelled on any one program.

0. Plain alpha-beta of 1 to 3 plies.
1. The same of 4 to 6 plies, or of fewer with forced moves followed to their end.
2. The engine's alpha-beta of 1 to 3 plies, which sees short wins by threes.
3. The same of 4 to 7 plies, which takes long wins by threats and checks its move against them.
"""

import random

from fastsearch import FOUR, Limits, Move, Position
from fastsearch.core.move import moves_in
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.memory import Root
from fastsearch.engine.runtime.weights import PLAIN, TUNED
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.deepening import Deepening

from .kernels import OpponentKernel
from .minimax import COUNTS_MOVES, FOLLOWS_THREATS

# For each of the simple score's features: its usual weight, and the odds that a program has it.
_FEATURES = (
    *((150, 0.85), (40, 0.8), (7, 0.6), (4, 0.25), (25, 0.35)),
    *((90, 0.35), (70, 0.35), (600, 0.4), (6, 0.35), (12, 0.15)),
)
_PLIES = (1, 2, 3, 3), (4, 4, 5, 5, 6, 6), (1, 2, 2, 3, 3), (4, 5, 6, 7)
_LONGEST_WIN, _PROVER_NODES, _SECOND_THOUGHTS = 12, 15_000, 4


class Opponent:
    def __init__(self, workers: Workers, style: int, chance: random.Random) -> None:
        self._workers, self._style, self._chance = workers, style, chance
        self._plies = chance.choice(_PLIES[style])
        self._noise = chance.choice([1, 1, 3, 10, 25] if style < 2 else [2, 5, 10, 20, 40])
        self._weights = _simple_weights(chance) if style < 2 else _engine_weights(chance)
        self._manner = COUNTS_MOVES * (chance.random() < 0.6)
        if style == 1 and chance.random() < 0.3:
            self._plies, self._manner = chance.randint(1, 4), self._manner | FOLLOWS_THREATS
        self._manner |= _width(self._plies)

    def choose(self, position: Position, limits: Limits | None = None) -> Move:
        """Its plies limit it, and not `limits`."""
        workers = self._workers
        workers.begin(FOUR, Budget.start(Limits(nodes=1_000_000)), self._weights)
        noise = [round(self._chance.gauss(0, self._noise)) for _ in range(64)]
        own, other = boards(position)
        kernel, forced = workers.unit(OpponentKernel), workers.kernel.find_forced(own, other)
        moves = (forced or workers.kernel.find_useful(own, other) or -1) & position.empty
        if forced or not workers.kernel.find_useful(own, other):
            return moves_in(moves)[0]
        if self._style < 2:
            arguments = own, other, self._plies, self._manner
            outcome = workers.call(kernel.simple_move, *arguments, root=Root(-1, noise), brief=True)
            return Move(outcome.result or 0)
        if (winner := self._winning_move(own, other)) is not None:
            return winner
        search = Deepening(workers, position, moves)
        search.bias(noise)
        while search.depth < self._plies and search.deepen() and not search.value.proven:
            pass
        for _ in range(min(_SECOND_THOUGHTS, moves.bit_count() - 1)):
            if self._winning_move(other, own | 1 << search.best) is None:
                break
            search.exclude_best()
        return search.best

    def _winning_move(self, own: int, other: int) -> Move | None:
        if self._style < 3:
            return None
        attack = self._workers.prove_win(own, other, _LONGEST_WIN, 0, nodes=_PROVER_NODES)
        return attack.best if attack else None


class PlainSearcher(Opponent):
    """Plain alpha-beta of exactly so many plies, which always answers a position alike.

    Two in three only count the stones in open windows, as most programs do.
    """

    def __init__(self, workers: Workers, plies: int, seed: int) -> None:
        super().__init__(workers, 1, chance := random.Random(f"{plies} {seed}"))
        self._seed, self._plies = seed, plies
        self._manner = self._manner & COUNTS_MOVES | _width(plies)
        if seed % 3:
            self._weights, self._noise = _window_weights(chance), 1  # it only breaks ties

    def choose(self, position: Position, limits: Limits | None = None) -> Move:
        self._chance.seed(f"{self._seed} {position.x} {position.o}")
        return super().choose(position)


def _width(plies: int) -> int:
    """The moves tried in each position, the likeliest first."""
    return 64 if plies < 4 else 24 if plies == 4 else 12


def _window_weights(chance: random.Random) -> list[int]:
    ones = 5
    twos = ones * 2 ** chance.uniform(1, 4)
    threes = twos * 2 ** chance.uniform(1, 3.5)
    half = [threes, twos, ones, *[0] * (len(_FEATURES) - 3)]
    fear = 1 if chance.random() < 0.5 else chance.uniform(1, 3)
    return [round(weight * scale) for scale in (1, fear) for weight in half]


def _simple_weights(chance: random.Random) -> list[int]:
    half = [w * chance.lognormvariate(0, 0.7) * (chance.random() < p) for w, p in _FEATURES]
    fear = 1 if chance.random() < 0.5 else chance.lognormvariate(0.1, 0.5)
    return [round(weight * scale) for scale in (1, fear) for weight in half]


def _engine_weights(chance: random.Random) -> list[int]:
    blend = max(0, chance.uniform(-1.5, 0.8))
    scales = 2 * [chance.lognormvariate(0, 0.4) for _ in _FEATURES]
    return [
        round((plain + blend * (tuned - plain)) * scale)
        for plain, tuned, scale in zip(PLAIN, TUNED, scales, strict=True)
    ]
