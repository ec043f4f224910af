"""A bot written in Python, named as `FILE.py:NAME`. It runs in a process of its own."""

import json
import os
import pickle
import re
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..core.errors import FastsearchError, quoted
from ..core.forfeit import Forfeit, ForfeitKind
from ..core.position import Position, Side
from ..core.rules import FOUR, Rules
from ..core.values import Limits
from .bothost import NEEDS_ENGINE
from .command import CONTAINED, Command, Rights
from .pipes import Pipes
from .process import TRANSCRIPT
from .program import Program
from .troubles import PAUSES, ForfeitError

_START = str(Path(__file__).resolve().with_name("botstart.py"))
_TRACE_SECONDS = 0.1  # for a late bot's process to tell where it is
_MOST_DETAIL = 400  # characters


@dataclass(frozen=True)
class Script:
    """The class or object `name` in the file `path`. It runs in `folder`, or else beside it."""

    path: str
    name: str
    folder: str | None = None
    rights: Rights = CONTAINED

    @staticmethod
    def parse(text: str, folder: str = ".", missing_ok: bool = False) -> "Script | None":
        """The bot that `text` names, or None if it has another form."""
        if not (match := re.fullmatch(r"(.+\.py)(?::\s*(\w*))?", text.strip(), re.IGNORECASE)):
            return None
        if not match[2]:
            raise FastsearchError(f"name the bot's class or object, as in {match[1]}:Bot")
        path = os.path.abspath(os.path.join(folder, os.path.expanduser(match[1])))
        if not (missing_ok or os.path.isfile(path)):
            raise FastsearchError(f"{quoted(match[1], 200)} is not found")
        return Script(path, match[2])

    @property
    def command(self) -> Command:
        """As if the file were run by itself."""
        folder = self.folder or os.path.dirname(self.path)
        return Command((sys.executable, self.path), folder, self.rights, alone=bool(self.folder))


class ScriptPlayer(Program[Pipes]):
    """One process serves game after game."""

    def __init__(self, script: Script, grace: float, startup: float) -> None:
        words = (sys.executable, "-P", "-u", _START, script.path, script.name)
        super().__init__(replace(script.command, words=words), grace, startup)
        self._rules = FOUR

    def start(self, rules: Rules) -> None:
        """Load the file and make the bot."""
        if not self._process or self._process.exit_code is not None:
            self._process = Pipes(self._command)
        self._rules = rules
        self._exchange(None, time.monotonic() + self._startup, "sign of being ready")

    def _begin(self, position: Position, side: Side, limits: Limits, deadline: float) -> None:
        if self._process:
            self._process.transcript = ""
        self.start(position.rules)

    def _ask(self, position: Position, limits: Limits, deadline: float) -> str:
        return self._exchange((position, limits, deadline - time.monotonic()), deadline, "move")

    def _exchange(self, request: object, deadline: float, what: str) -> str:
        pipes = self._running
        pipes.send(pickle.dumps(request))
        try:
            if (line := pipes.read(_line, deadline, what)) == NEEDS_ENGINE:
                left = deadline - time.monotonic()
                _compile_engine(self._rules)
                pipes.send(pickle.dumps(None))
                line = pipes.read(_line, time.monotonic() + left, what)
        except ForfeitError as error:
            if not error.forfeit.is_late:
                raise
            pipes.close(_TRACE_SECONDS)
            pipes.note(pipes.unread)
            # A bot is never silent: it is inside its own `choose`.
            raise ForfeitError(replace(error.forfeit, kind=ForfeitKind.TOO_SLOW)) from None
        forfeit, trace = Forfeit(ForfeitKind.CRASH, "it wrote into the referee's pipe"), ""
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case [str(move)]:
                    return move
                case [kind, str(detail), str(trace)]:
                    forfeit = Forfeit(ForfeitKind(kind), detail[:_MOST_DETAIL])
        if forfeit.kind is not ForfeitKind.ILLEGAL_MOVE:
            pipes.close(_TRACE_SECONDS)  # so that all that it printed comes before the traceback
            pipes.note(trace[-TRANSCRIPT:])
        raise ForfeitError(forfeit)


@cache
def _compile_engine(rules: Rules) -> None:
    PAUSES.note()  # a move that this makes late is played again
    from ..engine.kernel.loader import load_kernel

    load_kernel(rules)


def _line(text: str) -> tuple[str, int] | None:
    match = re.search(r"^\[.*\n", text, re.MULTILINE)
    return (match[0], match.end()) if match else None
