"""Windows: runs of K cells in line, each marked by the bit of its first cell.

    . x x . . o     lacking(x, o, 2) = 1 1 0 0 0 0     cells_of(that) = 1 1 1 1 1 0

The cells outside a smaller board hold a stone of both sides, so no window there is live.
Kernels recompute these masks freely: once inlined, LLVM shares the common parts.
"""

from ...compiler.dialect import export, inline
from ..abi.variant import K
from ..llvm.lanes import Lanes, ahead, back, merged, spread, total, window_starts


@inline
def touching(cells: int) -> Lanes:
    """The windows that hold any of these cells, among stray bits that start no window."""
    board = spread(cells)
    pairs = board | back(board, 1)
    windows = pairs | back(pairs, K - 2)
    return windows | back(board, 2) if K > 4 else windows


@inline
def live(other: int) -> Lanes:
    """The windows free of the other side's stones."""
    return window_starts() & ~touching(other)


@inline
def holding(stones: int, number: int) -> Lanes:
    """The windows with exactly `number` of these cells, where a full one may count as empty."""
    board = spread(stones)
    first_two, both = board ^ back(board, 1), board & back(board, 1)
    if K == 3:
        ones, twos = first_two ^ back(board, 2), both | first_two & back(board, 2)
    else:
        ones = first_two ^ back(first_two, 2)
        twos = both ^ back(both, 2) ^ first_two & back(first_two, 2)
    fours = spread(0)
    if K == 5:
        carry = ones & back(board, 4)
        fours = both & back(both, 2) | twos & carry
        ones, twos = ones ^ back(board, 4), twos ^ carry
    if number < 0:
        return spread(0)
    return (
        (ones if number & 1 else ~ones)
        & (twos if number & 2 else ~twos)
        & (fours if number & 4 else ~fours)
    )


@inline
def lacking(own: int, other: int, missing: int) -> Lanes:
    """The live windows that `missing` more stones would fill. Nobody has a line yet."""
    return live(other) & holding(own, K - missing)


@inline
def cells_by_lane(windows: Lanes) -> Lanes:
    pairs = windows | ahead(windows, 1)
    cells = pairs | ahead(pairs, K - 2)
    return cells | ahead(windows, 2) if K > 4 else cells


@inline
def cells_of(windows: Lanes) -> int:
    return merged(cells_by_lane(windows))


@inline
def run_of(stones: int, length: int) -> Lanes:
    """The cells where so many stones side by side begin."""
    board = runs = spread(stones)
    for offset in range(1, length):
        runs &= back(board, offset)
    return runs


@export
def has_line(own: int, other: int) -> int:
    return int(merged(live(other) & run_of(own, K)) != 0)


@inline
def open_ends(own: int, other: int) -> Lanes:
    """The live windows whose one blank is the first or the last cell."""
    runs = run_of(own, K - 1)
    return live(other) & (runs ^ back(runs, 1))


@export
def count_open_twos(own: int, other: int, gaps: int) -> int:
    """Runs one short of a line, once for each blank end; with `gaps`, split ones too."""
    return total(lacking(own, other, 1) if gaps else open_ends(own, other))


@inline
def potential(own: int, other: int) -> int:
    """The Erdos-Selfridge potential of the live windows, where a finished line is 2 ** K."""
    weight = 0
    for stones in range(K):
        weight += total(lacking(own, other, K - stones)) << stones
    return weight
