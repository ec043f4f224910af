"""`fastsearch board`: the analysis board, in a browser."""

import os
from contextlib import suppress
from functools import partial
from typing import Annotated

import typer

from fastsearch.core.errors import FastsearchError
from fastsearch.core.rules import FOUR, Rules
from fastsearch.game.kept import kept_file

from .. import options
from ..arguments import GameArgument, names_a_file, open_game, read_record


def board(
    words: GameArgument = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="By default 8484, or any free one."),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open the browser.")] = False,
    opponent: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER", help="Offer this bot or program too, as for play."),
    ] = None,
    no_book: options.NoBookOption = False,
    rules: options.OptionalRulesOption = None,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
) -> None:
    """Explore, play and review on a board in your browser.

    The page is served to you alone, on this computer, until Ctrl-C.

    \b
    Examples:
      fastsearch board
      fastsearch board e5 d5 e4 e3
      fastsearch board game.txt
      fastsearch board --opponent mybot.py:MyBot
    """
    import threading
    import webbrowser

    from ..board.serving import board_server

    start, rules, file = _start(words or ["-"], rules)
    start_engine = partial(options.engine_settings(threads, hash_mb, no_book).start, rules)
    with board_server(start_engine, port, start, rules, opponent or (), file) as (server, access):
        address = f"http://127.0.0.1:{server.port}/?token="
        print(f"The board is at {address}{access.token}\nPress Ctrl-C to stop it.", flush=True)
        if not no_open:  # some browsers do not return until they are closed
            once = address + access.token_for_once
            threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _start(words: list[str], rules: Rules | None) -> tuple[dict[str, object], Rules, bytes]:
    """What the page opens, its rules, and the bytes of a file from which a game is to be chosen."""
    from ..board.games import MAX_BYTES, open_file, opened
    from ..board.studies import Place
    from ..board.study import Line

    name, data = " ".join(words), b""
    if not names_a_file(name):
        record = read_record(words, rules)
        return opened(record), record.position.rules, data
    if os.path.exists(path := os.path.expanduser(name)):
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise FastsearchError(f"{name} is too large: open one game of it, as {name}:N")
        start = open_file(data, os.path.basename(name), rules)
    else:
        start = opened(open_game(name, rules))
    place = start.setdefault("place", Place(line=Line(str(rules or FOUR))))
    assert isinstance(place, Place)
    if kept := kept_file(name):
        place.study = kept.stem
    return start | {"file": os.path.basename(name)}, Rules.parse(place.line.rules), data
