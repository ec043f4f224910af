"""What the rules alone say about a board: threats, forks and pairings.

`own`, `other` and the results are bitboards. A threat is an empty cell that completes a line.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from operator import and_

from ..core.move import Move, moves_in
from ..core.rules import Rules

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


def double_plans(rules: Rules, own: int, other: int, cells: int) -> int:
    """Those of `cells` that would prepare more forks than any one stone can stop."""

    def is_double(own: int) -> bool:
        made = forcing_moves(rules, own, other)
        stoppers = [
            1 << move | wins * (wins.bit_count() == 2)  # one stone spoils a fork with two threats
            for move, wins in made.items()
            if wins.bit_count() > 1
        ]
        return bool(stoppers) and not reduce(and_, stoppers)

    return sum(1 << cell for cell in moves_in(cells) if is_double(own | 1 << cell))


def forcing_runs(rules: Rules, own: int, other: int) -> list[tuple[Move, ...]]:
    """The shortest run of `own`, and any second one that is about as short and shares no move.

    In a run each move forces a block, and the last is a fork. Neither side may have a threat.
    The search is bounded, so an empty answer proves nothing.
    """
    runs: list[tuple[Move, ...]] = []
    level: list[tuple[int, int, tuple[Move, ...]]] = [(own, other, ())]
    for step, (own, other, run) in enumerate(level):  # breadth first: `level` grows
        if step == _MOST_RUN_STEPS or len(run) > (len(runs[0]) if runs else _LONGEST_RUN - 1):
            break
        to_block = threats(rules, other, own)
        for move, made in forcing_moves(rules, own, other).items():
            if to_block not in (0, 1 << move) or (runs and {*run, move} & {*runs[0]}):
                continue
            if made.bit_count() == 1:
                level.append((own | 1 << move, other | made, (*run, move)))
            elif runs:
                return [*runs, (*run, move)]
            else:
                runs.append((*run, move))
    return runs


def final_threats(rules: Rules, own: int, other: int, run: tuple[Move, ...]) -> int:
    """The threats of the fork in which `run` ends; none if it does not work on this board."""
    made = 0
    for move in run:
        own, other = own | 1 << move, other | made
        made = threats(rules, own, other)
        if own & other or not made or threats(rules, other, own):
            return 0
        if made.bit_count() > 1:
            return made
    return 0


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
