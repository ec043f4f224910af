"""Imports run one way: each layer imports only from itself and those before it."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# The folders of each package, in the order in which they may import one another. The package's
# own modules come after all its folders.
FOLDERS = {
    "fastsearch": [
        *("core", "system", "records", "proofs", "engine", "programs", "coach", "players"),
        *("game", "arena", "classroom", "research"),
    ],
    "fastsearch.engine": ["compiler", "kernel", "runtime", "search"],
    "fastsearch.engine.kernel": ["abi", "llvm", "board", "shared", "provers", "trees"],
}
COMPILING = ("fastsearch.engine.compiler", "fastsearch.engine.kernel", "fastsearch.proofs")
BEHIND_THE_ENGINE = tuple(f"fastsearch.engine.{name}" for name in ("compiler", "kernel", "runtime"))
MODULES = {
    ".".join((package, *path.relative_to(ROOT / folder).with_suffix("").parts)): path
    for package, folder in {"fastsearch": "fastsearch", "fastsearch_cli": "cli"}.items()
    for path in sorted((ROOT / folder).rglob("*.py"))
}


def is_cli(module):
    return module.startswith("fastsearch_cli")


def rank(module, package):
    folders = FOLDERS[package]
    part = module.removeprefix(package).removeprefix(".").split(".")[0]
    return folders.index(part) if part in folders else len(folders)


def nodes(module):
    return ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8")))


def imports(module):
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for alias in node.names:
                if alias.name != "__version__":
                    yield (
                        f"{source}.{alias.name}" if f"{source}.{alias.name}" in MODULES else source
                    )


@pytest.mark.parametrize("module", MODULES)
def test_imports_run_one_way(module):
    for imported in imports(module):
        package = imported.split(".")[0]
        if package in ("numba", "llvmlite"):
            assert module.startswith(COMPILING), imported
        elif package in ("typer", "rich", "fastsearch_cli"):
            assert is_cli(module), imported
        elif is_cli(module):
            assert not imported.startswith(BEHIND_THE_ENGINE), imported
        else:
            for shared in FOLDERS:
                if module.startswith(f"{shared}.") and f"{imported}.".startswith(f"{shared}."):
                    assert rank(imported, shared) <= rank(module, shared), imported


def test_the_library_neither_prints_nor_asks():
    offenders = [
        f"{module}:{node.lineno}"
        for module in MODULES
        if not is_cli(module)
        if module != "fastsearch.research.environment"  # its render mode `human` is asked to
        for node in nodes(module)
        if isinstance(node, ast.Name) and node.id in ("print", "input")
    ]
    assert not offenders


@pytest.mark.parametrize(
    "code",
    [
        "import fastsearch; fastsearch.Position.parse('e5').legal_moves()",
        "from fastsearch_cli.main import build_app; build_app()",
    ],
)
def test_nothing_heavy_loads_before_it_is_needed(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "resvg_py", "reportlab", "dask"} & set(loaded)
