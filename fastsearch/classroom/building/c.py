"""Building a program in C or C++."""

import re
from pathlib import Path

from ...core.errors import FastsearchError
from ..unpacking import SOURCES
from .compiler import Compiler, argument, tool
from .tree import TEST, Language, SourceTree, nearness

MAIN = re.compile(
    r"(?:^|[;}])[ \t]*(?:(?:int|void|auto)\s+)?main\s*\([^()]*\)[^;{}]*\{", re.MULTILINE
)
INCLUDE = re.compile(r'#\s*include\s*"([^"\n]+)"')
# Optimised, a function that forgets its `return` crashes, though it ran well for its author.
_FAST, _LENIENT = ["-O2", "-Werror=return-type"], ["-O0", "-w"]
# The headers of Visual Studio and of Macs bring these in unasked.
_FORGOTTEN = ("algorithm", "climits", "cmath", "cstdint", "cstring", "ctime", "limits", "string")
_C_FLAGS = [_FAST, _LENIENT]
_CPP_FLAGS = [
    [*_FAST, "-std=gnu++20"],
    [*_LENIENT, "-std=gnu++14"],
    [*_LENIENT, "-std=gnu++20", *(word for name in _FORGOTTEN for word in ("-include", name))],
]
# Visual Studio includes these in every new project, and nothing in them is needed.
_VISUAL_STUDIO = ("SDKDDKVer.h", "tchar.h", "targetver.h", "stdafx.h", "pch.h")
_LIBRARIES = ("-pthread", "-lm")


def build(tree: SourceTree, entry: Path, compiler: Compiler, built: Path, start: Path) -> list[str]:
    """All its files together, or failing that each by itself, of which it takes those it uses."""
    included = {Path(name) for text in tree.texts.values() for name in INCLUDE.findall(text)}
    sources = _sources(tree, entry, included)
    (tree.folder / built).mkdir(parents=True, exist_ok=True)
    for name in _VISUAL_STUDIO:
        (tree.folder / built / name).touch()
    is_c = all(path.suffix == ".c" for path in sources)
    driver, flags = (tool("cc"), _C_FLAGS) if is_c else (tool("c++"), _CPP_FLAGS)
    tries = [[driver, *each, *_header_folders(tree, entry, built)] for each in flags]
    output = ["-o", str(built / "program"), *_LIBRARIES]
    try:
        compiler.run([*tries[0], *map(argument, sources), *output])
    except FastsearchError:
        headers = {name.stem for name in included}
        needed = [path for path in sources if path == entry or path.stem in headers]
        objects = {path: str(built / f"{number}.o") for number, path in enumerate(sources)}
        failures = _compile_each(objects, needed, tries, compiler)
        parts = [objects[path] for path in needed]
        # From a library the linker takes only what is called.
        if spare := [objects[path] for path in sources if path not in {*needed, *failures}]:
            parts.append(str(built / "spare.a"))
            compiler.run([tool("ar"), "rcs", parts[-1], *spare])
        try:
            compiler.run([driver, *parts, *output])
        except FastsearchError as error:
            raise next(iter(failures.values()), error) from None
    return [argument(built / "program", start)]


def _sources(tree: SourceTree, entry: Path, included: set[Path]) -> list[Path]:
    """The entry, and the files without a main that lie no nearer to another one."""
    code = tree.code(Language.C)
    mains = [path for path in code if MAIN.search(code[path])]
    names, stems = {path.name for path in included}, {path.stem for path in included}
    return [entry] + [
        path
        for path in code
        if path.suffix.lower() in SOURCES
        and not (path in mains or path.name in names)
        and (not TEST.search(path.stem) or path.stem in stems)
        and nearness(path, entry) == max(nearness(path, main) for main in mains)
    ]


def _header_folders(tree: SourceTree, entry: Path, built: Path) -> list[str]:
    folders = {path.parent for path in tree.code(Language.C)}
    words = []
    for folder in sorted(folders, key=lambda each: (-nearness(each / "_", entry), each)):
        words += ["-iquote", argument(folder)]
    return [*words, "-idirafter", str(built)]


def _compile_each(
    objects: dict[Path, str], needed: list[Path], tries: list[list[str]], compiler: Compiler
) -> dict[Path, FastsearchError]:
    """Each with the first of `tries` that works. Return the errors of those not `needed`."""
    failures: dict[Path, FastsearchError] = {}
    for source, target in objects.items():
        for words in tries:
            try:
                compiler.run([*words, "-c", argument(source), "-o", target])
                failures.pop(source, None)
                break
            except FastsearchError as error:
                failures[source] = error
        if source in failures and source in needed:
            raise failures[source]
    return failures
