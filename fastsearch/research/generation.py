"""Making a dataset: draw distinct positions, label them, and replace those that stay undecided."""

import os
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..core.errors import FastsearchError, quoted, whole_number
from ..core.position import as_position
from ..core.rules import FOUR, Rules
from .dataset import DATASET, Dataset, best_values, load_dataset, write_arrays
from .journal import Journal, is_hopeless, journal_path, open_journal
from .labelling import CHUNK, DEFAULT_NODES, open_labeller
from .planes import Array
from .sampling import PlayStyle, sample_planes

MOST_POSITIONS = 100_000_000
_DRAWN_AHEAD = 1024
_BARREN_BATCHES = 50  # in a row without a new position, before drawing is given up


@dataclass(frozen=True)
class DatasetProgress:
    """`undecided` positions were drawn too, and left out."""

    labelled: int
    undecided: int
    seed: int


def write_dataset(
    out: str | os.PathLike[str],
    count: int,
    rules: Rules = FOUR,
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
    """
    rules, path = as_position("-", rules).rules, DATASET.check(out)
    count, stones = _checked(count, "the count", 1, MOST_POSITIONS), _stone_range(stones, rules)
    if play not in tuple(PlayStyle):
        raise FastsearchError(f"play is {' or '.join(PlayStyle)}, not {quoted(str(play))}")
    style = PlayStyle(play)
    settings = f"--rules {rules} --stones {stones[0]}-{stones[1]} --play {play} --nodes {nodes}"
    with open_journal(journal_path(path), rules) as journal:
        seed = _settle_seed(journal, settings, seed, path)

        last, labelled, undecided = count, 0, 0  # the dataset is the decided ones up to the last

        def chunks() -> Iterator[tuple[list[int], Array]]:
            """Drawn a little ahead of the labelling, so that the workers never wait long."""
            for start in range(0, last, _DRAWN_AHEAD):
                end = min(start + _DRAWN_AHEAD, last)
                if not _draw(journal, end, partial(sample_planes, rules, stones, style), seed):
                    raise FastsearchError(
                        f"{play} play gave only {journal.drawn - undecided:,} distinct positions "
                        f"of {stones[0]} to {stones[1]} stones under these rules: ask for fewer"
                    )
                yield from journal.untried(start, end, CHUNK)

        with open_labeller(rules, nodes, workers, scheduler) as label:
            while labelled < count:
                labelled, undecided = journal.tally(last)
                progress(DatasetProgress(labelled, undecided, seed))
                for numbers, move_values in label(chunks()):
                    decided = journal.add_labels(numbers, move_values)
                    labelled, undecided = labelled + decided, undecided + len(numbers) - decided
                    progress(DatasetProgress(labelled, undecided, seed))
                    if is_hopeless(labelled, undecided):
                        raise FastsearchError(
                            f"only {labelled} of {labelled + undecided} positions were decided: "
                            "allow more nodes, or ask for more stones"
                        )
                last = count + undecided
        write_arrays(
            path,
            {"rules": str(rules), "recipe": journal.recipe},
            {
                "planes": (count, journal.planes(last)),
                "move_values": (count, journal.move_values(last)),
                "values": (count, map(best_values, journal.move_values(last))),
                "undecided": (undecided, journal.planes(last, decided=False)),
            },
        )
    return DatasetProgress(count, undecided, seed)


def make_dataset(count: int, rules: Rules = FOUR, **settings: Any) -> Dataset:
    """As `write_dataset`, but into memory."""
    with TemporaryDirectory() as folder:
        write_dataset(path := Path(folder, "dataset.npz"), count, rules, **settings)
        return load_dataset(path)


def _draw(
    journal: Journal, wanted: int, sample: Callable[[np.random.Generator], Array], seed: int
) -> bool:
    """Fill the journal to so many positions. False if play has stopped giving new ones."""
    barren = 0
    while (before := journal.drawn) < wanted and barren < _BARREN_BATCHES:
        journal.add_batch(sample(np.random.default_rng([seed, journal.batches])))
        barren = barren + 1 if journal.drawn == before else 0
    return before >= wanted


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
    if seed is None:
        seed = int(journal.recipe.split()[-1]) if journal.recipe else secrets.randbelow(10**9)
    seed = _checked(seed, "the seed", 0, 2**64 - 1)
    if not journal.recipe:
        journal.begin(f"{settings} --seed {seed}")
    elif journal.recipe != f"{settings} --seed {seed}":
        raise FastsearchError(
            f"{journal_path(out)} holds an unfinished run with {journal.recipe}: "
            "give those settings to finish it, or remove it"
        )
    return seed
