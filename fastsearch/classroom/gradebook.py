"""A row for everyone who handed something in, whether or not there is a program to grade."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..arena.entrant import Console, Entrant
from ..core.errors import FastsearchError
from .grade import Grade, untried
from .students import Build, Student, class_list

GRADED, NOT_GRADED, LEFT_OUT = "graded", "not graded", "left out"


@dataclass(frozen=True)
class Row:
    """`id` is the course site's, or empty."""

    grade: Grade
    status: str = NOT_GRADED
    id: str = ""
    late: bool = False


class GradeBook:
    """`rows` go by name: the `entrants`, and then the other students of the class in `file`.

    The entrants `to_grade` are those that have a program, and the rows `without_entrant` are final.
    """

    def __init__(self, entrants: Sequence[Entrant], file: Path | None) -> None:
        self.rows: dict[str, Row] = {}
        self.without_entrant: list[Row] = []
        for entrant in entrants:
            if entrant.name in self.rows:
                raise FastsearchError(f"two entrants are named {entrant.name}")
            self.rows[entrant.name] = Row(untried(entrant.name, "it is yet to be graded"))
        self.to_grade = list(entrants)
        commands = {e.name: e.kind.command for e in entrants if isinstance(e.kind, Console)}
        folders = {name: command.folder for name, command in commands.items()}
        for name, student in class_list(file, folders) if file else ():
            if student and name and student.has_outlived(commands[name].words):
                self.to_grade = [each for each in self.to_grade if each.name != name]
                self._set(name, student)
            elif student and name:
                self.rows[name] = replace(self.rows[name], id=student.id, late=student.late)
            elif student:
                self._add(student)

    def enter(self, grade: Grade) -> Row:
        status = NOT_GRADED if grade.obstacle else GRADED
        row = self.rows[grade.name] = replace(self.rows[grade.name], grade=grade, status=status)
        return row

    def _add(self, student: Student) -> None:
        name = student.name
        while name in self.rows:  # the teacher has given it to another entrant
            name += " (not entered)"
        self._set(name, student)

    def _set(self, name: str, student: Student) -> None:
        if student.build is Build.READY:
            grade, status = untried(name, "it has no entry in the tournament file"), LEFT_OUT
        else:
            grade, status = untried(name, student.problem or student.build), student.build.value
        self.rows[name] = Row(grade, status, student.id, student.late)
        self.without_entrant.append(self.rows[name])
