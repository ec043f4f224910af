"""The folder of past games. Each is saved after every move, and only its owner deletes it."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import FastsearchError
from ..core.position import Side
from ..records.gamefile import format_record, load_game
from ..records.record import HUMAN, Record
from ..system.textfile import write_atomically

if TYPE_CHECKING:
    from ..engine.engine import Engine

_NAMES = f"{'[0-9]' * 8}-{'[0-9]' * 6}-????.txt"
_OPEN = ".open"  # such a file beside a game says that nobody has left that game on purpose
_STRATEGY, _STRATEGY_HEADER = ".strategy", b"fastsearch strategy 1\n"


def games_folder() -> Path | None:
    """None if the user wants no games kept, or has no home, as a lab's guest may not."""
    from platformdirs import user_data_path

    if (chosen := os.environ.get("FASTSEARCH_GAMES")) == "off":
        return None
    if chosen:
        return Path(chosen).expanduser()
    try:
        return user_data_path("fastsearch", False) / "games"
    except RuntimeError:
        return None


def kept_files() -> list[Path]:
    """The newest first."""
    with suppress(OSError):
        if folder := games_folder():
            return sorted(folder.glob(_NAMES), key=os.path.getmtime, reverse=True)
    return []


def kept_games() -> Iterator[tuple[Path, Record]]:
    """Those that can be read, the newest first."""
    for path in kept_files():
        with suppress(OSError, FastsearchError):
            yield path, load_game(path)


def unfinished_games() -> Iterator[tuple[Path, Record]]:
    """First those that a crash cut short, then those that were left; the newest first."""
    for path in sorted(kept_files(), key=lambda path: not path.with_suffix(_OPEN).exists()):
        with suppress(OSError, FastsearchError):
            if record := _unfinished(path):
                yield path, record


def _unfinished(path: Path) -> Record | None:
    """A game in which only the computer has moved does not count."""
    if b" wins\n" in path.read_bytes():  # spares most games the replay
        return None
    record = load_game(path)
    has_begun = record.position.stones > (record.x_side is Side.FIRST)
    return record if has_begun and not (record.position.is_over or record.ending) else None


def new_name() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"


def file_named(name: str) -> Path | None:
    """Where the game of that name is kept; None if none are kept."""
    folder = games_folder()
    return folder and folder / f"{name}.txt"


def new_file() -> Path | None:
    return file_named(new_name())


def kept_file(name: str) -> Path | None:
    """The kept game that a user's path names, if it is one."""
    real = os.path.realpath(os.path.expanduser(name))
    return next((path for path in kept_files() if os.path.realpath(path) == real), None)


def keep_game(path: Path, record: Record, *, until_left: bool = False) -> None:
    """Save a game in the folder. With `until_left`, it counts as cut short until `leave_game`."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, format_record(record))
    if until_left:
        path.with_suffix(_OPEN).touch()


class KeptGame:
    """A person's game, saved in `path` as it goes on.

    The strategy of an `engine` that plays in it is saved beside it, so that a win that was
    announced is still won after a crash.
    """

    def __init__(self, path: Path, engine: "Engine | None") -> None:
        self.path, self.engine, self._strategy = path, engine, b""
        with suppress(OSError):
            self._strategy = path.with_suffix(_STRATEGY).read_bytes().removeprefix(_STRATEGY_HEADER)
        if engine and self._strategy:
            engine.adopt(self._strategy)

    def save(self, record: Record) -> None:
        keep_game(self.path, record, until_left=True)
        position = record.position
        if self.engine and position.history and record.names[position.turn] == HUMAN:
            strategy = self.engine.strategy(position.undo())
            if strategy and strategy != self._strategy:
                write_atomically(self.path.with_suffix(_STRATEGY), _STRATEGY_HEADER + strategy)
                self._strategy = strategy


def leave_game(path: Path) -> None:
    """Note that the game was left on purpose."""
    with suppress(OSError):
        path.with_suffix(_OPEN).unlink()
