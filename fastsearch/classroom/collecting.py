"""From a course site's export to a built copy of each student's program, and a tournament file."""

import os
import shlex
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ..arena.tournamentfile import MAX_NAME
from ..core.errors import FastsearchError
from ..programs.belongings import CLASS_RECORD
from ..programs.identity import digest
from ..programs.sandbox import require_walls
from ..system.cores import usable_cores
from ..system.outputs import reserved
from . import upgrading
from .building import BUILT, Compiler, SourceTree, build, entry_points, no_program
from .classfile import CLASS_FILE, ClassFile
from .copies import Copy, files_of
from .students import Build, Student, programs_folder, record_of
from .submissions import Submission, find_submissions
from .unpacking import Notify

_MOST_BUILDS = 4  # of one submission's possible entry points
_MOST_NAMED = 10  # of those entry points
_WORKSHOP = ".unpacking"


def collect(
    export: Path, out: Path, notify: Notify, on_done: Callable[[Student], None]
) -> list[Student]:
    """Build a copy of each submission in `export`, beside `out`, and enter it in that file.

    `export` is a folder or an archive. The students of earlier exports stay.
    """
    export, out = export.expanduser(), CLASS_FILE.check(out)
    _check(export, out)
    home = programs_folder(out)
    ours = [path.resolve() for path in (out, home, *out.parent.glob(f"{out.stem}.*.json*"))]
    with reserved(out, "collect"), tempfile.TemporaryDirectory() as exports:
        submissions = find_submissions(export, Path(exports), notify, ours)
        if not submissions:
            raise FastsearchError(f"{export} has no archives, folders or source files")
        students = _enrol(submissions, out, notify)
        with _workshop(home) as workshop, _pool() as pool:
            keys = list(dict.fromkeys([*submissions, *students]))
            jobs = [_Job(out, key, students[key], submissions.get(key), notify) for key in keys]
            for key, student in zip(
                keys, pool.map(lambda job: job.run(workshop), jobs), strict=True
            ):
                if key in submissions:
                    on_done(student)
        with record_of(out).edit() as record:
            file = ClassFile(out, notify)  # only now, since the teacher may have edited it
            for student in record.students.values():
                file.enter(student)
            file.save()
    return [record.students[key] for key in submissions]


def _check(export: Path, out: Path) -> None:
    """Name every mistake before anything is written."""
    home = programs_folder(out)
    if os.name != "posix":
        raise FastsearchError("outside programs need a pseudo-terminal: use WSL on Windows")
    require_walls()
    if not (export.is_dir() or export.is_file()):
        raise FastsearchError(f"there is no folder or archive {export}")
    if export.resolve().is_relative_to(home.resolve()):
        raise FastsearchError(f"{export} holds the copies: name the folder that was handed in")
    if home.is_file() or (any(home.glob("[!.]*")) and not (home / CLASS_RECORD).exists()):
        raise FastsearchError(f"{home} was not made by collect: move it, or name another --out")
    record_of(out).read()
    ClassFile(out, lambda notice: None)


def _enrol(submissions: dict[str, Submission], out: Path, notify: Notify) -> dict[str, Student]:
    """Give each newcomer a name. It is saved first, so that no copy is ever without its student."""
    file = ClassFile(out, notify)
    with record_of(out).edit() as record:
        students = record.students
        if twice := upgrading.adopt(students, submissions, out):
            for student in twice:
                fate = "is taken out" if file.withdraw(student) else "stays, since you edited it"
                notify(f"{student.name} was a second entry of one student: it {fate}")
            file.save()
        taken = {*file.names, *os.listdir(programs_folder(out)), CLASS_RECORD}
        for key, submission in submissions.items():
            if key not in students:
                names = taken | {student.name for student in students.values()}
                name = _free_name(submission.newest.name, names)
                students[key] = Student(name, build=Build.FAILED, problem="collect was stopped")
    return students


def _free_name(wanted: str, taken: Collection[str]) -> str:
    """One that suits an entrant, and a folder on a disk that ignores case."""
    letters = unicodedata.normalize("NFC", wanted)
    text = "".join(c if c.isprintable() and c not in "/\\" else " " for c in letters)
    text = " ".join(text.split()).lstrip(". ") or "unnamed"
    folded = {unicodedata.normalize("NFC", name).casefold() for name in taken}
    endings = ("" if number == 1 else f" ({number})" for number in count(1))
    names = (text[: MAX_NAME - len(ending)].rstrip() + ending for ending in endings)
    return next(name for name in names if name.casefold() not in folded)


