"""Finding each student's files in a course site's export, and unpacking a copy of them."""

import hashlib
import io
import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from ..core.errors import FastsearchError, quoted

MAX_BYTES = 200_000_000  # of one submission, unpacked
MAX_FILES = 10_000
MAX_NESTING = 4  # archives within archives
MAX_DEPTH = 40  # folders within folders
SOURCES = frozenset((".java", ".py", ".c", ".cc", ".cpp", ".cxx"))
HEADERS = frozenset((".h", ".hh", ".hpp", ".hxx"))
_ARCHIVE = re.compile(r"\.(zip|tar(\.(gz|bz2|xz))?|tgz|tbz2|txz|7z|rar)$", re.IGNORECASE)
_LITTER = re.compile(
    r"\..+|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|venv|site-packages|node_modules|CMakeFiles"
)
# Canvas and Blackboard put a student's files side by side, each behind the student's name.
_LOOSE = re.compile(
    r"(.+?)(?:_LATE)?_\d{3,}_\d{3,}_(.+)|(.+_attempt_\d{4}(?:-\d\d){5})_(.+)", re.IGNORECASE
)
_DAMAGED = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError),
    *(RuntimeError, OSError, ValueError),  # RuntimeError: a password, or an unknown method
)

Notify = Callable[[str], None]


@dataclass(frozen=True)
class Submission:
    """`parts` are a student's archives, folders or files, each with its name in the copy."""

    name: str
    parts: dict[Path, str]

    def fingerprint(self) -> str:
        return digest(
            {
                f"{name}/{file.relative_to(part)}": file
                for part, name in self.parts.items()
                for file in files_in(part)
            }
        )


def find_submissions(folder: Path, notify: Notify, ours: Collection[Path] = ()) -> list[Submission]:
    """Each archive, folder or source file in `folder`, but for those that are `ours`."""
    found: dict[str, dict[Path, str]] = {}
    loose: dict[str, dict[Path, str]] = {}
    for path in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name)):
        if _LITTER.fullmatch(path.name) or path.resolve() in ours:
            continue
        if path.is_file() and not _ARCHIVE.search(path.name) and (m := _LOOSE.fullmatch(path.name)):
            name = re.sub(r"-\d+(?=\.\w+$)", "", m[2] or m[4])  # as a resubmission is numbered
            loose.setdefault(m[1] or m[3], {})[path] = name
        elif path.is_dir() or _ARCHIVE.search(path.name) or _is_program(path.name):
            stem = _ARCHIVE.sub("", path.name) if _ARCHIVE.search(path.name) else path.stem
            stem = path.name if path.is_dir() else stem
            found[path.name if stem in found else stem] = {path: path.name}
        else:
            notify(f"skipped {quoted(path.name, 100)}: it is no archive, folder or source file")
    for name, parts in loose.items():
        if name not in found and any(map(_is_program, parts.values())):
            found[name] = parts
        else:
            notify(f"skipped {', '.join(quoted(path.name, 100) for path in parts)}: no program")
    return [Submission(name, parts) for name, parts in found.items()]


def files_in(path: Path) -> list[Path]:
    """The plain files at or under `path`, without litter. No link below it is followed."""
    return [file for file in _walk(path) if file == path or _is_plain(file)]


