"""The numbers that share out the solver's work. None of them can change a result.

`python -m bench.mechanisms` prints what each mechanism is worth, and its `tune` part fits these.
"""

from typing import NamedTuple


class DeepParameters(NamedTuple):
    """For the search for deep wins, in the order of its words. Costs are difficulties."""

    reach: int = 256  # how many recent steps are tried on a new position
    sight: int = 4  # the longest win left to the bounded prover
    move_cost: int = 6
    replies_cost: int = 36  # for four times the defender's replies
    work_cost: int = 4  # for twice the nodes already spent
    patience: int = 12  # how far an attack may fall behind the next best before that has its turn


class Parameters(NamedTuple):
    """The prover with the least cost runs next. Its cost is its nodes so far, times a price."""

    deep: DeepParameters = DeepParameters()
    quick_nodes: int = 50_000  # for one call that decides most positions, before any prover starts
    # The bounded prover's prices: with no quiet move, with one, and at full width.
    bounded_prices: tuple[float, float, float] = (1, 1, 8)
    outdone_prices: tuple[float, float, float] = (128, 128, 64)  # beside the search for deep wins
    shortening_prices: tuple[float, float, float] = (8, 16, 1)
    # An exact distance needs wins of up to so many moves ruled out anyway, so that comes early.
    short_win: int = 6
    short_win_price: float = 0.5
    # A search for deep wins costs 1 at the usual difficulty, and twice that for each doubling more.
    deep_wins: bool = True
    usual_attack: int = 930
    attack_doubling: int = 80
    least_attack_price: float = 0.1
    hopeful_attack: int = 850  # it usually succeeds from below this difficulty
    # In play the draw prover's price is steady. In a solve it falls as the work goes on, since wins
    # tend to be found early or never; less far for a defence so hard that it probably loses.
    steady_draw_price: float = 2
    early_draw_price: float = 2
    late_draw_price: float = 0.5
    doubtful_draw_price: float = 0.6
    falling_from: int = 50_000
    # An analysis may settle half of every move's value by one proof: of the position, or of a pass.
    shared_proofs: bool = True
