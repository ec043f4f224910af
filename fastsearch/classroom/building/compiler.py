"""Running a compiler. It follows a student's includes, so it has the walls of their program."""

import os
import re
import shutil
import time
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.errors import FastsearchError
from ...programs.command import Command
from ...programs.terminal import Terminal
from .tree import BUILT

BUILD_SECONDS = 120.0
_ERROR = re.compile(
    r"^(?!.*xcrun_db)"  # on a Mac, each tool complains that the walls close this cache
    r".*(?:\berror\b|undefined reference|multiple definition|Undefined sym).*\n",
    re.M,
)


@dataclass(frozen=True)
class Compiler:
    """It runs in the folder of `program`, and with its rights."""

    program: Command

    def clean(self) -> None:
        if (built := Path(self.program.folder, BUILT)).is_symlink() or built.is_file():
            built.unlink()
        shutil.rmtree(built, ignore_errors=True)

    def run(self, words: list[str]) -> None:
        """Raise its first error, if it fails."""
        terminal = Terminal(replace(self.program, words=tuple(words), builds=True))
        first_error = ""

        def ended(text: str) -> tuple[int, int] | None:
            nonlocal first_error
            if not first_error and (error := _ERROR.search(text)):
                first_error = error[0]
            return None if terminal.exit_code is None else (terminal.exit_code, 0)

        try:
            if not terminal.read(ended, time.monotonic() + BUILD_SECONDS, "end of the build"):
                return
            reason = terminal.transcript.strip().rpartition("\n")[2] or "it gave no reason"
        except FastsearchError as error:
            reason = str(error)
        finally:
            terminal.close()
        if first_error:
            reason = first_error.strip().removeprefix("./")
            after = terminal.transcript.partition(first_error)[2][:400]
            if symbol := re.search(r"symbol: +(.*)", after):  # as javac names what it cannot find
                reason += f" {symbol[1]}"
        raise FastsearchError(f"{words[0]} failed: {reason[-300:]}")


def tool(name: str) -> str:
    """A compiler under the name by which people know it, if the machine has that."""
    names = {"cc": ("gcc", "cc", "clang"), "c++": ("g++", "c++", "clang++")}.get(name, (name,))
    if found := next(filter(shutil.which, names), None):
        return found
    raise FastsearchError(f"{names[0]} is not installed, or not on the PATH")


def relative(path: Path, start: Path) -> str:
    return os.path.relpath(Path("/", path), Path("/", start))


def argument(path: Path, start: Path = Path()) -> str:
    """Its path from `start`. A student's file name must not pass for an option."""
    return f"./{relative(path, start)}"
