"""A submission's sources, read once."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from ...core.errors import FastsearchError
from ...programs.belongings import files_in
from ..unpacking import HEADERS, SOURCES

BUILT = "fastsearch-build"  # the folder for what the compiler writes
TEST = re.compile(r"(^|[/_\W])(tests?|TESTS?)([/_\W]|$)|Test(?![a-z])|Tests|Tester")
READS = re.compile(r"System\s*\.\s*(in|console)|\b(input|stdin|cin|scanf|getchar|gets|readln)\b")
_MAX_SOURCE = 5_000_000  # bytes
_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_QUOTED_PATH = re.compile(r"""(?=["']((?:\.\.?[/\\]+)*\w[\w ./\\-]{0,100})["'])""")


class Language(Enum):
    JAVA = auto()
    C = auto()  # and C++
    PYTHON = auto()
    JAR = auto()


@dataclass(frozen=True)
class SourceTree:
    """The `texts` of its sources, its `jars` and its `data` files, by their paths from `folder`."""

    folder: Path
    texts: dict[Path, str]
    jars: list[Path]
    data: list[Path]

    @staticmethod
    def read(folder: Path) -> "SourceTree":
        paths = (file.relative_to(folder) for file in files_in(folder))
        files = [path for path in paths if BUILT not in path.parts]
        jars = [path for path in files if language(path) is Language.JAR]
        texts = {p: _text(folder, p) for p in files if is_source(p) and p not in jars}
        return SourceTree(folder, texts, jars, [path for path in files if not is_source(path)])

    def code(self, wanted: Language) -> dict[Path, str]:
        """The files in one language, without comments and strings unless it is Python."""
        return {
            path: text if wanted is Language.PYTHON else _NOT_CODE.sub(" ", text)
            for path, text in self.texts.items()
            if language(path) is wanted
        }

    def quoted_paths(self, wanted: Language) -> set[str]:
        """The strings in one language's files that may be relative paths."""
        texts = (text for path, text in self.texts.items() if language(path) is wanted)
        return {found.replace("\\\\", "\\") for t in texts for found in _QUOTED_PATH.findall(t)}

    def starting_folder(self, entry: Path) -> Path:
        """The one from which most of the data files that the program names are found."""
        if language(entry) is Language.JAR:
            return entry.parent
        names = self.quoted_paths(language(entry))
        data = {str(place) for file in self.data for place in (file, *file.parents[:-1])}

        def found_from(folder: Path) -> int:
            return sum(os.path.normpath(f"{folder}/{name}") in data for name in names)

        around = entry.parents[::-1]
        elsewhere = sorted({folder for file in self.data for folder in file.parents})
        best = max(around, key=found_from)
        return best if found_from(best) else max([Path(), *elsewhere], key=found_from)


def is_source(path: Path) -> bool:
    """Whether a build may read it."""
    return path.suffix.lower() in SOURCES | HEADERS | {".jar"}


def language(path: Path) -> Language:
    known = {".java": Language.JAVA, ".py": Language.PYTHON, ".jar": Language.JAR}
    return known.get(path.suffix.lower(), Language.C)


def nearness(one: Path, other: Path) -> int:
    return len(Path(os.path.commonpath([one.parent, other.parent])).parts)


def reached(start: Path, uses: Mapping[Path, set[Path]]) -> list[Path]:
    found = [start]
    for path in found:
        found += sorted(uses[path].difference(found))
    return found


def _text(folder: Path, path: Path) -> str:
    if (folder / path).stat().st_size > _MAX_SOURCE:
        raise FastsearchError(f"{path} is too large: the limit is {_MAX_SOURCE // 10**6} MB")
    data = (folder / path).read_bytes()  # only its ASCII is looked at, so any code page will do
    return data.decode(json.detect_encoding(data), "replace")
