import io
import os
import signal
import subprocess
import sys
import time

import pytest
from hypothesis import settings

pytest_plugins = ["tests.browsers"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A background job starts with Ctrl-C ignored, and every child would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_setupnodes():
    """Compile the main game once, or every worker of `pytest -n` would."""
    from fastsearch import FOUR
    from fastsearch.engine.kernel.loader import load_kernel

    load_kernel(FOUR)


def pytest_runtest_setup(item):
    if os.name != "posix" and item.get_closest_marker("posix"):
        pytest.skip("needs a POSIX system")


@pytest.fixture(scope="session")
def engine():
    from fastsearch.engine.engine import Engine

    return Engine(hash_mb=32, seed=1, book=False)


@pytest.fixture(scope="session")
def run_cli():
    def run(*args, input="", timeout=120, **options):
        command = [sys.executable, "-m", "fastsearch_cli", *map(str, args)]
        return subprocess.run(
            command, input=input, capture_output=True, text=True, timeout=timeout, **options
        )

    return run


@pytest.fixture
def call_cli(capsys, monkeypatch):
    """Like `run_cli`, but in this process, which is far quicker. `--file -` needs a real pipe."""
    from fastsearch_cli.main import run

    def call(*args, input=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input.encode()), "utf-8"))
        code = run([*map(str, args)])
        return subprocess.CompletedProcess(args, code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait
