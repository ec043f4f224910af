"""Turning a folder of submissions into a tournament file, without undoing the teacher's edits."""

import os
import re
import shlex
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from ..arena.tournamentfile import MAX_NAME, parse_toml
from ..core.errors import FastsearchError, blame
from ..system.cores import usable_cores
from ..system.outputs import OutputKind
from ..system.textfile import read_text, write_atomically
from .building import SourceTree, no_program, source_files, tidy
from .students import RECORD, Build, Student, programs_folder, record_of
from .submissions import (
    Notify,
    Submission,
    Unpacker,
    digest,
    find_submissions,
    innermost,
    unpack,
)

_MOST_BUILDS = 4  # of one submission's possible entry points
_NOTE = "#: "
_HEAD = """# Written by fastsearch collect. It keeps your edits, except in #: lines.
version = 1
format = "classroom"
time = 5
"""
_CLASS_FILE = OutputKind(
    "a tournament file",
    lambda path: bool(re.search(r"\[\[ *entrant|fastsearch collect", read_text(path))),
)


def collect(
    folder: Path, out: Path, notify: Notify, on_done: Callable[[Student], None]
) -> list[Student]:
    """Build a copy of each submission in `folder`, beside `out`, and enter it in that file.

    `folder` may be an archive of such a folder.
    """
    if os.name != "posix":
        raise FastsearchError("outside programs need a pseudo-terminal: use WSL on Windows")
    out, home = _CLASS_FILE.check(out), programs_folder(out)
    _current_text(out)  # a mistake in it is named before the work
    known = _load(home)
    ours = [out, home, *out.parent.glob(f"{out.stem}.*.json*")]
    with _opened(folder.expanduser(), notify) as export:
        if export.resolve().is_relative_to(home.resolve()):
            raise FastsearchError(f"{folder} holds the copies: name the folder that was handed in")
        submissions = find_submissions(export, notify, [path.resolve() for path in ours])
        if not submissions:
            raise FastsearchError(f"{folder} has no archives, folders or source files")
        for each in submissions:
            if each.name not in known:
                known[each.name] = Student(_free_name(each.name, known))
        home.mkdir(exist_ok=True)
        _save(home, known)
        pool = ThreadPoolExecutor(usable_cores())
        try:
            jobs = [(known[each.name], each, home, notify) for each in submissions]
            for done in pool.map(_refresh, *zip(*jobs, strict=True)):
                on_done(done)
        finally:
            pool.shutdown(cancel_futures=True)
            _save(home, known)
    collected = [known[each.name] for each in submissions]
    if not (text := _current_text(out)):
        for earlier in known.values():
            earlier.entry = ""
    text = _merged(text or _HEAD, collected, home.name, notify)
    with blame(f"{out} is left as it was, since the new entries do not fit in it"):
        _entries(text)
    write_atomically(out, text)
    _save(home, known)
    return collected


@contextmanager
def _opened(folder: Path, notify: Notify) -> Iterator[Path]:
    if folder.is_dir():
        yield folder
    elif not folder.exists():
        raise FastsearchError(f"there is no folder {folder}")
    else:
        with tempfile.TemporaryDirectory() as temporary:
            Unpacker(notify, students=10).extract(folder, Path(temporary))
            yield innermost(Path(temporary))


def _load(home: Path) -> dict[str, Student]:
    if not (home / RECORD).exists():
        if home.exists() and (not home.is_dir() or any(home.iterdir())):
            raise FastsearchError(f"{home} was not made by collect: move it, or name another --out")
        return {}
    return record_of(home).read().students


def _save(home: Path, known: dict[str, Student]) -> None:
    with record_of(home).edit(afresh=True) as collection:
        collection.students = known


def _free_name(wanted: str, known: dict[str, Student]) -> str:
    """One that suits an entrant, and a folder on a disk that ignores case."""
    text = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", wanted))
    text = " ".join(text.split()) or "unnamed"
    taken = {each.name.casefold() for each in known.values()} | {RECORD}
    endings = ("" if number == 1 else f" ({number})" for number in count(1))
    names = (text[: MAX_NAME - len(ending)].rstrip() + ending for ending in endings)
    return next(name for name in names if name.casefold() not in taken)


