"""How well a program plays: the wins and blocks that it missed, each one proven."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..coach.judging import judge_move
from ..core.move import Move, moves_in
from ..core.position import Position
from ..core.values import Limits, Result
from ..engine.engine import Engine
from .lines import threats

_SHORT_WINS = Limits(depth=5, nodes=50_000)
_EFFORT = Limits(nodes=100_000)


@dataclass(frozen=True)
class Miss:
    """After the moves `position` it `played` one cell, where `best` was called for."""

    position: str
    played: str
    best: str


@dataclass
class Chances:
    chances: int = 0
    missed: list[Miss] = field(default_factory=list)

    def add(self, position: Position, played: Move, best: Move, taken: bool) -> None:
        self.chances += 1
        if not taken:
            self.missed.append(Miss(str(position), str(played), str(best)))

    @property
    def taken(self) -> int:
        return self.chances - len(self.missed)

    def __str__(self) -> str:
        return f"{len(self.missed)} of {self.chances}"


@dataclass
class Strength:
    """`wins` are chances to complete a line, and `blocks` to stop the person's only threat of one.

    `forced_wins` are wins in two or three moves. One is missed if the position after the move is
    proven to be no win, and is left out if nothing is proven.
    """

    wins: Chances = field(default_factory=Chances)
    blocks: Chances = field(default_factory=Chances)
    forced_wins: Chances = field(default_factory=Chances)


def measure_strength(moves: Iterable[tuple[Position, Move]], engine: Engine) -> Strength:
    """A move that was repeated in several games counts once."""
    strength = Strength()
    for position, move in dict.fromkeys(moves):
        wins = moves_in(threats(position.mover, position.opponent))
        dangers = moves_in(threats(position.opponent, position.mover))
        if wins:
            strength.wins.add(position, move, wins[0], move in wins)
        elif len(dangers) == 1:
            strength.blocks.add(position, move, dangers[0], move in dangers)
        elif not (dangers or position.play(move).is_over):
            found = engine.solve(position, _SHORT_WINS)
            if found.best and found.value.result is Result.WIN and (found.value.moves or 0) <= 3:
                judged = judge_move(engine, position, move, _EFFORT)
                if judged.after.proven:
                    strength.forced_wins.add(position, move, found.best, not judged.changes_result)
    return strength
