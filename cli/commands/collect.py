"""`fastsearch collect`: from a folder of submissions to a tournament file."""

from pathlib import Path
from typing import Annotated

import typer

from fastsearch.classroom import collecting
from fastsearch.classroom.students import Student, programs_folder
from fastsearch.programs.sandbox import require_walls, summary

from ..arguments import notify
from ..display.terminal import defused


def collect(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The course site's export.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE.toml", help="The tournament file to write or add to.")
    ] = Path("class.toml"),
) -> None:
    """Unpack and build a class's programs, and write a tournament file.

    The originals are left alone: the copies go into FILE.programs. Running it again adds late
    submissions, rebuilds what has changed, and keeps your edits.
    """
    require_walls()
    notify(summary())
    collected = collecting.collect(folder, out, notify, _show)
    entered = sum(not each.problem for each in collected)
    print(f"{entered} of {len(collected)} programs are ready, in {programs_folder(out)}")
    print(f"Next: fastsearch grade {out}")


def _show(each: Student) -> None:
    print(defused(f"{each.name}: {each.problem or 'ready'}"), flush=True)
