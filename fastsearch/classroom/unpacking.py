"""Unpacking what a student handed in, so that nothing lands outside its folder."""

import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from ..core.errors import FastsearchError, quoted
from ..programs.belongings import files_in, is_litter, walk

MAX_BYTES = 200_000_000  # of one submission, unpacked
MAX_FILES = 10_000
MAX_NESTING = 4  # archives within archives
MAX_DEPTH = 40  # folders within folders
SOURCES = frozenset((".java", ".py", ".c", ".cc", ".cpp", ".cxx"))
HEADERS = frozenset((".h", ".hh", ".hpp", ".hxx"))
_ARCHIVE = re.compile(r"\.(zip|tar(\.(gz|bz2|xz))?|tgz|tbz2|txz|7z|rar)$", re.IGNORECASE)
_ENCRYPTED, _UTF_8 = 1, 1 << 11  # flags of a member of a zip file
_DAMAGED = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError),
    *(RuntimeError, OSError, ValueError),  # RuntimeError: a password, or an unknown method
)

Notify = Callable[[str], None]


def unpack(parts: Mapping[str, Path], target: Path, unpacker: "Unpacker") -> Path:
    """Copy `parts` under their names into `target`, and return the folder that holds the program.

    An archive is opened only while no source has been found: beside the source it is a backup.
    """
    target.mkdir(parents=True)
    for name, part in parts.items():
        unpacker.add(part, target / name)
    for _ in range(MAX_NESTING):
        files = files_in(target)
        if any(file.suffix.lower() in SOURCES for file in files):
            break
        for file in files:
            if is_archive(file.name) or (_is_jar(file) and not is_runnable_jar(file)):
                unpacker.extract(file, file.with_name(f"{file.name} files"))
                file.unlink()
    while (inner := only_folder(target)) and not _names_itself(inner):
        target = inner
    return target


def only_folder(folder: Path) -> Path | None:
    """The folder that is all there is in `folder`."""
    inside = [path for path in folder.iterdir() if not is_litter(path.name)]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else None


def _names_itself(folder: Path) -> bool:
    """Whether its code needs the folder around it: as a package, or in the path of a file."""
    name = re.escape(folder.name)
    needs = re.compile(rf"""\b(?:from|import)\s+{name}\.|\bfrom\s+{name}\s""")
    opens = re.compile(rf"""["'](?:\./)?{name}[/\\]""")
    for file in files_in(folder):
        if file.suffix.lower() in SOURCES:
            text = file.read_text("utf-8", "replace")
            relative = file.parent == folder and re.search(r"^\s*from\s+\.", text, re.MULTILINE)
            if opens.search(text) or (file.suffix == ".py" and (relative or needs.search(text))):
                return True
    return False


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def can_open(archive: Path) -> bool:
    return archive.suffix.lower() not in (".7z", ".rar")


def archive_stem(name: str) -> str:
    return _ARCHIVE.sub("", name)


def is_program(name: str) -> bool:
    return Path(name).suffix.lower() in SOURCES or _is_jar(Path(name))


def member_names(archive: Path) -> list[str]:
    """Empty if it cannot be read, which `extract` then explains."""
    with suppress(*_DAMAGED):
        return [name for name, _ in islice(_members(archive), MAX_FILES)]
    return []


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
    leaves_out: Callable[[str], bool] = is_litter
    _bytes: int = field(default=0, init=False)
    _files: int = field(default=0, init=False)

    def add(self, original: Path, target: Path) -> None:
        for file in walk(original):
            self._count(files=1)
            if file.is_file() and (file == original or not file.is_symlink()):
                self._write(partial(io.FileIO, file), target / file.relative_to(original))
            else:
                self.notify(f"left out {quoted(file.name)}: it is a link, a pipe or a device")

    def extract(self, archive: Path, target: Path) -> None:
        if not can_open(archive):
            raise FastsearchError(f"{archive.name} is not zip or tar: unpack it into a folder")
        try:
            for name, reader in _members(archive):
                self._count(files=1)
                parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
                if ".." in parts or name.startswith(("/", "\\")):
                    raise FastsearchError(f"{quoted(name)} would land outside its folder")
                if len(parts) > MAX_DEPTH:
                    raise FastsearchError(f"its folders are nested over {MAX_DEPTH} deep")
                if name.endswith(("/", "\\")) or not parts or any(map(self.leaves_out, parts)):
                    continue
                if reader:
                    self._write(reader, target.joinpath(*parts))
                else:
                    self.notify(f"left out {quoted(name)}: it is a link, a pipe or a device")
        except _DAMAGED as error:
            cause = str(getattr(error, "strerror", None) or error).partition("\n")[0].rstrip(":")
            raise FastsearchError(f"cannot unpack {archive.name}: {cause}") from None

    def _write(self, reader: Callable[[], IO[bytes]], target: Path) -> None:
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
                if info.flag_bits & _ENCRYPTED:
                    raise FastsearchError("it needs a password")
                link = stat.S_ISLNK(info.external_attr >> 16)
                yield _zip_name(info), None if link else partial(zipped.open, info)
        return
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.offset_data + member.size > 10 * MAX_BYTES:  # litter too must be read past
                raise FastsearchError("it is too large")
            reader = partial(tarfile.ExFileObject, tar, member) if member.isfile() else None
            yield f"{member.name}/" if member.isdir() else member.name, reader


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Macs and Linux write UTF-8 without the flag that says so."""
    if not info.flag_bits & _UTF_8:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _is_jar(path: Path) -> bool:
    return path.suffix.lower() == ".jar"
