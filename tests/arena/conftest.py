import os
import shlex
import sys
from pathlib import Path

import psutil
import pytest

from fastsearch.arena.idle import IDLE_PROGRAMS


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    """A contained program can write only in the folder that it runs in."""
    monkeypatch.chdir(tmp_path)
    yield
    IDLE_PROGRAMS.close()


@pytest.fixture(scope="session")
def running():
    """The processes with `text` in their command. A contained one cannot tell its own id."""

    def find(text):
        processes = psutil.process_iter(["cmdline"])
        return [each for each in processes if str(text) in " ".join(each.info["cmdline"] or ())]

    return find


@pytest.fixture(scope="session")
def mock():
    """The command that runs a mock program."""
    if os.name != "posix":
        pytest.skip("outside programs need a pseudo-terminal")

    def command(name, *args):
        script = Path(__file__).parent / "mocks" / f"{name}.py"
        return shlex.join([sys.executable, "-I", "-S", str(script), *map(str, args)])

    return command


@pytest.fixture(scope="session")
def gone():
    def check(pids):
        for pid in pids:
            try:
                if psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
                    return False
            except psutil.NoSuchProcess:
                continue
        return True

    return check
