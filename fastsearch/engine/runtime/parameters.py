"""The numbers that share out the solver's work. None of them can change a result.

`python -m bench.mechanisms` prints what each mechanism is worth, and its `tune` part fits these.
"""

from typing import NamedTuple


class DeepParameters(NamedTuple):
    """For the search for deep wins, in the order of its words. Costs are difficulties."""

    reach: int = 256  # how many recent steps are tried on a new position
    sight: int = 4  # the longest win left to the bounded prover
    move_cost: int = 5
    replies_cost: int = 26  # for four times the defender's replies
    work_cost: int = 5  # for twice the nodes already spent
    patience: int = 12  # how far an attack may fall behind the next best before that has its turn
    hint: int = 17  # off an attack, for twice the nodes that the draw prover has failed on it


class DrawParameters(NamedTuple):
    """For the draw prover, in the order of its words. 32 in a difficulty doubles a proof."""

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


class Parameters(NamedTuple):
    """The prover with the least cost runs next. Its cost is its nodes so far, times a price."""

    deep: DeepParameters = DeepParameters()
    draw: DrawParameters = DrawParameters()
    quick_nodes: int = 50_000  # for one call that decides most positions, before any prover starts
    # The bounded prover's prices: with no quiet move, with one, and at full width.
    bounded_prices: tuple[float, float, float] = (1, 1, 8)
    shortening_prices: tuple[float, float, float] = (8, 16, 1)
    # The first nodes of an exact solve favour the bounded prover, whose wins are shorter. After
    # them it waits for a first proof, wherever deep wins are looked for.
    head_start: int = 15_000
    late_attack_price: float = 8  # of the search for deep wins, until then
    # A search for deep wins costs 1 at the usual difficulty, and twice that for each doubling more.
    deep_wins: bool = True
    usual_attack: int = 880
    attack_doubling: int = 36
    least_attack_price: float = 0.092
    most_attack_price: float = 10.6
    hopeful_attack: int = 850  # it usually succeeds from below this difficulty
    # A defence that has grown hard suggests a win: that price falls as a power of its difficulty.
    usual_defence: int = 1365
    defence_power: float = 3.8
    most_doubt: float = 8.6  # but it falls no more than so many times
    draw_price_in_play: float = 2  # it is 1 in a solve
    # An analysis may settle half of every move's value by one proof: of the position, or of a pass.
    shared_proofs: bool = True
