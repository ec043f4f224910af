"""Engines for the API's functions, which are called without one.

Making an engine takes hundreds of times as long as an easy solve, so each is used again.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from ..core.rules import Rules
from .engine import Engine

# There are only as many as were ever in use at once. A deque's ends are safe across threads.
_spares: deque[Engine] = deque(maxlen=8)


@contextmanager
def spare_engine(rules: Rules) -> Iterator[Engine]:
    """One that remembers nothing, and that no other thread has. Give it positions, not text."""
    try:
        engine = _spares.pop()
    except IndexError:
        engine = Engine(rules)
    engine.load(rules)
    engine.new_game()
    yield engine
    _spares.append(engine)  # after an exception, such as Ctrl-C, it is dropped instead
