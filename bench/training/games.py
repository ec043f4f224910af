"""Games that teach the network: against itself, and against fallible opponents."""

import math
import random
from collections import deque
from dataclasses import dataclass
from itertools import accumulate

from fastsearch import FOUR, Limits, Move, Position, Result
from fastsearch.core.move import moves_in
from fastsearch.engine.kernel.abi import network_words as net
from fastsearch.engine.runtime.blocks import Block
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.trees import Edge, plant_trees
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.forecast import NODES_A_VISIT, Forecast
from fastsearch.engine.search.solver import Solver

from .kernels import OpponentKernel
from .opponents import Opponent

# A sample's words. Its odds are a byte for each cell, and its points are out of WHOLE_POINT.
OWN, OTHER, HINT, MOVES, HEAD, TARGET, ODDS = range(7)
SAMPLE_WORDS = ODDS + 8
# Random stones are seldom on the edge.
_OPENING_ODDS = list(accumulate(1 if 0 < c % 8 < 7 and 8 < c < 56 else 0.2 for c in range(64)))
_SHARPNESS, _PRIOR_POWER = 14, 0.7  # of the odds that a search teaches
_SOUND_MEMORY, _PRACTICAL_MEMORY = 0.7, 0.85  # the lambda of temporal-difference learning
_CENTRE_SHARES = 0.7, 0.7, 0.7, 0.03  # of games after e5; the last style nearly always wins them
_STYLES_MET = 0, 1, 1, 1, 2, 2, 2, 2, 3, 3
_PROOF_NODES = 30_000
_TREE_BYTES = 1 << 20


@dataclass
class _Lesson:
    """`best` and `played` are the mover's points by the search; None for a fallible mover."""

    position: Position
    hint: int
    moves: int
    head: int
    odds: dict[int, float]
    best: float | None = None
    played: float = 0


