"""Builds a winning strategy from the solver's answers, reusing steps wherever they still win.

Most replies change nothing, so a step made for one reply is tried on the next before the solver
is asked. The checker is the judge of every such reuse.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ..errors import FastsearchError
from ..move import Move, moves_in
from ..position import Position
from ..proofs.checker import Checker, RefutationError, Step
from ..proofs.prooffile import Claim
from ..values import Limits, Result, Value

if TYPE_CHECKING:
    from ..engine import Engine

_FIRST_NODES = 20_000
_SHORTENING_NODES = 30_000_000
_TRIALS = 8


def provable_value(engine: "Engine", position: Position, seconds: float) -> Value:
    """The position's value, with as short a win as a brief further search finds."""
    value = engine.solve(position, Limits(time=seconds), weak=True).value
    return shortened(engine, position, value, seconds)


def shortened(engine: "Engine", position: Position, value: Value, seconds: float) -> Value:
    if value.moves is None or value.exact:
        return value
    shorter = engine.solve(position, Limits(time=seconds, nodes=_SHORTENING_NODES)).value
    return shorter if shorter.moves and shorter.moves < value.moves else value


def build_strategy(
    engine: "Engine",
    position: Position,
    value: Value,
    progress: Callable[[int], None] = lambda positions: None,
) -> tuple[Claim, list[Step]]:
    """The winner's strategy, first step first, for a position whose win or loss is `value`."""
    if value.moves is None:
        raise FastsearchError(f"nobody has a proven win: the value is {value}")
    builder = _Builder(engine, position, progress)
    if value.result is Result.WIN:
        winner = position.turn
        first = builder.answer(position.mover, position.opponent, value.moves, ())
    else:
        winner = position.turn.other
        first = builder.new_step(None, position.opponent, position.mover, value.moves)
    return Claim(position, winner, value.moves), _renumbered(builder.steps, first)


class _Builder:
    """`mine`, `theirs` and `moves` mean what they do in the checker."""

    def __init__(self, engine: "Engine", start: Position, progress: Callable[[int], None]) -> None:
        self.steps: list[Step] = []
        self._engine, self._rules = engine, start.rules
        self._checker = Checker(start.rules, self.steps.__getitem__, progress)
        self._by_move: dict[tuple[Move, int], list[int]] = defaultdict(list)

    def answer(self, mine: int, theirs: int, moves: int, siblings: Iterable[int]) -> int:
        """A step that wins with the winner to move: a sibling's, an older one or a new one."""
        if (step := self._first_that_wins(siblings, mine, theirs, moves)) is not None:
            return step
        move, moves = self._winning_move(mine, theirs, moves)
        known = self._by_move[move, moves]
        if (step := self._first_that_wins(known[:_TRIALS], mine, theirs, moves)) is None:
            step = self.new_step(move, mine | 1 << move, theirs, moves - 1)
        else:
            known.remove(step)
        known.insert(0, step)
        return step

    def new_step(self, move: Move | None, mine: int, theirs: int, moves: int) -> int:
        """The step that has played `move`, with an answer to every reply that needs one."""
        empty = self._rules.board & ~(mine | theirs)
        my_wins = self._checker.finishing_cells(mine) & empty
        replies = [] if not moves or my_wins.bit_count() > 1 else moves_in(my_wins or empty)
        # The answer to a far reply suits most of the others, so those go first.
        stones = moves_in(mine)
        replies.sort(key=lambda reply: -sum(_distance(reply, stone) for stone in stones))
        answers: dict[Move, int] = {}
        uses: Counter[int] = Counter()
        for reply in replies:
            siblings = (step for step, _ in uses.most_common())
            answers[reply] = self.answer(mine, theirs | 1 << reply, moves, siblings)
            uses[answers[reply]] += 1
        default = max(uses, key=uses.__getitem__, default=None)
        listed = {reply: step for reply, step in answers.items() if step != default}
        self.steps.append(Step(move, listed, default))
        return len(self.steps) - 1

    def _first_that_wins(
        self, steps: Iterable[int], mine: int, theirs: int, moves: int
    ) -> int | None:
        for step in steps:
            try:
                self._checker.winner_to_move(step, mine, theirs, moves)
            except RefutationError:
                continue
            return step
        return None

    def _winning_move(self, mine: int, theirs: int, moves: int) -> tuple[Move, int]:
        """A move that wins within `moves`, and the moves that it needs."""
        x, o = (mine, theirs) if mine.bit_count() == theirs.bit_count() else (theirs, mine)
        position = Position(self._rules, x, o)
        # Short wins make small proofs, but showing that none is shorter can cost far more.
        nodes = _FIRST_NODES
        while True:
            solution = self._engine.solve(position, Limits(nodes=nodes))
            value = solution.value
            if value.result is Result.WIN and value.moves and value.moves <= moves:
                assert solution.best is not None
                return solution.best, value.moves
            if value.exact:
                raise AssertionError(f"{position} is a {value}, not a win in {moves}")
            nodes *= 4


def _distance(a: Move, b: Move) -> int:
    return abs(a.row - b.row) + abs(a.column - b.column)


def _renumbered(steps: list[Step], first: int) -> list[Step]:
    """The steps in the order that play can reach them, numbered from 1."""
    numbers, order = {first: 1}, [first]

    def number(step: int) -> int:
        if step not in numbers:
            order.append(step)
            numbers[step] = len(order)
        return numbers[step]

    return [
        Step(
            step.move,
            {reply: number(answer) for reply, answer in sorted(step.answers.items())},
            None if step.default is None else number(step.default),
        )
        for step in map(steps.__getitem__, order)
    ]
