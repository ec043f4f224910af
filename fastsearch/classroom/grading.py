"""Grading a class: several programs at once, each saved as it is done."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from ..arena.entrant import Console, Entrant
from ..core.errors import FastsearchError
from ..core.rules import FOUR
from ..players.registry import compile_players
from ..programs.command import Command
from ..system.executor import Tasks, open_executor
from ..system.outputs import OutputKind
from ..system.textfile import write_atomically
from .examination import Grade, examine, retime, untried

VERSION = 1
_FORMAT = "fastsearch-grades"
_GRADES = OutputKind("a file of grades from fastsearch", rb'\{"format": "%s"' % _FORMAT.encode())


@dataclass(frozen=True)
class _SavedGrade:
    """It stands while the program, its entry and the time are the same."""

    fingerprint: str
    seconds: float
    grade: Grade


def grade_all(
    entrants: Sequence[Entrant],
    seconds: float,
    concurrency: int = 1,
    store: Path | None = None,
    again: bool = False,
    on_grade: Callable[[Grade], None] = lambda grade: None,
) -> list[Grade]:
    """Grades in the order of `entrants`. Those in `store` are not taken `again`, unless asked."""
    names = [entrant.name for entrant in entrants]
    if twice := [name for name in names if names.count(name) > 1]:
        raise FastsearchError(f"two entrants are named {twice[0]}")
    saved = _load(store) if store and _GRADES.check(store).exists() and not again else {}
    prints = {entrant.name: entrant.fingerprint() for entrant in entrants}
    grades, waiting = {}, []
    for entrant in entrants:
        old = saved.get(name := entrant.name)
        if reason := _obstacle(entrant):
            grades[name] = untried(name, reason)
        elif old and (old.fingerprint, old.seconds) == (prints[name], seconds):
            grades[name] = old.grade
        else:
            waiting.append(entrant)
    for grade in grades.values():
        on_grade(grade)
    for grade in _examined(waiting, seconds, concurrency):
        grades[grade.name] = grade
        if store and grade.games and not grade.disturbed:  # else the machine may be to blame
            saved[grade.name] = _SavedGrade(prints[grade.name], seconds, grade)
            content = {"format": _FORMAT, "version": VERSION, "grades": msgspec.to_builtins(saved)}
            write_atomically(store, json.dumps(content))
        on_grade(grade)
    return [grades[name] for name in names]


def _obstacle(entrant: Entrant) -> str | None:
    if not isinstance(entrant.kind, Console):
        return "it is no console program"
    command = entrant.kind.command
    try:
        Command.parse(list(command.words), command.folder)
    except FastsearchError as error:
        return str(error)
    return None if os.path.isdir(command.folder) else "its folder is not there"


def _examined(entrants: list[Entrant], seconds: float, concurrency: int) -> Iterator[Grade]:
    """As they end. One that the others kept from being timed is timed again alone."""
    if entrants:
        compile_players(["engine"], FOUR)
    if (workers := min(concurrency, len(entrants))) < 2:
        yield from (examine(entrant, seconds) for entrant in entrants)
        return
    disturbed = {}
    with open_executor(workers) as executor:
        jobs = (partial(examine, entrant, seconds) for entrant in entrants)
        for grade in Tasks[Grade](executor).results(jobs, len(entrants)):
            if grade.disturbed:
                disturbed[grade.name] = grade
            else:
                yield grade
    yield from (retime(e, seconds, disturbed[e.name]) for e in entrants if e.name in disturbed)


def _load(store: Path) -> dict[str, _SavedGrade]:
    try:
        content = json.loads(store.read_bytes())
        if (version := content.get("version")) != VERSION:
            raise ValueError(f"version {version!r} is unknown")
        return msgspec.convert(content.get("grades"), dict[str, _SavedGrade])
    except (ValueError, msgspec.ValidationError) as error:
        raise FastsearchError(f"cannot read {store} ({error}): --again replaces it") from None
