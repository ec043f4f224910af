"""Alpha-beta's scores, for the side to move. A win counts down from WIN by its plies."""

from ...compiler.dialect import inline

WIN = 30_000
PROVEN = WIN - 100  # every score beyond it is a proven one


@inline
def win_in(moves: int, ply: int) -> int:
    """The side to move at `ply` makes its line with so many moves of its own."""
    return WIN - ply - 2 * moves + 1


@inline
def loss_in(moves: int, ply: int) -> int:
    """Its opponent does."""
    return ply + 2 * moves - WIN


def moves_to_end(score: int) -> int:
    """The winner's moves, for a proven score at the root."""
    return (WIN - abs(score) + 1) // 2
