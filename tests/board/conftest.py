import threading
from contextlib import contextmanager
from functools import partial

import pytest

from fastsearch import FOUR, THREE, Engine, Position, Record
from fastsearch_cli.board.games import opened
from fastsearch_cli.board.serving import board_server


@pytest.fixture(autouse=True)
def games_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTSEARCH_GAMES", str(tmp_path / "games"))
    return tmp_path / "games"


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """The kernels of the small boards, so that no page has to wait while they are compiled."""
    Engine(THREE, hash_mb=1)


@contextmanager
def serving(port=0, **options):
    """Yields the address that the command would print."""
    start = opened(Record(Position()))
    engine = partial(Engine, hash_mb=4, threads=1)
    with board_server(engine, port, start, FOUR, **options) as (server, access):
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.port}/?token={access.token}"
        finally:
            server.shutdown()
            thread.join()


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture
def address(games_folder):
    with serving() as address:
        yield address
