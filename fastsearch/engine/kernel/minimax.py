"""Plain minimax without pruning, for the Advanced and Master players."""

from ..compiler.bits import lowest
from ..compiler.dialect import Memory, export
from .abi.scores import WIN
from .board.lines import count_open_twos, has_line


@export
def minimax(counts: Memory, own: int, other: int, plies: int, gaps: int) -> int:
    """The score for the side to move. Adds to counts[0] (expanded) and counts[1] (visited)."""
    counts[1] += 1
    if has_line(other, own):
        return -WIN - plies  # the opponent has won; with more plies left, it won sooner
    moves = ~(own | other)
    if not moves:
        return 0  # a full board is a draw
    if not plies:
        # The horizon: h, the mover's open twos minus the opponent's.
        return count_open_twos(own, other, gaps) - count_open_twos(other, own, gaps)
    counts[0] += 1
    best = -2 * WIN
    while moves:
        move = lowest(moves)
        moves ^= move
        # Negamax: the opponent's best score, negated, is this move's score.
        best = max(best, -minimax(counts, other, own | move, plies - 1, gaps))
    return best
