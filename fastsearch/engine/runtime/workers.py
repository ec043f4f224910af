"""A typed method for each kernel that searches: Python's side of the boundary."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple, Unpack

from ...core.move import Move, empty_cells
from ...core.position import Position
from ...core.rules import Rules
from ...core.values import Result, Value
from ..kernel.abi import context_words as layout
from ..kernel.abi.draw_units import DrawKernel
from ..kernel.abi.network_words import STYLES
from ..kernel.abi.units import BoardKernel, SearchKernel, TreeKernel
from ..kernel.loader import Units, has_network
from .attack_model import attack_model
from .blocks import words_of
from .budget import Budget
from .cost_model import cost_model
from .memory import Outcome, Root
from .network import shipped_network
from .parameters import Parameters
from .strategies import Strategies, Strategy, pack
from .team import MAX_HASH_MB, MAX_THREADS, Team, Turn
from .trees import Tree, plant_trees

__all__ = ["MAX_HASH_MB", "MAX_THREADS", "Attack", "Defence", "RootSearch", "Workers", "boards"]
_ANY_DIFFICULTY = layout.HOPELESS // 2
_SOLO_VISITS = 40  # waking other threads costs more than they would add
_value = cache(Value)  # making one takes longer than many a short solve


def boards(position: Position) -> tuple[int, int]:
    """The mover's and the opponent's bitboards as kernels take them: walled in to the rules."""
    walls = empty_cells(position.rules.board, 0)
    x, o = position.x | walls, position.o | walls
    return (o, x) if position.stones % 2 else (x, o)


class Attack(NamedTuple):
    """The win prover's answer. `best` is the mover's: the winning move, or its best defence."""

    moves: int | None  # the winner's; None if no win was found
    never: bool  # none would be found at this breadth with any number of moves
    best: Move | None


class DeepAttack(NamedTuple):
    """The answer of the search for deep wins. A failure proves nothing."""

    strategy: Strategy | None
    difficulty: int  # above the limit, if no win was found


class Defence(NamedTuple):
    """The draw prover's answer. If the mover's defence holds, `best` is the way; None is any.

    One that fails may be proven to lose within `moves`, and then `best` is as in an `Attack`.
    """

    holds: bool
    moves: int | None
    best: Move | None
    difficulty: int  # above the limit, if it fails


class RootSearch(NamedTuple):
    """`score` is None if stopped. `best` is the last move that beat alpha, even then."""

    score: int | None
    best: Move | None
    best_score: int


class Workers(Team):
    """Boards are as `boards` gives them. A prover returns None if it was stopped."""

    def __init__(
        self,
        rules: Rules,
        hash_mb: int,
        threads: int = 1,
        units: Units | None = None,
        parameters: Parameters = Parameters(),  # noqa: B008 (it is immutable)
    ) -> None:
        super().__init__(rules, hash_mb, threads, units, parameters)
        self.strategies = Strategies(self)

    def load(self, rules: Rules) -> None:
        super().load(rules)
        cost_model(rules)
        if self._units is None and has_network(rules):
            attack_model()

    @property
    def kernel(self) -> BoardKernel:
        return self.unit(BoardKernel)

    @cached_property
    def trees(self) -> list[Tree]:
        return plant_trees(shipped_network())

    def static_score(self, own: int, other: int) -> int:
        return self.call_plainly(self.unit(SearchKernel).static_score, own, other)

    def remembered_move(self, own: int, other: int) -> Move | None:
        """The move to continue a best line with."""
        cell = self.call_plainly(self.unit(SearchKernel).remembered_cell, own, other)
        return None if cell == layout.NO_CELL else Move(cell)

    def search_root(
        self,
        own: int,
        other: int,
        root: Root,
        depth: int,
        window: tuple[int, int],
        first: Move | None,
        *,
        budget: Budget | None = None,
        brief: bool = False,
    ) -> RootSearch:
        search = self.unit(SearchKernel).search_root
        arguments = own, other, depth, *window, layout.NO_CELL if first is None else first
        return RootSearch(*self.call(search, *arguments, root=root, budget=budget, brief=brief))

    def prove_win(
        self,
        own: int,
        other: int,
        moves: int,
        breadth: int,
        *,
        ruled_out: int = 0,
        **turn: Unpack[Turn],
    ) -> Attack | None:
        """The moves in the bitboard `ruled_out` must be proven not to win."""
        attack = self._prove_bounded(own, other, True, moves, breadth, ruled_out, turn)
        return Attack(None, attack.never, None) if attack and not attack.moves else attack

    def prove_loss(
        self, own: int, other: int, moves: int, breadth: int, **turn: Unpack[Turn]
    ) -> Attack | None:
        return self._prove_bounded(own, other, False, moves, breadth, 0, turn)

    def _prove_bounded(
        self,
        own: int,
        other: int,
        winning: bool,
        moves: int,
        breadth: int,
        ruled_out: int,
        turn: Turn,
    ) -> Attack | None:
        if breadth == layout.FULL_WIDTH and moves >= self.parameters.bounded.long_from:
            prove_long = self.unit(DrawKernel).prove_long_win
            question = own, other, winning, moves, ruled_out
            return _attack(self.take_turn(prove_long, *question, **turn))
        kernel = self.unit(SearchKernel)
        prove = kernel.prove_win if winning else kernel.prove_loss
        return _attack(self.take_turn(prove, own, other, moves, breadth, **turn))

    def solve_short(
        self, own: int, other: int, moves: int, exact: bool, *, nodes: int
    ) -> tuple[Value, Move | None] | None:
        """A win or loss of few quiet moves, within so many moves. None if it finds neither."""
        solve = self.unit(SearchKernel).solve_short
        finished, best, found = self.call(solve, own, other, moves, exact, nodes=nodes, brief=True)
        if not found:
            return None
        exact = abs(found) <= 2 or (exact and finished is not None)
        return _value(Result.WIN if found > 0 else Result.LOSS, abs(found), exact), best

    def prove_deeply(
        self,
        own: int,
        other: int,
        winning: bool,
        limit: int = _ANY_DIFFICULTY,
        *,
        moves: int = layout.ANY_LENGTH,
        **turn: Unpack[Turn],
    ) -> DeepAttack | None:
        """Look for the mover's win, or else for its loss. The rules must have a network."""
        steps, prove = self.strategies.steps(), self.unit(TreeKernel).prove_deep_win
        memory = attack_model().for_kernel, steps.for_kernel
        result = self.take_turn(prove, *memory, own, other, winning, moves, limit, **turn).result
        if result is None:
            return None
        return (
            DeepAttack(None, result)
            if result > 0
            else DeepAttack(pack(self, steps, -result, own, other), 0)
        )

    def prove_no_win(
        self, own: int, other: int, limit: int = _ANY_DIFFICULTY, **turn: Unpack[Turn]
    ) -> Defence | None:
        prove = self.unit(DrawKernel).prove_no_win
        found = _defence(self.take_turn(prove, own, other, limit, **turn))
        return found._replace(best=None) if found and found.holds else found

    def prove_no_loss(
        self, own: int, other: int, limit: int = _ANY_DIFFICULTY, **turn: Unpack[Turn]
    ) -> Defence | None:
        prove = self.unit(DrawKernel).prove_no_loss
        return _defence(self.take_turn(prove, own, other, limit, **turn))

    def pairing_cells(self, attacker: int, defender: int) -> int | None:
        """The bitboard of a pairing against the attacker, if one is found quickly."""
        cells = self.call_plainly(self.unit(DrawKernel).pairing_cells, attacker, defender)
        return None if cells == layout.NO_DEFENCE else cells % (1 << 64)

    def grow_trees(
        self,
        trees: Sequence[Tree],
        own: int,
        other: int,
        moves: int,
        visits: int,
        *,
        budget: Budget | None = None,
        brief: bool = False,
    ) -> bool:
        """Add visits under the bitboard `moves`. False once no more can be added."""
        grow = self.unit(TreeKernel).grow_trees
        listed = words_of([word for tree in trees for word in (tree.address, tree.generation)])
        vars(listed)["trees"] = trees  # a late thread must find them still there
        threads = min(self.threads, len(trees)) if visits > _SOLO_VISITS else 1
        arguments = listed, len(trees), own, other, visits // threads
        root, brief = Root(moves), brief and threads == 1
        return (
            self.call(grow, *arguments, root=root, budget=budget, brief=brief, threads=threads)[0]
            != 0
        )

    def style_odds(self, tree: Tree, own: int, other: int, move: Move) -> list[int]:
        """Each style's odds of playing the move; nothing if it tells us nothing."""
        list_odds = self.unit(TreeKernel).list_style_odds
        told = self.call(list_odds, tree.memory, own, other, move, brief=True).result
        return self.read(layout.STYLE_ODDS, STYLES) if told else []


def _attack(outcome: Outcome) -> Attack | None:
    result, best, _ = outcome
    if result is None:
        return None
    return Attack(result if result > 0 else None, result == layout.NEVER, best)


def _defence(outcome: Outcome) -> Defence | None:
    difficulty, best, _ = outcome
    if difficulty is None:
        return None
    moves = difficulty - layout.HOPELESS if difficulty > layout.HOPELESS else None
    return Defence(difficulty == 0, moves, best if moves or not difficulty else None, difficulty)
