"""A student's copy, which the teacher may edit and the program may write in."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ..programs.belongings import files_in, is_litter
from ..programs.command import Command, Neighbours, Rights
from ..programs.identity import Manifest, forget, manifest, program_manifest
from .building import BUILT, is_source
from .students import programs_folder
from .unpacking import Notify

_REPLACED = ".replaced"  # the folder for copies that differ only by what their programs wrote
_MADE_BY_THE_WAY = ("__pycache__", ".DS_Store", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Copy:
    """The folder `name` among the programs of the `tournament` file."""

    tournament: Path
    name: str

    @property
    def folder(self) -> Path:
        return programs_folder(self.tournament) / self.name

    @property
    def command(self) -> Command:
        """With the rights of its entry. Which program it names does not matter to its files."""
        rights = Rights(neighbours=Neighbours(str(self.tournament.absolute())))
        return Command(("sh",), str(self.folder.absolute()), rights, alone=True)

    def files(self) -> Manifest:
        """As the student and the teacher left them."""
        # An empty folder would stand for the command's program, which is outside it.
        return _unbuilt(program_manifest(self.command)) if files_in(self.folder) else {}

    def replace(self, fresh: Path, uploads: list[Manifest], workshop: Path, notify: Notify) -> None:
        """Put the folder `fresh` in its place, by steps that may be cut short and taken again.

        The copy was made from one of `uploads`, of which the last is that of `fresh`.
        """
        if self.folder.exists():
            edits = _differing(self.files(), uploads)
            if edits or self._has_unlisted_files():
                carried = self._carry_over(edits, fresh, uploads[0], uploads[-1])
                kept = self._move_to(self.folder.parent, f"{self.name}.edited")
                notify(f"the copy that you had edited is now {kept}")
                if carried:
                    notify(f"the new copy also has your {', '.join(carried)}")
            elif _differing(files_of(self.folder), uploads):
                # An edit that was made while the program ran looks like the program's own.
                self._move_to(self.folder.parent / _REPLACED, self.name)
            else:
                self.folder.rename(workshop / "old")
        fresh.rename(self.folder)
        forget(self.command)

    def _carry_over(self, edits: list[str], fresh: Path, old: Manifest, new: Manifest) -> list[str]:
        """Settings and scripts that the student left alone. A mended source is for them to mend."""
        carried = []
        for name in edits:
            file, target = self.folder / name, fresh / name
            if new.get(name) == old.get(name) and not is_source(file) and file.is_file():
                with suppress(OSError):  # as when a file of the student's is in the way
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(file, target, follow_symlinks=False)
                    carried.append(name)
        return carried

    def _has_unlisted_files(self) -> bool:
        """Hidden files and links are never unpacked, so they may be the teacher's."""
        return any(
            name not in _MADE_BY_THE_WAY and (is_litter(name) or Path(folder, name).is_symlink())
            for folder, folders, files in os.walk(self.folder)
            for name in folders + files
        )

    def _move_to(self, folder: Path, stem: str) -> Path:
        folder.mkdir(exist_ok=True)
        places = (folder / f"{stem}-{number}" for number in count(1))
        return self.folder.rename(next(place for place in places if not place.exists()))


def files_of(folder: Path) -> Manifest:
    """As they are now."""
    return _unbuilt(manifest(files_in(folder), folder))


def _unbuilt(files: Manifest) -> Manifest:
    return {name: hashed for name, hashed in files.items() if not name.startswith(f"{BUILT}/")}


def _differing(files: Manifest, uploads: list[Manifest]) -> list[str]:
    return [name for name in sorted(files) if all(files[name] != u.get(name) for u in uploads)]
