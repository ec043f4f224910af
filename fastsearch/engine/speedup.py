"""How much faster the solver is on more threads."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..core.values import Solution
from .engine import Engine

_DECISIVE, _DRAWS = (
    ("-", "a1", "h4 a7 e5", "f1 a6 d4"),
    ("e6 e4 d5", "f6 d5 d4", "c2 e4 d3 e3", "b2 d4"),
)


@dataclass(frozen=True)
class SolverRun:
    """The first proof of each of some positions of the main game, from an empty table."""

    threads: int
    solutions: dict[str, Solution]
    seconds: float
    speedup: float


def time_solver(most_threads: int, hash_mb: int) -> Iterator[SolverRun]:
    """On 1 to 4 threads, then on twice as many each time, as far as `most_threads`."""
    alone = 0.0
    counts = {
        min(n, most_threads) for n in (3, *(1 << p for p in range(most_threads.bit_length() + 1)))
    }
    for threads in sorted(counts):
        engine, solutions = Engine(threads=threads, hash_mb=hash_mb, book=False), {}
        for moves in _DECISIVE + _DRAWS:
            engine.new_game()
            solutions[moves] = engine.solve(moves, weak=True)
        seconds = sum(solution.seconds for solution in solutions.values())
        alone = alone or seconds
        yield SolverRun(threads, solutions, seconds, alone / seconds)
