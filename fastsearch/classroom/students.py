"""The record of a collected class: who handed something in, and what became of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from ..system.store import Store

RECORD = "collected.json"


class Build(StrEnum):
    """What `collect` made of a submission. The values are the words for the grade book."""

    READY = "ready"
    FAILED = "did not build"
    NO_PROGRAM = "no program"
    AMBIGUOUS = "several entry points"
    UNREADABLE = "could not be unpacked"


@dataclass
class Student:
    """`name` is also that of their copy's folder. `id` is the course site's, or empty.

    `problem` says why their `build` is not ready. `commands` has one command if it is, and one for
    each entry point if it has several. `entry` is what the tournament file was last given.
    """

    name: str
    id: str = ""
    late: bool = False
    build: Build = Build.READY
    problem: str | None = None
    commands: list[str] = field(default_factory=list)
    entry: str = ""
    original: str = ""
    unpacked: str = ""
    built: str = ""


@dataclass
class Collection:
    students: dict[str, Student] = field(default_factory=dict)


def programs_folder(tournament: Path) -> Path:
    return tournament.expanduser().with_suffix(".programs")


def record_of(tournament: Path) -> Store[Collection]:
    path = programs_folder(tournament) / RECORD
    return Store(path, "fastsearch-class", Collection, [_from_version_1])


def class_list(
    tournament: Path, folders: Mapping[str, str]
) -> list[tuple[str | None, Student | None]]:
    """Everyone who needs a row in the grade book, as (entrant's name, student).

    `folders` has each entrant's folder by its name, and the entrants come first, in that order.
    One that `collect` did not enter has no student. A student has no entrant if their `build` is
    not ready, or if the teacher has deleted their entry.
    """
    home = programs_folder(tournament).resolve()
    students = record_of(tournament).read().students.values()
    copies = {home / student.name: student for student in students}
    rows: list[tuple[str | None, Student | None]] = []
    for name, folder in folders.items():
        path = Path(folder).resolve()
        rows.append((name, next((copies[p] for p in (path, *path.parents) if p in copies), None)))
    entered = {student.name for _, student in rows if student}
    return rows + [(None, student) for student in students if student.name not in entered]


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    students = stored["submissions"]
    for student in students.values():
        student["build"] = Build.FAILED if student.get("problem") else Build.READY
    return {"students": students}
