"""The line of best play, read back from the table."""

from ...core.move import Move
from ...core.position import Position
from ...core.values import Result, Value
from ..kernel.abi.context_words import FULL_WIDTH
from ..runtime.workers import Workers, boards

RECALL_NODES = 3000


def best_line(
    workers: Workers,
    position: Position,
    first: Move,
    value: Value,
    depth: int,
    effort: int = RECALL_NODES,
) -> tuple[Move, ...]:
    """`first` and what follows: to the end of a proven win or loss, or else to `depth`.

    Each move of a proven line may take `effort` nodes to find again.
    """
    line, (own, other) = [first], boards(position)
    plies = abs(value.plies or depth)
    while len(line) < plies and not workers.kernel.find_wins(own, other) >> line[-1] & 1:
        own, other = other, own | 1 << line[-1]
        cell: int | None = None
        if value.moves:
            winning = (value.result is Result.WIN) == (len(line) % 2 == 0)
            moves = (plies - len(line) + 1) // 2
            cell = _proven_cell(workers, own, other, winning, moves, effort)
        if cell is None:
            cell = workers.remembered_move(own, other)
        if cell is None:
            break
        line.append(Move(cell))
    return tuple(line)


def _proven_cell(
    workers: Workers, own: int, other: int, winning: bool, moves: int, effort: int
) -> int | None:
    prove = workers.prove_win if winning else workers.prove_loss
    attack = prove(own, other, moves, FULL_WIDTH - 1, nodes=effort)
    if attack and not attack.moves:  # the win needs a quiet move
        attack = prove(own, other, moves, FULL_WIDTH, nodes=effort)
    if not (attack and attack.moves):
        return None
    forks = workers.kernel.find_forks(other, own)
    return (forks & -forks).bit_length() - 1 if attack.best is None and forks else attack.best
