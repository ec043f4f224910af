"""Lets the command line choose among a benchmark's parts, or give its size."""

import argparse
import sys
from collections.abc import Callable
from typing import TypeVar

Part = TypeVar("Part", bound=Callable[..., object])


def chosen(*parts: Part) -> list[Part]:
    """Those that the arguments name, or else all."""
    named = {part.__name__: part for part in parts}
    if {"-h", "--help"} & set(sys.argv):
        _parser(f"%(prog)s [{' | '.join(named)}]...").parse_args(["--help"])
    for name in sys.argv[1:]:
        if name not in named:
            sys.exit(f"no part is called {name!r}: choose from {', '.join(named)}")
    return [named[name] for name in sys.argv[1:] or named]


def size(what: str, default: int) -> int:
    """The only argument: a number of games, positions or the like."""
    parser = _parser()
    parser.add_argument(what, nargs="?", type=int, default=default, help=f"{default:,} by default")
    number: int = getattr(parser.parse_args(), what)
    if number < 1:
        parser.error(f"{what} must be 1 or more, not {number}")
    return number


def _parser(usage: str | None = None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(usage=usage, description=sys.modules["__main__"].__doc__)
