"""The rate of `fastsearch dataset`, beside a loop over `Engine.analyze`.

`python -m bench.labelling [COUNT]` labels COUNT positions (5,000 by default) of 10 stones or more
on every core, for each style of play. The loop gets the first of the same positions, on one core.
"""

import time
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fastsearch import FOUR, Engine, Limits, from_planes, load_dataset, write_dataset
from fastsearch.research.sampling import PlayStyle, sample_planes
from fastsearch.system.cores import usable_cores

from .parts import size

SEED, STONES, LOOPED = 1, (10, 63), 200


def time_loop(engine: Engine, style: PlayStyle) -> float:
    planes = sample_planes(FOUR, STONES, style, np.random.default_rng([SEED, 0]))[:LOOPED]
    began, unfinished = time.perf_counter(), 0
    for position in from_planes(planes):
        [analysis] = deque(engine.analyze(position, Limits(time=1)), maxlen=1)
        unfinished += not all(value.proven for value in analysis.moves.values())
    rate = (len(planes) - unfinished) / (time.perf_counter() - began)
    print(f"  loop, 1 s each: {rate:.0f} a second, {unfinished / len(planes):.1%} undecided")
    return rate


def time_dataset(count: int, style: PlayStyle, cores: int) -> float:
    with TemporaryDirectory() as folder:
        out, began = Path(folder, "set.npz"), time.perf_counter()
        done = write_dataset(out, count, seed=SEED, stones=STONES, play=style, workers=cores)
        rate = count / (time.perf_counter() - began)
        values = load_dataset(out).values
    print(
        f"  dataset, {cores} cores: {rate:.0f} a second, "
        f"{done.undecided / (count + done.undecided):.1%} undecided; "
        f"100,000 take {100_000 / rate / 60:.1f} minutes at that rate"
    )
    print("  won, drawn, lost:", *(f"{np.mean(values == value):.1%}" for value in (1, 0, -1)))
    return rate


def main(count: int) -> None:
    engine, cores = Engine(), usable_cores()
    for style in PlayStyle:
        print(f"{style} play")
        looped, labelled = time_loop(engine, style), time_dataset(count, style, cores)
        print(f"  {labelled / cores / looped:.1f} times the loop's rate on each core")


if __name__ == "__main__":
    main(size("count", 5000))
