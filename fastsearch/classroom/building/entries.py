"""Where a submission's program may start."""

from collections import Counter
from pathlib import Path

from ...programs.belongings import files_in
from ..unpacking import SOURCES, is_runnable_jar
from . import c, java, python
from .tree import READS, TEST, Language, SourceTree, language


def entry_points(tree: SourceTree) -> list[Path]:
    """Tests, and languages that read no input, count only if there is nothing else."""
    found = [path for path, code in tree.code(Language.JAVA).items() if java.MAIN.search(code)]
    found += [path for path, code in tree.code(Language.C).items() if c.MAIN.search(code)]
    found += python.scripts(tree.code(Language.PYTHON))
    if not found:  # beside source, a jar may be stale
        return [jar for jar in tree.jars if is_runnable_jar(tree.folder / jar)]
    found = [path for path in found if not TEST.search(path.as_posix())] or found
    talking = {language(path) for path, text in tree.texts.items() if READS.search(text)}
    return [path for path in found if language(path) in talking] or found


def no_program(folder: Path) -> str:
    """Why a folder without an entry point has none."""
    kinds = Counter(file.suffix.lower() or file.name for file in files_in(folder))
    if SOURCES & kinds.keys():
        return "no entry point: none of its source files has a main"
    listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common(4)) or "no files"
    return f"no Java, C, C++ or Python source, and no jar that runs: it has {listed}"
