"""How many plies ahead a program sees, from the wins and threats that it met.

| Plies | The chance |
| --- | --- |
| 1, 3, 5 | It can win in one, two or three moves |
| 2, 4 | It must stop a win in one or two moves |

A threat is only missed if there was a defence that holds, since a program may give up a lost game.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from ..core.move import Move
from ..core.position import Position
from ..core.values import Limits, Result
from ..engine.engine import Engine
from .lines import can_fork, threats
from .strength import Chances

DEPTHS = (1, 2, 3, 4, 5)
ENOUGH = 3  # chances taken at a depth, to show that it sees so far
_SLIPS = 8  # one miss in so many chances is let pass
_HORIZON = 3  # moves of a winner after the program's own: it is taken to see no further than that


@dataclass(frozen=True)
class Chance:
    """In `position` it `played` a move, and missed the chance unless that is the `best`.

    A miss is only `slower` if it can still force a win soon.
    """

    depth: int
    position: Position
    played: Move
    best: Move
    slower: bool = False

    @property
    def taken(self) -> bool:
        return self.played == self.best


def near_depth(position: Position) -> int | None:
    """As `depth_of`, for the chances that can be told without a search."""
    mine, theirs = position.mover, position.opponent
    if threats(mine, theirs):
        return 1
    if threats(theirs, mine):
        return 2
    return 3 if can_fork(mine, theirs) else None


def depth_of(position: Position, engine: Engine) -> int | None:
    """The plies that it takes to see what the side to move must do, if it has such a chance."""
    if depth := near_depth(position):
        return depth
    if ends_in(position, Result.WIN, 3, engine):
        return 5
    return 4 if can_fork(position.opponent, position.mover) else None


def answers(position: Position, move: Move, depth: int, engine: Engine) -> bool:
    """Whether a search of `depth` plies would find nothing better than `move`."""
    after = position.play(move)
    if after.winner or depth == 1:
        return after.winner is not None
    if depth % 2:
        return bool(ends_in(after, Result.LOSS, depth // 2, engine))
    return not ends_in(after, Result.WIN, depth // 2, engine)


def judge_chance(position: Position, played: Move, engine: Engine) -> Chance | None:
    if not (depth := depth_of(position, engine)):
        return None
    if answers(position, played, depth, engine):
        after = position.play(played)
        if depth == 4 and threats(after.opponent, after.mover):
            return None  # a threat of its own only puts the question off
        return Chance(depth, position, played, played)
    slower = bool(depth % 2 and ends_in(position.play(played), Result.LOSS, _HORIZON, engine))
    for move in position.legal_moves():
        if answers(position, move, depth, engine) and (depth % 2 or _holds(position, move, engine)):
            return Chance(depth, position, played, move, slower)
    return None


def _holds(position: Position, move: Move, engine: Engine) -> bool:
    return not ends_in(position.play(move), Result.WIN, _HORIZON, engine)


def ends_in(position: Position, result: Result, most: int, engine: Engine) -> int | None:
    """The winner's moves, if the side to move has `result` by force in at `most` so many."""
    if position.is_over:
        return None
    value = engine.solve(position, Limits(depth=2 * most - 1)).value
    return value.moves if value.result is result and (value.moves or 0) <= most else None


def by_depth(chances: Iterable[Chance]) -> dict[int, Chances]:
    """A chance that was repeated in several games counts once.

    A search that values all wins alike may take a slower one, which then counts neither way. But
    one that hurries to its nearer wins would hurry to a win in three too, if it saw it.
    """
    chances = list(dict.fromkeys(chances))
    dawdles = any(chance.slower and chance.depth < DEPTHS[-1] for chance in chances)
    sight = {depth: Chances() for depth in DEPTHS}
    for chance in chances:
        if chance.slower and dawdles:
            continue
        sight[chance.depth].add(chance.position, chance.played, chance.best, chance.taken)
    return sight


def within_reach(sight: dict[int, Chances]) -> list[int]:
    """The depths below the first at which it is unreliable."""
    for depth in DEPTHS:
        if len(sight[depth].missed) * _SLIPS > sight[depth].chances:
            return list(range(1, depth))
    return list(DEPTHS)


def plies_seen(sight: dict[int, Chances]) -> int | None:
    """None if it had too few chances to tell."""
    depths = within_reach(sight)
    shown = [depth for depth in depths if sight[depth].taken >= ENOUGH]
    # One that does not block, and is never seen to finish a line, sees nothing.
    return max(shown, default=0 if len(depths) < 2 else None)
