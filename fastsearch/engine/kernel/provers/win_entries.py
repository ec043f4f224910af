"""What the table keeps about wins, with the attacker to move.

A word has a byte for each breadth, with the most moves that are known to fail there. Two more bytes
hold the length and the first move of the shortest known win.
"""

from ...compiler.bits import bit_length, byte, with_byte
from ...compiler.dialect import Memory, inline
from ..abi.context_words import BEST, CONNECTED, NEVER, NOT_YET
from ..shared.table import WINS, probe, store

_WIN_BYTE, _CELL_BYTE = 5, 6  # CONNECTED has the last byte
_ANY_LENGTH = 255


@inline
def known_win(context: Memory, word: int) -> int:
    """The length of the win in a stored word, or 0. BEST is its first move."""
    context[BEST] = byte(word, _CELL_BYTE)
    return byte(word, _WIN_BYTE)


@inline
def _with_win(word: int, moves: int, cell: int) -> int:
    if 0 < byte(word, _WIN_BYTE) < moves:  # another thread has found a shorter one meanwhile
        return word
    return with_byte(with_byte(word, _WIN_BYTE, moves), _CELL_BYTE, cell)


@inline
def store_win(
    context: Memory, bucket: Memory, attacker: int, defender: int, moves: int, work: int
) -> None:
    """For the other provers. BEST is the win's first move."""
    word = _with_win(probe(context, bucket, WINS, attacker, defender), moves, context[BEST])
    store(context, bucket, WINS, attacker, defender, word, bit_length(work))


@inline
def is_settled(word: int, moves: int, breadth: int) -> bool:
    return 0 < byte(word, _WIN_BYTE) <= moves or byte(word, breadth & 7) >= moves


@inline
def settled_result(context: Memory, word: int, moves: int, breadth: int) -> int:
    if 0 < byte(word, _WIN_BYTE) <= moves:
        return known_win(context, word)
    return NEVER if byte(word, breadth & 7) == _ANY_LENGTH else NOT_YET


@inline
def store_result(
    context: Memory,
    bucket: Memory,
    attacker: int,
    defender: int,
    known: int,
    moves: int,
    breadth: int,
    result: int,
    work: int,
) -> None:
    known = probe(context, bucket, WINS, attacker, defender) or known  # with other threads' finds
    if result > 0:
        known = _with_win(known, result, context[BEST])
    else:
        failed = _ANY_LENGTH if result == NEVER else moves
        for narrower in range(CONNECTED, breadth + 1):
            known = with_byte(known, narrower & 7, max(failed, byte(known, narrower & 7)))
    store(context, bucket, WINS, attacker, defender, known, bit_length(work))
