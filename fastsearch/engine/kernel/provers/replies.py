"""A defender's replies, each with its difficulty, and a cache of them for the next visit.

A list has 32 bits for each cell, and the least is the easiest reply:

    | difficulty 25 | cell 6 | tried 1 |
"""

from ...compiler.bits import count, first_cell, shift_down
from ...compiler.dialect import Memory, inline
from ...compiler.memory import aligned_part, part_of
from ..abi.context_words import DRAW, REPLY_LISTS
from ..abi.cost_words import REPLY_HEAD
from ..abi.draw_words import ANY_KEY, CACHED_LISTS, HOLDERS, LIST_KEYS, LIST_WORDS
from ..board.threats import three_cells
from ..llvm.cell_lists import clear_list, copy_list, put_in_list
from ..shared.table import position_hash
from .cost import extra_cost, model_of, position_cost, read_position, space_of

NO_REPLY = (1 << 32) - 1


@inline
def entry(difficulty: int, cell: int, tried: bool) -> int:
    return difficulty << 7 | cell << 1 | int(tried)


@inline
def difficulty_of(word: int) -> int:
    return word >> 7


@inline
def cell_of(word: int) -> int:
    return word >> 1 & 63


@inline
def was_tried(word: int) -> bool:
    return word & 1 != 0


@inline
def _list_at(context: Memory, place: int) -> Memory:
    return aligned_part(context, REPLY_LISTS + place * LIST_WORDS, LIST_WORDS)


@inline
def list_for(context: Memory, attacker: int, defender: int) -> Memory:
    """Room that no position above this one uses."""
    return _list_at(context, CACHED_LISTS + count(~(attacker | defender)))


@inline
def guess_replies(context: Memory, attacker: int, defender: int, moves: int) -> None:
    read_position(context, attacker, defender)
    model, space = model_of(context), space_of(context)
    replies, threes = list_for(context, attacker, defender), three_cells(defender, attacker)
    sibling = context[HOLDERS + count(attacker ^ defender)]
    doubling = context[DRAW.hopeful_doubling]
    base = context[DRAW.hopeful_base] + position_cost(context, REPLY_HEAD, doubling)
    clear_list(replies)
    while moves:
        cell = first_cell(moves) & 63
        moves &= moves - 1
        hope = base + extra_cost(model, space, cell, doubling)
        hope -= context[DRAW.sibling_bonus] if sibling >> cell & 1 else 0
        hope -= context[DRAW.three_bonus] if threes >> cell & 1 else 0
        put_in_list(replies, cell, entry(max(hope, 1), cell, False))


@inline
def _place_of(attacker: int, defender: int) -> int:
    return shift_down(position_hash(attacker, defender), 40) % CACHED_LISTS


@inline
def recall_replies(context: Memory, attacker: int, defender: int) -> bool:
    place = _place_of(attacker, defender)
    key = part_of(context, LIST_KEYS + 2 * place, 2)
    if key[0] != attacker or key[1] != ~defender:  # so that a cleared key is no position
        return False
    copy_list(_list_at(context, place), list_for(context, attacker, defender))
    return True


@inline
def keep_replies(context: Memory, attacker: int, defender: int) -> None:
    place = _place_of(attacker, defender)
    key = part_of(context, LIST_KEYS + 2 * place, 2)
    key[0], key[1], context[ANY_KEY] = attacker, ~defender, 1
    copy_list(list_for(context, attacker, defender), _list_at(context, place))
