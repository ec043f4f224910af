"""Making a dataset: sample distinct positions, label them, and replace the undecided."""

import os
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..core.errors import FastsearchError, quoted, whole_number
from ..core.rules import FOUR, Rules, as_rules
from .dataset import DATASET, Dataset, best_values, load_dataset, write_arrays
from .journal import Journal, Labelled, open_journal
from .labelling import CHUNK, DEFAULT_NODES, Labeller, open_labeller
from .planes import Array
from .pool import Pool, open_pool
from .sampling import PlayStyle, sample_planes

MOST_POSITIONS = 100_000_000
_SAMPLED_AHEAD = 1024
_BARREN_BATCHES = 50  # in a row without a new position, before sampling is given up


@dataclass(frozen=True)
class DatasetProgress:
    """`undecided` positions were sampled too, and left out.

    `damaged` counts the parts of an unfinished run's file that had to be done again.
    """

    labelled: int
    undecided: int
    seed: int
    damaged: int = 0


def write_dataset(
    out: str | os.PathLike[str],
    count: int,
    rules: Rules | str = FOUR,
    *,
    seed: int | None = None,
    stones: tuple[int, int] | None = None,
    play: str = "random",
    nodes: int = DEFAULT_NODES,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Callable[[DatasetProgress], object] = lambda _: None,
) -> DatasetProgress:
    """Write `count` labelled positions, distinct up to symmetry, to the `.npz` file `out`.

    `stones` are the fewest and the most, by default from a sixth of the board to all but a cell.
    `play` is "random" or "plausible", and `nodes` the limit for each position. The same settings
    and seed give the same file on any number of `workers`. A call that was cut short goes on.
    Only with a `seed` is a finished dataset replaced.
    """
    rules, path = as_rules(rules), DATASET.check(out)
    count, stones = _checked(count, "the count", 1, MOST_POSITIONS), _stone_range(stones, rules)
    if play not in tuple(PlayStyle):
        raise FastsearchError(f"play is {' or '.join(PlayStyle)}, not {quoted(str(play))}")
    nodes = whole_number(nodes, "nodes")
    settings = f"--rules {rules} --stones {stones[0]}-{stones[1]} --play {play} --nodes {nodes}"
    with open_journal(path) as journal, open_pool(rules) as pool:
        for saved in journal.read():
            pool.add_labels(saved)
        seed = _settle_seed(journal, settings, seed, path)
        run = _Run(journal, pool, rules, stones, PlayStyle(play), seed, progress)
        try:
            with open_labeller(rules, nodes, workers, scheduler) as label:
                run.fill(count, label)
        except BaseException:
            if not pool.decided or pool.is_hopeless:  # there is nothing worth going on from
                journal.remove()
            raise
        run.write(path)
        journal.remove()
    return run.state


@dataclass
class _Run:
    """The dataset is the decided ones among the first positions of the `pool`."""

    journal: Journal
    pool: Pool
    rules: Rules
    stones: tuple[int, int]
    style: PlayStyle
    seed: int
    progress: Callable[[DatasetProgress], object]
    labelled: int = 0
    undecided: int = 0

    @property
    def state(self) -> DatasetProgress:
        return DatasetProgress(self.labelled, self.undecided, self.seed, self.journal.damaged_lines)

    def fill(self, count: int, label: Labeller) -> None:
        """Each pass takes as many further positions as are still missing."""
        while self.labelled < count:
            chunks = self._untried(self.labelled + self.undecided, count + self.undecided)
            for boards, move_values in label(chunks):
                positions = list(map(Labelled, boards, map(bytes, move_values.astype("<f2"))))
                self.journal.add(positions)
                decided = self.pool.add_labels(positions)
                self._count(decided, len(positions) - decided)
                if self.pool.is_hopeless:
                    raise FastsearchError(
                        f"only {self.pool.decided} of {self.pool.tried} positions were decided: "
                        "allow more nodes, or ask for more stones"
                    )

    def write(self, path: Path) -> None:
        pool, last = self.pool, self.labelled + self.undecided
        arrays = {
            "planes": (self.labelled, pool.planes(last)),
            "move_values": (self.labelled, pool.move_values(last)),
            "values": (self.labelled, map(best_values, pool.move_values(last))),
            "undecided": (self.undecided, pool.planes(last, decided=False)),
        }
        write_arrays(path, {"rules": str(self.rules), "recipe": self.journal.recipe}, arrays)

    def _untried(self, after: int, last: int) -> Iterator[tuple[list[bytes], Array]]:
        """Sampled a little ahead of the labelling, so that the workers never wait long."""
        for start in range(after, last, _SAMPLED_AHEAD):
            end = min(start + _SAMPLED_AHEAD, last)
            self._sample(end)
            self._count(*self.pool.tally(start, end))  # what earlier runs have labelled
            yield from self.pool.untried(start, end, CHUNK)

    def _sample(self, wanted: int) -> None:
        pool, barren = self.pool, 0
        while (before := pool.size) < wanted:
            if barren == _BARREN_BATCHES:
                raise FastsearchError(
                    f"{self.style} play gave only {pool.size - self.undecided:,} distinct "
                    f"positions of {self.stones[0]} to {self.stones[1]} stones under these rules: "
                    "ask for fewer"
                )
            chance = np.random.default_rng([self.seed, pool.batches])
            pool.add_batch(sample_planes(self.rules, self.stones, self.style, chance))
            barren = barren + 1 if pool.size == before else 0

    def _count(self, decided: int, undecided: int) -> None:
        self.labelled += decided
        self.undecided += undecided
        self.progress(self.state)


def make_dataset(count: int, rules: Rules | str = FOUR, **settings: Any) -> Dataset:
    """As `write_dataset`, but into memory."""
    with TemporaryDirectory() as folder:
        write_dataset(path := Path(folder, "dataset.npz"), count, rules, **settings)
        return load_dataset(path)


def _checked(number: int, name: str, least: int, most: int) -> int:
    if not least <= (number := whole_number(number, name)) <= most:
        raise FastsearchError(f"{name} runs from {least:,} to {most:,}, not {number:,}")
    return number


def _stone_range(stones: tuple[int, int] | None, rules: Rules) -> tuple[int, int]:
    cells = rules.rows * rules.columns
    if stones is None:
        return cells // 6, cells - 1
    if np.shape(stones) != (2,):
        raise FastsearchError(f"stones are a pair such as (10, 30), not {stones!r:.40}")
    fewest = _checked(stones[0], "the least number of stones", 0, cells - 1)
    return fewest, _checked(stones[1], "the greatest number of stones", fewest, cells - 1)


def _settle_seed(journal: Journal, settings: str, seed: int | None, out: Path) -> int:
    """Without one, it is the unfinished run's, or else new: two datasets must not be one."""
    if seed is None and journal.recipe:
        seed = int(journal.recipe.split()[-1])
    elif seed is None:
        if out.is_file() and out.stat().st_size:
            raise FastsearchError(
                f"{out} holds a finished dataset, and a new seed would replace its positions: "
                "name another file, remove it, or give a seed"
            )
        seed = secrets.randbelow(10**9)
    seed = _checked(seed, "the seed", 0, 2**64 - 1)
    if not journal.recipe:
        journal.begin(f"{settings} --seed {seed}")
    elif journal.recipe != f"{settings} --seed {seed}":
        raise FastsearchError(
            f"{journal.path} holds an unfinished run with {journal.recipe}: "
            "give those settings to finish it, or remove it"
        )
    return seed
