"""The code for other machines, as far as this one can tell: what it calls, and how it is linked.

It compiles the engine for each, so a plain `pytest` leaves it out. It needs the extra `bundle`.
"""

import json
import os
import subprocess
import sys

import lief
import pytest

from fastsearch import FOUR
from fastsearch.engine.compiler.builders import Order, compile_units
from fastsearch.engine.compiler.linking import library_target, link_library
from fastsearch.engine.compiler.machine import Target
from fastsearch.engine.compiler.unit import CPU_VARIABLE, symbol_of
from fastsearch.engine.kernel.loader import engine_units, variant_of

pytestmark = pytest.mark.timeout(1200)
MAC = Target("arm64-apple-darwin23.0.0", "apple-m1")
# Each with its format, and the relocations that LLVM's loader resolves wherever it puts the code.
PLATFORMS = {
    MAC: ("MACHO", "BRANCH26 GOT_LOAD_PAGE21 GOT_LOAD_PAGEOFF12 SUBTRACTOR UNSIGNED"),
    Target("aarch64-unknown-linux-gnu"): (
        "ELF",
        "AARCH64_CALL26 AARCH64_JUMP26 AARCH64_PREL64 AARCH64_ABS64 AARCH64_MOVW_UABS_G3 "
        "AARCH64_MOVW_UABS_G2_NC AARCH64_MOVW_UABS_G1_NC AARCH64_MOVW_UABS_G0_NC",
    ),
    # These reach 2 GB, which is enough: on Arm, llvmlite keeps an object's sections together.
    Target("aarch64-pc-windows-msvc"): (
        "ELF",
        "AARCH64_CALL26 AARCH64_JUMP26 AARCH64_PREL32 AARCH64_ADR_PREL_PG_HI21 "
        "AARCH64_ADR_GOT_PAGE AARCH64_LD64_GOT_LO12_NC AARCH64_ADD_ABS_LO12_NC "
        "AARCH64_LDST32_ABS_LO12_NC AARCH64_LDST64_ABS_LO12_NC AARCH64_LDST128_ABS_LO12_NC",
    ),
    Target("x86_64-pc-windows-msvc", "skylake"): ("ELF", "X86_64_64 X86_64_PC64"),
    Target("x86_64-unknown-linux-gnu"): ("ELF", "X86_64_PC32 X86_64_PLT32 X86_64_64"),
}
# A bundle's, each with the libraries that it may need. Every library on a Mac must name that one.
LIBRARIES = {
    library_target(MAC.triple, "generic"): ["/usr/lib/libSystem.B.dylib"],
    library_target("x86_64-pc-windows-msvc", "x86-64-v3"): [],
}


@pytest.fixture(scope="module")
def built():
    """All at once, since a kernel is lowered only once for all targets."""
    orders = [Order(unit, each) for unit in engine_units(FOUR) for each in PLATFORMS | LIBRARIES]
    return dict(zip(orders, compile_units(orders, variant_of(FOUR)), strict=True))


def inspect(code):
    """The format, the outside symbols and the kinds of relocation."""
    binary = lief.parse(code)
    if binary.format == lief.Binary.FORMATS.MACHO:
        outside = [symbol.name for symbol in binary.symbols if not symbol.numberof_sections]
        relocations = [each for section in binary.sections for each in section.relocations]
    else:
        outside = [symbol.name for symbol in binary.symbols if symbol.name and not symbol.shndx]
        relocations = binary.relocations
    return binary.format.name, outside, {each.type.name for each in relocations}


@pytest.mark.parametrize("target", PLATFORMS, ids=lambda target: target.triple)
def test_the_code_calls_nothing_outside_and_can_lie_anywhere(built, target):
    expected, allowed = PLATFORMS[target]
    for unit in engine_units(FOUR):
        kind, outside, relocations = inspect(built[unit, target].code)
        assert (kind, outside) == (expected, []), unit
        assert relocations and relocations <= set(allowed.split()), unit


@pytest.mark.parametrize("target", LIBRARIES, ids=lambda target: target.triple)
def test_a_bundles_libraries_link_and_export_their_kernels(built, target, tmp_path):
    for unit in engine_units(FOUR):
        link_library(built[unit, target].code, target, file := tmp_path / "kernels.dll")
        library = lief.parse(file)
        exported = {function.name.lstrip("_") for function in library.exported_functions}
        assert exported >= set(map(symbol_of, built[unit, target].signatures))
        needed = [getattr(each, "name", each) for each in library.libraries]
        assert [name for name in needed if file.name not in name] == LIBRARIES[target]
        assert library.format != lief.Binary.FORMATS.MACHO or library.has_code_signature


def test_the_baseline_processor_searches_the_same_nodes_with_diagonals():
    """.ci/test_bundle.py tries the main game. On x86-64 the baseline is SSE2."""

    def nodes(cpu):
        words = "solve", "-", "--rules", "7x6:5d", "--threads", "1", "--time", "100", "--json"
        command = [sys.executable, "-m", "fastsearch_cli", *words]
        printed = subprocess.check_output(command, env=os.environ | {CPU_VARIABLE: cpu})
        return json.loads(printed)["nodes"]

    assert nodes("generic") == nodes("") > 0
