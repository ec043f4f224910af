"""Building a Java program."""

import os
import re
from pathlib import Path

from ..unpacking import is_runnable_jar
from .compiler import Compiler, argument, relative, tool
from .tree import Language, SourceTree, nearness, reached

MAIN = re.compile(r"\bvoid\s+main\s*\(\s*(?:final\s+)?(?:String|java\.lang|\))")
_TYPE = r"\b(?:class|interface|enum|record)\s+([\w$]+)"
_OPTIONS = ("-encoding", "UTF-8", "-nowarn", "-proc:none", "-J-XX:TieredStopAtLevel=1")


def build(tree: SourceTree, entry: Path, compiler: Compiler, built: Path, start: Path) -> list[str]:
    """Only the files that it uses are compiled: tests and old copies often do not."""
    code = tree.code(Language.JAVA)
    sources = _used(code, entry)
    class_path = [built, *(jar for jar in tree.jars if not is_runnable_jar(tree.folder / jar))]
    (tree.folder / built).mkdir(parents=True, exist_ok=True)
    options = [*_OPTIONS, *_class_path(class_path, Path()), "-d", str(built)]
    compiler.run([tool("javac"), *options, *map(argument, sources)])
    if any("getResource" in code[path] for path in sources):  # which an IDE copies to the classes
        class_path += sorted({folder for file in tree.data for folder in file.parents})
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", code[entry])
    main = "$".join(_types_around_main(code[entry])) or entry.stem
    main = f"{package[1]}.{main}" if package else main
    return [tool("java"), *_class_path(class_path, start), main]


def required_stem(code: str, stem: str) -> str:
    """What javac wants the file to be called, now that it is called `stem`."""
    if MAIN.search(top := _top_level(code)):  # Java 25 names the class around it after the file
        return stem if stem.isidentifier() else "Main"
    public = re.search(rf"\bpublic\s+(?:final\s+|abstract\s+)*{_TYPE}", top)
    return public[1] if public else stem


def _class_path(paths: list[Path], start: Path) -> list[str]:
    return ["-cp", os.pathsep.join(relative(path, start) for path in paths)]


def _used(code: dict[Path, str], entry: Path) -> list[Path]:
    homes: dict[str, Path] = {}
    for path in sorted(code, key=lambda path: (path == entry, nearness(path, entry))):
        homes |= dict.fromkeys(re.findall(_TYPE, code[path]), path)
    uses = {
        path: {homes[word] for word in set(re.findall(r"[\w$]+", text)) & homes.keys()}
        | {other for other in code if other.stem in text and _imports(other, path, text)}
        for path, text in code.items()
    }
    return reached(entry, uses)


def _imports(other: Path, path: Path, code: str) -> bool:
    """Whether `code` names the class of `other`, though a nearer file may declare one too."""
    named = re.search(
        rf"\bimport\s+[\w.]*\b{re.escape(other.parent.name)}\.{re.escape(other.stem)}\s*;", code
    )
    return bool(named) and other.parent != path.parent


def _top_level(code: str) -> str:
    """`code`, blank wherever it is between braces."""
    depth, pieces = 0, []
    for piece in re.split(r"([{}])", code):
        depth += {"{": 1, "}": -1}.get(piece, 0)
        pieces.append(" " * len(piece) if depth > 0 else piece)
    return "".join(pieces)


def _types_around_main(code: str) -> list[str]:
    """Outermost first, of the main that lies in the fewest."""
    around: list[str] = []
    declared, found = "", []
    for token in re.finditer(rf"{_TYPE}|[{{}}]|{MAIN.pattern}", code):
        if token[1]:
            declared = token[1]
        elif token[0] == "{":
            around, declared = [*around, declared], ""
        elif token[0] == "}":
            around = around[:-1]
        else:
            found.append(around)
    return min(found, key=len, default=[])
