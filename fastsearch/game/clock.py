"""How long a move may take."""

from time import perf_counter

from ..core.position import Position
from ..core.values import Limits

HORIZON = 12  # most games are settled within this many more moves


def time_left(seconds: float, since: float) -> Limits:
    """For a move that must be shown `seconds` after `since`, a reading of `perf_counter`."""
    margin = min(0.002 + 0.02 * seconds, 0.05)
    return Limits(time=max(0.0, since + seconds - margin - perf_counter()))


def share_of_clock(position: Position, left: float, increment: float, moves_to_go: int) -> float:
    """One move's part of the time `left` for `moves_to_go` moves, or with 0 for the whole game."""
    own_moves = (position.empty.bit_count() + 1) // 2
    moves = max(1, min(HORIZON, own_moves, moves_to_go or HORIZON))
    # The increment comes only after the move, so it never justifies more than half the clock.
    return min(left / moves + increment, left / 2)
