"""Builds the shared libraries of a bundle. The linker is Zig's, which pip can install anywhere."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ...core.errors import FastsearchError
from . import x86
from .builders import Order, compile_units
from .libraries import NO_VARIANT, library_file
from .machine import Target, this_machine
from .unit import GENERIC, Unit, Variant


def build_libraries(folder: Path, units: Sequence[type[Unit]], variant: Variant) -> None:
    """For every kind of processor in this machine's family, whichever this one is."""
    _build(folder, units, variant._replace(checked=False), [GENERIC, *_levels()])


def build_cpuid(folder: Path) -> None:
    """The library that tells which of the others a processor can run, where there is a choice."""
    if _levels():
        _build(folder, [x86.CpuidKernel], Variant(folder, NO_VARIANT), [GENERIC])


def library_target(triple: str, cpu: str) -> Target:
    """The triple loses this machine's version of the system, so that older ones load the code."""
    family = "x86_64" if triple.startswith("x86") else "aarch64"
    if "windows" in triple:
        return Target(f"{family}-pc-windows-gnu", cpu, library=True)
    if "apple" in triple:
        return Target(f"{family}-apple-macos11.0", cpu, library=True)
    return Target(f"{family}-unknown-linux-none", cpu, library=True)


def link_library(code: bytes, target: Target, file: Path) -> None:
    """The kernels call nothing outside themselves, so the library needs no other."""
    family, _, system = target.triple.split("-", 2)
    with TemporaryDirectory() as scratch:
        Path(scratch, "kernels.o").write_bytes(code)
        command = [
            *(sys.executable, "-m", "ziglang", "build-lib", "kernels.o", "-dynamic", "-fstrip"),
            *("-target", f"{family}-{system.replace('macos', 'macos.')}", "-fno-entry"),
            *("-fno-compiler-rt", "-fno-ubsan-rt", f"-femit-bin={file.name}"),
            *("--cache-dir", "cache", "--global-cache-dir", "cache"),
        ]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise FastsearchError(f"linking {file.name} failed: {done.stderr}")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(Path(scratch, file.name).read_bytes())


def _levels() -> Sequence[str]:
    return x86.LEVELS if this_machine().triple.startswith("x86") else ()


def _build(folder: Path, units: Sequence[type[Unit]], variant: Variant, cpus: list[str]) -> None:
    targets = [library_target(this_machine().triple, cpu) for cpu in cpus]
    orders = [Order(unit, target) for unit in units for target in targets]
    for (unit, target), compiled in zip(orders, compile_units(orders, variant), strict=True):
        link_library(compiled.code, target, library_file(folder, target.cpu, variant.name, unit))
