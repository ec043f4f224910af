"""The numbers that share out the solver's work. None of them can change a result.

`python -m bench.mechanisms` prints what each mechanism is worth, and its `tune` part fits these.
"""

from typing import NamedTuple

from ..kernel.abi.prover_parameters import BoundedParameters, DeepParameters, DrawParameters


class Parameters(NamedTuple):
    """The prover with the least cost runs next. Its cost is its nodes so far, times a price."""

    bounded: BoundedParameters = BoundedParameters()
    deep: DeepParameters = DeepParameters()
    draw: DrawParameters = DrawParameters()
    quick_nodes: int = 50_000  # for one call that decides most positions, before any prover starts
    # The bounded prover's prices: with no quiet move, with one, and at full width.
    bounded_prices: tuple[float, float, float] = (1, 1, 8)
    distance_prices: tuple[float, float, float] = (8, 16, 1)  # once the result is known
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
    # The search for a shorter deep win. Its price rises by 1 with each so many nodes.
    shortened_from: int = 9  # the bounded prover finds a shorter one as quickly
    shortening_price: float = 0.295
    shortening_nodes: int = 600_000
    # The full-width search is charged in advance, at so many times its nodes for the last length.
    length_growth: float = 6
    draw_price_in_play: float = 2  # it is 1 in a solve
    # An analysis may settle half of every move's value by one proof: of the position, or of a pass.
    shared_proofs: bool = True
