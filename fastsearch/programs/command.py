"""The command line of an outside program."""

import os
import shlex
import shutil
from dataclasses import dataclass, field

from ..core.errors import FastsearchError, quoted

MEMORY_MB = 2048


@dataclass(frozen=True)
class Neighbours:
    """Where an entry comes from: its `tournament` file, and the paths that its `rivals` claim."""

    tournament: str
    rivals: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Rights:
    """What a program may use. Each of `variables` is `NAME`, to pass it on, or `NAME=value`.

    One with `neighbours` is someone else's. One without was typed by the user.
    """

    contained: bool = True
    memory_mb: int = MEMORY_MB
    variables: tuple[str, ...] = ()
    neighbours: Neighbours | None = field(default=None, repr=False)


CONTAINED = Rights()


@dataclass(frozen=True)
class Command:
    """A program and its arguments, run in `folder` without a shell.

    If it is `alone` there, everything in that folder is its own. What it writes is no part of
    the program there, unless it `builds` that.
    """

    words: tuple[str, ...]
    folder: str
    rights: Rights = CONTAINED
    alone: bool = False
    builds: bool = field(default=False, repr=False)

    @staticmethod
    def parse(command: str | list[str], folder: str = ".", missing_ok: bool = False) -> "Command":
        """Split `command` as a shell would, and check that its program is there."""
        if os.name != "posix":
            raise FastsearchError("outside programs need a pseudo-terminal: use WSL on Windows")
        try:
            words = shlex.split(command) if isinstance(command, str) else command
        except ValueError as error:
            raise FastsearchError(f"the command {quoted(str(command))}: {error}") from None
        if not words or "\0" in "".join(words):
            raise FastsearchError("the command is empty or holds a NUL character")
        program, folder = os.path.expanduser(words[0]), os.path.abspath(folder)
        found = shutil.which(os.path.join(folder, program) if os.sep in program else program)
        if not (found or missing_ok):
            hint = f"; try ./{program}" if shutil.which(os.path.join(folder, program)) else ""
            raise FastsearchError(f"{quoted(program, 200)} is not found or not executable{hint}")
        return Command((program, *words[1:]), folder)
