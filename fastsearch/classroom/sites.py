"""What the names in a course site's export say: whose each file is, and when it was uploaded."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..core.errors import FastsearchError
from .unpacking import archive_stem, is_archive

GRADESCOPE_NAMES = "submission_metadata.yml"
_CANVAS = re.compile(
    r"(?:(?P<anon_late>LATE_)?anon_(?P<anon>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<id>\d+))"
    r"_(?:(?P<upload>\d{3,})_(?P<file>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
# The word before the date is "attempt", in the site's language.
_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<date>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<date>[^-]*?\b\d{4}\s+[\d:_]{3,5}(?:\s?[AP]\.?M\.?)?)"
    r"(?: ?- ?(?P<file>.+)|\.zip)?",
    re.IGNORECASE,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MOST_RECEIPT = 100_000  # bytes that are read of one


@dataclass(frozen=True)
class Upload:
    """A file or folder of an export. A higher `order` is newer.

    `file` is the name that the student gave it, or None if the site wrote it, as it does a receipt.
    """

    site: str
    id: str
    name: str
    file: str | None
    order: tuple[int, ...] = ()
    late: bool = False

    @property
    def student(self) -> str:
        """The same for all of a student's uploads, in any export. No file's name has a slash."""
        return f"{self.site}/{self.id or self.name}"


def read_name(name: str) -> Upload | None:
    """What `name` says by itself, if it is a course site's."""
    if found := _MOODLE.fullmatch(name):
        file = (found["file"] or name.lstrip(".")) if found["kind"] == "file" else None
        return Upload("moodle", found["id"] or "", found["name"], file)
    if found := _BLACKBOARD.fullmatch(name):
        user, order = found["head"].rpartition("_")[2], tuple(map(int, found["date"].split("-")))
        return Upload("blackboard", user, user, found["file"], order)
    if found := _BRIGHTSPACE.fullmatch(name):
        file, order = found["file"] or name, _brightspace_time(found["date"])
        return Upload("brightspace", found["id"], found["name"], file, order)
    if found := _CANVAS.fullmatch(name):
        late = bool(found["late"] or found["anon_late"])
        who = (found["anon"], "anonymous") if found["anon"] else (found["id"], found["name"])
        return Upload("canvas", *who, found["file"], (int(found["upload"] or 0),), late)
    return None


def read_export(paths: list[Path]) -> dict[Path, Upload]:
    """Those of one folder's `paths` that a course site named."""
    uploads = {path: upload for path in paths if (upload := read_name(path.name))}
    for path in _not_from_canvas(uploads):
        del uploads[path]
    return uploads | _blackboard(uploads) | _gradescope(paths)


def _not_from_canvas(uploads: dict[Path, Upload]) -> list[Path]:
    """Names such as ann_4200_2026_p3.zip only look like its own: it numbers each file."""
    canvas = {path: each for path, each in uploads.items() if each.site == "canvas"}
    names, archives = defaultdict(set), defaultdict(set)
    for each in canvas.values():
        if each.file:
            names[each.id, each.order].add(each.name)
            if is_archive(each.file):
                archives[each.id, each.order].add(each.file)
    false = {user for (user, _), found in [*names.items(), *archives.items()] if len(found) > 1}
    return [path for path, each in canvas.items() if each.id in false]


def _blackboard(uploads: dict[Path, Upload]) -> dict[Path, Upload]:
    """A title and a user name may both hold a `_`. The receipt tells, or else the other names."""
    names = {
        path: found
        for path, upload in uploads.items()
        if upload.site == "blackboard" and (found := _BLACKBOARD.fullmatch(path.name))
    }
    columns = zip(*(found["head"].split("_")[:-1] for found in names.values()), strict=False)
    title = "_".join(parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns))
    receipts: dict[str, str] = defaultdict(str)
    for path, found in names.items():
        if not found["file"] and path.is_file():
            with path.open("rb") as file:
                text = file.read(_MOST_RECEIPT).decode("utf-8-sig", "replace")
            receipts[found["head"]] += text.replace("\r", "") + "\n"
    completed = {}
    for path, found in names.items():
        upload, head, receipt = uploads[path], found["head"], receipts[found["head"]]
        who = re.match(r"[^:\n]+: *(.+) \((\S+)\) *\n", receipt)
        if who and head.endswith(f"_{who[2]}"):
            upload = replace(upload, id=who[2], name=who[1])
        elif title:
            upload = replace(upload, id=head[len(title) + 1 :], name=head[len(title) + 1 :])
        # It respells unusual characters, and lists each file after its first name.
        given = re.search(rf": *([^/\\\n\0]+)\n[^:\n]+: *{re.escape(path.name)}\n", receipt)
        completed[path] = replace(upload, file=given[1]) if given and upload.file else upload
    return completed


def _brightspace_time(date: str) -> tuple[int, ...]:
    """Of `Sep 24, 2026 926 PM` or `24 September 2026 2126`. Empty in another language."""
    day, year, *time = re.findall(r"\d+", date)
    months = [number for number, month in enumerate(_MONTHS) if month in date.lower()]
    if not (months and time):
        return ()
    hour, minute = divmod(int("".join(time)), 100)
    if half := re.search(r"([ap])\.?m\.?$", date.lower()):
        hour = hour % 12 + (12 if half[1] == "p" else 0)
    return int(year), months[0], int(day), hour, minute


def _gradescope(paths: list[Path]) -> dict[Path, Upload]:
    listing = next((p for p in paths if p.name == GRADESCOPE_NAMES and p.is_file()), None)
    if not listing:
        return {}
    submitters, uploads = _submitters(listing), {}
    for path in paths:
        name = archive_stem(path.name)
        if (number := re.fullmatch(r"submission_(\d+)", name)) and (group := submitters.get(name)):
            group = sorted(group, key=lambda each: str(each.get(":name")))  # whoever uploaded
            names = _joined(each.get(":name") for each in group)
            ids = _joined(each.get(":sid") or each.get(":email") for each in group)
            uploads[path] = Upload("gradescope", ids or name, names, path.name, (int(number[1]),))
    return uploads


def _submitters(listing: Path) -> dict[str, list[dict[str, str]]]:
    import msgspec
    import yaml

    try:
        with listing.open("rb") as file:  # this loader makes only text, so an id keeps its zeros
            content = yaml.load(file, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        entries = msgspec.convert(content, dict[str, dict[str, Any]])
        groups = {name: entry.get(":submitters") or [] for name, entry in entries.items()}
        return msgspec.convert(groups, dict[str, list[dict[str, Any]]])
    except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
        cause = " ".join(str(error).split())[:200]
        raise FastsearchError(
            f"cannot read the students' names in {listing.name}: {cause}"
        ) from None


def _joined(parts: Iterable[object]) -> str:
    """Of a group."""
    return " & ".join(str(part) for part in parts if part)
