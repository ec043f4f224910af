"""Knowing whether a program has changed: one manifest of its files, whatever their suffix.

What the program itself writes is left out. A ledger beside the tournament file notes when the
program runs, and so tells a person's change of a file from the program's own.
"""

import hashlib
import math
import os
import platform
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import psutil

from ..engine.compiler.cache import cache_folder
from ..system.store import Store, StoreError
from . import watchdog
from .belongings import SOURCES, belongings, claim, is_code
from .command import Command

Manifest = dict[str, str]  # the hash of each file's content, by its path from the folder
_DEATH = ".died"
_SETTLED_SECONDS = 3.0  # until then, a second change may leave a file's times as they are
_FOREIGN_SECONDS = 3600.0  # for which a run on another machine is taken to go on


@dataclass(frozen=True)
class _Run:
    machine: str
    referee: int
    began: float

    def goes_on(self) -> bool:
        """Not if its referee was killed before it could say that the run had ended."""
        if self.machine != platform.node():
            return time.time() < self.began + _FOREIGN_SECONDS
        with suppress(psutil.Error):
            referee = psutil.Process(self.referee)
            is_the_same = referee.create_time() < self.began + _SETTLED_SECONDS  # ids are reused
            return is_the_same and referee.status() != psutil.STATUS_ZOMBIE
        return False


@dataclass
class _Ledger:
    """`seen` is the files as they last were, and `given` as people, not the program, left them."""

    given: Manifest = field(default_factory=dict)
    seen: Manifest = field(default_factory=dict)
    runs: list[_Run] = field(default_factory=list)

    def update(self, now: Manifest, is_its_own: Callable[[str], bool]) -> None:
        for name in {*now, *self.seen}:
            if now.get(name) == self.seen.get(name) or is_its_own(name):
                continue
            if name in now:
                self.given[name] = now[name]
            else:
                self.given.pop(name, None)
        self.seen = now
        self.runs = [run for run in self.runs if run.goes_on()]

    def ran_until(self, death: Path) -> float:
        """When the program last ran, as far as the changes that are not yet `seen` go.

        The watchdog touches the file `death` when it has ended the programs of a dead referee.
        """
        if not self.runs:
            return -math.inf
        died = death.stat().st_mtime if death.exists() else 0.0
        unended = any(run.goes_on() or run.began > died for run in self.runs)
        return math.inf if unended else died


def program_digest(command: Command) -> str:
    """Changes when a person changes any of its files, and not when its folder moves."""
    return digest(program_manifest(command))


def program_manifest(command: Command) -> Manifest:
    """Its files as people left them."""
    return _consult(command, lambda ledger: None)


@contextmanager
def running(command: Command) -> Iterator[None]:
    """What changes in its files during this block is the program's own doing."""
    run = _Run(platform.node(), os.getpid(), time.time())

    def end(ledger: _Ledger) -> None:
        ledger.runs = [other for other in ledger.runs if other != run]

    with watchdog.if_we_die(watchdog.TOUCH, _ledger_of(command).path.with_suffix(_DEATH)):
        _consult(command, lambda ledger: ledger.runs.append(run))
        try:
            yield
        finally:
            _consult(command, end)


def forget(command: Command) -> None:
    """Take its files as they are now, since all of them have been replaced."""
    with _ledger_of(command).edit(afresh=True):
        pass


def manifest(files: Iterable[Path], folder: Path) -> Manifest:
    found = {}
    for file in files:
        with suppress(OSError):
            found[_relative(file, folder)] = _hash(file)
    return found


def digest(files: Mapping[str, str]) -> str:
    return hashlib.sha256(ascii(sorted(files.items())).encode()).hexdigest()


def _consult(command: Command, change: Callable[[_Ledger], None]) -> Manifest:
    """Bring the ledger up to date, and then `change` it."""
    folder, store = Path(command.folder).resolve(), _ledger_of(command)
    for afresh in False, True:  # a damaged ledger costs at most one false change
        with suppress(StoreError, OSError), store.edit(afresh) as ledger:
            until = ledger.ran_until(store.path.with_suffix(_DEATH))
            now = manifest(belongings(command).files, folder)
            ledger.update(now, partial(_is_its_own, command, ledger.given, until))
            change(ledger)
            return dict(ledger.given)
    return manifest(belongings(command).files, folder)


def _is_its_own(command: Command, given: Manifest, ran_until: float, name: str) -> bool:
    """Whether the program made the change to its file `name`."""
    file = Path(command.folder, name)
    # People do edit and rebuild a program while it plays, and it never does so itself.
    is_executable = file == Path(command.folder, command.words[0])
    if name in given and (is_executable or file.suffix.lower() in SOURCES):
        return False
    changed = file.stat().st_mtime if os.path.exists(file) else 0.0
    return changed <= ran_until


def _ledger_of(command: Command) -> Store[_Ledger]:
    """Beside the tournament file, so that it moves with the event. No entrant can reach it."""
    folder, home = Path(command.folder).resolve(), cache_folder() / "manifests"
    place = str(folder)
    if neighbours := command.rights.neighbours:
        tournament = Path(neighbours.tournament)
        home = tournament.with_name(f".{tournament.stem}.manifests")
        place = _relative(folder, tournament.parent.resolve())
    # Entries of one program share a ledger, or each would take the other's writing for a person's.
    parts = sorted(_relative(path, folder) for path in claim(command) if _is_program(path))
    name = hashlib.sha256(ascii([place, *parts]).encode()).hexdigest()[:32]
    return Store(home / f"{name}.json", "fastsearch-manifest", _Ledger)


def _is_program(path: Path) -> bool:
    """Unlike a log that the command names, which is not there before the first run."""
    return path.is_dir() or is_code(path)


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def _hash(file: Path) -> str:
    status = file.stat()
    if time.time() - max(status.st_ctime, status.st_mtime) < _SETTLED_SECONDS:
        return _read_hash(file)
    return _kept_hash(file, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=50_000)
def _kept_hash(file: Path, stamp: tuple[int, ...]) -> str:
    return _read_hash(file)


def _read_hash(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
