"""Depth, deadlines, start-up and memory, as a player meets them.

python -m bench.playing [depth|deadlines|startup ...]
"""

import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time

from fastsearch import FOUR, Engine, Limits
from fastsearch.engine.runtime.workers import Workers
from fastsearch.engine.search.benchmark import time_searches

from .parts import chosen
from .suites import read_suite

_PLAY = (sys.executable, "-m", "fastsearch_cli", "play", "--first", "computer")
_LIMITS = (0.01,) * 550 + (0.02,) * 150 + (0.05,) * 150 + (0.1,) * 100 + (0.3,) * 35 + (1,) * 15


def depth() -> None:
    positions = [case.position for case in read_suite("census") if not case.known.proven]
    depths = [len(t.depths) for t in time_searches(Workers(FOUR, 128), positions, Limits(time=5))]
    print(f"alpha-beta in 5 s: median depth {statistics.median(depths)}, least {min(depths)}")


def deadlines() -> None:
    """Two threads, while another process keeps one core busy."""
    engine, chance = Engine(threads=2, book=False), random.Random(1)
    positions = [case.position for case in read_suite("census") if case.position.stones < 12]
    shares = []
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
        try:
            for seconds in _LIMITS:
                engine.new_game()
                position, began = chance.choice(positions), time.perf_counter()
                engine.choose(position, Limits(time=seconds))
                shares.append((time.perf_counter() - began) / seconds)
        finally:
            rival.kill()
    late = sum(share > 1 for share in shares)
    print(f"{late} late moves in {len(shares)}; the slowest took {max(shares):.0%} of its limit")


def startup() -> None:
    with tempfile.TemporaryDirectory() as cache:

        def first_move(*options: str) -> float:
            began, environment = time.perf_counter(), {**os.environ, "FASTSEARCH_CACHE": cache}
            subprocess.run(
                [*_PLAY, *options], input=b"", capture_output=True, env=environment, check=True
            )
            return time.perf_counter() - began

        print(f"first run: {first_move('--time', '0.01'):.1f} s")
        warm = statistics.median(first_move("--time", "0.01") for _ in range(9))
        print(f"warm start to the first move and exit: {warm:.2f} s, the median of 9")
        first_move("--time", "30", "--no-book", "--moves", "c4 e5")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"peak memory of the compiler or a 30 s move: {peak >> 10} MB")


if __name__ == "__main__":
    for part in chosen(depth, deadlines, startup):
        part()
