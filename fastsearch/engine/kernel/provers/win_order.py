"""The order in which the win prover tries moves."""

from ...compiler.dialect import Memory, export, inline
from ..abi.context_words import BOUNDED, FULL_WIDTH
from ..abi.move_weights import ATTACK, DEFENCE
from ..board.threats import sensible_moves, three_cells, winning_cells
from ..llvm.cell_scores import CellScores, top_cell, weigh_cells
from ..shared.ordering import window_scores


@inline
def defence_scores(attacker: int, defender: int) -> CellScores:
    twos, ones, blanks, their_twos, their_ones = DEFENCE
    return window_scores(defender, attacker, twos, ones, blanks, their_twos, their_ones)


@export
def likeliest_defence(attacker: int, defender: int, moves: int) -> int:
    """The bit of one of these moves, without a search. It stops a line or a fork if one can."""
    urgent = winning_cells(attacker, defender) or sensible_moves(defender, attacker)
    return top_cell(defence_scores(attacker, defender), moves & urgent or moves)


@inline
def counterattack_scores(context: Memory, attacker: int, defender: int, refuter: int) -> CellScores:
    twos, ones, blanks = context[BOUNDED.twos], context[BOUNDED.ones], context[BOUNDED.blanks]
    their_twos, their_ones = context[BOUNDED.their_twos], context[BOUNDED.their_ones]
    return (
        window_scores(defender, attacker, twos, ones, blanks, their_twos, their_ones)
        + weigh_cells(three_cells(defender, attacker), context[BOUNDED.counter_bonus])
        + weigh_cells(refuter, context[BOUNDED.refuter_bonus])
    )


@inline
def scores_to_win(
    context: Memory, attacker: int, defender: int, winner: int, breadth: int
) -> CellScores:
    twos, ones, blanks, their_twos, their_ones = ATTACK
    bonus = context[BOUNDED.winner_bonus] if breadth == FULL_WIDTH else 255
    scores = window_scores(attacker, defender, twos, ones, blanks, their_twos, their_ones)
    return scores + weigh_cells(winner, bonus)
