"""Entering students in the tournament file, without undoing the teacher's edits."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from ..arena.tournamentfile import parse_toml
from ..core.errors import FastsearchError, blame
from ..system.outputs import OutputKind
from ..system.textfile import read_text, write_atomically
from .students import Build, Student, programs_folder
from .unpacking import Notify

_NOTE = "#:"
_HEAD = """# Written by fastsearch collect. It keeps your edits, except in #: lines.
version = 1
format = "classroom"
time = 5
"""
CLASS_FILE = OutputKind(
    "a tournament file",
    lambda path: bool(re.search(r"\[\[ *entrant|fastsearch collect", read_text(path))),
)


class ClassFile:
    """Its text. Of an old entry, only the lines that are still as they were written change."""

    def __init__(self, path: Path, notify: Notify) -> None:
        self._path, self._notify = path, notify
        text = read_text(path) if path.exists() else ""
        with blame(str(path)):
            self.names = [str(entry.get("name", entry.get("player"))) for entry in _entries(text)]
        self._is_new = not text
        self._text = (
            re.sub(rf"^{_NOTE}.*\n?", "", text or _HEAD, flags=re.MULTILINE).rstrip() + "\n"
        )
        self._notes: list[str] = []

    def enter(self, student: Student) -> None:
        """Bring their entry up to date, and note in `student` what it was given."""
        if self._is_new:
            student.entry = ""
        offers = [self._entry(student, command) for command in student.commands]
        if student.entry and not self._has_entry(student):
            self._notify(f"{student.name} stays out, since you removed its entry")
        elif student.build is Build.READY:
            if not self._has_entry(student):
                self._text += f"\n{offers[0]}"
            elif student.entry:
                self._text = self._text.replace(_last_lines(student.entry), _last_lines(offers[0]))
            student.entry = offers[0]
        elif self.withdraw(student):
            self._notes += ["", f"{student.name}: {student.problem}"]
            if offers:
                self._notes.append(f"To enter one, remove the {_NOTE} before its lines.")
                self._notes += "".join(offers).splitlines()
        else:
            self._notify(f"{student.name} keeps the entry that you wrote for it")

    def withdraw(self, student: Student) -> bool:
        """Remove their entry, unless the teacher has edited it. Say whether they are out."""
        if student.entry and self._entries_of(student) == _entries(student.entry):
            self._text = self._text.replace(f"\n{student.entry}", "")
        if self._has_entry(student):
            return False
        student.entry = ""
        return True

    def save(self) -> None:
        notes = ("".join(filter(str.isprintable, f"{_NOTE} {note}")) for note in self._notes[1:])
        text = "".join(f"{line.rstrip()}\n" for line in notes)
        text = f"{self._text}\n{text}" if text else self._text
        with blame(f"{self._path} is left as it was, since the new entries do not fit in it"):
            _entries(text)
        write_atomically(self._path, text)

    def _has_entry(self, student: Student) -> bool:
        return bool(self._entries_of(student))

    def _entries_of(self, student: Student) -> list[dict[str, Any]]:
        """An entry's folder tells whose it is, and failing that its name."""
        entries, home = _entries(self._text), programs_folder(self._path).name
        return _inside(entries, self._folder(student)) or [
            entry
            for entry in entries
            if entry.get("name") == student.name and not _inside([entry], home)
        ]

    def _folder(self, student: Student) -> str:
        return f"{programs_folder(self._path).name}/{student.name}"

    def _entry(self, student: Student, command: str) -> str:
        keys = {"name": student.name, "folder": self._folder(student), "command": command}
        return "[[entrant]]\n" + tomli_w.dumps(keys)


@lru_cache(maxsize=4)
def _entries(text: str) -> list[dict[str, Any]]:
    try:
        return msgspec.convert(parse_toml(text).get("entrant", []), list[dict[str, Any]])
    except msgspec.ValidationError:
        raise FastsearchError("entrant must be written [[entrant]]") from None


def _inside(entries: Iterable[dict[str, Any]], folder: str) -> list[dict[str, Any]]:
    return [entry for entry in entries if Path(str(entry.get("folder"))).is_relative_to(folder)]


def _last_lines(entry: str) -> str:
    """Its folder and command, which tell it from any other."""
    return entry.split("\n", 2)[2]
