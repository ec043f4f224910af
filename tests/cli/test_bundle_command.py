"""The parts of `bundle` that are quick to test. .ci/test_bundle.py makes and runs a real one."""

import shutil

import pytest

from fastsearch import FOUR, THREE, FastsearchError
from fastsearch.engine.compiler import x86
from fastsearch.engine.kernel.abi.units import TreeKernel
from fastsearch.engine.kernel.loader import engine_units
from fastsearch.engine.prebuilt import units_for
from fastsearch_cli.bundle import destination, packing
from fastsearch_cli.bundle.packing import FILES, PROGRAM
from fastsearch_cli.main import run


def files_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


def fake_bundle(folder, version):
    (folder / FILES / "fastsearch").mkdir(parents=True)
    (folder / FILES / "fastsearch" / version).write_text(version)
    (folder / PROGRAM).write_text(version)
    return folder


def test_an_earlier_bundle_is_replaced_and_other_files_stay(tmp_path):
    out, new = fake_bundle(tmp_path / "stick", "old"), fake_bundle(tmp_path / "new", "new")
    (out / "essay.txt").write_text("mine")
    destination.deliver(new, out)
    assert files_in(out) == files_in(new) | {"essay.txt": "mine"}


def test_a_full_stick_keeps_the_earlier_bundle(tmp_path, monkeypatch):
    def no_space(*_):
        raise OSError(28, "No space left on device")

    out, new = fake_bundle(tmp_path / "stick", "old"), fake_bundle(tmp_path / "new", "new")
    before = files_in(out)
    monkeypatch.setattr(shutil, "copyfile", no_space)
    with pytest.raises(OSError, match="No space"):
        destination.deliver(new, out)
    assert files_in(out) == before and len(list(out.iterdir())) == 2


@pytest.mark.parametrize("mine", [PROGRAM, f"{PROGRAM}/__init__.py", f"{FILES}/notes.txt"])
def test_nothing_else_is_replaced(tmp_path, mine):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("mine")
    with pytest.raises(FastsearchError, match="is not part of a bundle"):
        destination.check_destination(tmp_path)


def test_a_file_and_a_missing_extra_are_named_at_once(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(packing, "find_spec", lambda _: None)
    (tmp_path / "file").touch()
    for out, cause in ("file/stick", "is a file, not a folder"), ("stick", ".[bundle]"):
        assert run(["bundle", "--out", str(tmp_path / out)]) == 2
        assert cause in capsys.readouterr().err
    assert not (tmp_path / "stick").exists()


def test_the_units_are_found_without_a_list():
    assert set(units_for(FOUR)) >= set(engine_units(FOUR))
    assert set(units_for(THREE)) >= set(engine_units(THREE))
    assert TreeKernel not in units_for(THREE)


class Processor:
    """It has every feature that its last leaf reaches, but for the bits `without` in ECX of 1."""

    def __init__(self, last_leaf=13, without=0, saved=0b111):
        self.last_leaf, self.without, self.saved = last_leaf, without, saved

    def cpuid(self, leaf, register):
        if leaf == 0:
            return self.last_leaf
        return 0xFFFF_FFFF & ~(self.without if (leaf, register) == (1, 2) else 0)

    def saved_registers(self):
        assert not self.without >> 27 & 1, "an illegal instruction"
        return self.saved


@pytest.mark.parametrize(
    ("processor", "level"),
    [
        (Processor(), "x86-64-v3"),
        (Processor(saved=0b11), "x86-64-v2"),  # the system has turned AVX off
        (Processor(without=1 << 27), "x86-64-v2"),
        (Processor(last_leaf=5), "x86-64-v2"),
        (Processor(without=1 << 23), None),  # no POPCNT
    ],
)
def test_a_processor_gets_only_code_that_it_can_run(processor, level):
    assert x86.level(processor) == level