class Trainee:
    """Plays games on one thread. `samples` grows by SAMPLE_WORDS a position."""

    def __init__(self, network: Block, seed: int, visits: int) -> None:
        self.samples = bytearray()
        self.games, self.points = [0] * net.STYLES, [0.0] * net.STYLES
        self._visits = visits
        self._chance = random.Random(seed)
        self._workers, self._rival = Workers(FOUR, 4), Workers(FOUR, 1)
        self._kernel, self._extra = self._workers.kernel, self._workers.unit(OpponentKernel)
        self._trees = plant_trees(network, _TREE_BYTES)
        self._workers.trees = self._trees
        self._seen: deque[Position] = deque(maxlen=1000)

    def play_itself(self) -> None:
        chance, tree, turns = self._chance, self._trees[net.SOUND], list[_Lesson]()
        from_a_game = self._seen and chance.random() < 0.4
        position = chance.choice(self._seen) if from_a_game else self._opening()
        # Late play is nearly always drawn, and teaches little.
        last = position.stones + (40 if chance.random() < 0.1 else 10)
        self._workers.begin(FOUR, Budget.start(Limits()))
        while True:
            position = self._after_blocks(position)
            if (points := self._known_points(position)) is not None:
                break
            solver = self._solved(position)
            if solver.value.proven:
                points = self._learn_proof(position, solver, net.SOUND)
                break
            own, other = boards(position)
            moves = self._kernel.find_sensible_moves(own, other)
            tree.clear(1, gambling=False)
            self._workers.grow_trees([tree], own, other, moves, self._visits, brief=True)
            turn, cell = self._searched(position, moves, net.SOUND, tree.edges(untried=True))
            turns.append(turn)
            if position.stones >= last or turn.best in (0, 1):
                points = turn.played
                break
            position = position.play(cell)
        self._learn(turns, position, points, _SOUND_MEMORY)

    def play_opponent(self) -> None:
        chance, turns = self._chance, list[_Lesson]()
        style = chance.choice(_STYLES_MET)
        opponent = Opponent(self._rival, style, chance)
        from_centre = chance.random() < _CENTRE_SHARES[style]
        position = Position.parse("e5") if from_centre else self._opening()
        side = position.turn if from_centre or chance.random() < 0.5 else position.turn.other
        self._workers.begin(FOUR, Budget.start(Limits()))
        while True:
            position = self._after_blocks(position)
            if (points := self._known_points(position, position.turn is not side)) is not None:
                break
            if position.turn is side:
                solver = self._solved(position)
                if solver.value.result is Result.WIN:
                    points = self._learn_proof(position, solver, net.AGAINST_STYLE + style)
                    break
                turn, cell = self._outwit(position, style, gambling=solver.value.proven)
                dead = position.stones > 16 and abs(turn.played - 0.5) < 0.02
                if turn.best in (0, 1) or dead or position.stones > 30:
                    turns, points = [*turns, turn], turn.played
                    break
            else:
                cell, moves = opponent.choose(position), self._kernel.find_useful(*boards(position))
                turn = _Lesson(
                    position, self._hint(position), moves, net.AS_STYLE + style, {cell: 1}
                )
            turns.append(turn)
            position = position.play(cell)
            if position.stones < 14:
                self._seen.append(position)
        if from_centre:
            self.games[style] += 1
            self.points[style] += points if position.turn is side else 1 - points
        self._learn(turns, position, points, _PRACTICAL_MEMORY)

    def _opening(self) -> Position:
        position = Position()
        for _ in range(self._chance.randint(1, 5)):
            (cell,) = self._chance.choices(range(64), cum_weights=_OPENING_ODDS)
            if position.empty >> cell & 1:
                position = position.play(cell)
        return position

    def _after_blocks(self, position: Position) -> Position:
        while True:
            own, other = boards(position)
            blocks = self._kernel.find_wins(other, own)
            if not blocks or self._kernel.find_wins(own, other):
                return position
            position = position.play(moves_in(blocks & position.empty)[0])

    def _hint(self, position: Position) -> int:
        return self._workers.call(self._extra.find_hint, *boards(position), brief=True).result or 0

    def _known_points(self, position: Position, fallible: bool = False) -> float | None:
        """The mover's, where a tree would not ask the network."""
        own, other = boards(position)
        if not self._kernel.find_useful(own, other):
            return 0.5
        if self._kernel.find_wins(own, other) or self._kernel.find_forks(own, other):
            return 1
        if not fallible and self._hint(position):
            return 1
        return None if self._kernel.find_sensible_moves(own, other) else 0

    def _solved(self, position: Position) -> Solver:
        solver = Solver(self._workers, boards(position), eager=False)
        solver.advance(_PROOF_NODES if position.stones < 16 else _PROOF_NODES // 4, weak=True)
        return solver

    def _learn_proof(self, position: Position, solver: Solver, head: int) -> float:
        """The trees ask the network about wins too long for them. Returns the mover's points."""
        points = float(solver.value.result is Result.WIN) if solver.value.moves else 0.5
        moves = self._kernel.find_sensible_moves(*boards(position))
        odds = {int(mirror[solver.best]): 1.0 for mirror in position.mirrors if points == 1}
        for each in {head, net.SOUND}:
            self._learn([_Lesson(position, 0, moves, each, odds)], position, points, 0)
        return points

    def _outwit(self, position: Position, style: int, gambling: bool) -> tuple[_Lesson, int]:
        moves = self._kernel.find_sensible_moves(*boards(position))
        beliefs = [float(each == style) for each in range(net.STYLES)]
        forecast = Forecast(self._workers, position, self._chance, gambling, beliefs)
        forecast.explore(moves_in(moves & position.empty), self._visits * NODES_A_VISIT)
        edges = self._trees[net.AGAINST_STYLE + style].edges(untried=True)
        turn, cell = self._searched(position, moves, net.AGAINST_STYLE + style, edges)
        if self._chance.random() < min(0.15 * (position.stones - 1), 0.8):
            chances = forecast.chances()
            cell = max(chances, key=lambda move: (edges[move].visits > 0, chances[move]))
            turn.best = turn.played = edges[cell].points
        return turn, cell

    def _searched(
        self, position: Position, moves: int, head: int, edges: dict[Move, Edge]
    ) -> tuple[_Lesson, int]:
        """What a search teaches, and a move drawn from the better ones."""
        best = max(edges.values(), key=lambda e: (e.points == 1, e.points > 0, e.visits)).points
        odds: dict[int, float] = {}
        for cell, edge in edges.items():
            trust = 1 if edge.settled else edge.visits / (edge.visits + 1)
            gain = trust * (edge.points - best) - (1 - trust) * 0.08
            odds[cell] = (edge.prior + 1e-4) ** _PRIOR_POWER * math.exp(_SHARPNESS * gain)
        tried = [cell for cell, edge in edges.items() if edge.visits]
        power = min(0.1 + 0.2 * position.stones, 2)  # every early line must be known
        (cell,) = self._chance.choices(tried, [odds[cell] ** power for cell in tried])
        if position.stones < 6:  # the tree has one of the moves that mirror one another
            mirrors = position.mirrors
            odds = {mirror[cell]: odd for cell, odd in odds.items() for mirror in mirrors}
        return _Lesson(position, 0, moves, head, odds, best, edges[cell].points), cell

    def _learn(self, turns: list[_Lesson], end: Position, points: float, memory: float) -> None:
        """Each turn's target is its search's, corrected by how the move played turned out."""
        side = end.turn
        for turn in reversed(turns):
            if turn.position.turn is not side:
                points, side = 1 - points, side.other
            if turn.best is not None:
                points = min(max(turn.best + memory * (points - turn.played), 0), 1)
            words = *boards(turn.position), turn.hint, turn.moves, turn.head
            for word in (*words, round(points * net.WHOLE_POINT)):
                self.samples += (word % 2**64).to_bytes(8, "little")
            scale, odds = 255 / max(turn.odds.values(), default=1), bytearray(64)
            for cell, odd in turn.odds.items():
                odds[cell] = round(scale * odd)
            self.samples += odds
