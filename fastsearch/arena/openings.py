"""Opening files: one position a line, as for `fastsearch solve --file`."""

import os
import random
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from ..core.errors import FastsearchError, blame
from ..core.position import Position
from ..core.rules import FOUR, Rules
from ..records.positionfile import position_lines
from ..system.textfile import read_text

LEVEL = "level"  # names the shipped openings, which `python -m bench.openings` prints
_USUAL_COUNT = 500
_MOST_NOTICES = 5


def usual_openings(rules: Rules) -> tuple[Position, ...]:
    """The level openings, or for other rules up to as many random ones."""
    if rules == FOUR:
        return load_openings(Path(__file__).with_name("level.txt"), FOUR)
    return tuple(islice(random_openings(rules, random.Random(0)), _USUAL_COUNT))


def random_openings(rules: Rules, dice: random.Random) -> Iterator[Position]:
    """Different openings of two to four stones, until hardly any are left."""
    seen, misses = set[tuple[int, int]](), 0
    while misses < 100:
        position = Position(rules)
        for _ in range(dice.randint(2, 4)):
            position = position.play(dice.choice(position.legal_moves()))
        key = min((image.x, image.o) for image in map(position.transformed, rules.symmetries))
        misses = misses + 1 if key in seen else 0
        if not misses:
            seen.add(key)
            yield position


def load_openings(
    path: str | os.PathLike[str], rules: Rules, notify: Callable[[str], None] | None = None
) -> tuple[Position, ...]:
    """`notify` is told of whatever in the file is passed over."""
    name = os.fspath(path)
    if name == LEVEL and not os.path.exists(name):
        if rules != FOUR:
            raise FastsearchError(f"the level openings are for the rules {FOUR}, not {rules}")
        return usual_openings(FOUR)
    openings, notices = [], []
    for line in position_lines(read_text(path).split("\n")):
        if line.notice:
            notices.append(f"{name}, {line.notice}")
        if not line.is_title:
            with blame(f"{name}, line {line.number}"):
                openings.append(Position.parse(line.text, rules))
                openings[-1].require_unfinished()
    if not openings:
        raise FastsearchError(f"{name} holds no opening")
    if len(notices) > _MOST_NOTICES:
        notices[_MOST_NOTICES:] = [f"{name}: {len(notices) - _MOST_NOTICES} more such lines"]
    if notify:
        for notice in notices:
            notify(notice)
    return tuple(openings)
