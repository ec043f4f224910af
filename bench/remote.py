"""Answers one request a line with whichever `fastsearch` is on the path. See `bench.release`.

It is run as a script, and uses only what every release has.
"""

import json
import sys
from functools import lru_cache

from fastsearch import Engine, Limits, Position, Value


@lru_cache(1)
def _engine(threads: int, book: bool) -> Engine:
    return Engine(threads=threads, seed=1, book=book)


def answer(
    moves: str, job: str, seconds: float | None, nodes: int | None, threads: int, book: bool
) -> list[object]:
    """The result, its distance, whether that is exact, and the seconds taken."""
    engine, position = _engine(threads, book), Position.parse(moves)
    limits = Limits(time=seconds, nodes=nodes)
    engine.new_game()
    if job == "moves":
        for found in engine.analyze(position, limits):
            if whole := all(value.proven for value in found.moves.values()):
                break
        value, taken = found.value if whole else Value(), found.seconds
    else:
        solution = engine.solve(position, limits, weak=job == "weak")
        value, taken = solution.value, solution.seconds
    return [value.result.value, value.moves, value.exact, taken]


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(*json.loads(line))), flush=True)
