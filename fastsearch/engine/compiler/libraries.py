"""A bundle's machine code: a shared library for each processor, variant and unit."""

import sys
from ctypes import CDLL, c_void_p, cast
from functools import cache
from pathlib import Path

from ...core.errors import FastsearchError
from .unit import AddressOf, Unit

FOLDER = Path(__file__).with_name("libraries")  # only a bundle has it
NO_VARIANT = "any"


@cache
def are_bundled() -> bool:
    return FOLDER.is_dir()


def library_file(folder: Path, cpu: str, variant: str, unit: type[Unit]) -> Path:
    suffix = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
    return folder / cpu / f"{unit.__name__}-{variant}.{suffix}"


def open_unit(unit: type[Unit], variant: str, cpu: str) -> AddressOf:
    file = library_file(FOLDER, cpu, variant, unit)
    if not file.exists():
        raise FastsearchError(
            f"this bundle has no {file.name}: copy the whole folder again, or, if it was made "
            "with --main-game, make one without"
        )
    try:
        library = CDLL(str(file))
    except OSError as error:
        raise FastsearchError(f"loading the compiled search failed: {error}") from None
    return lambda symbol: cast(library[symbol], c_void_p).value or 0
