"""The won and drawn positions that a player gave away, by the solver's proofs."""

from dataclasses import dataclass, field

from ..coach.judging import judge_move
from ..core.move import Move
from ..core.position import Position, Side
from ..core.values import Limits, Result, Value
from ..engine.engine import Engine
from ..records.resultsfile import PlayedGame
from ..system.outputs import OutputKind

_EFFORT = Limits(nodes=300_000)  # for one position
MISTAKES = OutputKind(
    "a list of mistakes", rb"(# rules: [^\n]*\n)?(# \w+ turns a [^\n]*\n[^\n]*\n)*\Z"
)
_WORTH = {Result.WIN: 2, Result.DRAW: 1, Result.LOSS: 0}


@dataclass(frozen=True)
class Mistake:
    """In `position`, `move` turned the value `before` into `after`, which `best` would not have."""

    position: Position
    move: Move
    best: Move
    before: Value
    after: Value

    @property
    def gravity(self) -> tuple[int, int]:
        """Worst is the largest drop, and then what was nearest to see."""
        distances = [value.moves for value in (self.before, self.after) if value.moves]
        return _WORTH[self.before.result] - _WORTH[self.after.result], -min(distances)

    def __str__(self) -> str:
        return f"{self.move} turns a {self.before} into a {self.after}; {self.best} keeps it"


@dataclass
class Audit:
    """Only moves with a proven value both before and after count. The others are `unproven`."""

    judged: dict[Result, int] = field(default_factory=lambda: {Result.WIN: 0, Result.DRAW: 0})
    mistakes: list[Mistake] = field(default_factory=list)
    unproven: int = 0

    def add(self, engine: Engine, game: PlayedGame, name: str) -> None:
        """Judge the moves of `name`, the last first: late proofs help with early ones."""
        later, side = game.position, Side.FIRST if game.first == name else Side.SECOND
        for move in reversed(game.position.history[game.start.stones :]):
            position = later.undo()
            if position.turn is side:
                self._judge(engine, position, move)
            later = position

    def given_away(self, result: Result) -> int:
        return sum(mistake.before.result is result for mistake in self.mistakes)

    def worst(self, count: int) -> list[Mistake]:
        ranked = sorted(self.mistakes, key=lambda mistake: mistake.gravity, reverse=True)
        distinct: dict[Position, Mistake] = {}
        for mistake in ranked:
            distinct.setdefault(mistake.position, mistake)
        return list(distinct.values())[:count]

    def _judge(self, engine: Engine, position: Position, move: Move) -> None:
        judged = judge_move(engine, position, move, _EFFORT)
        before, after, best = judged.before, judged.after, judged.best
        if before.result is Result.LOSS:
            return
        if best is None or not (before.proven and after.proven):
            self.unproven += 1
            return
        self.judged[before.result] += 1
        if judged.changes_result:
            self.mistakes.append(Mistake(position, move, best, before, after))
