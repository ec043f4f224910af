"""Grading a class: several programs at once, each saved as it is done.

Most programs think by the clock, so sharing a core costs them depth but no time. There are three
sittings, and a program leaves as soon as it is done:

1. Two programs to a core, each for a short while. The quick ones show here how far they see.
2. Many to a core, for what is long: full boards, and programs that think for a fixed 5 s. Those
   then get about as much processor time for a move as the quick ones had.
3. One to a core, to try again whatever the sharing may have spoilt.
"""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from ..arena.entrant import Console, Entrant
from ..core.errors import FastsearchError
from ..core.rules import FOUR
from ..players.registry import compile_players
from ..programs.command import Command
from ..system.cores import usable_cores
from ..system.executor import Tasks, open_executor
from ..system.outputs import OutputKind
from ..system.store import Store, StoreError
from .examination import LIMIT, Examination
from .grade import Grade, untried

_FORMAT = "fastsearch-grades"
_GRADES = OutputKind("a file of grades from fastsearch", rb'\{"format": "%s"' % _FORMAT.encode())
_FIRST_THOUGHT = 28  # times the time offered, in the first sitting
_CROWD = 10  # programs to a core, in the second
_MEMORY_EACH = 400 << 20  # bytes, for a program and its grader


@dataclass(frozen=True)
class _SavedGrade:
    """It stands while the program, its entry and both times are the same."""

    fingerprint: str
    seconds: float
    limit: float | None
    grade: Grade

    def holds(self, fingerprint: str, seconds: float, limit: float) -> bool:
        return (self.fingerprint, self.seconds, self.limit) == (fingerprint, seconds, limit)


@dataclass
class _SavedGrades:
    grades: dict[str, _SavedGrade] = field(default_factory=dict)


def grades_store(path: Path) -> Store[_SavedGrades]:
    return Store(_GRADES.check(path), _FORMAT, _SavedGrades, [_from_version_1])


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Its grades have no full board and no sight, so each stands only until it is taken again."""
    return {"grades": {name: saved | {"limit": None} for name, saved in stored["grades"].items()}}


def grade_all(
    entrants: Sequence[Entrant],
    seconds: float,
    limit: float = LIMIT,
    concurrency: int | None = None,
    path: Path | None = None,
    again: bool = False,
) -> Iterator[Grade]:
    """Each grade as it is done. Those saved in `path` are not taken `again`, unless asked.

    A program that asks for no time is held to its entry's own, or else to `limit`.
    """
    store = grades_store(path) if path else None
    saved = _load(store, again) if store else {}
    prints = {entrant.name: entrant.fingerprint() for entrant in entrants}
    limits = {e.name: (e.limits and e.limits.time) or limit for e in entrants}
    waiting = []
    for entrant in entrants:
        name = entrant.name
        if reason := _obstacle(entrant):
            yield untried(name, reason)
        elif (old := saved.get(name)) and old.holds(prints[name], seconds, limits[name]):
            yield old.grade
        else:
            waiting.append(Examination(entrant, seconds, limits[name]))
    for grade in _examined(waiting, concurrency):
        if store and grade.games and not grade.disturbed:  # else the machine may be to blame
            with store.edit() as content:
                name = grade.name
                content.grades[name] = _SavedGrade(prints[name], seconds, limits[name], grade)
        yield grade


def _load(store: Store[_SavedGrades], again: bool) -> dict[str, _SavedGrade]:
    if again:
        with store.edit(afresh=True):
            return {}
    try:
        return store.read().grades
    except StoreError as error:
        raise FastsearchError(f"{error}: --again replaces it") from None


def _obstacle(entrant: Entrant) -> str | None:
    if not isinstance(entrant.kind, Console):
        return "it is no console program"
    command = entrant.kind.command
    try:
        Command.parse(list(command.words), command.folder)
    except FastsearchError as error:
        return str(error)
    return None if os.path.isdir(command.folder) else "its folder is not there"


def _examined(examinations: list[Examination], concurrency: int | None) -> Iterator[Grade]:
    if not examinations:
        return
    compile_players(["engine"], FOUR)
    cores, spoilt = usable_cores(), []
    first = concurrency or 2 * cores
    room = psutil.virtual_memory().available // _MEMORY_EACH
    crowd = concurrency or max(first, min(_CROWD * cores, room))
    sittings = [(crowd, math.inf)]
    if min(crowd, len(examinations)) > first:
        sittings.insert(0, (first, _FIRST_THOUGHT * max(examinations[0].seconds, 1)))
    for workers, thought in sittings:
        unfinished = []
        for each in _sitting(examinations, partial(Examination.sit, thought=thought), workers):
            if not each.grade:
                unfinished.append(each)
            elif each.is_spoilt:
                spoilt.append(each)
            else:
                yield each.grade
        examinations = sorted(unfinished, key=lambda each: -each.pace)  # the longest first
    for each in _sitting(spoilt, Examination.resit, min(cores, first)):
        assert each.grade
        yield each.grade


def _sitting(
    examinations: list[Examination], step: Callable[[Examination], Examination], workers: int
) -> Iterator[Examination]:
    workers = min(workers, len(examinations))
    with open_executor(workers) if workers > 1 else nullcontext() as executor:
        tasks = (partial(step, each) for each in examinations)
        yield from Tasks[Examination](executor).results(tasks)
