"""Small files that fastsearch keeps for itself: versioned, locked and replaced atomically."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from ..core.errors import FastsearchError
from .textfile import write_atomically

T = TypeVar("T")
Upgrade = Callable[[dict[str, Any]], dict[str, Any]]
_LOCK_SECONDS = 60  # an edit takes milliseconds, so only a suspended process holds it longer


class StoreError(FastsearchError):
    """A store is damaged, of another kind or version, or held by another process."""


@dataclass(frozen=True)
class Store(Generic[T]):
    """One JSON object: `format`, `version`, and the fields of the dataclass `content`.

    Every field has a default, and a missing file reads as those. `upgrades[0]` turns the JSON of
    version 1 into that of version 2, and so on, so their number gives the current version.
    """

    path: Path
    format: str
    content: type[T]
    upgrades: Sequence[Upgrade] = ()

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def read(self) -> T:
        """It needs no lock, since a write replaces the whole file at once."""
        try:
            stored = msgspec.convert(json.loads(self.path.read_bytes()), dict[str, Any])
            return msgspec.convert(self._upgraded(stored), self.content, str_keys=True)
        except FileNotFoundError:
            return self.content()
        except StoreError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise StoreError(f"{self.path} is damaged ({error})") from None

    @contextmanager
    def edit(self, afresh: bool = False) -> Iterator[T]:
        """The content, to be changed in place. It is saved if the block ends well.

        Other processes and threads wait meanwhile. With `afresh`, what was stored is set aside.
        """
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._lock():
            content = self.content() if afresh else self.read()
            before = msgspec.to_builtins(content)
            yield content
            after = msgspec.to_builtins(content)
            if afresh or after != before:
                header = {"format": self.format, "version": self.version}
                write_atomically(self.path, json.dumps(header | after))

    def _lock(self) -> AbstractContextManager[object]:
        import filelock

        lock = filelock.FileLock(self.path.with_name(f".{self.path.name[:200]}.edit.lock"))
        for _ in range(_LOCK_SECONDS):  # one by one, or a pause by Ctrl-Z would use them all up
            with suppress(filelock.Timeout):
                return lock.acquire(timeout=1, poll_interval=0.005)
        raise StoreError(f"{self.path} is held by another fastsearch")

    def _upgraded(self, stored: dict[str, Any]) -> dict[str, Any]:
        # The first records of collected classes named no format.
        if stored.get("format", self.format) != self.format:
            raise StoreError(f"{self.path} is not a {self.format} file")
        version = stored.get("version")
        if type(version) is not int or not 1 <= version <= self.version:
            raise StoreError(
                f"{self.path} is of version {version!r:.20}: "
                f"this fastsearch reads up to version {self.version}"
            )
        for upgrade in self.upgrades[version - 1 :]:
            stored = upgrade(stored)
        return stored
