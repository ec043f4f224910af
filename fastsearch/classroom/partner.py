"""The person's side of a trial game: moves that steer it to what is yet to be seen."""

import random
from dataclasses import dataclass, replace

from ..core.move import Move, moves_in
from ..core.position import Position, Side
from ..core.rules import FOUR, GRID
from ..core.values import Limits, Result
from ..engine.engine import Engine

Lines = frozenset[int]  # bitboards of four cells


def _step(line: int) -> int:
    one, other, *_ = moves_in(line)
    return other - one


_ALL = replace(FOUR, diagonals=True).windows
ROWS, COLUMNS, FALLING, RISING = (
    frozenset(line for line in _ALL if _step(line) == step)
    for step in (1, GRID, GRID + 1, GRID - 1)
)
STRAIGHT, DIAGONAL = ROWS | COLUMNS, FALLING | RISING
_THROUGH = [[line for line in _ALL if line >> cell & 1] for cell in range(GRID * GRID)]
_EFFORT = Limits(nodes=200_000)
_MOST_AIMED = 8  # moves spent on an aim


@dataclass(frozen=True)
class Plan:
    """The program takes `side`. The person opens at `start`, builds one of the lines `aim`, stops
    only those in `blocks`, and otherwise keeps out of the way. One who `wins` does so by proof.

    `seed` chooses among equal moves.
    """

    side: Side
    aim: Lines = frozenset()
    blocks: Lines = frozenset()
    wins: bool = False
    start: Move | None = None
    seed: int = 0

    def choose(self, position: Position, engine: Engine) -> Move:
        if self.start is not None and position.stones < 2 and position.empty >> self.start & 1:
            return self.start
        move = self._steer(position)
        if self.wins and not (self.aim and _is_won(position.play(move), engine)):
            return engine.choose(position, _EFFORT)
        return move

    def _steer(self, position: Position) -> Move:
        mine, its = position.mover, position.opponent
        aim, blocks = self.aim, self.blocks
        if aim and not self.wins:  # nor may it lose before the aim is met
            open_lines = any(not line & its for line in aim)
            over = completed(mine, aim) or mine.bit_count() >= _MOST_AIMED or not open_lines
            aim, blocks = (frozenset(), blocks) if over else (aim, blocks | STRAIGHT)
        finishing, stopping = threats(mine, its, aim), threats(its, mine, blocks)
        stray = threats(mine, its, (STRAIGHT | DIAGONAL) - aim)

        def worth(move: Move) -> tuple[int, ...]:
            through = _THROUGH[move]
            built = sum(8 ** (n & mine).bit_count() for n in through if n in aim and not n & its)
            spoilt = sum(8 ** (n & its).bit_count() for n in through if not n & mine)
            return ~stray >> move & 1, finishing >> move & 1, stopping >> move & 1, built, -spoilt

        moves = position.legal_moves()
        random.Random(self.seed * GRID * GRID + position.stones).shuffle(moves)
        return max(moves, key=worth)


def threats(stones: int, others: int, lines: Lines = STRAIGHT) -> int:
    """The empty cells on which the owner of `stones` would complete one of `lines`."""
    gaps = {line & ~stones for line in lines if not line & others}
    return sum(gap for gap in gaps if gap.bit_count() == 1)


def completed(stones: int, lines: Lines) -> Lines:
    return frozenset(line for line in lines if stones & line == line)


def _is_won(position: Position, engine: Engine) -> bool:
    """Whether the side that has just moved is proven to win."""
    if position.is_over:
        return position.winner is not None
    return engine.solve(position, _EFFORT, weak=True).value.result is Result.LOSS
