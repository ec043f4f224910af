"""Machine code on disk. Whatever happens to it costs at most a recompile."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from .unit import Unit, Variant

_DIGEST_BYTES = 32
_KEPT_FILES = 200


class Compiled(NamedTuple):
    """A unit's object code, and the signature of each export by name."""

    signatures: dict[str, str]
    code: bytes

    def to_bytes(self) -> bytes:
        return json.dumps(self.signatures).encode() + b"\n" + self.code

    @staticmethod
    def from_bytes(stored: bytes) -> "Compiled":
        signatures, _, code = stored.partition(b"\n")
        return Compiled(json.loads(signatures), code)


def cache_folder() -> Path:
    if chosen := os.environ.get("FASTSEARCH_CACHE"):
        return Path(chosen)
    if base := os.environ.get("XDG_CACHE_HOME"):  # on every platform
        return Path(base) / "fastsearch"
    from platformdirs import user_cache_path

    return user_cache_path("fastsearch", appauthor=False)


def kernel_folder() -> Path:
    """Apart from the rest of the cache, since other people's programs may read it."""
    return cache_folder() / "kernels"


def read_cached(unit: type[Unit], variant: Variant) -> Compiled | None:
    path = _cache_file(unit, variant)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return Compiled.from_bytes(content) if checksum == _checksum(path, content) else None


def write_cached(unit: type[Unit], variant: Variant, compiled: Compiled) -> None:
    from ...system.textfile import write_atomically

    path, content = _cache_file(unit, variant), compiled.to_bytes()
    with suppress(OSError):  # without a cache, the next run compiles again
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, _checksum(path, content) + content)
        by_age = sorted(path.parent.glob("kernel-*"), key=lambda file: file.stat().st_mtime)
        for stale in by_age[:-_KEPT_FILES]:
            stale.unlink()


def _cache_file(unit: type[Unit], variant: Variant) -> Path:
    digest = _fingerprint(variant.folder).copy()
    digest.update(repr((unit.sources, variant.checked)).encode())
    for source in unit.sources:
        # A source from outside the variant's folder counts with its neighbours.
        if not source.startswith(".".join(variant.folder.parts[-3:])):
            for neighbour in sorted(_folder_of(source).glob("*.py")):
                digest.update(neighbour.read_bytes())
    return kernel_folder() / f"kernel-{variant.name}-{unit.__name__}-{digest.hexdigest()[:24]}.bin"


@cache
def _fingerprint(kernels: Path) -> "hashlib._Hash":
    """Changes with the kernels' sources, the compiler or the machine."""
    import llvmlite

    from .machine import this_machine

    digest = hashlib.sha256(repr((llvmlite.__version__, this_machine())).encode())
    # Importing numba or its metadata for the version would slow every start.
    sources = sorted([*kernels.rglob("*.py"), *Path(__file__).parent.glob("*.py")])
    for source in _folder_of("numba") / "_version.py", *sources:
        digest.update(source.read_bytes())
    return digest


def _folder_of(module: str) -> Path:
    spec = find_spec(module)
    if not (spec and spec.origin):
        raise ModuleNotFoundError(f"No module named {module!r}")
    return Path(spec.origin).parent


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()
