"""Engines for the API's functions, which are called without one.

Making an engine takes hundreds of times as long as an easy solve, so each is used again.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from ..core.rules import Rules
from .engine import Engine

# Each operation on these is a single step, and so is safe across threads.
_spares: list[Engine] = []
_lent: set[Engine] = set()


@contextmanager
def spare_engine(rules: Rules) -> Iterator[Engine]:
    """One that remembers nothing, and that no other thread has. Give it positions, not text."""
    try:
        engine = _spares.pop()
    except IndexError:
        engine = Engine(rules)
    try:
        _lent.add(engine)
        engine.load(rules)
        engine.new_game()
        yield engine
        _spares.append(engine)  # after an exception, such as Ctrl-C, it is dropped instead
    finally:
        _lent.discard(engine)
        if not _lent:  # each has a large table, so only one outlasts the calls
            del _spares[:-1]
