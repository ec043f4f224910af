"""The value of every move: first the results, then the distances, and estimates meanwhile."""

from collections.abc import Collection, Iterator
from functools import cached_property

from ...core.move import Move, moves_in
from ...core.position import Position
from ...core.values import Analysis, Result, Value
from ..kernel.abi.context_words import MAX_MOVES
from ..runtime.workers import Workers, boards
from .deepening import Deepening
from .knowledge import Knowledge
from .proven import DRAW, Proven
from .solver import REPORT_NODES, Solver, solve_quickly
from .variation import best_line

_QUICK_NODES = 1000
_FIRST_EFFORT = 4000
_POSITION_FIRST = 1_000_000  # until so great an effort, only the position asks if the mover wins
_ESTIMATING_SHARE = 16  # alpha-beta gets this many times less work than the provers
_WINS, _LOSES = Value(Result.WIN, 1, True), Value(Result.LOSS, 1, True)


class _Candidate:
    """One move's provers and alpha-beta search."""

    def __init__(
        self, workers: Workers, knowledge: Knowledge, position: Position, move: Move
    ) -> None:
        self._workers, self._position, self.move = workers, position, move
        own, other = boards(position)
        self._boards = other, own | 1 << move
        self.after = knowledge.about(*self._boards)
        # What the book and the position's proofs say of it. They name no answer for the opponent.
        self.cannot_win, self.known = knowledge.book_rules_out_loss(*self._boards), Value()
        self._estimating = 0
        self.solve_quickly(True, _QUICK_NODES)

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._workers, self._boards, self.after)

    @cached_property
    def search(self) -> Deepening:
        return Deepening(self._workers, self._position, 1 << self.move)

    @property
    def decided(self) -> bool:
        """As `proven.proven`, which is too slow to ask of every move in every round."""
        drawn = self.cannot_win and self.after.cannot_win
        return drawn or self.after.value.proven or self.known.proven

    @property
    def proven(self) -> Value:
        if self.cannot_win and self.after.cannot_win and not self.after.value.proven:
            return DRAW
        value = self.after.value.before_move()
        return (
            value if value.exact or (value.moves or 99) <= (self.known.moves or 99) else self.known
        )

    @property
    def value(self) -> Value:
        return self.proven if self.decided else self.search.value

    def solve_quickly(self, weak: bool, nodes: int) -> bool:
        return solve_quickly(self._workers, self._boards, self.after, MAX_MOVES, weak, nodes)

    def prove(self, effort: int, weak: bool, only_losses: bool) -> None:
        winning = True if only_losses or self.cannot_win else None
        self._solver.advance(effort, weak=weak, winning=winning)

    def estimate(self, depth: int, effort: float) -> None:
        if self.search.depth < depth and self._estimating <= effort:
            before = self._workers.nodes
            self.search.deepen()
            self._estimating += self._workers.nodes - before
            if self.search.value.proven:
                self.known = self.search.value


