"""Grades on the terminal, as a sheet for the grade book, and as a page for each student."""

import hashlib
import os
import re
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path

from fastsearch.classroom.grade import Grade
from fastsearch.classroom.gradebook import GRADED, Row
from fastsearch.classroom.requirements import REQUIREMENTS, Status
from fastsearch.classroom.strength import Miss
from fastsearch.core.drawing import Mark, board_svg
from fastsearch.core.errors import FastsearchError
from fastsearch.core.move import Move
from fastsearch.core.position import Position
from fastsearch.system.outputs import OutputKind
from fastsearch.system.textfile import write_atomically

from .columns import print_table
from .diagram import diagram
from .terminal import defused

SHEET = OutputKind(
    "a sheet from fastsearch grade",
    rb"(\xef\xbb\xbf)?name,(id,late,status,)?asks-time,[a-z_,-]*,remarks\r?\n",
)
PAGE = OutputKind("a page from fastsearch grade", rb'.{0,200}content="fastsearch grade"')
_CHANCES = {"wins": "wins in one", "blocks": "blocks", "forced_wins": "forced wins"}
_DEPTHS = {
    1: "complete a line",
    2: "block a line",
    3: "win in two moves",
    4: "stop a win in two moves",
    5: "win in three moves",
}
_FAILS_FIRST = (Status.FAIL, Status.UNTESTED, Status.PASS)


def tally(grade: Grade) -> str:
    counts = ((len(grade.marked(mark)), mark) for mark in Status)
    return ", ".join(f"{number} {mark}" for number, mark in counts if number)


def summary(row: Row) -> str:
    return tally(row.grade) if row.status == GRADED else row.status


def _foresight(grade: Grade) -> str:
    if grade.plies_seen is None:
        return "How far ahead it sees could not be tried"
    most = ", the most that is tried" if grade.plies_seen == max(_DEPTHS) else ""
    return f"It sees {grade.plies_seen} {'ply' if grade.plies_seen == 1 else 'plies'} ahead{most}"


def _telling_misses(grade: Grade) -> list[tuple[str, Miss]]:
    """A few of the nearest that it did not see, with what there was to do."""
    beyond = (depth for depth in grade.sight if depth > (grade.plies_seen or 0))
    return [(_DEPTHS[depth], miss) for depth in beyond for miss in grade.sight[depth].missed][:3]


def print_grade(grade: Grade) -> None:
    for key, verdict in grade.requirements.items():
        print(defused(f"{verdict.result:8}  {key:17}  {verdict.reason}"))
        if verdict.result is Status.FAIL:
            for line in verdict.exchange.strip("\n").splitlines():
                print(defused(f"          | {line}"))
    print(f"\n{tally(grade)}\n{_foresight(grade)}.")
    for task, miss in _telling_misses(grade)[:1]:
        position = Position.parse(miss.position)
        marks = {Move.parse(miss.played): "?", Move.parse(miss.best): "!"}
        caption = f"As X it played {miss.played}, where {miss.best} would {task}."
        print(diagram(position, position.turn, marks, [caption]))
    for key, chances in vars(grade.strength).items():
        print(f"Missed {_CHANCES[key]}: {chances}")
        for miss in chances.missed[:3]:
            print(f"  {miss.played}, not {miss.best}, after {miss.position}")


def print_class(rows: Sequence[Row]) -> None:
    table = [["Name", "Passed", "Plies seen", "Failed", "Untested"]]
    for row in rows:
        grade = row.grade
        if row.status != GRADED:
            table.append([grade.name, "", "", "", row.status])
            continue
        listed = [grade.marked(Status.FAIL), grade.marked(Status.UNTESTED)]
        keys = ["all" if len(each) == len(REQUIREMENTS) else " ".join(each) for each in listed]
        plies = "" if grade.plies_seen is None else str(grade.plies_seen)
        table.append([grade.name, str(len(grade.marked(Status.PASS))), plies, *keys])
    print_table(table, left=(0, 3, 4))


def sheet_row(row: Row) -> dict[str, object]:
    grade = row.grade
    cells: dict[str, object] = {"name": grade.name, "id": row.id}
    cells |= {"late": "yes" if row.late else "", "status": row.status}
    cells |= {key: verdict.result for key, verdict in grade.requirements.items()}
    totals = zip(("passed", "failed", "untested"), Status, strict=True)
    cells |= {heading: len(grade.marked(mark)) for heading, mark in totals}
    cells["plies_seen"] = grade.plies_seen
    for key, chances in vars(grade.strength).items():
        cells |= {f"missed_{key}": len(chances.missed), f"chances_of_{key}": chances.chances}
    fails = (f"{key}: {grade.requirements[key].reason}" for key in grade.marked(Status.FAIL))
    return cells | {"remarks": grade.obstacle or "; ".join(fails)}


def page_paths(folder: Path, names: Sequence[str]) -> list[Path]:
    """A page for each name, checked before the work. It makes the folder."""
    folder = Path(os.path.expanduser(folder))
    if folder.exists() and not folder.is_dir():
        raise FastsearchError(f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    paths: dict[str, Path] = {}
    for name in names:
        safe = re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.', "_", name)[:60]
        stems = (safe if number == 1 else f"{safe} ({number})" for number in count(1))
        stem = next(stem for stem in stems if stem.casefold() not in paths)
        paths[stem.casefold()] = PAGE.check(folder / f"{stem}.html")
    return list(paths.values())


def remove_old_pages(folder: Path, current: Collection[Path], file: Path) -> list[Path]:
    """Those that were written for the class in `file`, under names that it no longer has."""
    names = {page.name for page in current}
    others = (page for page in sorted(folder.expanduser().glob("*.html")) if page.is_file())
    old = [
        page
        for page in others
        if page.name not in names and _origin(page, file).encode() in page.read_bytes()
    ]
    for page in old:
        page.unlink()
    return old


def _origin(page: Path, file: Path | None) -> str:
    """It tells a page from another class's, and from a copy that the teacher has made."""
    source = os.path.relpath(file.resolve(), page.parent.resolve()) if file else ""
    return hashlib.sha256(os.fsencode(f"{source}/{page.name}")).hexdigest()[:16]


def write_page(path: Path, row: Row, file: Path | None) -> None:
    """`file` is the tournament file that has the entrant, if any."""
    import jinja2

    source = Path(__file__).with_name("feedback.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    grade = row.grade
    page = template.render(
        grade=grade,
        origin=_origin(path, file),
        summary=summary(row),
        keys=[key for mark in _FAILS_FIRST for key in grade.marked(mark)],
        requirements=REQUIREMENTS,
        foresight=_foresight(grade),
        tasks=_DEPTHS,
        misses=_telling_misses(grade),
        play={_CHANCES[key]: chances for key, chances in vars(grade.strength).items()},
        draw=_picture,
    )
    write_atomically(path, page)


def _picture(miss: Miss) -> str:
    position = Position.parse(miss.position)
    styles = {miss.played: Mark("?", "threat"), miss.best: Mark("!", "choice")}
    marks = {Move.parse(cell, position.rules): mark for cell, mark in styles.items()}
    return board_svg(position.rules, position.marks(position.turn) | marks)
