"""`fastsearch grade`: programs against the assignment."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.arena import as_entrant
from fastsearch.arena.entrant import Console, Entrant
from fastsearch.arena.tournamentfile import load_conditions, load_entrants
from fastsearch.classroom.examination import Grade
from fastsearch.classroom.grading import grade_all
from fastsearch.classroom.requirements import Status
from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.rules import FOUR
from fastsearch.programs.sandbox import protections
from fastsearch.system.cores import usable_cores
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
    entrants, store = _entrants(target)
    csv = csv and display.SHEET.check(csv)
    pages = display.page_paths(feedback, [each.name for each in entrants]) if feedback else []
    commands = {e.name: e.kind.command for e in entrants if isinstance(e.kind, Console)}
    for line in protections(commands):
        notify(line)
    done: list[Grade] = []
    with progress_bar("Grading", "programs", len(entrants)) as advance:

        def on_grade(each: Grade) -> None:
            done.append(each)
            advance(len(done))
            if store:
                line = f"{len(done)}/{len(entrants)} {each.name}: {display.tally(each)}"
                print(defused(line), file=sys.stderr)

        try:
            # Most programs think by the clock, and so take no longer for sharing a core.
            workers = concurrency or 2 * usable_cores()
            grades = grade_all(entrants, time, workers, store, again, on_grade)
        except KeyboardInterrupt:
            if store:
                notify(f"stopped; the same command{' without --again' * again} goes on")
            raise
    if csv:
        write_csv(csv, [display.sheet_row(each) for each in grades])
    for path, each in zip(pages, grades, strict=False):
        display.write_page(path, each)
    if as_json:
        print(json.dumps({"version": 1, "time": time, "entrants": list(map(_as_dict, grades))}))
    elif len(grades) == 1:
        display.print_grade(grades[0])
    else:
        display.print_class(grades)


def _entrants(target: str) -> tuple[list[Entrant], Path | None]:
    """And where their grades are saved."""
    if target.lower().endswith(".toml") and not target.lower().startswith("console:"):
        if (rules := load_conditions(target).rules) != FOUR:
            raise FastsearchError(f"the assignment is four in a line on 8x8, not the rules {rules}")
        if not (entrants := list(load_entrants(target, missing_ok=True))):
            raise FastsearchError(f"{target} has no entrants")
        return entrants, Path(target).expanduser().with_suffix(".grades.json")
    if ":" not in target or not isinstance((entrant := as_entrant(target)).kind, Console):
        raise FastsearchError(
            f"{quoted(target)} is no console program: give its command, as in "
            '"console:java Main", or a tournament file from fastsearch collect'
        )
    return [entrant], None


def _as_dict(each: Grade) -> dict[str, object]:
    return {
        "name": each.name,
        "requirements": {key: verdict.as_dict() for key, verdict in each.requirements.items()},
        "passed": len(each.marked(Status.PASS)),
        "play": asdict(each.strength),
        "games": each.games,
    }
