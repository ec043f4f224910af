"""What an engine is given to work with. Importing this loads no compiled code."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..core.rules import Rules
from ..system.cores import usable_cores

if TYPE_CHECKING:
    from .engine import Engine

DEFAULT_HASH_MB = 128


def machine_threads() -> int:
    """The cores that this process may use."""
    from .runtime.team import MAX_THREADS

    return min(usable_cores(), MAX_THREADS)


@dataclass(frozen=True)
class EngineSettings:
    """Plain data, which can be compared, kept as a key and sent to another process."""

    hash_mb: int = DEFAULT_HASH_MB
    threads: int = 1
    book: bool = True

    def start(self, rules: Rules, seed: int | None = None) -> "Engine":
        """A new engine, compiled and ready to search."""
        from .engine import Engine

        return Engine(rules, hash_mb=self.hash_mb, threads=self.threads, book=self.book, seed=seed)


DEFAULT_SETTINGS = EngineSettings()
