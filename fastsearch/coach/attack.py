"""The play in a drawn position: an attack, and the defence that holds it until a pairing does.

Every move is proven to keep the draw. Which attack is dangerous, and which mistake is tempting,
is judged by the model of a casual player.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..core.move import Move, moves_in
from ..core.position import Position, Side
from ..core.values import Result, Solution
from .casual import pulls
from .reasons import ExplainedMove, describe
from .threats import Pair, find_pairing, forks, threats

_ATTACKS, _REPLIES = 6, 10  # the moves that are weighed, of those that catch the eye
_MOST_PROOFS = 3  # of natural moves in one position, before the engine's own is taken
_GLANCE_NODES, _TRIAL_NODES = 20_000, 10_000_000

# A weak solution within so many nodes, or with None, within the time that is left.
Prove = Callable[[Position, int | None], Solution]


@dataclass(frozen=True)
class PairingStrategy:
    """From `position` on, `side` cannot lose if it answers each cell of a pair with the other."""

    position: Position
    side: Side
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class HeldAttack:
    """The `pairings` are those at the end of `line`, the defender's first; none if time ran out.

    `mistake` is the losing move that is most tempting along the line.
    """

    attacker: Side
    line: tuple[ExplainedMove, ...]
    pairings: tuple[PairingStrategy, ...]
    mistake: ExplainedMove | None


def play_out(position: Position, best: Move, prove: Prove) -> HeldAttack:
    """`best` is known to hold the draw in `position`."""
    return _Players(prove).play(position, best)


class _Players:
    def __init__(self, prove: Prove) -> None:
        self._prove = prove
        self._traps: dict[Position, dict[Move, float]] = {}

    def play(self, position: Position, best: Move) -> HeldAttack:
        attacker = self._attacker(position)
        line: list[ExplainedMove] = []
        pairing = None
        while pairing is None:
            move = self._drawing_move(position, attacker, None if line else best)
            if move is None:
                return HeldAttack(attacker, tuple(line), (), self._likeliest_mistake(line))
            line.append(describe(position, move))
            position = position.play(move)
            if position.turn is attacker or position.is_over:
                pairing = _pairing(position, attacker.other)
        other = _pairing(position, attacker)
        pairings = (pairing,) if other is None else (pairing, other)
        return HeldAttack(attacker, tuple(line), pairings, self._likeliest_mistake(line))

    def _attacker(self, position: Position) -> Side:
        """The side that can make the other the likelier to go wrong."""
        if _pairing(position, position.turn):
            return position.turn
        if _pairing(position, position.turn.other):
            return position.turn.other
        posed = max((self._risk(position.play(m)) for m in self._attacks(position)), default=0)
        return position.turn if posed >= self._risk(position) else position.turn.other

    def _drawing_move(self, position: Position, attacker: Side, known: Move | None) -> Move | None:
        wanted = self._attacks(position) if position.turn is attacker else self._defences(position)
        for move, _ in zip(wanted, range(_MOST_PROOFS), strict=False):
            after = position.play(move)
            if move == known or after.is_over:
                return move
            if self._prove(after, _TRIAL_NODES).value.result is Result.DRAW:
                return move
        return self._prove(position, None).best if known is None else known

    def _attacks(self, position: Position) -> list[Move]:
        """First those after which a casual defender is likeliest to lose."""
        sound = [m for m in [*_chances(position)][:_ATTACKS] if not self._loses(position, m)]
        return sorted(sound, key=lambda move: -self._risk(position.play(move)))

    def _defences(self, position: Position) -> Iterator[Move]:
        """First those that are most in the attacker's way."""
        pull = pulls(position, building=0.1)
        moves = sorted(_forced(position) or pull, key=lambda move: -pull[move])
        return (move for move in moves if not self._loses(position, move))

    def _loses(self, position: Position, move: Move) -> bool:
        """Whether a glance proves it."""
        after = position.play(move)
        return not after.is_over and self._prove(after, _GLANCE_NODES).value.result is Result.WIN

    def _losing_moves(self, position: Position) -> dict[Move, float]:
        """Those that a casual player might choose, each with the chance that it does."""
        if position not in self._traps:
            self._traps[position] = {
                move: chance * _oversight(position.play(move))
                for move, chance in [*_chances(position).items()][:_REPLIES]
                if self._loses(position, move)
            }
        return self._traps[position]

    def _risk(self, position: Position) -> float:
        return sum(self._losing_moves(position).values())

    def _likeliest_mistake(self, line: list[ExplainedMove]) -> ExplainedMove | None:
        chances = {
            (step.position, move): chance
            for step in line
            for move, chance in self._losing_moves(step.position).items()
        }
        return describe(*max(chances, key=chances.__getitem__)) if chances else None


def _forced(position: Position) -> list[Move]:
    return moves_in(threats(position.rules, position.opponent, position.mover))


def _chances(position: Position) -> dict[Move, float]:
    """How likely a casual player is to choose each move, the likeliest first."""
    pull = pulls(position)
    weights = {move: math.exp(pull[move]) for move in _forced(position) or pull}
    total = sum(weights.values())
    return {move: weights[move] / total for move in sorted(weights, key=lambda m: -weights[m])}


def _oversight(after: Position) -> float:
    """The chance that a player does not see that the move to `after` loses. Most see a fork."""
    return 0.1 if forks(after.rules, after.mover, after.opponent) else 1.0


def _pairing(position: Position, side: Side) -> PairingStrategy | None:
    own, other = (position.x, position.o) if side is Side.FIRST else (position.o, position.x)
    if forks(position.rules, other, own):  # two lines then need the same cell
        return None
    pairs = find_pairing(position.rules, other, own)
    return None if pairs is None else PairingStrategy(position, side, pairs)
