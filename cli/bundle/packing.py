"""Packs Python and our two packages with PyInstaller, and tries the result."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import fastsearch
from fastsearch.core.errors import FastsearchError

PROGRAM = "fastsearch.exe" if sys.platform == "win32" else "fastsearch"
FILES = "fastsearch-files"  # the folder beside the program
_PACKAGES = {
    "fastsearch": Path(fastsearch.__file__).parent,
    "fastsearch_cli": Path(__file__).parents[1],
}
# PyInstaller follows every import that could happen, even a library's optional ones, so it is
# shown only these libraries and what they require. The bundle's commands need no others.
_LIBRARIES = "typer", "rich", "platformdirs", "filelock", "msgspec", "psutil"
_UNUSED = "pygments", "markdown_it", "ssl", "_hashlib", "sqlite3", "tkinter"  # and large


def require_tools() -> None:
    if not (find_spec("PyInstaller") and find_spec("ziglang")):
        raise FastsearchError('bundle needs its extra: in the clone, run pip install ".[bundle]"')
    if sys.platform == "linux" and not (shutil.which("objdump") and shutil.which("strip")):
        raise FastsearchError("bundle needs objdump and strip: install the package binutils")


def pack(scratch: Path, commands: Iterable[str]) -> Path:
    """A new folder in `scratch` with the program and its data, but no kernels yet."""
    # PyInstaller cannot follow an editable install, so it gets plain copies.
    sources = scratch / "sources"
    for name, package in _PACKAGES.items():
        shutil.copytree(package, sources / name, ignore=shutil.ignore_patterns("__pycache__"))
    (sources / "start.py").write_text("import fastsearch_cli.__main__\n")
    command = [
        *(sys.executable, "-P", "-m", "PyInstaller", str(sources / "start.py")),
        *("--name", "fastsearch", "--contents-directory", FILES, "--paths", str(sources)),
        *("--noupx", "--log-level", "ERROR"),
        *(f"--hidden-import=fastsearch_cli.commands.{name}" for name in commands),
        *(f"--exclude-module={name}" for name in (*_other_libraries(), *_UNUSED)),
    ]
    if sys.platform == "linux":  # a libpython that was built here is mostly debugging symbols
        command.append("--strip")
    _run("PyInstaller", command, scratch, {"PYINSTALLER_CONFIG_DIR": str(scratch / "settings")})
    folder = scratch / "dist" / "fastsearch"
    for name in _PACKAGES:
        only_data = shutil.ignore_patterns("*.py")
        shutil.copytree(sources / name, folder / FILES / name, ignore=only_data, dirs_exist_ok=True)
    return folder


def _other_libraries() -> list[str]:
    """The installed modules that belong to none of `_LIBRARIES`."""
    from packaging.requirements import Requirement  # it comes with PyInstaller
    from packaging.utils import canonicalize_name

    needed = list(map(canonicalize_name, _LIBRARIES))
    for library in needed:  # it grows
        for required in map(Requirement, metadata.requires(library) or ()):
            applies = not required.marker or required.marker.evaluate({"extra": ""})
            if applies and canonicalize_name(required.name) not in needed:
                needed.append(canonicalize_name(required.name))
    return [
        module
        for module, libraries in metadata.packages_distributions().items()
        if module not in (*_PACKAGES, *sys.stdlib_module_names)
        and set(needed).isdisjoint(map(canonicalize_name, libraries))
    ]


def try_out(folder: Path) -> None:
    """A fault should show now, and not in the lab."""
    program = str(folder / PROGRAM)
    _run("the new bundle", [program, "--time", "0.1", "--first", "computer"], folder)
    _run("the new bundle", [program, "--help"], folder)


def _run(
    name: str, command: list[str], folder: Path, variables: dict[str, str] | None = None
) -> None:
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | (variables or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        cause = " ".join(done.stderr.strip().splitlines()[-2:])
        raise FastsearchError(f"{name} failed: {cause or f'exit code {done.returncode}'}")
