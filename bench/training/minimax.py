"""A simple program's search, as a kernel: alpha-beta on counts of windows and runs of stones."""

from fastsearch.engine.compiler.bits import count, first_cell, several
from fastsearch.engine.compiler.dialect import Memory, export, inline, kernel
from fastsearch.engine.kernel.abi.context_words import BIASES, FEATURES, WEIGHTS
from fastsearch.engine.kernel.abi.scores import PROVEN, WIN
from fastsearch.engine.kernel.board.lines import lacking, live, run_of
from fastsearch.engine.kernel.board.threats import fork_cells, useful_cells, winning_cells
from fastsearch.engine.kernel.llvm.cell_scores import top_cell
from fastsearch.engine.kernel.llvm.lanes import ahead, back, spread, total
from fastsearch.engine.kernel.shared.inference import run_network
from fastsearch.engine.kernel.shared.ordering import window_scores
from fastsearch.engine.kernel.trees.growth import threat_win

_CENTRE, _INSIDE = 0x00003C3C3C3C0000, 0x007E7E7E7E7E7E00
# A manner is the moves tried in each position, and these bits:
FOLLOWS_THREATS, COUNTS_MOVES, _THEIR_TURN = 128, 256, 512


@export
def simple_move(context: Memory, own: int, other: int, plies: int, manner: int) -> int:
    """The best cell by WEIGHTS and BIASES. Nobody has a three, and some cell is useful."""
    untried, best, best_cell = useful_cells(own, other), -2 * WIN, 0
    scores = window_scores(own, other, twos=9, ones=8, blanks=2, their_twos=10, their_ones=6)
    for _ in range(min(count(untried), 2 * (manner & 127))):
        move = top_cell(scores, untried)
        untried ^= move
        bias = context[BIASES + first_cell(move)]
        score = bias - _simple_search(
            context, other, own | move, plies - 1, -2 * WIN, bias - best, manner | _THEIR_TURN
        )
        if score > best:
            best, best_cell = score, first_cell(move)
    return best_cell


@export
def read_network(
    weights: Memory, space: Memory, own: int, other: int, hint: int, moves: int
) -> None:
    run_network(weights, space, own, other, hint, moves)


@export
def find_hint(context: Memory, own: int, other: int) -> int:
    return threat_win(context, own, other)


@kernel
def _simple_search(
    context: Memory, own: int, other: int, plies: int, alpha: int, beta: int, manner: int
) -> int:
    won = PROVEN + (200 * plies if manner & COUNTS_MOVES else 0)
    if (plies or manner & FOLLOWS_THREATS) and winning_cells(own, other):
        return won
    threats, turned = winning_cells(other, own), manner ^ _THEIR_TURN
    if manner & FOLLOWS_THREATS:
        if several(threats):
            return -won
        if threats:
            return -_simple_search(context, other, own | threats, plies, -beta, -alpha, turned)
        if fork_cells(own, other):
            return won
    if not plies:
        mine, theirs = WEIGHTS, WEIGHTS + FEATURES // 2
        if manner & _THEIR_TURN:
            mine, theirs = theirs, mine
        return _simple_score(context, mine, own, other) - _simple_score(context, theirs, other, own)
    untried = threats if threats and plies > 1 else useful_cells(own, other)
    scores, best = (
        window_scores(own, other, twos=9, ones=8, blanks=2, their_twos=10, their_ones=6),
        -2 * WIN if untried else 0,
    )
    for _ in range(min(count(untried), manner & 127)):
        move = threats & untried & -(threats & untried) or top_cell(scores, untried)
        untried ^= move
        floor = max(alpha, best)
        score = -_simple_search(context, other, own | move, plies - 1, -beta, -floor, turned)
        best = max(best, score)
        if best >= beta:
            break
    return best


@inline
def _simple_score(context: Memory, weights: int, own: int, other: int) -> int:
    threes, twos, pairs = lacking(own, other, 1), lacking(own, other, 2), run_of(own, 2)
    beside = ahead(spread(other), 1) | back(spread(other), 1)
    return (
        context[weights] * total(threes)
        + context[weights + 1] * total(twos)
        + context[weights + 2] * total(lacking(own, other, 3))
        + context[weights + 3] * total(live(other))
        + context[weights + 4] * total(pairs)
        + context[weights + 5] * total(run_of(own, 3))
        + context[weights + 6] * total(twos & back(pairs, 1))
        + context[weights + 7] * total(threes & back(threes, 1))
        + context[weights + 8] * (count(own & _CENTRE) + count(own & _INSIDE))
        + context[weights + 9] * total(spread(own) & beside)
    )
