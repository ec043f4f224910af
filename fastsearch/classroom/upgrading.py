"""Going on with a class whose record is of version 1, under the names that it gave.

That version knew a student by the name of a file, and kept only hashes of whole copies.
"""

import hashlib
import os
import re
from pathlib import Path

from ..programs.identity import Manifest
from .building import is_source
from .copies import Copy, files_of
from .students import Build, Student
from .submissions import Submission
from .unpacking import archive_stem, is_archive

# The loose files of Canvas and Blackboard, which it grouped.
_LOOSE = re.compile(
    r"(.+?)(?:_LATE)?_\d{3,}_\d{3,}_(.+)|(.+_attempt_\d{4}(?:-\d\d){5})_(.+)", re.IGNORECASE
)


def adopt(
    students: dict[str, Student], submissions: dict[str, Submission], tournament: Path
) -> list[Student]:
    """Give the old `students` their submissions' keys. Return those who were there twice."""
    claims: dict[str, list[str]] = {}
    for old_key, student in students.items():
        if student.version_1 and not student.version_1.adopted:
            theirs = [
                key
                for key, submission in submissions.items()
                if key == student.version_1.key or old_key in _old_keys(submission)
            ]
            if theirs:  # namesakes shared a copy, which holds the code of one of them
                held = set(files_of(Copy(tournament, student.name).folder).values())
                key = max(theirs, key=lambda key: len(held & _hashes(submissions[key])))
                claims.setdefault(key, []).append(old_key)
    twice = []
    for key, old_keys in claims.items():
        newest = _old_keys(submissions[key])
        old_keys.sort(key=lambda old: newest.index(old) if old in newest else len(newest))
        rows = sorted(map(students.pop, old_keys), key=lambda student: not student.entry)
        assert rows[0].version_1
        rows[0].version_1.adopted = True
        students.setdefault(key, rows[0])
        twice += [row for row in rows if row is not students[key]]
    return twice


def handed_in(student: Student, submission: Submission, copy: Path, fresh: Manifest) -> Manifest:
    """The files that the `copy` was made from, as far as the old hashes tell."""
    assert student.version_1
    files = files_of(copy)
    sources = {name: hashed for name, hashed in files.items() if is_source(Path(name))}
    unedited = _old_digest(sources) == student.version_1.unpacked
    same = student.version_1.original == _old_fingerprint(submission)
    if same and (student.build is Build.READY or not unedited):
        return fresh
    return sources if unedited else {}


def _old_keys(submission: Submission) -> list[str]:
    """Newest first."""
    keys = []
    for path in submission.newest_first():
        keys += [_old_name(path)[0], path.name]
    # It misread the names in some zip files.
    return keys + [os.fsencode(key).decode("cp437") for key in keys]


def _old_name(path: Path) -> tuple[str, str]:
    """Its student's key, and its own name in the copy."""
    if path.is_dir():
        return path.name, path.name
    if is_archive(path.name):
        return archive_stem(path.name), path.name
    if loose := _LOOSE.fullmatch(path.name):
        return loose[1] or loose[3], re.sub(r"-\d+(?=\.\w+$)", "", loose[2] or loose[4])
    return path.stem, path.name


def _old_fingerprint(submission: Submission) -> str | None:
    """That of its newest files, if it took them for a student with no other program."""
    paths = [path for path in submission.newest_first() if submission.uploads[path].file]
    if not paths:
        return None
    parts = [path for path in paths if _old_name(path)[0] == _old_name(paths[0])[0]]
    others = [path for path in paths if path not in parts]
    if any(path.is_file() and is_source(path) for path in others):
        return None
    files = {
        f"{_old_name(part)[1]}/{name}": hashed
        for part in sorted(parts, key=lambda path: path.name.casefold())
        for name, hashed in files_of(part).items()
    }
    return _old_digest(files)


def _old_digest(files: Manifest) -> str:
    parts = (os.fsencode(name) + bytes.fromhex(hashed) for name, hashed in sorted(files.items()))
    return hashlib.sha256(b"".join(parts)).hexdigest()


def _hashes(submission: Submission) -> set[str]:
    return {hashed for path in submission.uploads for hashed in files_of(path).values()}
