"""The numbers that steer each prover. None of them can change a result.

Each field has a word in a context, so that `bench.mechanisms` can vary it without compiling.
"""

from typing import NamedTuple


class BoundedParameters(NamedTuple):
    """For the bounded prover at full width."""

    # What each window through a reply adds to its score, as in `move_weights`. The cheapest
    # refutations are counter-attacks: each forced answer costs the attacker a counted move.
    twos: int = 26
    ones: int = 13
    blanks: int = 1
    their_twos: int = 2
    their_ones: int = 1
    counter_bonus: int = 39  # for a reply that makes a three
    refuter_bonus: int = 9  # for the last reply that held
    winner_bonus: int = 10  # for the attacker's last winning move
    # A search is long from this many moves left. There the draw prover gets a try at each attack.
    long_from: int = 8
    defence_share: int = 23  # of the nodes that such an attack usually takes, in 64ths
    defence_limit: int = 489  # the difficulty at which it gives up, at that length
    limit_per_move: int = 78  # and for each move more


class DeepParameters(NamedTuple):
    """For the search for deep wins. Costs are difficulties."""

    reach: int = 256  # how many recent steps are tried on a new position
    sight: int = 4  # the longest win left to the bounded prover
    move_cost: int = 5
    replies_cost: int = 26  # for four times the defender's replies
    work_cost: int = 5  # for twice the nodes already spent
    patience: int = 12  # how far an attack may fall behind the next best before that has its turn
    hint: int = 17  # off an attack, for twice the nodes that the draw prover has failed on it
    # For a win within a given length.
    last_moves: int = 5  # so many are left to the bounded prover, at full width
    per_move: int = 55  # the difficulty that each move left can overcome. Any more counts twice


class DrawParameters(NamedTuple):
    """For the draw prover. 32 in a difficulty doubles a proof."""

    turn_cost: int = 11  # for a move of the attacker
    width_cost: int = 16  # for each doubling of its moves that are left
    free_cost: int = 65  # for leaving a pair unfixed
    leeway: int = 25  # how far a defence may fall behind the next best before that has its turn
    trusted_below: int = 348  # so small a proof does not repay a second guess
    failure_cost: int = 9  # for twice the nodes that a failure took
    free_doublings: int = 12  # of those nodes
    # A first guess at a reply is hopeful, so that the costlier the proof, the more get a look.
    hopeful_doubling: int = 25
    hopeful_base: int = 29
    sibling_bonus: int = 24  # for the reply that held against the move before
    three_bonus: int = 28
    slope: int = 5  # the further leeway, in 256ths of the next best's difficulty
