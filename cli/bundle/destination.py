"""The folder that the user names. It may be on a stick, and hold other files or an older bundle."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fastsearch.core.errors import FastsearchError
from fastsearch.system.interrupts import ctrl_c_deferred

from .packing import FILES, PROGRAM


def check_destination(out: Path) -> None:
    """Call it before the long work. Nothing but an earlier bundle is ever replaced."""
    existing = next(folder for folder in (out, *out.absolute().parents) if os.path.lexists(folder))
    if not existing.is_dir():
        raise FastsearchError(f"{existing} is a file, not a folder")
    if not os.access(existing, os.W_OK):
        raise FastsearchError(f"cannot write to {existing}: permission is denied")
    taken = [out / name for name in (PROGRAM, FILES) if os.path.lexists(out / name)]
    is_bundle = (out / PROGRAM).is_file() and (out / FILES / "fastsearch").is_dir()
    if taken and not is_bundle:
        raise FastsearchError(
            f"{taken[0]} exists and is not part of a bundle for this system: name another folder"
        )


def deliver(bundle: Path, out: Path) -> int:
    """Copy the bundle, and return its size in bytes. A full disk leaves an earlier one whole."""
    check_destination(out)
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".fastsearch-", dir=out, ignore_cleanup_errors=True) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        size = _copy(bundle, new)
        old.mkdir()
        with ctrl_c_deferred():
            for name in FILES, PROGRAM:
                with suppress(FileNotFoundError):
                    (out / name).rename(old / name)
                (new / name).rename(out / name)
    return size


def _copy(folder: Path, copy: Path) -> int:
    """Most sticks cannot hold links or permissions, on which `shutil.copytree` would fail."""
    size = 0
    for source in sorted(folder.rglob("*")):
        target = copy / source.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_symlink() and sys.platform == "darwin":  # a Mac writes its links on any disk
            target.symlink_to(source.readlink())
        elif source.is_file():
            shutil.copyfile(source, target)
            with suppress(OSError):
                shutil.copymode(source, target)
            size += source.stat().st_size
    return size
