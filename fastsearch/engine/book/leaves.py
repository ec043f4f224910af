"""The task that solves one leaf of the book: an entry with a result, and no line of play."""

from ...core.move import Move
from ...core.position import Position
from ...core.values import Limits, Result, Value
from ...proofs.prooffile import verify_proof
from ..certify.strategy import format_proof
from ..certify.writing import win_claim
from ..runtime.workers import Workers, boards
from ..search.book import Entry
from ..search.proven import Proven
from ..search.solver import Solver
from .entries import book_engine
from .splitting import SPLIT_AFTER, Question, settle

_FEW_MOVES = 30  # if no more could win, each is searched by itself


def solve_leaf(
    position: Position,
    entry: Entry,
    wins: list[Entry],
    attacks: list[Move],
    nodes: int,
    hash_mb: int,
) -> Entry:
    """No move but the `attacks` can win. The strategies of the `wins` are tried first."""
    stones = boards(position)
    with book_engine(hash_mb).searching(position, Limits(nodes=nodes)) as (workers, _):
        proven = Proven()
        best = entry.moves[0] if entry.moves else None
        proven.add(Proven(entry.value, best, entry.cannot_win, entry.cannot_lose))
        for win in wins:
            proven.add(_by_strategy(workers, win.packed_strategy(), stones, proven))
        attack = Question(workers, position, True, proven)
        if len(attacks) <= _FEW_MOVES:
            attack.split(attacks)
            settle(workers, [attack])
        solver = Solver(workers, stones, proven)
        solver.advance(SPLIT_AFTER, weak=True)
        if not workers.is_spent():
            defence = Question(workers, position, False, proven)
            attack.split(attacks)
            defence.split(position.legal_moves())
            settle(workers, [attack, defence])
        if proven.value.moves:
            solver.secure(nodes)
            return _checked_win(workers, position, solver, nodes)
        moves = entry.moves
        if proven.cannot_lose and not entry.cannot_lose:
            moves = (solver.best,)
        elif proven.value.proven and not moves:  # inference says only that some move is safe
            finder = Solver(workers, stones, Proven(cannot_win=True))
            moves = (finder.best,) if finder.advance(weak=True).proven else ()
    difficulty = 0 if proven.value.proven else solver.difficulty
    facts = proven.value, proven.cannot_lose, proven.cannot_win
    return Entry(*facts, moves, nodes, leaf=True, difficulty=difficulty)


def _by_strategy(
    workers: Workers, packed: bytes, stones: tuple[int, int], proven: Proven
) -> Proven:
    for winning in True, False:
        if not proven.rules_out(winning) and (
            found := workers.strategies.follow(packed, *stones, winning)
        ):
            return Proven.decided(winning, found.moves, found.best, found)
    return Proven()


def _checked_win(workers: Workers, position: Position, solver: Solver, nodes: int) -> Entry:
    """Or loss. Its strategy is checked while it is at hand, since there is no room to store it."""
    result, moves, best = solver.value.result, solver.value.moves, solver.best
    winning, strategy = result is Result.WIN, solver.proven.strategy
    strategy = strategy and workers.strategies.follow(strategy.packed, *boards(position), winning)
    if strategy:
        moves, best = strategy.moves, best if strategy.best is None else strategy.best
        verify_proof(format_proof(workers, win_claim(position, result, moves), strategy.packed)[0])
    checked = strategy is not None
    return Entry(Value(result, moves), winning, not winning, (best,), nodes, checked, leaf=True)
