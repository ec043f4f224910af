import threading

import pytest

from fastsearch import Engine, FastsearchError, Limits
from fastsearch_cli.main import run


@pytest.fixture
def no_threads(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)


def test_an_engine_goes_on_once_threads_can_be_had_again(no_threads, monkeypatch):
    engine = Engine(hash_mb=1, book=False)
    with pytest.raises(FastsearchError, match="refused to start another thread"):
        engine.solve("c4 e5", Limits(nodes=10**8))
    monkeypatch.undo()
    assert not engine.solve("c4 e5", Limits(nodes=2 * 10**6)).value.proven


@pytest.mark.parametrize(
    "command", ["solve e5 --threads 32", "ugi --threads 32", "match random random --concurrency 2"]
)
def test_a_refused_thread_is_one_line(no_threads, capsys, command):
    assert run(command.split()) == 2
    assert "refused" in capsys.readouterr().err.splitlines()[-1]
