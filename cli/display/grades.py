"""Grades on the terminal, as a sheet for the grade book, and as a page for each student."""

import os
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from fastsearch.classroom.examination import Grade
from fastsearch.classroom.requirements import REQUIREMENTS, Status
from fastsearch.classroom.strength import Miss
from fastsearch.core.drawing import Mark, board_svg
from fastsearch.core.errors import FastsearchError
from fastsearch.core.move import Move
from fastsearch.core.position import Position
from fastsearch.system.outputs import OutputKind
from fastsearch.system.textfile import write_atomically

from .columns import print_table
from .terminal import defused

SHEET = OutputKind(
    "a sheet from fastsearch grade", rb"(\xef\xbb\xbf)?name,asks-time,[a-z_,-]*,remarks\r?\n"
)
PAGE = OutputKind("a page from fastsearch grade", rb'.{0,200}content="fastsearch grade"')
_CHANCES = {"wins": "wins in one", "blocks": "blocks", "forced_wins": "forced wins"}


def tally(grade: Grade) -> str:
    counts = ((len(grade.marked(mark)), mark) for mark in Status)
    return ", ".join(f"{number} {mark}" for number, mark in counts if number)


def print_grade(grade: Grade) -> None:
    for key, verdict in grade.requirements.items():
        print(defused(f"{verdict.result:8}  {key:17}  {verdict.reason}"))
        if verdict.result is Status.FAIL:
            for line in verdict.exchange.strip("\n").splitlines():
                print(defused(f"          | {line}"))
    print(f"\n{tally(grade)}")
    for key, chances in vars(grade.strength).items():
        print(f"Missed {_CHANCES[key]}: {chances}")
        for miss in chances.missed[:3]:
            print(f"  {miss.played}, not {miss.best}, after {miss.position}")


def print_class(grades: Sequence[Grade]) -> None:
    rows = [["Name", "Passed", "Missed wins", "Missed blocks", "Failed", "Untested"]]
    for grade in grades:
        play = [str(grade.strength.wins), str(grade.strength.blocks)]
        listed = [grade.marked(Status.FAIL), grade.marked(Status.UNTESTED)]
        keys = ["all" if len(each) == len(REQUIREMENTS) else " ".join(each) for each in listed]
        rows.append([grade.name, f"{len(grade.marked(Status.PASS))}", *play, *keys])
    print_table(rows, left=(0, 4, 5))


def sheet_row(grade: Grade) -> dict[str, object]:
    row: dict[str, object] = {"name": grade.name}
    row |= {key: verdict.result for key, verdict in grade.requirements.items()}
    totals = zip(("passed", "failed", "untested"), Status, strict=True)
    row |= {heading: len(grade.marked(mark)) for heading, mark in totals}
    for key, chances in vars(grade.strength).items():
        row |= {f"missed_{key}": len(chances.missed), f"chances_of_{key}": chances.chances}
    remarks = (f"{key}: {grade.requirements[key].reason}" for key in grade.marked(Status.FAIL))
    return row | {"remarks": "; ".join(remarks)}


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


def write_page(path: Path, grade: Grade) -> None:
    import jinja2

    source = Path(__file__).with_name("feedback.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    page = template.render(
        grade=grade,
        tally=tally(grade),
        requirements=REQUIREMENTS,
        play={_CHANCES[key]: chances for key, chances in vars(grade.strength).items()},
        draw=_picture,
    )
    write_atomically(path, page)


def _picture(miss: Miss) -> str:
    position = Position.parse(miss.position)
    styles = {miss.played: Mark("?", "threat"), miss.best: Mark("!", "choice")}
    marks = {Move.parse(cell, position.rules): mark for cell, mark in styles.items()}
    return board_svg(position.rules, position.marks(position.turn) | marks)
