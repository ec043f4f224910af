"""The errors that bad input raises. Each message is one line that names the cause."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any


class FastsearchError(ValueError):
    """Something that the user gave cannot be used."""


class RulesError(FastsearchError):
    """A rule set is malformed or outside the limits."""


class MalformedMoveError(FastsearchError):
    """The text is not a move, or names a cell off the board."""


class IllegalMoveError(FastsearchError):
    """The cell is on the board but cannot be played."""


class PositionError(FastsearchError):
    """A board is malformed or cannot arise in a game."""


class GameOverError(IllegalMoveError):
    """A move or a search was asked for in a finished game."""


def quoted(text: str, limit: int = 40) -> str:
    """The user's text, made short and printable enough for a one-line message."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def is_closed_pipe(error: BaseException | None) -> bool:
    """Whether a write failed because its reader has gone. Windows reports that as EINVAL."""
    if isinstance(error, OSError) and sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def is_number(given: object) -> bool:
    return isinstance(given, Real) and not isinstance(given, bool)


def whole_number(given: Any, name: str, error: type[FastsearchError] = FastsearchError) -> int:
    """A caller's count or index as an int. `3.0` will do, but not `3.7`, `"3"` or `True`."""
    if type(given) is int:
        return given
    if is_number(given) and given % 1 == 0:
        return int(given)
    raise error(f"{name} must be a whole number, not {given!r:.40}")


@contextmanager
def blame(place: str) -> Iterator[None]:
    """Start the message of an error in this block with where it is."""
    try:
        yield
    except FastsearchError as error:
        error.args = (f"{place}: {error}",)
        raise
