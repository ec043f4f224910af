"""The classic players' minimax with alpha-beta pruning, to count the nodes that it saves."""

from ..compiler.bits import lowest
from ..compiler.dialect import Memory, export
from .abi.scores import WIN
from .board.lines import count_open_twos, has_line


@export
def pruned_minimax(
    visited: Memory, own: int, other: int, plies: int, gaps: int, alpha: int, beta: int
) -> int:
    """The score for the side to move, where it lies between `alpha` and `beta`."""
    visited[0] += 1
    if has_line(other, own):
        return -WIN - plies
    moves = ~(own | other)
    if not moves or not plies:
        return count_open_twos(own, other, gaps) - count_open_twos(other, own, gaps)
    while moves and alpha < beta:
        move = lowest(moves)
        moves ^= move
        score = -pruned_minimax(visited, other, own | move, plies - 1, gaps, -beta, -alpha)
        alpha = max(alpha, score)
    return alpha
