"""What a terminal adds to plain text: colour, a live line and line editing."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import typer

from fastsearch.core.errors import FastsearchError, quoted

T = TypeVar("T")


if sys.platform == "win32":
    from colorama import just_fix_windows_console  # comes with Typer

    just_fix_windows_console()  # or an older console would print colour codes as text


def is_terminal() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def is_interactive() -> bool:
    """Whether a person both types and reads."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def paint(text: str, **style: Any) -> str:
    """`text` in a style of `typer.style`, where colour is wanted."""
    wanted = is_terminal() and not os.environ.get("NO_COLOR")
    return typer.style(text, **style) if wanted else text


@contextmanager
def live_line() -> Iterator[Callable[[str], None]]:
    """A function that rewrites one line of a terminal. The line is gone afterwards."""
    if not is_terminal():
        yield lambda text: None
        return

    def show(text: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{paint(text[:width].ljust(width), dim=True)}\r", end="", flush=True)

    try:
        yield show
    finally:
        show("")


def enable_line_editing(words: Sequence[str]) -> None:
    """Give every prompt history, editing keys and Tab completion of `words`."""
    if sys.platform == "win32" or not is_interactive():  # that console has its own editing keys
        return
    try:
        import readline
    except ImportError:
        return

    def complete(typed: str, index: int) -> str | None:
        return [*(word for word in words if word.startswith(typed)), None][index]

    readline.set_completer(complete)
    libedit = "libedit" in (readline.__doc__ or "")
    readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")


def read_line(prompt: str, leave: Sequence[str] = ("quit", "exit", "q")) -> str:
    """One typed line, trimmed. The end of input, or a word of `leave`, raises EOFError."""
    try:
        line = input(prompt).strip("\ufeff \t\r")
    except (EOFError, KeyboardInterrupt):
        print()
        raise
    if line.lower() in leave:
        raise EOFError
    return line


def ask(prompt: str, parse: Callable[[str], T]) -> T:
    """Ask until `parse` accepts the answer."""
    while True:
        try:
            return parse(read_line(prompt))
        except FastsearchError as error:
            print(f"{error}.")


def parse_yes_or_no(text: str) -> bool:
    if text.lower() not in ("y", "yes", "n", "no"):
        raise FastsearchError(f"Please answer y or n, not {quoted(text)}")
    return text.lower().startswith("y")


def step_through(frames: Sequence[str], whole: str, mistakes: Sequence[int] = ()) -> str:
    """Show a person one frame at a time. They may ask for the `whole` text, or jump ahead.

    A move or a command also ends the walk, and is returned for the prompt that it was meant for.
    """
    at = 0
    while at < len(frames):
        print(f"\n{frames[at]}\n")
        if len(frames) == 1:
            break
        mistake = next((frame for frame in mistakes if frame > at), None)
        keys = {"": "next", "m": "next mistake", "b": "back", "a": "all as text", "q": "done"}
        if mistake is None:
            del keys["m"]
        offer = ", ".join(f"{key or 'Enter'} {meaning}" for key, meaning in keys.items())
        prompt = f"[{at + 1}/{len(frames)}] {offer}: "
        while (key := (typed := read_line(prompt, leave=("quit", "exit"))).lower()) not in keys:
            if len(typed) > 1:
                return typed
            print("Type q to leave these boards.")
        if key == "a":
            print(f"\n{whole}\n")
        if key in ("a", "q"):
            break
        at = {"": at + 1, "b": max(0, at - 1), "m": mistake or at}[key]
    return ""


def command_line(words: list[str]) -> str:
    """The words as they must be typed in this system's shell."""
    import shlex
    import subprocess

    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def defused(text: str) -> str:
    """`text` on one line, with nothing that a terminal would obey. Joiners stay, as in emoji."""
    spaced = re.sub(r"\s", " ", text.expandtabs())
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else "?" for c in spaced)
