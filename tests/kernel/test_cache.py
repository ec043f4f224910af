"""Whatever happens to the cache costs at most a recompile, and a failure to load is a message."""

import os
import shutil
import subprocess
import sys

import pytest

from fastsearch import THREE, FastsearchError
from fastsearch.engine.compiler import builders, cache, loader, machine
from fastsearch.engine.compiler.unit import CPU_VARIABLE
from fastsearch.engine.kernel.abi.units import BoardKernel  # the quickest to compile
from fastsearch.engine.kernel.loader import variant_of

FIRST_RUN = """
import sys
from fastsearch import THREE, Limits, Position
from fastsearch.players.classic import Master
Master().choose(Position(THREE), Limits())
assert "numba" not in sys.modules
"""


def test_two_first_runs_at_once_compile_only_what_they_need_and_never_import_numba(tmp_path):
    command = [sys.executable, "-P", "-c", FIRST_RUN]
    environment = os.environ | {"FASTSEARCH_CACHE": "", "XDG_CACHE_HOME": str(tmp_path)}
    with (
        subprocess.Popen(command, env=environment) as first,
        subprocess.Popen(command, env=environment | {"NUMBA_DISABLE_JIT": "1"}) as second,
    ):
        assert (first.wait(), second.wait()) == (0, 0)
    assert [file.name.split("-")[2] for file in tmp_path.glob("fastsearch/*/*")] == ["BoardKernel"]


@pytest.fixture
def starts_cold(monkeypatch, tmp_path):
    """Loads a unit as a new process would, and says whether it had to be compiled."""
    usual, orders = variant_of(THREE), []
    loader.load([BoardKernel], usual)
    compiled = cache.read_cached(BoardKernel, usual)
    monkeypatch.setenv("FASTSEARCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_fingerprint", cache._fingerprint.__wrapped__)
    monkeypatch.setattr(builders, "compile_units", lambda *job: orders.append(job) or [compiled])

    def start(variant=usual):
        orders.clear()
        monkeypatch.setattr(loader, "_loaded", {})
        assert loader.loaded(BoardKernel, variant).find_wins(0b11, 0) == 0b100
        return bool(orders)

    assert (start(), start()) == (True, False)
    return start


def test_a_damaged_file_is_replaced(starts_cold):
    (file,) = cache.kernel_folder().iterdir()
    code = bytearray(file.read_bytes())
    code[len(code) // 2] ^= 1
    file.write_bytes(code)
    assert (starts_cold(), starts_cold()) == (True, False)


def test_a_folder_that_cannot_be_written_is_done_without(starts_cold, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FASTSEARCH_CACHE", str(tmp_path / "file" / "cache"))
    assert (starts_cold(), starts_cold()) == (True, True)


def test_an_edited_kernel_is_compiled_again(starts_cold, tmp_path):
    variant = variant_of(THREE)
    copy = variant._replace(
        folder=shutil.copytree(variant.folder, tmp_path / "fastsearch/engine/kernel")
    )
    starts_cold(copy)
    assert not starts_cold(copy)
    with (copy.folder / "llvm" / "lanes.py").open("a") as source:
        source.write("# edited\n")
    assert starts_cold(copy)


def test_another_numba_compiles_again(starts_cold, monkeypatch, tmp_path):
    (tmp_path / "_version.py").write_text("version = '0.68.99'")
    monkeypatch.setattr(cache, "_folder_of", lambda _: tmp_path)
    assert starts_cold()


@pytest.fixture
def nothing_loaded(monkeypatch):
    monkeypatch.setattr(loader, "_loaded", {})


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
        loader.load([BoardKernel], variant_of(THREE))
    assert not (tmp_path / "cache").exists()


def test_a_ban_on_generated_code_is_a_message(nothing_loaded, monkeypatch):
    def refuse():
        raise OSError(13, "cannot allocate executable memory.")

    monkeypatch.setattr(machine.binding, "check_jit_execution", refuse)
    with pytest.raises(FastsearchError, match=r"loading .* executable memory\. Try"):
        loader.load([BoardKernel], variant_of(THREE))
