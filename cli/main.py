"""The entry point: finds the command, and turns every failure into one line and an exit code."""

import io
import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager
from importlib import import_module
from itertools import chain
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from fastsearch import __version__
from fastsearch.core.errors import FastsearchError, is_closed_pipe
from fastsearch.system import firstrun
from fastsearch.system.bundled import IS_BUNDLE
from fastsearch.system.interrupts import caused_by_ctrl_c

from .display.progress import progress_bar

# Command NAME is the function NAME in the module commands/NAME.
GROUPS = {
    "Play": ("play", "board", "puzzle", "watch"),
    "Search deeply, and measure speed": ("search", "bench"),
    "Enter a tournament as a bot": ("ugi", "bundle"),
    "Study a position or a game": ("solve", "analyze", "explain", "review", "prove", "verify"),
    "Referee": ("match", "tournament", "games", "rate"),
    "Teach a class": ("collect", "grade", "report"),
    "Research": ("dataset", "accuracy", "book"),
}
BUNDLED_COMMANDS = "play", "search", "bench", "ugi", "review"
COMMANDS = BUNDLED_COMMANDS if IS_BUNDLE else tuple(chain(*GROUPS.values()))
_OWN_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")
_EXAMPLES = """\b
Examples:
  fastsearch                                  play four in a row
  fastsearch play --level 1                   play a game that you can win
  fastsearch bench                            how fast it searches here
  fastsearch search c4 e5 e4                  watch it find who wins
  fastsearch review game.txt                  where a game was won and lost
  fastsearch bench --help                     the options of one command
"""
BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


class _GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """List each group under its title. A long description is wrapped, and never cut off."""
        width = max(map(len, COMMANDS))
        for title, names in GROUPS.items():
            if rows := [(n.ljust(width), self._summary(n)) for n in names if n in COMMANDS]:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def _summary(self, name: str) -> str:
        return " ".join((self.commands[name].help or "").partition("\n\n")[0].split())


def _show_version(asked: bool) -> None:
    if asked:
        print(f"fastsearch {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Play, solve and referee k-in-a-row games. With no command, play."""


def build_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    """The program with only the commands `names`, so that no other is imported."""
    app = typer.Typer(
        cls=_GroupedCommands,
        epilog=_EXAMPLES,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in names:
        app.command(name)(getattr(import_module(f".commands.{name}", __package__), name))
    return app


def _compiling() -> AbstractContextManager[object]:
    message = "Compiling the search for this machine (first run only)..."
    if not sys.stderr.isatty():
        print(message, file=sys.stderr, flush=True)
    return progress_bar(message)


def run(args: list[str]) -> int:
    """Run one command line and return its exit code."""
    firstrun.notice = _compiling
    first = args[0].partition("=")[0] if args else "--"
    if first.startswith("-") and first not in _OWN_OPTIONS:
        first, args = "play", ["play", *args]
    if first in COMMANDS and "_FASTSEARCH_COMPLETE" not in os.environ:
        names: Iterable[str] = [first]
    else:
        names = [] if first == "--version" else COMMANDS
    try:
        code = build_app(names)(args, prog_name="fastsearch", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except SystemExit as exit:
        # Typer answers a broken pipe with a plain exit(1), which would read as a failed check.
        if is_closed_pipe(exit.__context__):
            return BROKEN_PIPE
        raise
    except (FastsearchError, OSError, MemoryError, typer.TyperException) as error:
        if is_closed_pipe(error):
            return BROKEN_PIPE
        print(f"fastsearch: {describe(error)}", file=sys.stderr)
        return BAD_INPUT
    except Exception as error:
        if caused_by_ctrl_c(error):
            return INTERRUPTED
        raise
    return code if isinstance(code, int) else 0


def describe(error: Exception) -> str:
    """The cause of an error in one line."""
    if isinstance(error, MemoryError):
        text = "the system refused more memory: check its limits"
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        text = getattr(error, "format_message", error.__str__)()
    return " ".join(text.split())


def main() -> NoReturn:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if (stream := getattr(sys, name)) is None:  # started with the stream closed
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # Or Python reports the broken pipe or the full disk again, as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(code)
