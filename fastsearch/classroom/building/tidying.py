"""Undoing in a fresh copy what editors, course sites and Windows allow, and compilers refuse."""

import posixpath
import re
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from . import c, java
from .tree import Language, SourceTree, language, nearness


def tidy(folder: Path) -> None:
    tree = SourceTree.read(folder)
    for path, text in tree.texts.items():
        if language(path) is Language.C:
            text = c.INCLUDE.sub(partial(_respelled_include, tree, path), text)
        if language(path) is not Language.PYTHON:
            (folder / path).write_text(re.sub(r"\r\n?", "\n", text), encoding="utf-8")
    for path, code in tree.code(Language.JAVA).items():
        right = folder / path.with_name(f"{java.required_stem(code, path.stem)}.java")
        if not right.exists() or right.samefile(folder / path):
            (folder / path).rename(right)
    _copy_data_as_spelled(tree)


def _respelled_include(tree: SourceTree, source: Path, include: re.Match[str]) -> str:
    """With the case of the file's real name, and forward slashes."""
    written = include[1].replace("\\\\", "/").replace("\\", "/")
    ending = f"/{posixpath.normpath(written)}".rpartition("../")[2].lstrip("/")
    files = [f for f in [*tree.texts, *tree.data] if f"/{f}".lower().endswith(f"/{ending.lower()}")]
    if files and not any(f"/{file}".endswith(f"/{ending}") for file in files):
        nearest = max(files, key=lambda file: nearness(file, source))
        written = posixpath.relpath(f"/{nearest}", f"/{source.parent}")
    return include[0].replace(include[1], written)


def _copy_data_as_spelled(tree: SourceTree) -> None:
    """A string cannot be changed as safely as an include, so the file gets that name as well."""
    names = {name for each in Language for name in tree.quoted_paths(each) if ".." not in name}
    spellings = {name.replace("\\", "/").removeprefix("./").lower(): name for name in sorted(names)}
    for file in tree.data:
        for start in file.parents:
            name = spellings.get(file.relative_to(start).as_posix().lower())
            if name and "." in name and not (target := tree.folder / start / name).exists():
                with suppress(OSError):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(tree.folder / file, target)
