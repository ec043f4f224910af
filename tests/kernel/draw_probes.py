"""Exports of the draw prover's inner kernels, so that tests can reach them."""

from fastsearch.kernel.abi.cost_words import ATTACKER_HEAD
from fastsearch.kernel.abi.dialect import Memory, export
from fastsearch.kernel.board.symmetry import distinct_moves
from fastsearch.kernel.provers.cost import (
    extra_cost,
    model_of,
    position_cost,
    read_position,
    space_of,
)
from fastsearch.kernel.provers.fixed_pairs import spare_cell

STEPS = 1_000_000  # to a doubling


@export
def costs(context: Memory, attacker: int, defender: int, extras: Memory, cells: int) -> int:
    read_position(context, attacker, defender)
    for cell in range(64):
        if cells >> cell & 1:
            extras[cell] = int(STEPS * extra_cost(model_of(context), space_of(context), cell, 1.0))
    return int(STEPS * position_cost(context, ATTACKER_HEAD))


@export
def spare(attacker: int, defender: int) -> int:
    return spare_cell(attacker, defender)


@export
def distinct(context: Memory, own: int, other: int) -> int:
    return distinct_moves(context, own, other, -1)
