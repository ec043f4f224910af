"""Finding each student's uploads in an export, and putting their newest program together."""

import re
import shutil
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..core.errors import FastsearchError, quoted
from ..programs.belongings import files_in, is_litter
from .building import SourceTree, entry_points, tidy
from .sites import GRADESCOPE_NAMES, Upload, read_export, read_name
from .unpacking import (
    Notify,
    Unpacker,
    archive_stem,
    can_open,
    is_archive,
    is_program,
    member_names,
    only_folder,
    unpack,
)

_EXPORT_STUDENTS = 10  # an export may unpack to as much as so many students at their limits
_MOST_NESTED_EXPORTS = 3
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".md", ".txt", ".png", ".jpg")
# What Canvas adds to the name of a file that the student has uploaded before.
_REPEATED = re.compile(r"(?:-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=(\.\w+)*$)")

Attempt = dict[str, Path]  # what was handed in together, by each part's name in the copy


@dataclass
class Submission:
    """All of one student's uploads. Those of later exports come later."""

    uploads: dict[Path, Upload] = field(default_factory=dict)

    @property
    def newest(self) -> Upload:
        return self.uploads[self.newest_first()[0]]

    def newest_first(self) -> list[Path]:
        return sorted(self.uploads, key=lambda path: self.uploads[path].order)[::-1]

    def assemble(self, workshop: Path, notify: Notify, previous: tuple[int, ...] = ()) -> Path:
        """Unpack the newest program in the empty `workshop`, and return its folder.

        An earlier attempt adds to it where one of the two is no whole program, as when a report
        or one mended file was uploaded by itself. `previous` is the order of an upload that is
        known to be of an earlier attempt.
        """
        attempts, replaced = self._attempts()
        unpacker = Unpacker(notify)
        program = unpack(attempts[0] if attempts else {}, workshop / "0", unpacker)
        for number, attempt in enumerate(attempts[1:], 1):
            whole = _is_whole(program)
            try:
                earlier = unpack(attempt, workshop / str(number), replace(unpacker))
            except FastsearchError:
                if not whole:
                    raise
                earlier = None
            if earlier is None or (whole and _is_whole(earlier)):
                replaced += attempt.values()
                continue
            if not whole and _is_whole(earlier) and not _is_report(program):
                names = _listed(attempt.values())
                notify(f"the newest upload is no whole program, so it is added to {names}")
            program = _overlaid(program, earlier)
        replaced += self._drop_earlier_entries(program, previous)
        if replaced:
            notify(f"a newer upload takes the place of {_listed(replaced)}")
        tidy(program)
        return program

    def _attempts(self) -> tuple[list[Attempt], list[Path]]:
        """Newest first, and the files whose place a newer one of the same name takes."""
        attempts: dict[object, Attempt] = defaultdict(dict)
        replaced = []
        for path in self.newest_first():
            upload = self.uploads[path]
            if upload.file is None or is_litter(upload.file) or self._was_unpacked(path):
                continue
            attempt, name = attempts[_attempt_of(path, upload)], upload.file
            if upload.site == "canvas" and path.is_file():
                name = _REPEATED.sub("", name) or name
                if not (is_program(name) or is_archive(name)):  # weights-2.txt may be its real name
                    attempt.setdefault(upload.file, path)
            if attempt.setdefault(name, path) != path and path not in attempt.values():
                replaced.append(path)
        return list(attempts.values()), replaced

    def _drop_earlier_entries(self, program: Path, previous: tuple[int, ...]) -> list[Path]:
        """Canvas numbers files, not attempts, so a renamed program would lie beside the old one."""
        earlier = {
            Path(_REPEATED.sub("", upload.file)): path
            for path, upload in self.uploads.items()
            if upload.site == "canvas" and upload.file and upload.order <= previous
        }
        for upload in self.uploads.values():
            if upload.file and upload.order > previous:
                earlier.pop(Path(_REPEATED.sub("", upload.file)), None)
        entries = set(entry_points(SourceTree.read(program))) if earlier else set()
        stale = sorted(entries & earlier.keys()) if entries - earlier.keys() else []
        for entry in stale:
            (program / entry).unlink()
        return [earlier[entry] for entry in stale]

    def _was_unpacked(self, path: Path) -> bool:
        """By the teacher, since `collect` cannot open that kind."""
        return not can_open(path) and path.with_suffix("") in self.uploads


def find_submissions(
    export: Path, workshop: Path, notify: Notify, ours: Collection[Path] = ()
) -> dict[str, Submission]:
    """Each student's, by a key that is theirs in every export. Paths that are `ours` are not.

    `export` is a folder, or an archive that is then unpacked in `workshop`.
    """
    found: dict[str, Submission] = defaultdict(Submission)
    for path, upload in _uploads(export, workshop, notify, ours):
        key = upload.student if upload.site else upload.name
        found[unicodedata.normalize("NFC", key)].uploads[path] = upload
    return dict(found)


