"""Finding where a submission's program starts, and building it from its source."""

import shlex
from pathlib import Path

from . import c, java, python
from .compiler import Compiler, argument, tool
from .entries import entry_points, no_program
from .tidying import tidy
from .tree import BUILT, Language, SourceTree, is_source, language

__all__ = [
    "BUILT",
    "Compiler",
    "SourceTree",
    "build",
    "entry_points",
    "is_source",
    "no_program",
    "tidy",
]


def build(tree: SourceTree, entry: Path, compiler: Compiler, place: str = "") -> list[str]:
    """The command that runs the program, given in the tree's folder. A `place` holds one build."""
    built, start = Path(BUILT, place), tree.starting_folder(entry)
    match language(entry):
        case Language.JAVA:
            words = java.build(tree, entry, compiler, built, start)
        case Language.C:
            words = c.build(tree, entry, compiler, built, start)
        case Language.PYTHON:
            words = python.command(tree, entry, start)
        case Language.JAR:
            words = [tool("java"), "-jar", argument(entry, start)]
    if start == Path():
        return words
    # Its entry keeps the whole copy as its folder, since that is all that it may read.
    return ["sh", "-c", f"cd {shlex.quote(argument(start))} && exec {shlex.join(words)}"]
