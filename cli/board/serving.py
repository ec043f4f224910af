"""Putting the board on a port of this computer, with the players that the command line seats."""

import logging
import os
import socket
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from werkzeug.serving import BaseWSGIServer, make_server

from fastsearch import Engine, Limits, Position, Rules
from fastsearch.core.errors import FastsearchError
from fastsearch.game.kept import games_folder
from fastsearch.game.turn import Turn, think

from ..arguments import notify
from .access import Access
from .actions import StudyActions
from .playing import GameActions, PuzzleActions
from .searches import Searches
from .server import create_app
from .studies import Studies
from .study import Json

USUAL_PORT = 8484  # the same in every run where it is free, so that a copied link stays good


@contextmanager
def board_server(
    start_engine: Callable[[], Engine],
    port: int | None,
    start: Json,
    rules: Rules,
    opponents: Sequence[str] = (),
    file: bytes = b"",
) -> Iterator[tuple[BaseWSGIServer, Access]]:
    """A server that listens already, and answers once its `serve_forever` is called."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # no line for each request
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(port))
        port = listener.getsockname()[1]
        outside = {text: stack.enter_context(_seated(text, rules)) for text in opponents}
        searches = Searches(start_engine)
        stack.callback(searches.stop_all)
        lasting = _private_folder()
        folder = lasting or Path(stack.enter_context(TemporaryDirectory()))
        studies, access = Studies(folder, keeps_games=bool(lasting)), Access.kept_in(folder)
        handlers = (
            StudyActions(searches, studies, start),
            GameActions(searches, studies, outside),
            PuzzleActions(searches, studies),
        )
        app = create_app(handlers, access, file)
        with make_server("127.0.0.1", port, app, threaded=True, fd=listener.fileno()) as server:
            yield server, access


def _private_folder() -> Path | None:
    """For the studies and the key, beside the kept games; None if nothing is kept."""
    if (games := games_folder()) is None:
        return None
    try:
        games.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder := games / ".board").mkdir(mode=0o700, exist_ok=True)
        folder.chmod(0o700)  # which fails if it is another account's
    except OSError as error:
        notify(f"games are not kept in {games}: {error.strerror}")
        return None
    return folder


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = os.strerror(error.errno or 0).lower()
        raise FastsearchError(f"cannot use port {port}: {cause}; choose another --port") from None


@contextmanager
def _seated(text: str, rules: Rules) -> Iterator[Callable[[Position, Limits], Turn]]:
    """An outside player, which thinks about one position at a time."""
    from fastsearch.arena import open_player

    with open_player(text, rules) as player, ThreadPoolExecutor(1) as thread:

        def move(position: Position, limits: Limits) -> Turn:
            if position.rules != rules:
                raise FastsearchError(f"{text} was seated for the rules {rules}")
            return thread.submit(think, player, position, limits).result()

        yield move