def _uploads(
    export: Path, workshop: Path, notify: Notify, ours: Collection[Path], depth: int = 0
) -> Iterator[tuple[Path, Upload]]:
    # One student's own folder. A teacher's folder may well have a name like those of Canvas.
    if (upload := read_name(export.resolve().name)) and upload.site != "canvas":
        yield export.resolve(), upload
        return
    folder = export if export.is_dir() else _extracted(export, workshop, notify)
    paths = sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
    paths = [path for path in paths if not _is_nobodys(path.name) and path.resolve() not in ours]
    for path in [path for path in paths if not (path.is_file() or path.is_dir())]:
        notify(f"skipped {quoted(path.name, 100)}: it is a pipe, a device or a broken link")
        paths.remove(path)
    uploads = read_export(paths)
    others = [path for path in paths if path not in uploads and path.name != GRADESCOPE_NAMES]
    exports = [path for path in others if depth < _MOST_NESTED_EXPORTS and _is_export(path)]
    for inner in sorted(exports, key=_last_change):
        yield from _uploads(inner, workshop, notify, ours, depth + 1)
    yield from uploads.items()
    yield from _by_their_own_names([path for path in others if path not in exports], notify)


def _is_nobodys(name: str) -> bool:
    """A student who has only one name often has a dot for the other, which hides their files."""
    return is_litter(name) and (name.startswith("._") or not read_name(name))


def _extracted(archive: Path, workshop: Path, notify: Notify) -> Path:
    folder = Path(tempfile.mkdtemp(dir=workshop))
    Unpacker(notify, _EXPORT_STUDENTS, _is_nobodys).extract(archive, folder)
    while (inner := only_folder(folder)) and not read_name(inner.name):
        folder = inner
    return folder


def _is_export(path: Path) -> bool:
    """Whether a course site named most of what it holds, as when each section has a download."""
    if path.is_dir():
        names = [file.relative_to(path).as_posix() for file in files_in(path)]
    else:
        names = member_names(path) if is_archive(path.name) else []
    files = [name.split("/") for name in names if not name.endswith("/")]
    files = [parts for parts in files if not any(map(_is_nobodys, parts))]
    if any(GRADESCOPE_NAMES in parts[:2] for parts in files):
        return True
    named = [parts for parts in files if any(map(read_name, parts[:2]))]
    # A student's own program, beside data files with many numbers in their names, is none.
    return bool(named) and not any(is_program(parts[-1]) for parts in files if parts not in named)


def _by_their_own_names(paths: list[Path], notify: Notify) -> Iterator[tuple[Path, Upload]]:
    """An archive and the folder of the same name are one student's."""
    found: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        if path.is_dir() or is_archive(path.name):
            found[path.name if path.is_dir() else archive_stem(path.name)].append(path)
    for path in paths:
        if path.is_file() and is_program(path.name):
            found[path.name if path.stem in found else path.stem].append(path)
        elif path.is_file() and not is_archive(path.name):
            notify(f"skipped {quoted(path.name, 100)}: it is no archive, folder or source file")
    for name in sorted(found, key=lambda name: (name.casefold(), name)):
        for path in sorted(found[name], key=_last_change):
            yield path, Upload("", "", name, path.name)


def _attempt_of(path: Path, upload: Upload) -> object:
    """The same for the files that were handed in together, as far as can be told."""
    if upload.site == "canvas":  # which numbers files, not attempts
        return path if path.is_dir() or is_archive(path.name) else (upload.late, path.parent)
    if path.is_dir() or not upload.site:
        return path
    return upload.order, path.parent


def _is_whole(folder: Path) -> bool:
    return bool(entry_points(SourceTree.read(folder)))


def _is_report(folder: Path) -> bool:
    return all(file.suffix.lower() in _DOCUMENTS for file in files_in(folder))


def _overlaid(newer: Path, earlier: Path) -> Path:
    """`earlier`, with the files of `newer`. One that comes without its folder finds it by name."""
    places = defaultdict(list)
    for file in files_in(earlier):
        places[file.name].append(file)
    for file in files_in(newer):
        target = earlier / file.relative_to(newer)
        if file.parent == newer and len(places[file.name]) == 1:
            target = places[file.name][0]
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, target)
    return earlier


def _last_change(path: Path) -> float:
    return max((file.stat().st_mtime for file in files_in(path)), default=0.0)


def _listed(paths: Collection[Path]) -> str:
    return ", ".join(quoted(path.name, 100) for path in dict.fromkeys(paths))
