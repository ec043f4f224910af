"""The code for other machines, as far as this one can tell: what it calls, and how it is linked."""

import json
import os
import sys

import lief
import pytest

from fastsearch import FOUR, THREE, FastsearchError
from fastsearch.engine.compiler import machine
from fastsearch.engine.compiler.builders import Order, compile_units
from fastsearch.engine.compiler.machine import CPU_VARIABLE, Target
from fastsearch.engine.kernel import loader
from fastsearch.engine.kernel.abi.units import BoardKernel, SearchKernel
from tests.released.test_node_counts import SIGNATURE, SOLVES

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
MAIN_GAME = [Order(unit, target) for target in PLATFORMS for unit in loader.engine_units(FOUR)]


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


@pytest.mark.parametrize(
    ("variant", "orders"), [("4", MAIN_GAME), ("3d", [Order(SearchKernel, MAC)])], ids=["4", "3d"]
)
def test_the_code_calls_nothing_outside_and_can_lie_anywhere(variant, orders):
    variant = loader.variant_of(FOUR)._replace(name=variant)
    for (unit, target), compiled in zip(orders, compile_units(orders, variant), strict=True):
        kind, outside, relocations = inspect(compiled.code)
        expected, allowed = PLATFORMS[target]
        assert (kind, outside) == (expected, []), (unit, target)
        assert relocations and relocations <= set(allowed.split()), (unit, target)


def test_the_baseline_processor_searches_the_same_nodes(run_cli):
    """On x86-64 that is SSE2: no AVX2, and no instruction to count or to transpose bits."""

    def run(*command):
        done = run_cli(*command, "--json", env=os.environ | {CPU_VARIABLE: "generic"})
        return json.loads(done.stdout)

    for moves, weak, _, nodes in SOLVES:
        options = ["--threads", 1, "--no-book", "--time", 100, *["--weak"] * weak]
        assert run("solve", moves, *options)["nodes"] == nodes
    assert run("bench", "--depth", 10)["signature"] == SIGNATURE
    diagonal = "solve", "-", "--rules", "7x6:5d", "--threads", 1, "--time", 100
    assert run(*diagonal)["nodes"] == json.loads(run_cli(*diagonal, "--json").stdout)["nodes"] > 0


@pytest.fixture
def nothing_loaded(monkeypatch):
    monkeypatch.setattr("fastsearch.engine.compiler.loader._loaded", {})


def test_an_abort_in_llvm_is_a_message(nothing_loaded, monkeypatch, tmp_path):
    """The stand-in for LLVM's loader aborts as it does on a branch out of range."""
    (tmp_path / "sitecustomize.py").write_text(
        "import os, llvmlite.binding\n"
        "llvmlite.binding.ExecutionEngine.finalize_object = lambda _: (\n"
        "    os.write(2, b'LLVM ERROR: out of range'), os._exit(134))\n"
    )
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setenv("FASTSEARCH_CACHE", str(tmp_path / "cache"))
    triple = machine.this_machine().triple
    with pytest.raises(FastsearchError, match=f"{triple}.*out of range.*{CPU_VARIABLE}=generic"):
        loader.load_unit(BoardKernel, THREE)
    assert not (tmp_path / "cache").exists()


def test_a_ban_on_generated_code_is_a_message(nothing_loaded, monkeypatch):
    def refuse():
        raise OSError(13, "cannot allocate executable memory.")

    monkeypatch.setattr(machine.binding, "check_jit_execution", refuse)
    with pytest.raises(FastsearchError, match=r"loading .* executable memory\. Try"):
        loader.load_unit(BoardKernel, FOUR)
