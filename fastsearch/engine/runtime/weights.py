"""The weights of the evaluation's features: the mover's, then its opponent's."""

from ..kernel.abi.features import Features

# What a simple program would count: the style of the weaker players.
PLAIN = (*Features(twos=60, ones=20, blanks=4), *Features(twos=50, ones=20, blanks=4))
# Fitted to self-play by `python -m bench.tune`.
TUNED = (
    *Features(
        twos=14,
        ones=2,
        blanks=0,
        live_meets_live=-2,
        one_meets_live=8,
        paired_ones_meet_open=21,
        open_one_meets_open=-3,
        open_one_meets_one=14,
        open_one_meets_open_one=0,
        two_meets_open=39,
    ),
    *Features(
        twos=11,
        ones=2,
        blanks=0,
        live_meets_live=-4,
        one_meets_live=8,
        paired_ones_meet_open=11,
        open_one_meets_open=11,
        open_one_meets_one=11,
        open_one_meets_open_one=63,
        two_meets_open=32,
    ),
)
