"""The moves of a position in the search for deep wins, and a cache of them for its next visit.

A list has 32 bits for each cell, `rank << 6 | cell`, and the least comes first. An attack's rank is
its difficulty. The replies are ranked from the hardest down.
"""

from ...compiler.bits import count, first_cell, shift_down
from ...compiler.dialect import Memory, inline
from ...compiler.memory import part_of
from ..abi.attack_words import ATTACKER, CACHED_LISTS, DEFENDER, LIST_WORDS
from ..abi.context_words import HOPELESS, MOST_STONES, MOVE_LISTS, SCRATCH
from ..abi.step_words import SERIAL
from ..llvm.cell_lists import clear_list, copy_list, put_in_list
from ..shared.table import position_hash
from .attack_model import move_difficulty, rate_moves
from .steps import steps_of

NO_MOVE = (1 << 32) - 1
_KEY = LIST_WORDS - 3


@inline
def moves_left(context: Memory, attacker: int, defender: int) -> int:
    return context[MOST_STONES] - count(attacker & ~defender)


@inline
def rank_of(entry: int) -> int:
    return entry >> 6


@inline
def put_move(moves: Memory, cell: int, rank: int) -> None:
    put_in_list(moves, cell, rank << 6 | cell)


@inline
def list_for(context: Memory, attacker: int, defender: int, turn: int) -> Memory:
    """Room that no position above this one uses."""
    place = CACHED_LISTS + 2 * count(attacker & ~defender) + turn
    return part_of(context, MOVE_LISTS + place * LIST_WORDS, LIST_WORDS)


@inline
def list_attacks(context: Memory, moves: Memory, cells: int, guess: int) -> None:
    """Of the position just rated. The best move meets the position's own `guess` half way."""
    rate_moves(context, ATTACKER)
    rest, least = cells, HOPELESS
    while rest:
        cell, rest = first_cell(rest), rest & rest - 1
        context[SCRATCH + cell] = move_difficulty(context, cell)
        least = min(least, context[SCRATCH + cell])
    clear_list(moves)
    while cells:
        cell, cells = first_cell(cells), cells & cells - 1
        put_move(moves, cell, context[SCRATCH + cell] + (guess - least >> 1))


@inline
def list_replies(context: Memory, moves: Memory, cells: int) -> None:
    rate_moves(context, DEFENDER)
    clear_list(moves)
    while cells:
        cell, cells = first_cell(cells), cells & cells - 1
        put_move(moves, cell, HOPELESS - move_difficulty(context, cell))


@inline
def _cached(context: Memory, attacker: int, defender: int) -> Memory:
    place = shift_down(position_hash(attacker, defender), 40) % CACHED_LISTS
    return part_of(context, MOVE_LISTS + place * LIST_WORDS, LIST_WORDS)


@inline
def _owner(context: Memory, turn: int) -> int:
    """A new game has a new block of steps, and so finds no list of an old one."""
    return steps_of(context)[SERIAL] << 9 | context[MOST_STONES] << 1 | turn


@inline
def recall_list(context: Memory, attacker: int, defender: int, turn: int) -> bool:
    kept = _cached(context, attacker, defender)
    if (
        kept[_KEY] != attacker
        or kept[_KEY + 1] != defender
        or kept[_KEY + 2] != _owner(context, turn)
    ):
        return False
    copy_list(kept, list_for(context, attacker, defender, turn))
    return True


@inline
def keep_list(context: Memory, attacker: int, defender: int, turn: int) -> None:
    kept = _cached(context, attacker, defender)
    kept[_KEY], kept[_KEY + 1], kept[_KEY + 2] = attacker, defender, _owner(context, turn)
    copy_list(list_for(context, attacker, defender, turn), kept)
