"""Runs `build` in child processes, one for each core."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ...core.errors import FastsearchError
from ...system.cores import usable_cores
from .cache import Compiled
from .machine import Target
from .unit import CHECKED_VARIABLE, CPU_VARIABLE, VARIANT_VARIABLE, Unit, Variant


class Order(NamedTuple):
    unit: type[Unit]
    target: Target


def compile_units(orders: Sequence[Order], variant: Variant) -> list[Compiled]:
    # The user's numba settings could turn the compiler off or make it print.
    environment = {name: text for name, text in os.environ.items() if not name.startswith("NUMBA_")}
    paths = [str(Path(__file__).parents[3]), *map(os.path.abspath, sys.path)]
    environment |= {VARIANT_VARIABLE: variant.name, CHECKED_VARIABLE: str(int(variant.checked))}
    environment["PYTHONPATH"] = os.pathsep.join(paths)
    environment["OPENBLAS_NUM_THREADS"] = "1"  # numpy's idle threads would spin on the other cores
    # On Windows a crashed child may still hold its log, and that error would hide the cause.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as running:
        files = {order: Path(folder, str(number)) for number, order in enumerate(orders)}
        children = []
        for share in _shares(orders):
            jobs = [(order.target, order.unit.sources, str(files[order])) for order in share]
            log = files[share[0]].with_suffix(".log")
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.build", json.dumps(jobs)],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=running.enter_context(log.open("wb")),
                stderr=subprocess.STDOUT,
            )
            running.callback(child.wait)
            running.callback(child.kill)  # first, if we leave early
            children.append((child, log, share[0].target))
        for child, log, target in children:
            if child.wait():
                cause = log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise FastsearchError(
                    f"compiling and loading the search failed on {target.triple} ({target.cpu}): "
                    f"{cause or f'exit code {child.returncode}'}. Try again with {CPU_VARIABLE}="
                    "generic in the environment, or reinstall fastsearch in a new virtual one"
                )
        return [Compiled.from_bytes(files[order].read_bytes()) for order in orders]


def _shares(orders: Sequence[Order]) -> list[list[Order]]:
    """About the same work for each process. It lowers a kernel once for all units and targets."""
    units = sorted(dict.fromkeys(order.unit for order in orders), key=lambda unit: -unit.effort)
    shares: list[list[type[Unit]]] = [[] for _ in range(min(usable_cores(), len(units)))]
    for unit in units:
        min(shares, key=lambda share: sum(each.effort for each in share)).append(unit)
    return [[order for order in orders if order.unit in share] for share in shares]
