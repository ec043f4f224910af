"""Which units a game's rules need, and which build of them."""

import os
from collections.abc import Iterable
from pathlib import Path

from ...core.rules import Rules
from ..compiler.loader import U, load, loaded
from ..compiler.unit import CHECKED_VARIABLE, Unit, Variant
from .abi.draw_units import DrawKernel
from .abi.units import BoardKernel, SearchKernel, TreeKernel

Units = Iterable[type[Unit]]
_KERNELS = Path(__file__).parent


def has_network(rules: Rules) -> bool:
    return rules.k == 4 and not rules.diagonals


def engine_units(rules: Rules) -> list[type[Unit]]:
    units: list[type[Unit]] = [BoardKernel, SearchKernel, DrawKernel]
    if has_network(rules):
        units.append(TreeKernel)
    return units


def load_kernel(rules: Rules) -> BoardKernel:
    """Load all that the engine needs under these rules."""
    load_units(engine_units(rules), rules)
    return load_unit(BoardKernel, rules)


def load_unit(unit: type[U], rules: Rules) -> U:
    return loaded(unit, variant_of(rules))


def load_units(units: Units, rules: Rules) -> None:
    load(units, variant_of(rules))


def variant_of(rules: Rules) -> Variant:
    name = f"{rules.k}{'d' if rules.diagonals else ''}"
    return Variant(_KERNELS, name, os.environ.get(CHECKED_VARIABLE) == "1")
