"""`fastsearch grade`: programs against the assignment."""

import json
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.arena import as_entrant
from fastsearch.arena.entrant import Console, Entrant
from fastsearch.arena.tournamentfile import load_conditions, load_entrants, load_time
from fastsearch.classroom.examination import LIMIT
from fastsearch.classroom.gradebook import GradeBook, Row
from fastsearch.classroom.grading import grade_all
from fastsearch.classroom.requirements import Status
from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.rules import FOUR
from fastsearch.programs.sandbox import protections
from fastsearch.system.executor import MAX_WORKERS

from ..arguments import notify
from ..display import grades as display
from ..display.progress import progress_bar
from ..display.terminal import defused
from ..options import JsonOption, parse_seconds, parser
from ..outputs import write_csv

_MOST_SECONDS = 30.0


def grade(
    target: Annotated[
        str,
        typer.Argument(
            metavar="PLAYER|FILE.toml",
            help='A tournament file, one of its entrants as FILE.toml:NAME, or "console:COMMAND".',
        ),
    ],
    time: Annotated[
        float,
        typer.Option(
            parser=parser(lambda text: parse_seconds(text, _MOST_SECONDS)),
            metavar="SECONDS",
            help="The time that each program is given for a move.",
        ),
    ] = 1.0,
    as_json: JsonOption = False,
    csv: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Write a sheet for the grade book.")
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a page for each student here.")
    ] = None,
    concurrency: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_WORKERS, metavar="N", help="Programs to grade at once."),
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Set the saved grades aside.")] = False,
) -> None:
    """Check console programs against the assignment, with the exchange behind each verdict.

    A class's grades are saved in FILE.grades.json, and the same command resumes. A program that
    has changed is graded again.
    """
    entrants, source, is_class = _entrants(target)
    file = source if is_class else None
    limit = (load_time(source) if source else None) or LIMIT
    book = GradeBook(entrants, file)
    if not book.rows:
        raise FastsearchError(f"{target} has no entrants")
    csv = csv and display.SHEET.check(csv)
    paths = display.page_paths(feedback, list(book.rows)) if feedback else []
    pages = dict(zip(book.rows, paths, strict=False))
    commands = {e.name: e.kind.command for e in entrants if isinstance(e.kind, Console)}
    for line in protections(commands):
        notify(line)
    if feedback and file:
        for page in display.remove_old_pages(feedback, paths, file):
            notify(f"removed {page}, since the class no longer has that name")
    store = file.with_suffix(".grades.json") if file else None
    done: list[Row] = []
    with progress_bar("Grading", "programs", len(book.rows)) as advance:

        def show(row: Row) -> None:
            done.append(row)
            advance(len(done))
            if feedback:  # at once, so that no old page outlives an interrupted run
                display.write_page(pages[row.grade.name], row, source)
            if store:
                line = f"{len(done)}/{len(book.rows)} {row.grade.name}: {display.summary(row)}"
                print(defused(line), file=sys.stderr)

        for row in book.without_entrant:
            show(row)
        try:
            for each in grade_all(book.to_grade, time, limit, concurrency, store, again):
                show(book.enter(each))
        except KeyboardInterrupt:
            if store:
                notify(f"stopped; the same command{' without --again' if again else ''} goes on")
            raise
    _report(list(book.rows.values()), time, csv, as_json)


def _report(rows: list[Row], time: float, csv: Path | None, as_json: bool) -> None:
    if csv:
        write_csv(csv, [display.sheet_row(row) for row in rows])
    if as_json:
        print(json.dumps({"version": 1, "time": time, "entrants": list(map(_as_dict, rows))}))
    elif len(rows) == 1:
        display.print_grade(rows[0].grade)
    else:
        display.print_class(rows)
    if disturbed := [row.grade.name for row in rows if row.grade.disturbed]:
        notify(
            f"a busy machine or a kill left something untried for {', '.join(disturbed)}. "
            "Those grades are not saved, and the same command takes them again"
        )


def _entrants(target: str) -> tuple[list[Entrant], Path | None, bool]:
    """With the tournament file that they come from, and whether they are all of its entrants."""
    named = re.fullmatch(r"(?!console:)(.+?\.toml)(:.*)?", target, re.IGNORECASE)
    source = Path(named[1]).expanduser() if named else None
    if named and not named[2]:
        if (rules := load_conditions(target).rules) != FOUR:
            raise FastsearchError(f"the assignment is four in a line on 8x8, not the rules {rules}")
        return list(load_entrants(target, missing_ok=True)), source, True
    if ":" not in target or not isinstance((entrant := as_entrant(target)).kind, Console):
        raise FastsearchError(
            f"{quoted(target)} is no console program: give its command, as in "
            '"console:java Main", or a tournament file from fastsearch collect'
        )
    return [entrant], source, False


def _as_dict(row: Row) -> dict[str, object]:
    grade = row.grade
    return {
        "name": grade.name,
        "id": row.id,
        "late": row.late,
        "status": row.status,
        "requirements": {key: verdict.as_dict() for key, verdict in grade.requirements.items()},
        "passed": len(grade.marked(Status.PASS)),
        "plies_seen": grade.plies_seen,
        "sight": {depth: asdict(chances) for depth, chances in grade.sight.items()},
        "play": asdict(grade.strength),
        "games": grade.games,
    }