def _refresh(each: Student, submission: Submission, home: Path, notify: Notify) -> Student:
    """Unpack it if it is new or was handed in again, and build it if its sources have changed."""
    copy = home / each.name
    try:
        original = submission.fingerprint()
        if original != each.original or not copy.is_dir():
            _replace(each, submission, copy, lambda text: notify(f"{each.name}: {text}"))
            each.original, each.unpacked, each.built = original, _sources(copy), ""
        if each.problem or each.built != _sources(copy):
            each.commands, each.problem, each.built = [], None, ""
            _build(each, copy)
            each.built = _sources(copy)
    except (FastsearchError, OSError) as error:
        each.commands, each.problem = [], str(error).replace(f"{copy}{os.sep}", "")
    each.build = Build.FAILED if each.problem else Build.READY
    return each


def _replace(each: Student, submission: Submission, copy: Path, notify: Notify) -> None:
    with tempfile.TemporaryDirectory(dir=copy.parent, prefix=".") as temporary:
        fresh = unpack(submission, Path(tempfile.mkdtemp(dir=temporary)), notify)
        if copy.exists() and _sources(copy) != each.unpacked:
            places = (copy.parent / f"{each.name}.edited-{number}" for number in count(1))
            kept = copy.rename(next(place for place in places if not place.exists()))
            notify(f"it was handed in again, and the copy that you had edited is now {kept}")
        shutil.rmtree(copy, ignore_errors=True)
        fresh.rename(copy)
    tidy(copy)


def _sources(copy: Path) -> str:
    return digest({str(path): copy / path for path in source_files(copy)})


def _build(each: Student, copy: Path) -> None:
    tree = SourceTree.read(copy)
    tree.clean()
    entries = tree.entry_points()
    if not entries:
        raise no_program(copy)
    if len(entries) == 1:
        each.commands = [shlex.join(tree.build(entries[0]))]
        return
    each.problem = f"{len(entries)} possible entry points: {', '.join(map(str, entries[:10]))}"
    for number, entry in enumerate(entries[:_MOST_BUILDS], 1):
        try:
            each.commands.append(shlex.join(tree.build(entry, f"{number}-{entry.stem}")))
        except FastsearchError as error:
            each.problem += f"; for {entry}, {error}"


def _current_text(out: Path) -> str:
    text = read_text(out) if out.exists() else ""
    with blame(str(out)):
        _entries(text)
    return text


def _entries(text: str) -> list[dict[str, Any]]:
    try:
        return msgspec.convert(parse_toml(text).get("entrant", []), list[dict[str, Any]])
    except msgspec.ValidationError:
        raise FastsearchError("entrant must be written [[entrant]]") from None


def _merged(text: str, collected: list[Student], home: str, notify: Notify) -> str:
    """`text` with new entries added. Of old ones, only lines that are still as written change."""
    text = re.sub(rf"^{_NOTE.strip()}.*\n?", "", text, flags=re.MULTILINE).rstrip() + "\n"
    notes = []
    for each in collected:
        folder = f"{home}/{each.name}"
        offers = [_entry(each.name, folder, command) for command in each.commands]
        wanted = "" if each.problem else offers[0]
        own = [e for e in _entries(text) if _is_entry_of(e, each.name, folder)]
        if not own and each.entry:
            notify(f"{each.name} stays out, since you removed its entry")
            continue
        if not own and wanted:
            text += f"\n{wanted}"
        elif own and each.entry and wanted:
            text = text.replace(_last_lines(each.entry), _last_lines(wanted))
        elif own and own == _entries(each.entry) and each.entry in text:
            text, own = text.replace(f"\n{each.entry}", ""), []  # it no longer builds
        if own and each.problem:
            notify(f"{each.name} keeps the entry that you wrote for it")
        elif each.problem:
            hint = [f"To enter one, remove the {_NOTE.strip()} before its lines."] * bool(offers)
            notes += [f"{each.name}: {each.problem}", *hint, *"".join(offers).splitlines(), ""]
        each.entry = wanted or (each.entry if own else "")
    printable = ("".join(filter(str.isprintable, _NOTE + note)).rstrip() for note in notes[:-1])
    return text + "\n" * bool(notes) + "".join(f"{line}\n" for line in printable)


def _is_entry_of(entry: dict[str, Any], name: str, folder: str) -> bool:
    return entry.get("name") == name or Path(str(entry.get("folder"))).is_relative_to(folder)


def _entry(name: str, folder: str, command: str) -> str:
    return "[[entrant]]\n" + tomli_w.dumps({"name": name, "folder": folder, "command": command})


def _last_lines(entry: str) -> str:
    """Its folder and command, which tell it from any other."""
    return entry.split("\n", 2)[2]
