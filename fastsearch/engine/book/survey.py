"""A result for every position of three stones, or of four. These entries are leaves of the book.

A result is two facts: that the side to move cannot win, and that it cannot lose. Each is inferred
from other entries where it can be. Most of the rest take little search, and a few take nearly all
the time. So a first short round measures how hard each is, and later rounds go from easy to hard.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from ...core.move import Move, moves_in
from ...core.position import Position
from ...core.values import Limits, Result, Value
from ...proofs.prooffile import verify_proof
from ...system.executor import results_by_key
from ..certify.strategy import format_proof
from ..certify.writing import win_claim
from ..runtime.workers import Workers, boards
from ..search.book import Book, Entry, canonical
from ..search.proven import DRAW, Proven
from ..search.solver import Solver
from .entries import book_engine
from .inference import Defences
from .pairs import defend_pairs

# Most wins take under a million nodes. Beyond that one round is best, since a search that runs out
# is wasted.
_SHORT_ROUNDS = 150_000, 10**6
_FEW_MOVES = 30  # if no more could win, each is searched by itself


def every_position(stones: int) -> list[Position]:
    """Up to symmetry."""
    level = [Position()]
    for _ in range(stones):
        later = (position.play(move) for position in level for move in position.legal_moves())
        level = list(dict.fromkeys(map(canonical, dict.fromkeys(later))))
    return level


def survey(
    book: Book, executor: Executor | None, nodes: int, hash_mb: int, stones: int, at_once: int
) -> Iterator[Position]:
    """Work on every position of three to so many `stones`, until it is solved or has had `nodes`.

    Only `at_once` tasks are handed out at a time, so that each gains from the results before it.
    """
    for level in range(3, stones + 1):
        yield from solve_leaves(book, every_position(level), executor, nodes, hash_mb, at_once)


def solve_leaves(
    book: Book,
    positions: list[Position],
    executor: Executor | None,
    nodes: int,
    hash_mb: int,
    at_once: int,
) -> Iterator[Position]:
    """The positions are canonical, and have equally many stones. Yields each one worked on."""
    defences = Defences()
    for position, entry in book.items():
        if position.stones <= positions[0].stones:
            defences.add(position, entry)

    def tasks(allowed: int) -> Iterator[tuple[Position, Callable[[], Entry]]]:
        for position in sorted(positions, key=lambda each: _urgency(book.get(each, Entry()))):
            entry = _inferred(position, book.get(position, Entry(leaf=True)), defences)
            book[position] = entry
            if entry.nodes < allowed and not entry.is_solved:
                wins, attacks = _related_wins(book, position), position.legal_moves()
                if allowed not in _SHORT_ROUNDS and not entry.cannot_win:
                    attacks = defences.possible_wins(position)
                task = partial(_solve_leaf, position, entry, wins, attacks, allowed, hash_mb)
                yield position, task

    for allowed in *(each for each in _SHORT_ROUNDS if each < nodes), nodes:
        if allowed > _SHORT_ROUNDS[-1] and positions[0].stones == 3:
            for family in defend_pairs(book, positions, defences, executor, allowed, hash_mb):
                for position in family:
                    book[position] = _inferred(position, book[position], defences)
                    yield position
        for position, entry in results_by_key(executor, tasks(allowed), at_once):
            book[position] = entry
            defences.add(position, entry)
            yield position
        for position in positions:  # late results settle some that came earlier
            book[position] = _inferred(position, book[position], defences)


def _urgency(entry: Entry) -> tuple[bool, int]:
    """Results come before the moves that keep them."""
    return entry.value.proven, entry.difficulty


def _inferred(position: Position, entry: Entry, defences: Defences) -> Entry:
    if entry.is_solved:
        return entry
    if not entry.moves and (move := defences.safe_move(position)) is not None:
        entry = replace(entry, cannot_lose=True, moves=(move,))
    cannot_lose = entry.cannot_lose or defences.cannot_lose(position)
    cannot_win = entry.cannot_win or defences.cannot_win(position)
    if cannot_lose and cannot_win:
        return replace(entry, value=DRAW, cannot_lose=True, cannot_win=True, difficulty=0)
    return replace(entry, cannot_lose=cannot_lose, cannot_win=cannot_win)


def _related_wins(book: Book, position: Position) -> list[Entry]:
    """The won and lost openings of one stone from each side. Their strategies may fit here."""
    openings = (
        canonical(Position(x=1 << first, o=1 << second))
        for x in moves_in(position.x)
        for o in moves_in(position.o)
        for first, second in ((x, o), (o, x))
    )
    entries = (book.get(opening, Entry()) for opening in dict.fromkeys(openings))
    return [entry for entry in entries if entry.value.moves and entry.strategy]


def _solve_leaf(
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
        if len(attacks) <= _FEW_MOVES and not (proven.cannot_win or proven.value.proven):
            proven.add(_try_attacks(workers, position, attacks))
        solver = Solver(workers, stones, proven)
        if solver.advance(weak=True).moves:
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


def _try_attacks(workers: Workers, position: Position, attacks: list[Move]) -> Proven:
    """Whether one of them wins. They take turns, so that a hard draw does not hold up a win."""
    defences = {move: Solver(workers, boards(position.play(move))) for move in attacks}
    effort = _SHORT_ROUNDS[0]
    while defences and not workers.is_spent():
        for move, defence in list(defences.items()):
            if defence.advance(effort, weak=True, winning=False).result is Result.LOSS:
                return defence.proven.before(move)
            if defence.proven.cannot_lose:
                del defences[move]
        effort *= 2
    return Proven(cannot_win=not defences)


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