def digest(files: dict[str, Path]) -> str:
    """A hash of the files' names and contents."""
    total = hashlib.sha256()
    for name, path in sorted(files.items()):
        with path.open("rb") as file:
            total.update(os.fsencode(name) + hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def unpack(submission: Submission, target: Path, notify: Notify) -> Path:
    """Copy it into the empty `target`, and return the deepest folder that holds all of it.

    An archive is opened only while no source has been found: beside the source it is a backup.
    """
    copy = Unpacker(notify)
    for part, name in submission.parts.items():
        copy.add(part, target / name)
    for _ in range(MAX_NESTING):
        files = files_in(target)
        if any(file.suffix.lower() in SOURCES for file in files):
            break
        for file in files:
            if _ARCHIVE.search(file.name) or (_is_jar(file) and not is_runnable_jar(file)):
                copy.extract(file, file.with_name(f"{file.name} files"))
                file.unlink()
    return innermost(target)


def innermost(folder: Path) -> Path:
    while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
        folder = inside[0]
    return folder


def is_runnable_jar(path: Path) -> bool:
    if not _is_jar(path):
        return False
    try:
        with zipfile.ZipFile(path) as jar, jar.open("META-INF/MANIFEST.MF") as manifest:
            return b"Main-Class:" in manifest.read(100_000)
    except (KeyError, *_DAMAGED):
        return False


@dataclass
class Unpacker:
    """Writes plain files only, so that no link can lead a later one astray.

    Its limits are those of so many `students`.
    """

    notify: Notify
    students: int = 1
    _bytes: int = field(default=0, init=False)
    _files: int = field(default=0, init=False)

    def add(self, original: Path, target: Path) -> None:
        for file in _walk(original):
            if _is_plain(file.resolve() if file == original else file):
                self._write(partial(io.FileIO, file), target / file.relative_to(original))
            else:
                self.notify(f"left out {quoted(file.name)}: it is a link or a device")

    def extract(self, archive: Path, target: Path) -> None:
        if archive.suffix.lower() in (".7z", ".rar"):
            raise FastsearchError(f"{archive.name} is not zip or tar: unpack it into a folder")
        try:
            for name, reader in _members(archive):
                self._count(files=1)
                parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
                if ".." in parts or name.startswith(("/", "\\")):
                    raise FastsearchError(f"{quoted(name)} would land outside its folder")
                if len(parts) > MAX_DEPTH:
                    raise FastsearchError(f"its folders are nested over {MAX_DEPTH} deep")
                if name.endswith(("/", "\\")) or not parts or any(map(_LITTER.fullmatch, parts)):
                    continue
                if reader:
                    self._write(reader, target.joinpath(*parts), counted=True)
                else:
                    self.notify(f"left out {quoted(name)}: it is a link or a device")
        except _DAMAGED as error:
            cause = str(getattr(error, "strerror", None) or error).partition("\n")[0].rstrip(":")
            raise FastsearchError(f"cannot unpack {archive.name}: {cause}") from None

    def _write(self, reader: Callable[[], IO[bytes]], target: Path, counted: bool = False) -> None:
        self._count(files=not counted)
        target.parent.mkdir(parents=True, exist_ok=True)
        with reader() as source, target.open("wb") as file:
            while chunk := source.read(1 << 20):  # a header's size may lie
                self._count(size=len(chunk))
                file.write(chunk)

    def _count(self, files: int = 0, size: int = 0) -> None:
        self._files, self._bytes = self._files + files, self._bytes + size
        if self._bytes > (most := MAX_BYTES * self.students):
            raise FastsearchError(f"it is too large: the limit is {most // 10**6} MB")
        if self._files > (most := MAX_FILES * self.students):
            raise FastsearchError(f"it has too many files: the limit is {most:,}")


def _members(archive: Path) -> Iterator[tuple[str, Callable[[], IO[bytes]] | None]]:
    """Each name, and how to read it if it is a plain file. A folder's name ends in a slash."""
    if archive.suffix.lower() in (".zip", ".jar"):
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                if info.flag_bits & 1:
                    raise FastsearchError("it needs a password")
                link = stat.S_ISLNK(info.external_attr >> 16)
                yield info.filename, None if link else partial(zipped.open, info)
        return
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.offset_data + member.size > 10 * MAX_BYTES:  # litter too must be read past
                raise FastsearchError("it is too large")
            reader = partial(tarfile.ExFileObject, tar, member) if member.isfile() else None
            yield member.name + "/" * member.isdir(), reader


def _walk(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(name for name in folders if not _LITTER.fullmatch(name))
        links = [name for name in folders if Path(folder, name).is_symlink()]
        yield from (Path(folder, n) for n in sorted(files + links) if not _LITTER.fullmatch(n))


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _is_jar(path: Path) -> bool:
    return path.suffix.lower() == ".jar"


def _is_program(name: str) -> bool:
    return Path(name).suffix.lower() in SOURCES or _is_jar(Path(name))
