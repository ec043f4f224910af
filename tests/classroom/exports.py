"""Making a course site's export, and seeing what `collect` made of it."""

import io
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

from fastsearch.arena.tournamentfile import load_entrants
from fastsearch.classroom.students import record_of


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"needs {tool}")


def says(word):
    return f"print({word!r})\n"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, links=()):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, target in links:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = tarfile.SYMTYPE, target
            archive.addfile(info)
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content.encode()))
    return data.getvalue()


def write(files, folder="in"):
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def outputs():
    """What each entrant of the tournament file prints."""
    found = {}
    for entrant in load_entrants("class.toml", missing_ok=False):
        command = entrant.kind.command
        done = subprocess.run(command.words, cwd=command.folder, capture_output=True, text=True)
        found[entrant.name] = done.stdout.strip() or done.stderr
    return found


def edit(old, new):
    text = Path("class.toml").read_text()
    assert old in text
    Path("class.toml").write_text(text.replace(old, new))


def students():
    found = record_of(Path("class.toml")).read().students.values()
    return {each.name: each for each in found}
