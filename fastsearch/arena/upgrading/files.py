"""The files that 0.1.0 took a program to be made of: code that its command names, what that names
in turn, and so on. This only recognises the programs of stored results, so it must not change.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...programs.command import Command

_SOURCES = {".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".lua", ".jl", ".java", ".class"}
_SOURCES |= {".kt", ".cs", ".c", ".cc", ".cpp", ".h", ".hpp", ".go", ".rs"}
_MODELS = {".npy", ".npz", ".onnx", ".pt", ".pth", ".bin", ".nnue", ".ini", ".cfg", ".yaml", ".yml"}
_CODE = _SOURCES | _MODELS | {".jar", ".zip", ".pyz", ".exe", ".so", ".pyd", ".dll", ".dylib"}
_MOST_FILES = 5000
_MOST_TEXT = 1_000_000  # bytes of one file that are searched for names


def program_digest(command: Command) -> str:
    """It depends on the files' names and contents, and not on where they are."""
    parts = []
    for path in _program_files(command):
        with suppress(OSError), path.open("rb") as file:
            parts.append((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
    return hashlib.sha256(ascii(sorted(parts)).encode()).hexdigest()


def _program_files(command: Command) -> set[Path]:
    folder, first = Path(command.folder), command.words[0]
    program = folder / first if os.sep in first else Path(shutil.which(first) or folder / first)
    found = {*_all_code(folder)} if command.alone else set()
    if program.is_relative_to(folder) or program.suffix in _SOURCES:
        found.add(program)
    names, folders = set[str](), {folder}
    for word in (part for each in command.words[1:] for part in {each, *each.split(os.pathsep)}):
        path = Path(os.path.abspath(folder / word.removesuffix("*")))
        if not os.path.exists(path):
            names |= _names(word)
        elif _is_code(path):
            found.add(path)
        elif os.path.isdir(path) and not folder.is_relative_to(path):
            folders.add(path)
            found.update(filter(_is_code, _entries(path)))
    _follow(found, names, folders)
    # An interpreter is no part of the program that it runs: the system may update it.
    if all(path.suffix in _MODELS for path in found):
        found.add(program)
    return {path for path in found if os.path.isfile(path)}


def _follow(found: set[Path], names: set[str], folders: set[Path]) -> None:
    """Add to `found` the files and packages in `folders` that its files name."""
    read: set[Path] = set()
    while len(found) < _MOST_FILES:
        for path in found - read:
            with suppress(OSError), path.open("rb") as file:
                text = file.read(_MOST_TEXT)
                if path.suffix in _SOURCES or text.startswith(b"#!"):
                    names |= _names(text.decode(errors="replace"))
                    folders.add(path.parent)
        read, searched = set(found), len(folders)
        for path in [entry for folder in folders for entry in _entries(folder)]:
            if not _names(path.stem) <= names:
                continue
            if _is_code(path):
                found.add(path)
            elif _is_package(path):
                folders.add(path)
                found.update(filter(_is_code, _entries(path)))
        if found == read and len(folders) == searched:
            return


def _all_code(folder: Path) -> Iterator[Path]:
    for path in _entries(folder):
        if _is_code(path):
            yield path
        elif _is_package(path):
            yield from _all_code(path)


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [path for path in folder.iterdir() if not path.name.startswith(".")]
    return []


def _names(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _is_code(path: Path) -> bool:
    known = path.suffix.lower() in _CODE
    runs = os.name == "posix" and path.suffix in ("", ".out") and os.access(path, os.X_OK)
    return (known or runs) and os.path.isfile(path)


def _is_package(path: Path) -> bool:
    """Any folder but a link, which might lead in a circle, or a virtual environment."""
    return os.path.isdir(path) and not (path.is_symlink() or os.path.exists(path / "pyvenv.cfg"))
