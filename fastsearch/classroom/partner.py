"""The person's side of a trial game: moves that steer it to what is yet to be seen."""

import random
from dataclasses import dataclass
from enum import Enum, auto

from ..core.move import Move, moves_in
from ..core.position import Position, Side
from ..core.rules import GRID
from ..core.values import Limits, Result
from ..engine.engine import Engine
from .bad_input import Probe
from .lines import DIAGONAL, STRAIGHT, Lines, completed, promise, threats
from .sight import answers, depth_of, ends_in, near_depth

_EFFORT = Limits(nodes=200_000)
_CAUTION = Limits(depth=21, nodes=40_000)
_MOST_AIMED = 8  # moves spent on an aim
_MOST_OFFERS = 12  # that are compared
_MOST_TRIED = 4  # moves towards an aim that are tried for a win


class Goal(Enum):
    """What the person plays for."""

    BUILD = auto()  # one of the lines `aim`, and then to let the program win
    WIN = auto()  # by proof, and with one of the lines `aim` if it can be
    OFFER = auto()  # chances that it takes `depth` plies to see
    FILL = auto()  # a full board


@dataclass(frozen=True)
class Plan:
    """The program takes `side`. The person opens at `start`, and stops the lines in `blocks`.

    `seed` chooses among equal moves, and `probes` is the bad input to type on the way.
    """

    side: Side
    goal: Goal = Goal.BUILD
    aim: Lines = frozenset()
    blocks: Lines = frozenset()
    depth: int = 0
    start: Move | None = None
    seed: int = 0
    probes: tuple[Probe, ...] = ()
    only_timed: bool = False  # a few moves of an earlier game, again

    def choose(self, position: Position, engine: Engine) -> Move:
        if self.start is not None and position.stones < 2 and position.empty >> self.start & 1:
            return self.start
        moves = position.legal_moves()
        random.Random(self.seed * GRID * GRID + position.stones).shuffle(moves)
        match self.goal:
            case Goal.WIN:
                return self._win(position, moves, engine)
            case Goal.OFFER:
                offer = self._offer_win if self.depth % 2 else self._offer_threat
                moves = _without_lines(position, moves, STRAIGHT | self.blocks)
                return offer(position, moves, engine) if moves[1:] else moves[0]
            case Goal.FILL:
                return self._fill(position, moves, engine)
        return self._build(position, moves)

    def _build(self, position: Position, moves: list[Move]) -> Move:
        mine, its = position.mover, position.opponent
        is_open = any(not line & its for line in self.aim)
        if is_open and not completed(mine, self.aim) and mine.bit_count() < _MOST_AIMED:
            # It may not lose before the aim is met.
            return _ranked(position, moves, self.aim, self.blocks | STRAIGHT)[0]
        return _ranked(position, moves, frozenset(), self.blocks)[0]

    def _win(self, position: Position, moves: list[Move], engine: Engine) -> Move:
        for move in _ranked(position, moves, self.aim, STRAIGHT)[:_MOST_TRIED] if self.aim else ():
            after = position.play(move)
            if after.is_over or engine.solve(after, _EFFORT, weak=True).value.result is Result.LOSS:
                return move
        return engine.choose(position, _EFFORT)

    def _offer_win(self, position: Position, moves: list[Move], engine: Engine) -> Move:
        """Best of all is a win that only a search finds. Else it must not win any sooner."""
        harmless, offers = [], []
        for move in moves:
            after = position.play(move)
            depth = depth_of(after, engine) if self.depth > 3 else near_depth(after)
            if depth == self.depth:
                if not answers(after, _obvious(after), depth, engine):
                    return move
                offers.append(move)
            elif not depth or depth % 2 == 0 or depth > self.depth:
                harmless.append(move)
            if len(offers) == _MOST_OFFERS:
                break
        return (offers or _ranked(position, harmless or moves, frozenset(), self.blocks))[0]

    def _offer_threat(self, position: Position, moves: list[Move], engine: Engine) -> Move:
        """One that it can meet, or else a move that builds towards one and does not lose."""
        mine, its = position.mover, position.opponent
        moves.sort(key=lambda move: -promise(move, mine, its) - promise(move, its, mine))
        safe = []
        for move in moves[:_MOST_OFFERS]:
            depth = depth_of(after := position.play(move), engine)
            if depth == self.depth and not ends_in(after, Result.LOSS, 3, engine):
                return move
            if not depth or depth % 2 == 0:
                safe.append((depth is not None, move))
        return min(safe, key=lambda each: each[0])[1] if safe else moves[0]

    def _fill(self, position: Position, moves: list[Move], engine: Engine) -> Move:
        """Spoil its lines, and build none: a line of one's own may have to be completed."""
        mine, its, lines = position.mover, position.opponent, STRAIGHT | self.blocks
        moves = _without_lines(position, moves, lines)
        urgent = threats(its, mine, lines)

        def worth(move: Move) -> tuple[int, int]:
            spoilt, built = promise(move, its, mine, lines), promise(move, mine, its, lines)
            return urgent >> move & 1, 4 * spoilt - built

        moves.sort(key=worth, reverse=True)
        for move in moves:
            after = position.play(move)
            if after.is_over:
                return move
            if engine.solve(after, _CAUTION, weak=True).value.result is not Result.WIN:
                return move
        return moves[0]


def _ranked(position: Position, moves: list[Move], aim: Lines, blocks: Lines) -> list[Move]:
    """The best first, to build only `aim`, stop only `blocks`, and keep out of the way."""
    mine, its = position.mover, position.opponent
    finishing, stopping = threats(mine, its, aim), threats(its, mine, blocks)
    stray = threats(mine, its, (STRAIGHT | DIAGONAL) - aim)

    def worth(move: Move) -> tuple[int, ...]:
        built, spoilt = promise(move, mine, its, aim), promise(move, its, mine, STRAIGHT | DIAGONAL)
        return ~stray >> move & 1, finishing >> move & 1, stopping >> move & 1, built, -spoilt

    return sorted(moves, key=worth, reverse=True)


def _without_lines(position: Position, moves: list[Move], lines: Lines) -> list[Move]:
    """Those that complete none of `lines`, if there are any."""
    finishing = threats(position.mover, position.opponent, lines)
    return [move for move in moves if not finishing >> move & 1] or moves


def _obvious(position: Position) -> Move:
    """What a program would play that weighs each cell, and does not search."""
    mine, its = position.mover, position.opponent
    cells = moves_in(position.empty)
    return max(cells, key=lambda cell: 3 * promise(cell, mine, its) + 2 * promise(cell, its, mine))
