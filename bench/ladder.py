"""Fits the ratings of the ladder that `fastsearch rate` uses, from a round robin of its rungs.

`python -m bench.ladder` writes fastsearch/arena/ladder.txt, and resumes if it was stopped.
"""

import argparse
import math
import sys
from pathlib import Path

from fastsearch import FOUR
from fastsearch.arena import ladder
from fastsearch.arena.event import RunOptions
from fastsearch.engine.compiler.cache import cache_folder
from fastsearch.records.resultsfile import PlayedGame


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="for each pair of rungs")
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(ladder.__file__).with_name("ladder.txt"))
    args = parser.parse_args()
    cache_folder().mkdir(parents=True, exist_ok=True)
    results = cache_folder() / f"bench-ladder-{args.games}.jsonl"
    total = args.games * math.comb(len(ladder.RUNGS), 2)

    def show(game: PlayedGame) -> None:
        if game.number % 100 == 0:
            print(f"game {game.number} of {total}, kept in {results}", file=sys.stderr)

    options = RunOptions(args.concurrency, results=results)
    ratings = ladder.measure_ladder(FOUR, args.games, options, show)
    lines = [f"# Elo of the ladder's rungs, from: python -m bench.ladder --games {args.games}"]
    lines += [f"{name} {elo}" for name, elo in ratings.items()]
    args.out.write_text("\n".join([*lines, ""]), encoding="utf-8")
    results.unlink()  # or a later run would count these games for a changed engine
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
