"""Which moves to try first: those on many promising windows, one's own or the opponent's."""

from ...compiler.bits import byte, count, first_cell, lowest, with_byte
from ...compiler.dialect import Memory, inline, kernel
from ..abi.context_words import HISTORY, NODES, SCRATCH
from ..abi.move_weights import SEARCH
from ..abi.scores import WIN
from ..abi.variant import K
from ..board.evaluation import evaluate
from ..board.lines import lacking
from ..board.threats import fork_cells, fork_stoppers, winning_cells
from ..llvm.cell_scores import CellScores, load_scores, scores_of, weigh_windows

_TEMPO = 100  # what the evaluation overrates a position by when a threat has kept the move


@inline
def window_scores(
    own: int, other: int, twos: int, ones: int, blanks: int, their_twos: int, their_ones: int
) -> CellScores:
    """The given weight for each window through a cell; a two lacks 2 stones and a one lacks 3."""
    weights = (
        weigh_windows(lacking(own, other, 2), twos)
        + weigh_windows(lacking(own, other, 3), ones)
        + weigh_windows(lacking(other, own, 2), their_twos)
        + weigh_windows(lacking(other, own, 3), their_ones)
    )
    if K > 3:
        weights = weights + weigh_windows(lacking(own, other, 4), blanks)
    if K > 4:
        weights = weights + weigh_windows(lacking(other, own, 4), blanks)
    return scores_of(weights)


@inline
def move_scores(context: Memory, own: int, other: int, ply: int) -> CellScores:
    history = load_scores(context, HISTORY + 8 * (ply & 1))
    twos, ones, blanks, their_twos, their_ones = SEARCH
    return window_scores(own, other, twos, ones, blanks, their_twos, their_ones) + history


@inline
def update_history(context: Memory, ply: int, move: int, target: int, depth: int) -> None:
    """Move the cell's history towards `target`, the faster for a deeper search."""
    cell = first_cell(move)
    word = HISTORY + 8 * (ply & 1) + (cell >> 3)
    old = byte(context[word], cell & 7)
    context[word] = with_byte(context[word], cell & 7, old + ((target - old) * min(depth, 8) >> 4))


@kernel
def most_promising(context: Memory, own: int, other: int, moves: int, wanted: int) -> int:
    """The best few moves by the evaluation: slower than these, but far better at quiet moves."""
    untried = moves
    while untried:
        move = lowest(untried)
        untried ^= move
        context[NODES] += 1
        context[SCRATCH + first_cell(move)] = _score_once_answered(context, own | move, other)
    chosen = 0
    for _ in range(min(wanted, count(moves))):
        untried = moves & ~chosen
        best = first_cell(untried)
        while untried:
            if context[SCRATCH + first_cell(untried)] > context[SCRATCH + best]:
                best = first_cell(untried)
            untried &= untried - 1
        chosen |= 1 << best
    return chosen


@inline
def _score_once_answered(context: Memory, own: int, other: int) -> int:
    """For the side that just moved, after the best answer to any threat that it made."""
    answers = winning_cells(own, other)
    if not answers:
        forks = fork_cells(own, other)
        if not forks:
            return -evaluate(context, other, own)
        answers = fork_stoppers(own, other, forks)
    score = WIN
    while answers:
        score = min(score, evaluate(context, own, other | lowest(answers)) - _TEMPO)
        answers &= answers - 1
    return score
