"""Compiles the kernels ahead of time, for a bundle."""

from collections.abc import Iterator
from importlib import import_module
from itertools import product
from pathlib import Path
from pkgutil import iter_modules

from ..core.rules import FOUR, LINE_LENGTHS, Rules
from .compiler import libraries
from .compiler.linking import build_cpuid, build_libraries
from .compiler.unit import Unit
from .kernel import abi
from .kernel.loader import engine_units, variant_of

# The board's size is no part of the machine code, so these stand for all rules.
ALL_RULES = [Rules(8, 8, k, diagonals) for k, diagonals in product(LINE_LENGTHS, (False, True))]


def build_kernels(package: Path, wanted: list[Rules]) -> Iterator[Rules]:
    """Put the libraries into a copy of the `fastsearch` package. Yields the rules that are done."""
    folder = package / libraries.FOLDER.relative_to(Path(__file__).parents[1])
    build_cpuid(folder)
    for rules in wanted:
        build_libraries(folder, units_for(rules), variant_of(rules))
        yield rules


def units_for(rules: Rules) -> list[type[Unit]]:
    """Every unit in `kernel.abi`, but for those that only the main game's engine can use."""
    for module in iter_modules(abi.__path__):
        import_module(f"{abi.__name__}.{module.name}")
    units = [unit for unit in Unit.__subclasses__() if unit.__module__.startswith(abi.__name__)]
    unfit = set(engine_units(FOUR)) - set(engine_units(rules))
    return [unit for unit in units if unit not in unfit]
