"""What the rules alone say about a board: threats, forks and pairings.

`own`, `other` and the results are bitboards. A threat is an empty cell that completes a line.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from ..move import Move, moves_in
from ..rules import Rules

Pair = tuple[Move, Move]
_MOST_RUN_STEPS, _LONGEST_RUN = 500, 8
_MOST_PAIRING_STEPS = 3000


def gaps(rules: Rules, own: int, other: int) -> list[int]:
    """The empty cells of each line that `own` can still complete."""
    return [window & ~own for window in rules.windows if not window & other]


def threats(rules: Rules, own: int, other: int) -> int:
    return sum({gap for gap in gaps(rules, own, other) if gap.bit_count() == 1})


def forcing_moves(rules: Rules, own: int, other: int) -> dict[Move, int]:
    """Each move that makes a threat, with the threats that it makes."""
    made: dict[Move, int] = defaultdict(int)
    for gap in gaps(rules, own, other):
        if gap.bit_count() == 2:
            for move in moves_in(gap):
                made[move] |= gap ^ 1 << move
    return dict(sorted(made.items()))


def forks(rules: Rules, own: int, other: int) -> int:
    """The cells that make two threats at once."""
    made = forcing_moves(rules, own, other)
    return sum(1 << move for move in made if made[move].bit_count() > 1)


def forcing_run(rules: Rules, own: int, other: int) -> tuple[Move, ...]:
    """Moves of `own` that each force a block, the last a fork. Neither side may have a threat.

    The search is bounded, so an empty answer proves nothing.
    """
    level: list[tuple[int, int, tuple[Move, ...]]] = [(own, other, ())]
    for step, (own, other, run) in enumerate(level):  # breadth first: `level` grows
        if step == _MOST_RUN_STEPS or len(run) == _LONGEST_RUN:
            break
        to_block = threats(rules, other, own)
        for move, made in forcing_moves(rules, own, other).items():
            if to_block in (0, 1 << move):
                if made.bit_count() > 1:
                    return (*run, move)
                level.append((own | 1 << move, other | made, (*run, move)))
    return ()


def find_pairing(rules: Rules, attacker: int, defender: int) -> tuple[Pair, ...] | None:
    """Disjoint pairs of empty cells, with a whole pair in each line that `attacker` could make.

    The defender answers one cell of a pair with the other, and so never loses. The search is
    bounded, so None proves nothing.
    """
    steps = iter(range(_MOST_PAIRING_STEPS))

    def search(lines: list[int]) -> list[int] | None:
        if not lines:
            return []
        for pair in _pairs_for(lines):
            if next(steps, None) is None:
                break
            rest = search([line & ~pair for line in lines if line & pair != pair])
            if rest is not None:
                return [pair, *rest]
        return None

    found = search(gaps(rules, attacker, defender))
    return None if found is None else tuple(sorted((a, b) for a, b in map(moves_in, found)))


def _pairs_for(lines: list[int]) -> Iterator[int]:
    """The pairs in the line with the least room, first those that serve most and spoil least."""
    tightest = moves_in(min(lines, key=int.bit_count))
    pairs = [1 << a | 1 << b for a, b in combinations(tightest, 2)]

    def harm(pair: int) -> int:
        return sum(-3 if line & pair == pair else 1 for line in lines if line & pair)

    return iter(sorted(pairs, key=harm))
