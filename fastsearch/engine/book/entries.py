"""The tasks that make one entry of the book each."""

import random
from collections.abc import Iterable
from dataclasses import replace

from ...core.move import Move
from ...core.position import Position
from ...core.values import Limits, Result, Value
from ..bulk import worker_engine
from ..certify.writing import find_strategy
from ..engine import Engine
from ..runtime.outlines import write_outline
from ..runtime.workers import boards
from ..search.book import QUICK_NODES, Entry, canonical
from ..search.forecast import Forecast
from ..search.proven import Proven
from ..search.solver import Solver
from ..settings import EngineSettings

_SHORTENING_NODES = 2_000_000
_SEEDS = 6  # each names its best trap, so that the book does not always play one line


def book_engine(hash_mb: int) -> Engine:
    return worker_engine(EngineSettings(hash_mb, book=False))


def distinct_moves(position: Position, moves: Iterable[Move]) -> list[Move]:
    """Moves that mirror one another have one proof."""
    return list({canonical(position.play(move)): move for move in moves}.values())


def solve_entry(position: Position, entry: Entry, nodes: int, hash_mb: int) -> Entry:
    """A win or a loss gets its strategy too, and claims just the moves that this needs."""
    engine, limits = book_engine(hash_mb), Limits(nodes=nodes)
    with engine.searching(position, limits) as (workers, knowledge):
        proven = knowledge.about(*boards(position))
        if entry.value.exact or not entry.value.proven:
            best = entry.moves[0] if entry.moves else None
            proven.add(Proven(entry.value, best, entry.cannot_win, entry.cannot_lose))
        elif entry.value.result is Result.WIN:  # a book of an earlier version knows the way
            after = position.play(entry.moves[0])
            solver = Solver(workers, boards(after), knowledge.recall(after))
            if not solver.advance(weak=True, winning=False).proven:
                return entry
    solution = engine.solve(position, limits, weak=True)
    if solution.value.moves:
        return _with_strategy(engine, position, entry, nodes)
    if entry.value.proven:
        return entry
    moves = tuple(move for move in (proven.best, solution.best) if move is not None)[:1]
    return Entry(
        solution.value, proven.cannot_lose and bool(moves), proven.cannot_win, moves, nodes
    )


def _with_strategy(engine: Engine, position: Position, entry: Entry, nodes: int) -> Entry:
    """For a win or loss that the engine has just proven."""
    if not (strategy := find_strategy(engine, position, Limits(nodes=nodes), _SHORTENING_NODES)):
        return replace(entry, nodes=nodes)
    known = engine.solve(position, Limits(nodes=0), weak=True)
    assert known.best is not None
    winning, exact = strategy.best is not None, strategy.moves == known.value.moves
    moves: tuple[Move, ...] = (known.best if strategy.best is None else strategy.best,)
    if not winning and position.stones == 1 and entry.moves not in ((), moves):
        moves, exact = entry.moves, False  # its traps stay, and they may lose sooner
    value = Value(known.value.result, strategy.moves, exact and known.value.exact)
    made = Entry(value, winning, not winning, moves, entry.nodes or nodes)
    return made.with_strategy(strategy.packed)


def solve_if_slow(position: Position, nodes: int, hash_mb: int) -> Entry | None:
    """No entry for a position that the solver decides quickly."""
    engine = book_engine(hash_mb)
    engine.new_game()
    if engine.solve(position, Limits(nodes=QUICK_NODES), weak=True).value.proven:
        return None
    return solve_entry(position, Entry(), nodes, hash_mb)


def outline_entry(position: Position, entry: Entry, nodes: int, hash_mb: int) -> Entry | None:
    """A draw with the outlines of the defences after its moves. None if they need more nodes."""
    outlines = []
    with book_engine(hash_mb).searching(position, Limits(nodes=nodes)) as (workers, _):
        for move in distinct_moves(position, entry.moves):
            after = position.play(move)
            Solver(workers, boards(after)).advance(weak=True, winning=True)
            if (outline := write_outline(workers, after)) is None:
                return None
            outlines.append(outline)
    return entry.with_strategy(b"".join(outlines))


def choose_traps(
    position: Position, entry: Entry, moves: list[Move], nodes: int, hash_mb: int
) -> Entry:
    good = set()
    for seed in range(_SEEDS):
        with book_engine(hash_mb).searching(position, Limits(nodes=nodes)) as (workers, _):
            traps = Forecast(workers, position, random.Random(seed), not entry.cannot_lose)
            traps.explore(moves, nodes)
            chances = traps.chances() or {moves[0]: 0.0}
        good.add(max(chances, key=chances.__getitem__))
    entry = replace(entry, moves=tuple(sorted(good)))
    if entry.value.result is Result.DRAW:
        return replace(entry, strategy="")  # that outline was for other moves
    return replace(entry, value=replace(entry.value, exact=False))  # a trap may lose sooner
