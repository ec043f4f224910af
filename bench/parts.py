"""Lets the command line choose among a benchmark's parts."""

import sys
from collections.abc import Callable
from typing import TypeVar

Part = TypeVar("Part", bound=Callable[..., object])


def chosen(*parts: Part) -> list[Part]:
    """Those that the arguments name, or else all."""
    named = {part.__name__: part for part in parts}
    for name in sys.argv[1:]:
        if name not in named:
            sys.exit(f"no part is called {name!r}: choose from {', '.join(named)}")
    return [named[name] for name in sys.argv[1:] or named]
