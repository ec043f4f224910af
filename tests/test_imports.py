"""Imports run one way: each layer imports only from itself and those before it."""

import ast
import subprocess
import sys
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    *("errors", "rules", "move", "drawing", "position", "values", "system", "records", "proofs"),
    *("compiler", "kernel", "runtime", "search", "engine", "certify", "book", "coach", "players"),
    *("game", "arena", "classroom", "research", "__init__", "cli"),
]
KERNEL_LAYERS = ["__init__", "abi", "llvm", "board", "shared", "provers", "trees"]
PROOFS, COMPILER, KERNEL, CLI = map(LAYERS.index, ("proofs", "compiler", "kernel", "cli"))
MODULES = {
    ".".join((package, *path.relative_to(ROOT / folder).with_suffix("").parts)): path
    for package, folder in {"fastsearch": "fastsearch", "fastsearch_cli": "cli"}.items()
    for path in sorted((ROOT / folder).rglob("*.py"))
}


def layer(module):
    package, part, *_ = (*module.split("."), "__init__")
    return CLI if package == "fastsearch_cli" else LAYERS.index(part)


def kernel_layer(module):
    """The modules outside the kernel's folders come last."""
    part = (*module.split("."), "__init__")[2]
    return KERNEL_LAYERS.index(part) if part in KERNEL_LAYERS else len(KERNEL_LAYERS)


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
        if package.startswith("fastsearch"):
            assert layer(imported) <= layer(module), imported
            if layer(module) == CLI:
                assert LAYERS[layer(imported)] not in ("compiler", "kernel", "runtime"), imported
            if layer(imported) == layer(module) == KERNEL:
                assert kernel_layer(imported) <= kernel_layer(module), imported
        elif package in ("numba", "llvmlite"):
            assert layer(module) in (COMPILER, KERNEL, PROOFS), imported
        elif package in ("typer", "rich"):
            assert layer(module) == CLI, imported


def test_no_two_classes_share_a_name():
    classes = (n for module in MODULES for n in nodes(module) if isinstance(n, ast.ClassDef))
    names = Counter(node.name.lstrip("_") for node in classes)
    assert [name for name, uses in names.items() if uses > 1] == []


def test_the_library_neither_prints_nor_asks():
    offenders = [
        f"{module}:{node.lineno}"
        for module in MODULES
        if layer(module) != CLI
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
    assert not {"numba", "matplotlib", "reportlab", "dask"} & set(loaded)
