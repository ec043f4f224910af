"""Whatever happens to the cache costs at most a recompile."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastsearch
from fastsearch import Rules
from fastsearch.engine.compiler import cache
from fastsearch.engine.kernel import loader
from fastsearch.engine.kernel.abi.units import BoardKernel

RULES = "4x4:3"
LOAD = f"""
import sys
from fastsearch import Rules
from fastsearch.kernel.abi.units import BoardKernel  # the quickest to compile
from fastsearch.kernel.loader import load_unit, variant_of
from fastsearch.compiler.cache import read_cached
rules = Rules.parse("{RULES}")
print(bool(read_cached(BoardKernel, variant_of(rules))), end=" ")
print(load_unit(BoardKernel, rules).find_wins(0b11, 0))
assert "numba" not in sys.modules
"""
COLD, WARM = "False 4\n", "True 4\n"


def start(cache, **environment):
    environment = {**os.environ, "FASTSEARCH_CACHE": str(cache), **environment}
    command = [sys.executable, "-P", "-c", LOAD]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def finish(process):
    output, _ = process.communicate(timeout=300)
    assert process.returncode == 0
    return output


@pytest.fixture
def warm_cache(tmp_path):
    loader.load_unit(BoardKernel, Rules.parse(RULES))
    for file in cache.cache_folder().glob("kernel-3-BoardKernel-*"):
        shutil.copy(file, tmp_path)
    return tmp_path


def test_two_first_runs_at_once_leave_a_cache_for_the_next(tmp_path):
    first, second = start(tmp_path), start(tmp_path, NUMBA_DISABLE_JIT="1")
    assert (finish(first), finish(second)) == (COLD, COLD)
    assert finish(start(tmp_path)) == WARM
    assert len(list(tmp_path.iterdir())) == 1


def test_a_damaged_file_is_replaced(warm_cache):
    for file in warm_cache.iterdir():
        code = bytearray(file.read_bytes())
        code[len(code) // 2] ^= 1
        file.write_bytes(code)
    assert finish(start(warm_cache)) == COLD
    assert finish(start(warm_cache)) == WARM


def test_a_folder_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert finish(start(tmp_path / "file" / "cache")) == COLD


def test_an_edited_kernel_is_compiled_again(warm_cache, tmp_path_factory):
    copy = tmp_path_factory.mktemp("edited")
    shutil.copytree(Path(fastsearch.__file__).parent, copy / "fastsearch")
    path = os.pathsep.join([str(copy), *sys.path])
    assert finish(start(warm_cache, PYTHONPATH=path)) == WARM
    with (copy / "fastsearch" / "engine" / "kernel" / "llvm" / "lanes.py").open("a") as source:
        source.write("# edited\n")
    assert finish(start(warm_cache, PYTHONPATH=path)) == COLD


def test_another_numba_compiles_again(monkeypatch, tmp_path):
    rules = Rules.parse(RULES)
    loader.load_unit(BoardKernel, rules)
    assert cache.read_cached(BoardKernel, loader.variant_of(rules))
    (tmp_path / "_version.py").write_text("version = '0.68.99'")
    monkeypatch.setattr(cache, "_folder_of", lambda _: tmp_path)
    monkeypatch.setattr(cache, "_fingerprint", cache._fingerprint.__wrapped__)
    assert not cache.read_cached(BoardKernel, loader.variant_of(rules))


def test_a_classic_player_compiles_only_what_it_needs_and_never_imports_numba(tmp_path):
    code = "import sys; from fastsearch.players.classic import *; from fastsearch import THREE; "
    code += "Master().choose(Position(THREE), Limits()); assert 'numba' not in sys.modules"
    environment = os.environ | {"FASTSEARCH_CACHE": "", "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    assert [file.name.split("-")[2] for file in tmp_path.glob("fastsearch/*")] == ["BoardKernel"]
