"""Turns a win that the bounded prover knows into steps. A reply that fits a step needs no other."""

from ...compiler.bits import first_cell, lowest, several
from ...compiler.dialect import Memory, export, inline, kernel
from ...compiler.memory import address_of
from ..abi.context_words import (
    ANY_LENGTH,
    BEST,
    CONNECTED,
    FULL_WIDTH,
    NO_CELL,
    STEPS,
    STOPPED,
    SYMMETRIES,
    SYMMETRY_COUNT,
    UNKNOWN_WIN,
)
from ..abi.step_words import RING_STEPS
from ..board.symmetry import image_of
from ..board.threats import fork_cells, playable_forks, winning_cells
from ..llvm.cell_scores import top_cell
from ..shared.stopping import must_stop
from ..shared.table import FAILED_ATTACKS, WINS, bucket_for, probe, store
from .recent_steps import file_step, recent_step, step_entry, step_in
from .steps import add_answer, answer_list, finishing_step, join_answers, length_of, steps_of
from .win_entries import known_win
from .win_order import defence_scores
from .wins import attack

_REACH = 32  # how many recent steps are tried before a short win is made into new ones
_ALWAYS_SHORTEST = 4  # a quicker win asks less of the position, and so short a one is cheap to find
_LOOSE_SIGHT = 6  # where any length will do, the solver finds a longer win sooner
_LASTING = 40  # a priority in the table, above that of any search


@export
def build_strategy(
    context: Memory, steps: Memory, own: int, other: int, cell: int, moves: int
) -> int:
    """The first step of the mover's win by `cell`, or with NO_CELL of its loss; else 0.

    With ANY_LENGTH it hardly searches, and UNKNOWN_WIN is a position that the table has lost.
    """
    context[STEPS], context[UNKNOWN_WIN] = address_of(steps, 0), 0
    widest = 0 if moves >= ANY_LENGTH else FULL_WIDTH
    wins, threats = winning_cells(own, other), winning_cells(other, own)
    if cell == NO_CELL:
        return 0 if wins else step_after(context, other, own, NO_CELL, moves, widest, 0)
    if wins:
        return finishing_step(context, own, other, lowest(wins))
    if threats & ~(1 << cell) or (own | other) >> cell & 1:
        return 0
    step = step_after(context, own | 1 << cell, other, cell, moves - 1, widest, cell)
    if step:
        _remember(context, own, other, step, _LASTING)
    return step


@inline
def _remember(context: Memory, attacker: int, defender: int, step: int, priority: int) -> None:
    """For the next try at a strategy that leads here."""
    bucket, entry = bucket_for(context, attacker, defender), step_entry(steps_of(context), step)
    if not context[STOPPED]:
        store(context, bucket, FAILED_ATTACKS, attacker, defender, entry, priority)


@kernel
def step_for(
    context: Memory, attacker: int, defender: int, moves: int, widest: int, last: int
) -> int:
    """A step that wins within `moves` with the attacker to move, or 0 if none is found.

    `widest` is the greatest breadth to search at, and `last` the attacker's last free move.
    """
    wins, forced = winning_cells(attacker, defender), winning_cells(defender, attacker)
    if must_stop(context) or moves < (1 if wins else 2):
        return 0
    if wins:
        return finishing_step(context, attacker, defender, lowest(wins))
    fork = 0 if several(forced) else lowest(playable_forks(attacker, defender))
    if fork:
        return step_after(context, attacker | fork, defender, first_cell(fork), 1, widest, last)
    steps, step = steps_of(context), 0
    if widest > CONNECTED:  # the search for deep wins may have been here
        bucket = bucket_for(context, attacker, defender)
        step = step_in(steps, probe(context, bucket, FAILED_ATTACKS, attacker, defender))
    if step and widest == 0:  # for its siblings
        file_step(steps, last, step)
    step = step or recent_step(
        context, attacker, defender, last, _REACH if widest == CONNECTED else RING_STEPS
    )
    if step and length_of(steps, step) <= moves:
        return step
    length = _winning_move(context, attacker, defender, moves, widest)
    if length <= 0:
        context[UNKNOWN_WIN], context[UNKNOWN_WIN + 1] = attacker, defender
        return 0
    cell = context[BEST]
    after = last if forced else cell
    left = moves if widest == 0 else length - 1
    step = step_after(context, attacker | 1 << cell, defender, cell, left, widest, after)
    if step:
        file_step(steps, last, step)
    if step and widest == 0:
        _remember(context, attacker, defender, step, _LASTING - 8)
    return step


@kernel
def _winning_move(context: Memory, attacker: int, defender: int, moves: int, widest: int) -> int:
    """The length of a win, whose first move is BEST."""
    for short in range(3, min(moves, _ALWAYS_SHORTEST + 1)):
        length = attack(context, attacker, defender, short, CONNECTED)
        if length > 0:
            return length
    length = _stored_win(context, attacker, defender)
    if 0 < length <= moves:
        return length
    # The provers leave out a reply that mirrors another.
    for index in range(context[SYMMETRY_COUNT] if widest > CONNECTED else 0):
        images = SYMMETRIES + 64 * index
        mirrored = image_of(context, images, attacker), image_of(context, images, defender)
        length = _stored_win(context, mirrored[0], mirrored[1])
        for cell in range(64 if 0 < length <= moves else 0):
            if context[images + cell] == context[BEST]:
                context[BEST] = cell
                return length
    for breadth in range(CONNECTED, widest + 1):
        length = attack(
            context, attacker, defender, _LOOSE_SIGHT if widest == 0 else moves, breadth
        )
        if length > 0 or context[STOPPED]:
            return length
    return 0


@inline
def _stored_win(context: Memory, attacker: int, defender: int) -> int:
    bucket = bucket_for(context, attacker, defender)
    return known_win(context, probe(context, bucket, WINS, attacker, defender))


@kernel
def step_after(
    context: Memory, attacker: int, defender: int, cell: int, moves: int, widest: int, last: int
) -> int:
    """The step that has played `cell`, and wins in `moves` more. The defender has no three."""
    end, left = answer_list(attacker, defender), ~(attacker | defender)
    if not left:
        return 0
    scores = defence_scores(attacker, defender)
    # After a threat, carrying it out answers most replies. So the first reply is a pass.
    threat = winning_cells(attacker, defender) | fork_cells(attacker, defender)
    reply = 0 if threat else top_cell(scores, left)
    while left:
        step = step_for(context, attacker, defender | reply, moves, widest, last)
        if not step:
            return 0
        left &= ~add_answer(context, end, step, attacker, defender)
        end, reply = end + 2, top_cell(scores, left)
    return join_answers(context, attacker, defender, cell, end)