class Analyser:
    """Iterating gives a fuller picture after each round, until all is proven or time is up.

    With `weak`, results suffice. `depth` limits the rounds, and each adds a ply to the estimates.
    Given `moves`, it looks at no others, and the value is the best of theirs.
    """

    def __init__(
        self,
        workers: Workers,
        knowledge: Knowledge,
        position: Position,
        depth: int | None,
        weak: bool,
        moves: Collection[Move] = (),
    ) -> None:
        self._workers, self._knowledge, self._position = workers, knowledge, position
        self._depth, self._weak = depth, weak
        self._moves = sum({1 << move for move in moves}) or position.empty
        self._rounds = self._reported = self._reached = 0
        self._proven = knowledge.recall(position)
        self._plain: dict[Move, Value] = {}  # by the rules alone
        self._twins: dict[Move, _Candidate] = {}  # equal moves share a candidate
        self._candidates: list[_Candidate] = []

    def __iter__(self) -> Iterator[Analysis]:
        workers, (own, other), effort = self._workers, boards(self._position), _FIRST_EFFORT
        self._list_moves()
        solver, after_pass = (
            Solver(workers, (own, other), self._proven),
            Solver(workers, (other, own)),
        )
        while not self._is_done():
            self._share_proofs(solver, after_pass, effort)
            undecided = self._undecided()
            # The position's proof answers most moves by their zones, without a search of each.
            waiting = effort < _POSITION_FIRST and not (
                self._proven.cannot_win or self._proven.value.proven
            )
            waiting &= workers.parameters.shared_proofs
            if not (undecided or self._weak):
                solver.advance(effort)
            for candidate in undecided or self._unfinished():
                if workers.is_spent():
                    break
                if undecided or not candidate.solve_quickly(False, effort):
                    candidate.prove(effort, bool(undecided), waiting)
                if workers.nodes > self._reported + REPORT_NODES:
                    yield self._analysis(effort)
            self._rounds += 1
            if workers.is_spent() or (self._depth is not None and self._rounds >= self._depth):
                break
            if not self._weak or self._depth is not None:
                yield self._analysis(effort)
            effort = min(2 * effort, REPORT_NODES)
        yield self._analysis(effort)

    def _list_moves(self) -> None:
        position, kernel = self._position, self._workers.kernel
        (own, other), mirrors = boards(position), position.mirrors
        wins, threats = kernel.find_wins(own, other), kernel.find_wins(other, own)
        # A stone in no live window is a pass, wherever it goes.
        idle = self._moves & ~kernel.find_useful(own, other)
        for move in moves_in(self._moves):
            if wins >> move & 1:
                self._plain[move] = _WINS
            elif threats & ~(1 << move):
                self._plain[move] = _LOSES
            elif position.empty == 1 << move:
                self._plain[move] = DRAW
            else:
                images = (each[move] for each in mirrors if self._moves >> each[move] & 1)
                twin = moves_in(idle)[0] if idle >> move & 1 else min(images)
                if twin == move:
                    self._candidates.append(
                        _Candidate(self._workers, self._knowledge, position, move)
                    )
                self._twins[move] = self._twins.get(Move(twin)) or self._candidates[-1]
        if wins:
            self._proven.add(Proven(_WINS, moves_in(wins % (1 << 64))[0]))

    def _undecided(self) -> list[_Candidate]:
        return [candidate for candidate in self._candidates if not candidate.decided]

    def _unfinished(self) -> list[_Candidate]:
        return [] if self._weak else [c for c in self._candidates if not c.proven.exact]

    def _is_done(self) -> bool:
        self._exchange()
        return not (self._undecided() or self._unfinished())

    def _share_proofs(self, solver: Solver, after_pass: Solver, effort: int) -> None:
        """If the mover cannot win, no move wins. If it could pass and not lose, no move loses."""
        undecided = self._undecided()
        if not (undecided and self._workers.parameters.shared_proofs):
            return
        solver.advance(effort * len(undecided), weak=True, winning=True)
        unsafe = [candidate for candidate in undecided if not candidate.after.cannot_win]
        if len(unsafe) > 2 and not any(
            value.result is Result.LOSS for value in self._values().values()
        ):
            after_pass.advance(effort * len(unsafe), weak=True, winning=True)
            for candidate in unsafe if after_pass.proven.cannot_win else ():
                candidate.after.add(Proven(cannot_win=True))
        self._exchange()

    def _exchange(self) -> None:
        """Tell the position what its moves have shown, and the moves what it has."""
        proven = self._proven
        for candidate in self._candidates:
            if candidate.after.cannot_win:
                proven.add(candidate.after.before(candidate.move))
        for candidate in self._candidates if proven.cannot_win else ():
            candidate.cannot_win = True
            if proven.value.moves and proven.value.moves < (candidate.known.moves or 99):
                candidate.known = Value(Result.LOSS, proven.value.moves)
        if proven.best in self._twins:
            self._twins[proven.best].after.add(proven.after_best())

    def _values(self) -> dict[Move, Value]:
        return self._plain | {move: candidate.proven for move, candidate in self._twins.items()}

    def _analysis(self, effort: int) -> Analysis:
        workers, position, rounds = self._workers, self._position, max(self._rounds, 1)
        for candidate in self._undecided():
            if not (candidate.search.depth and workers.is_spent()):
                share = effort / _ESTIMATING_SHARE if self._depth is None else float("inf")
                candidate.estimate(min(rounds, position.empty.bit_count()), share)
        self._exchange()
        estimated = {candidate.move: candidate.value for candidate in self._candidates}
        values = self._plain | {move: estimated[twin.move] for move, twin in self._twins.items()}
        values = dict(sorted(values.items(), key=lambda item: (-item[1].rank, item[0])))
        solved = self._proven.value if self._moves == position.empty else Value()
        value = _position_value(solved, list(values.values()))
        if value.exact:  # no open move can be better than one that is proven to keep it
            keeping = self._proven.best if solved.exact else None
            values |= {} if keeping is None else {keeping: value}
            values = dict(sorted(values.items(), key=lambda item: item[1] != value))
        best = next(iter(values))
        if undecided := self._undecided():
            self._reached = min(candidate.search.depth for candidate in undecided)
        depth = max(self._reached, 1)
        line = best_line(workers, position, best, values[best], depth)
        self._reported = workers.nodes
        return Analysis(depth, value, line, workers.nodes, workers.budget.seconds, values, position)


def _position_value(solved: Value, values: list[Value]) -> Value:
    """`values` is sorted, best first. An open move could be better than any proven one."""
    best = values[0]
    if solved.exact:
        return solved
    if best.result is Result.WIN:
        settled = all(value.exact or value.result is Result.LOSS for value in values)
        return Value(best.result, best.moves, settled)
    if all(value.proven for value in values):
        return best
    return solved if solved.proven else Value(estimate=best.estimate)
