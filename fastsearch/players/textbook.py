"""Open twos, h and minimax in plain Python, to read beside your own.

The players run a compiled form of the search, which is tested to give the same scores and counts.
"""

from collections import Counter
from math import inf

from ..core.move import Move, moves_in
from ..core.position import Position, Side

WIN = 30_000  # more than any h


def open_twos(position: Position, side: Side, gaps: bool = False) -> list[tuple[Move, list[Move]]]:
    """Each line that `side` fills but for one blank at an end, as (the blank, the line's cells).

    So - X X - counts twice. With `gaps` the blank may be inside, as in X - X.
    """
    stones = position.x if side is Side.FIRST else position.o  # a bit for each cell that it holds
    found = []
    for window in position.rules.windows:  # every place on the board for a winning line
        lacking = window & ~stones
        if lacking.bit_count() == 1 and lacking & position.empty:
            line, blank = moves_in(window), moves_in(lacking)[0]
            if gaps or blank in (line[0], line[-1]):
                found.append((blank, line))
    return found


def h(position: Position, side: Side, gaps: bool = False) -> int:
    """The side's open twos minus its opponent's."""
    return len(open_twos(position, side, gaps)) - len(open_twos(position, side.other, gaps))


def leaf_score(position: Position, me: Side, plies: int, gaps: bool) -> int:
    """The worth to `me` of a position where the search stops, with `plies` left unused."""
    if position.winner:  # the more plies are left, the sooner the game was won
        return WIN + plies if position.winner is me else -WIN - plies
    return h(position, me, gaps)  # on a full board that is 0


def minimax(position: Position, me: Side, plies: int, gaps: bool, nodes: Counter[str]) -> float:
    """The score that `me` can be sure of, looking `plies` moves ahead."""
    nodes["visited"] += 1
    if position.is_over or plies == 0:
        return leaf_score(position, me, plies, gaps)
    nodes["expanded"] += 1
    scores = [
        minimax(position.play(move), me, plies - 1, gaps, nodes)
        for move in position.legal_moves()  # by row and then column
    ]
    return max(scores) if position.turn is me else min(scores)


def alpha_beta(
    position: Position,
    me: Side,
    plies: int,
    gaps: bool,
    nodes: Counter[str],
    alpha: float = -inf,  # the score that `me` is sure of, by another way
    beta: float = inf,  # the score that the opponent can hold `me` to, by another way
) -> float:
    """The score of `minimax`, from fewer nodes. The players do not prune."""
    nodes["visited"] += 1
    if position.is_over or plies == 0:
        return leaf_score(position, me, plies, gaps)
    nodes["expanded"] += 1
    for move in position.legal_moves():
        score = alpha_beta(position.play(move), me, plies - 1, gaps, nodes, alpha, beta)
        if position.turn is me:
            alpha = max(alpha, score)
        else:
            beta = min(beta, score)
        if alpha >= beta:
            break  # one side would never let the game come here, so skip the other moves
    return alpha if position.turn is me else beta
