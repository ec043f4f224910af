"""The evaluation's features for one side, in the order of their weights in a context."""

from typing import NamedTuple


class Features(NamedTuple):
    """Three counts of windows, and then of empty cells where two directions meet.

    A two lacks 2 stones, a one 3 and a blank 4. Two windows one cell apart are a *pair*, and the
    cells in both are *open*: no single end blocks both.
    """

    twos: int = 0
    ones: int = 0
    blanks: int = 0
    live_meets_live: int = 0
    one_meets_live: int = 0
    paired_ones_meet_open: int = 0
    open_one_meets_open: int = 0
    open_one_meets_one: int = 0
    open_one_meets_open_one: int = 0
    two_meets_open: int = 0


PLACE = Features(*range(len(Features._fields)))  # of each weight, among its side's
