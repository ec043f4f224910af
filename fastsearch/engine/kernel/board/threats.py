"""Threats. A three is a window that lacks one stone, whatever the line length."""

from ...compiler.bits import count, lowest
from ...compiler.dialect import export, inline
from ..abi.variant import K
from ..llvm.lanes import Lanes, ahead, back, crossings, merged, spread
from .lines import cells_of, holding, lacking, live, touching


@inline
def winning_cells(own: int, other: int) -> int:
    return cells_of(lacking(own, other, 1)) & ~own


@inline
def three_cells(own: int, other: int) -> int:
    """The cells that make a three."""
    return cells_of(lacking(own, other, 2)) & ~own


@inline
def fork_cells(own: int, other: int) -> int:
    """The cells that add two different winning cells.

    Two windows through a cell have different other blanks if they run in different directions,
    or if one blank lies before the cell and the other after it.
    """
    twos, blank = lacking(own, other, 2), spread(~own)
    first_blanks = seen = twos & blank
    last_blanks = spread(0)
    for offset in range(1, K):
        here = twos & back(blank, offset)
        last_blanks |= ahead(here & seen, offset)
        if offset < K - 1:
            first_blanks |= ahead(here & ~seen, offset)
        seen |= here
    return merged(first_blanks & last_blanks) | crossings(first_blanks | last_blanks)


@inline
def playable_forks(own: int, other: int) -> int:
    """Against a three, a fork must also block it. The other side has at most one winning cell."""
    return fork_cells(own, other) & (winning_cells(other, own) or -1)


@inline
def fork_stoppers(own: int, other: int, forks: int) -> int:
    """The cells where one stone of the other side leaves none of these forks."""
    stoppers = ~(own | other)
    while forks and stoppers:
        fork = lowest(forks)
        forks ^= fork
        wins = winning_cells(own | fork, other)
        stoppers &= fork | wins if count(wins) == 2 else fork
    return stoppers


@inline
def _opening_cells(own: int, other: int) -> Lanes:
    """By direction, the cells that make two twos with a blank in common, and so prepare a fork."""
    ones = lacking(own, other, 3)
    begun = cells = spread(0)
    for offset in range(1, K - 1):
        begun |= ones & back(ones, offset)
        cells |= ahead(begun, offset)
    return cells | ahead(begun, K - 1)


@inline
def double_threat_cells(own: int, other: int) -> int:
    """A superset of the quiet moves that prepare forks which no one stone stops.

    There is no fork yet. A move that prepares forks in one line only, away from every existing
    two, is stopped by the nearest blank on either side.
    """
    assert not fork_cells(own, other)
    linked = lacking(own, other, 3) & touching(three_cells(own, other))
    return (crossings(_opening_cells(own, other)) | cells_of(linked)) & ~own


@inline
def fork_preparers(own: int, other: int) -> int:
    """A superset of the threes after which there is a fork. There is none yet.

    The fork needs a new two, from a one through the move. Its other two is either new as well, or
    is there already, and then that one holds two cells that make a three.
    """
    assert not fork_cells(own, other)
    threes = three_cells(own, other)
    linked = lacking(own, other, 3) & touching(threes) & ~holding(threes, 1)
    return merged(_opening_cells(own, other)) | cells_of(linked)


@inline
def useful_cells(own: int, other: int) -> int:
    """The empty cells in either side's live windows. Any other move is a pass."""
    return cells_of(live(own) | live(other)) & ~(own | other)


@inline
def sensible_moves(own: int, other: int) -> int:
    """The moves that do not lose to a fork at once. Neither side has a winning cell."""
    forks = fork_cells(other, own)
    if forks:
        return fork_stoppers(other, own, forks) | three_cells(own, other)
    return useful_cells(own, other)


@export
def find_wins(own: int, other: int) -> int:
    return winning_cells(own, other)


@export
def find_forced(own: int, other: int) -> int:
    """The cells that win at once, or else those that block."""
    return winning_cells(own, other) or winning_cells(other, own)


@export
def find_threes(own: int, other: int) -> int:
    return three_cells(own, other)


@export
def find_forks(own: int, other: int) -> int:
    return fork_cells(own, other)


@export
def find_useful(own: int, other: int) -> int:
    return useful_cells(own, other)


@export
def find_sensible_moves(own: int, other: int) -> int:
    return sensible_moves(own, other)
