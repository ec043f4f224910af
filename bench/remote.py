"""Answers one request a line with whichever `fastsearch` is on the path. See `bench.release`.

It is run as a script, and uses only what every release has.
"""

import json
import sys
from functools import lru_cache

from fastsearch import Engine, Limits, Position


@lru_cache(1)
def _engine(threads: int) -> Engine:
    return Engine(threads=threads, seed=1, book=False)


def answer(moves: str, job: str, seconds: float | None, threads: int) -> list[object]:
    """The result, its distance, whether that is exact, the move, and the seconds taken."""
    engine, position, limits = _engine(threads), Position.parse(moves), Limits(time=seconds)
    engine.new_game()
    solution = engine.solve(position, limits, weak=job == "weak")
    value = solution.value
    return [value.result.value, value.moves, value.exact, str(solution.best), solution.seconds]


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(*json.loads(line))), flush=True)
