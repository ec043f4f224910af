"""The points to expect from each move, by the network, against each kind of opponent."""

import math
import random
from collections.abc import Collection, Mapping, Sequence

from ...core.move import Move
from ...core.position import Position
from ..kernel.abi import network_words as net
from ..runtime.budget import Budget
from ..runtime.trees import SEARCHING_STYLE, Tree
from ..runtime.workers import Workers, boards

NODES_A_VISIT = 500  # that take as long
_BRIEF_NODES = 2_000_000
_SOUND_SHARE = 0.35  # of a move's points, however weak the opponent seems
# The odds of each style before any move. The last is never gambled against: it would win anyway.
_FIRST_BELIEFS = 0.5, 1.5, 4.0, 1.5
_DEEP_BELIEFS = 1.0, 0.7  # in a lost position, by foresight; times that in the searching style
_LEAST_BELIEF = 0.06
_MOVES_STUDIED = 6
_UNEXPLAINED_ODDS = net.WHOLE_PRIOR // 12
_DOUBT = 0.15  # off a move that is visited once: the best of many rough figures flatters itself
_NOISE = 0.012  # for variety


class Forecast:
    """For a position without threes. It takes over the workers' trees when it first explores.

    Unless `gambling`, as in a lost position, a move that loses by force is worth nothing.
    `beliefs` are the odds of the opponent's styles, by default judged from its moves.
    `bonuses` are added to the chances.
    """

    def __init__(
        self,
        workers: Workers,
        position: Position,
        chance: random.Random,
        gambling: bool,
        beliefs: Sequence[float] = (),
        bonuses: Mapping[Move, float] | None = None,
    ) -> None:
        self._workers, self._position, self._gambling = workers, position, gambling
        self._seed = chance.getrandbits(63)
        self._beliefs, self._bonuses = beliefs, bonuses or {}
        self._shares: dict[Tree, float] = {}
        self._noise: list[float] = []
        self._moves: Collection[Move] = ()

    def chances(self) -> dict[Move, float]:
        """The share of a point to expect from each move examined so far."""
        chances: dict[Move, float] = {}
        for tree, share in self._shares.items():
            for move, edge in tree.edges().items():
                points = edge.points - (0 if edge.settled else _DOUBT / math.sqrt(edge.visits))
                chances[move] = chances.get(move, self._noise[move]) + share * points
        for move, bonus in self._bonuses.items():
            if bonus > 0 or move in chances:
                chances[move] = chances.get(move, 0) + bonus
        return {move: chance for move, chance in chances.items() if move in self._moves}

    def explore(
        self,
        moves: Collection[Move],
        nodes: int,
        budget: Budget | None = None,
    ) -> bool:
        """Grow the trees under these moves for about so many nodes. False once complete."""
        if not self._shares:
            self._begin()
        self._moves, trees = moves, list(self._shares)
        return self._workers.grow_trees(
            trees,
            *boards(self._position),
            sum(1 << move for move in moves),
            max(nodes // NODES_A_VISIT, 4 * len(trees)),
            budget=budget,
            brief=nodes < _BRIEF_NODES,
        )

    def _begin(self) -> None:
        rng = random.Random(self._seed)
        self._noise = [rng.gauss(0, _NOISE) for _ in range(64)]
        styles = self._beliefs or self._study_opponent()
        deep = styles[SEARCHING_STYLE] if self._gambling and not self._beliefs else 0
        beliefs = [*styles, *(deep * belief for belief in _DEEP_BELIEFS)]
        least = _LEAST_BELIEF * sum(beliefs)
        beliefs = [belief if belief >= least else 0 for belief in beliefs]
        sound = 0 if self._gambling else _SOUND_SHARE
        shares = sound, *((1 - sound) * belief / sum(beliefs) for belief in beliefs)
        for tree, share in zip(self._workers.trees, shares, strict=True):
            if share:
                tree.clear(share, self._gambling)
                self._shares[tree] = share

    def _study_opponent(self) -> list[float]:
        """An opponent keeps its style, so the styles that explain its last moves count for more."""
        beliefs = [*_FIRST_BELIEFS[:-1], 0 if self._gambling else _FIRST_BELIEFS[-1]]
        mine, theirs = boards(self._position)
        tree = self._workers.trees[net.SOUND]
        for index, move in enumerate(self._position.history[:0:-1][: 2 * _MOVES_STUDIED]):
            if index % 2:
                mine ^= 1 << move
                continue
            theirs ^= 1 << move
            odds = self._workers.style_odds(tree, theirs, mine, move)
            for style, odd in enumerate(odds):
                beliefs[style] *= odd + _UNEXPLAINED_ODDS
        return beliefs
