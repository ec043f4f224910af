"""Finding a Python program's script, and the way to start it."""

import ast
import re
import sys
import warnings
from pathlib import Path

from ...core.errors import FastsearchError
from .compiler import argument, relative
from .tree import READS, Language, SourceTree, reached


def scripts(code: dict[Path, str]) -> list[Path]:
    """The files that do something when run. One that another of them imports is its helper."""
    found = [path for path in code if path.name != "setup.py" and _acts(path, code[path])]
    uses = _uses(code)
    reach = {path: reached(path, uses) for path in found}
    tops = [p for p in found if not any(p in reach[q] and q not in reach[p] for q in found)]
    return [p for p in tops if any(READS.search(code[q]) for q in reach[p])] or tops


def command(tree: SourceTree, entry: Path, start: Path) -> list[str]:
    """Check the syntax of the files that it uses. A module of a package is run with -m."""
    code = tree.code(Language.PYTHON)
    modules = {path: _parsed(path, code[path]) for path in reached(entry, _uses(code))}
    homes = _import_homes(modules, entry, set(code))
    if package := _package(modules[entry], entry, set(code)):
        homes.add(package.parent)
    outer = min(homes, key=lambda home: len(home.parts), default=entry.parent)
    parts = entry.relative_to(outer).with_suffix("").parts
    as_module = outer != entry.parent and not any("." in part or part[0] == "-" for part in parts)
    if as_module:
        words = [sys.executable, "-m", ".".join(parts).removesuffix(".__main__")]
    else:
        words = [sys.executable, argument(entry, start)]
    if missing := homes - {start if as_module else entry.parent}:
        search_path = ":".join(relative(home, start) for home in sorted(missing))
        return ["env", f"PYTHONPATH={search_path}", *words]
    return words


def _package(module: ast.Module, entry: Path, files: set[Path]) -> Path | None:
    """The outermost package around `entry`, if it imports relative to that."""
    levels = [node.level for node in ast.walk(module) if isinstance(node, ast.ImportFrom)]
    if not 0 < (level := max(levels, default=0)) < len(entry.parents):
        return None
    package = entry.parents[level - 1]
    while package.parent / "__init__.py" in files and package.parent != Path():
        package = package.parent
    return package


def _import_homes(modules: dict[Path, ast.Module], entry: Path, files: set[Path]) -> set[Path]:
    """The folders around `entry` in which its absolute imports are found, as in an IDE."""
    names = set()
    for node in (node for module in modules.values() for node in ast.walk(module)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    importable = {path.with_suffix("") for path in files}
    importable |= {folder for path in files for folder in path.parents}
    homes = set()
    for name in names:
        if name.partition(".")[0] not in sys.stdlib_module_names:
            found = (home for home in entry.parents if home / name.replace(".", "/") in importable)
            homes.update(list(found)[:1])
    return homes


def _parsed(path: Path, code: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code, str(path))
    except SyntaxError as error:
        raise FastsearchError(
            f"python failed: {path}:{error.lineno}: SyntaxError: {error.msg}"
        ) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise FastsearchError(f"python failed: {path}: {error!r}") from None


def _uses(code: dict[Path, str]) -> dict[Path, set[Path]]:
    uses = {}
    for path, text in code.items():
        lines = re.findall(r"^[ \t]*(?:from|import)\s.*", text, re.MULTILINE)
        words = set(re.findall(r"\w+", " ".join(lines)))
        uses[path] = {other for other in code if _module_name(other) in words and other != path}
    return uses


def _module_name(path: Path) -> str:
    return path.parent.name if path.stem == "__init__" else path.stem


def _acts(path: Path, code: str) -> bool:
    try:
        body = _parsed(path, code).body
    except FastsearchError:
        return True  # a file with a syntax error may well be the program
    if body and isinstance(last := body[-1], ast.Assign) and isinstance(last.value, ast.Call):
        return True
    return any(
        isinstance(node, ast.While | ast.For | ast.Try | ast.With)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call))
        or (isinstance(node, ast.If) and "TYPE_CHECKING" not in ast.dump(node.test))
        for node in body
    )