@contextmanager
def _workshop(home: Path) -> Iterator[Path]:
    """On the copies' own disk, so that a finished one moves in at one stroke."""
    workshop = home / _WORKSHOP
    shutil.rmtree(workshop, ignore_errors=True)  # as a run that was killed left it
    workshop.mkdir(exist_ok=True)
    try:
        yield workshop
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


@contextmanager
def _pool() -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(usable_cores())
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


class _Job:
    """Brings one student's copy and record up to date. They may have no `submission` this time."""

    def __init__(
        self, out: Path, key: str, student: Student, submission: Submission | None, notify: Notify
    ) -> None:
        self._key, self._student, self._submission = key, student, submission
        self._copy, self._record = Copy(out, student.name), record_of(out)
        self._notify: Notify = lambda text: notify(f"{student.name}: {text}")

    def run(self, workshop: Path) -> Student:
        student, folder = self._student, self._copy.folder
        if not self._submission and (student.build is Build.UNREADABLE or not folder.is_dir()):
            return student
        failure = Build.UNREADABLE
        try:
            if self._submission:
                with tempfile.TemporaryDirectory(dir=workshop, ignore_cleanup_errors=True) as bench:
                    self._unpack(self._submission, Path(bench))
            failure = Build.FAILED
            self._build_if_changed()
        except (FastsearchError, OSError) as error:
            student.build, student.commands = failure, []
            student.problem = str(error).replace(f"{folder}{os.sep}", "")
        self._save()
        return student

    def _unpack(self, submission: Submission, bench: Path) -> None:
        student, folder, newest = self._student, self._copy.folder, submission.newest
        if newest.order and newest.order < student.upload and folder.is_dir():
            self._notify(f"its copy is of a newer upload, and stays: to go back, remove {folder}")
            return
        if newest.order > student.upload:
            student.previous = student.upload
        student.id, student.late, student.upload = newest.id, newest.late, newest.order
        fresh = submission.assemble(bench, self._notify, student.previous)
        files = files_of(fresh)
        if student.version_1:
            student.handed_in = upgrading.handed_in(student, submission, folder, files)
            student.version_1 = None
        if files == student.handed_in and folder.is_dir() and not student.arriving:
            return
        if student.handed_in and files != student.handed_in:
            self._notify("it was handed in again")
        student.arriving.append(files)
        self._save()  # first, or after a kill the new files would look like the teacher's edits
        self._copy.replace(fresh, [student.handed_in, *student.arriving], bench, self._notify)
        student.handed_in, student.arriving, student.built = files, [], ""

    def _build_if_changed(self) -> None:
        student, copy = self._student, self._copy
        state = digest(copy.files() | {"": sys.executable})  # which a Python command names
        lost = BUILT in "".join(student.commands) and not (copy.folder / BUILT).is_dir()
        if student.build is not Build.READY or student.built != state or lost:
            if student.built:
                student.built = ""
                self._save()  # so that a build that is cut short is not taken for the last one
            _build(student, copy)
            student.built = state

    def _save(self) -> None:
        with self._record.edit() as record:
            record.students[self._key] = self._student


def _build(student: Student, copy: Copy) -> None:
    tree, compiler = SourceTree.read(copy.folder), Compiler(copy.command)
    compiler.clean()
    entries, student.commands = entry_points(tree), []
    if not entries:
        student.build, student.problem = Build.NO_PROGRAM, no_program(copy.folder)
    elif len(entries) == 1:
        student.commands = [shlex.join(build(tree, entries[0], compiler))]
        student.build, student.problem = Build.READY, None
    else:
        named = ", ".join(map(str, entries[:_MOST_NAMED]))
        student.build = Build.AMBIGUOUS
        student.problem = f"{len(entries)} possible entry points: {named}"
        for number, entry in enumerate(entries[:_MOST_BUILDS], 1):
            try:
                words = build(tree, entry, compiler, f"{number}-{entry.stem}")
                student.commands.append(shlex.join(words))
            except FastsearchError as error:
                student.problem += f"; for {entry}, {error}"
