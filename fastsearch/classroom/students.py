"""The record of a collected class: who handed something in, and what became of it."""

import shlex
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from ..programs.belongings import CLASS_RECORD
from ..system.store import Store
from .sites import read_name


class Build(StrEnum):
    """What `collect` made of a submission. The values are the words for the grade book."""

    READY = "ready"
    FAILED = "did not build"
    NO_PROGRAM = "no program"
    AMBIGUOUS = "several entry points"
    UNREADABLE = "could not be unpacked"


@dataclass
class Version1:
    """What is left of a student's record of version 1, until their upload is seen again.

    `key` is the one that today's would have, if the old one tells. The hashes are of what was
    handed in, and of the sources that were unpacked from it.
    """

    key: str | None
    original: str
    unpacked: str
    adopted: bool = False


@dataclass
class Student:
    """`name` is also that of their copy's folder. `id` is the course site's, or empty.

    `problem` says why their `build` is not ready. `commands` has one command if it is, and one for
    each entry point if it has several. `entry` is what the tournament file was last given.
    `upload` is the order of their newest one, and `handed_in` the files that it came to.
    `arriving` has the files of later ones while the copy may be of any, as after a kill.
    `previous` is the order of the upload before.
    `built` is a hash of the files that were last built.
    """

    name: str
    id: str = ""
    late: bool = False
    build: Build = Build.READY
    problem: str | None = None
    commands: list[str] = field(default_factory=list)
    entry: str = ""
    upload: tuple[int, ...] = ()
    arriving: list[dict[str, str]] = field(default_factory=list)
    previous: tuple[int, ...] = ()
    handed_in: dict[str, str] = field(default_factory=dict)
    built: str = ""
    version_1: Version1 | None = None

    def has_outlived(self, command: Sequence[str]) -> bool:
        """Whether `command` is of an earlier build, in an entry that stays for its other edits."""
        if self.build is Build.READY or not self.entry:
            return False
        return list(command) == shlex.split(tomllib.loads(self.entry)["entrant"][0]["command"])


@dataclass
class Collection:
    students: dict[str, Student] = field(default_factory=dict)


def programs_folder(tournament: Path) -> Path:
    return tournament.expanduser().with_suffix(".programs")


def record_of(tournament: Path) -> Store[Collection]:
    path = programs_folder(tournament) / CLASS_RECORD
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
    for key, student in students.items():
        upload = read_name(key) or read_name(f"{key}.txt")  # Blackboard's ended with the date
        if upload:
            student |= {"id": upload.id, "late": upload.late}
        hashes = {name: student.get(name, "") for name in ("original", "unpacked")}
        student["version_1"] = {"key": upload and upload.student, **hashes}
        student["build"] = Build.FAILED if student.get("problem") else Build.READY
    # It could name a copy ".", which is no folder of its own.
    return {"students": {key: each for key, each in students.items() if each["name"].strip(".")}}
