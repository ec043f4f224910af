"""`fastsearch tournament`: the event that a TOML file describes."""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.arena.checking import Checked, entry
from fastsearch.arena.event import RunOptions
from fastsearch.arena.roster import ALLOW, FORFEIT, Requests
from fastsearch.arena.rulings import Ruling
from fastsearch.arena.tournament import (
    Tournament,
    TournamentResult,
    check_tournament,
    run_tournament,
)
from fastsearch.arena.tournamentfile import load_tournament
from fastsearch.core.errors import FastsearchError, blame
from fastsearch.core.rules import Rules
from fastsearch.records.resultsfile import PlayedGame

from .. import outputs, refereeing
from ..arguments import notify, read_record
from ..display import tables
from ..display.page import ResultsPage, page_kind
from ..display.terminal import ask, defused, is_interactive, parse_yes_or_no
from ..options import JsonOption, SeedOption
from ..refereeing import ConcurrencyOption, CsvOption, HtmlOption, ResultsOption, SchedulerOption


def tournament(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml")],
    check: Annotated[
        bool, typer.Option("--check", help="Only try each entrant on both sides.")
    ] = False,
    replay: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|N", help="Play this entrant's games, or game N, again."),
    ] = None,
    overrule: Annotated[
        int | None, typer.Option(metavar="N", help="Give game N the --result, with a --note.")
    ] = None,
    enter: Annotated[
        int | None, typer.Option(metavar="N", help="Game N was played by hand: --moves, --result.")
    ] = None,
    result: Annotated[
        str | None, typer.Option("--result", metavar="RESULT", help="1-0, 0-1, draw or the winner.")
    ] = None,
    moves: Annotated[
        str | None, typer.Option(metavar="MOVES|FILE", help="The moves of the entered game.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Why, for the record.")] = None,
    slow: Annotated[
        str | None,
        typer.Option(metavar="allow|forfeit", help="For all programs that think past the limit."),
    ] = None,
    seed: SeedOption = None,
    concurrency: ConcurrencyOption = 1,
    scheduler: SchedulerOption = None,
    results: ResultsOption = None,
    csv: CsvOption = None,
    html: HtmlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Referee a round robin or a classroom tournament.

    Each game is saved in FILE.results.jsonl as it ends, and the same command resumes. If an
    entrant's entry or program has changed, its games are played again. To let one join or
    withdraw, add or remove its entry.
    """
    event = load_tournament(file, notify, missing_ok=check)
    event = replace(event, slow=slow.lower() if slow else event.slow)
    if seed is not None:
        event = replace(event, conditions=replace(event.conditions, seed=seed))
    ruling = _ruling(overrule, enter, result, moves, note, event.conditions.rules)
    if note and not (ruling or replay):
        raise FastsearchError("--note goes with --overrule, --enter or --replay")
    if check and (ruling or replay or csv or html):
        raise FastsearchError("--check plays no games, so it changes and writes no results")
    results = results or file.with_suffix(".results.jsonl")
    outputs.check_outputs(results, (outputs.STANDINGS, csv), (page_kind("tournament"), html))
    say = (lambda line: print(f"# {line}\n")) if check and not as_json else notify
    refereeing.prepare(event.entrants, event.conditions.rules, say)
    if check:
        raise typer.Exit(_check(event, RunOptions(concurrency, scheduler), as_json))
    page = ResultsPage("tournament", file.stem, event.conditions, html, results)
    requests = Requests(ruling, replay or (), note, page.address)
    resume = "The same command"

    def on_recorded() -> None:
        nonlocal resume
        if replay:  # or the games that have been replayed by then would be withdrawn again
            resume = "The same command without --replay"

    with refereeing.live_progress(0, results, resume=lambda: resume) as show, page:

        def on_game(game: PlayedGame, outcome: TournamentResult) -> None:
            page.add(game, outcome)
            show(game, str(game), outcome.games)

        options = RunOptions(concurrency, scheduler, results)
        listener = replace(refereeing.LISTENER, confirm=_confirm, on_recorded=on_recorded)
        outcome = run_tournament(event, options, on_game, page.update, listener, requests)
    if as_json:
        print(json.dumps(outcome.as_dict()))
    else:
        _report(outcome, results)
    with outputs.rewritable(results):
        page.finish(outcome)
        if csv:
            outputs.write_standings(csv, (each.groups for each in outcome.rounds))


def _ruling(
    overrule: int | None,
    enter: int | None,
    result: str | None,
    moves: str | None,
    note: str | None,
    rules: Rules,
) -> Ruling | None:
    if overrule is not None and (enter is not None or moves is not None):
        raise FastsearchError("--overrule keeps a game's moves: give new ones with --enter alone")
    if overrule is not None:
        return Ruling(overrule, result, note)
    if enter is None:
        if result is not None or moves is not None:
            raise FastsearchError("--result and --moves go with --overrule N or --enter N")
        return None
    with blame("--moves"):
        record = read_record([moves or "-"], rules)
    return Ruling(enter, result, note, record)


def _confirm(findings: Sequence[Checked], slow: str | None) -> str | None:
    """Name what would lose games by forfeit, and let a person at a terminal choose or stop."""
    # Lateness is the last of the troubles, and is told once for all.
    others = [replace(c, troubles=c.troubles[:-1]) if c.seconds else c for c in findings]
    refereeing.tell_findings(others)
    try:
        if late := [checked for checked in findings if checked.grace]:
            slow = _choose_for_slow(late, slow)
        if not (any(checked.troubles for checked in others) and is_interactive()):
            return slow
        if ask("Go on, though these may lose by forfeit? (y/n): ", parse_yes_or_no):
            return slow
    except EOFError:
        pass
    notify("Stopped. Mend them, and run the same command again.")
    raise typer.Exit(1)


def _choose_for_slow(late: Sequence[Checked], slow: str | None) -> str | None:
    needs = []
    for checked in late:
        took = f"took {checked.seconds:.1f} s, " if checked.seconds else ""
        needs.append(f"{checked.entrant.name} ({took}grace {checked.grace:g} s)")
    notify(f"These need more time than the limit: {', '.join(needs)}")
    if slow is None and is_interactive():
        question = "Allow each that grace? If not, a late move loses the game. (y/n): "
        slow = ALLOW if ask(question, parse_yes_or_no) else FORFEIT
    if slow == ALLOW:
        notify("Each gets that grace, and the results show it. --slow forfeit takes it back")
    else:
        notify("A late move loses the game. --slow allow gives each that grace instead")
    return slow


def _check(event: Tournament, options: RunOptions, as_json: bool) -> int:
    """Print each entry, with all else as TOML comments, and return the exit code."""
    reports = []
    for own, checked in zip(event.entrants, check_tournament(event, options), strict=True):
        ready = entry(checked, own) if checked.can_play else None
        troubles = [vars(trouble) for trouble in checked.troubles]
        reports.append({"name": own.name, "troubles": troubles, "entry": ready})
        if not as_json:
            comments = (f"# {defused(line)}" for line in _findings(checked))
            print(*comments, *filter(None, [ready]), "", sep="\n", flush=True)
    able = sum(not report["troubles"] for report in reports)
    if as_json:
        json.dump({"version": 1, "entrants": reports}, sys.stdout)
    print("" if as_json else f"# {able} of {len(reports)} entrants play both sides")
    return 0 if able == len(reports) else 1


def _findings(checked: Checked) -> list[str]:
    name = checked.entrant.name
    lines = [f"{name} {note}" for note in checked.notes]
    for trouble in checked.troubles:
        lines += [f"{name} {trouble}", *refereeing.last_lines(trouble.transcript)]
    if not checked.troubles:
        lines.append(f"{name} plays both sides")
    if checked.grace:
        lines.append(
            "Only its first moves were tried. The grace below is twice the longest time seen "
            "or told"
        )
    return lines


def _report(result: TournamentResult, results: Path) -> None:
    clocks = result.unequal_clocks
    for number, played in enumerate(result.rounds, 1):
        for group_number, group in enumerate(played.groups, 1):
            tables.print_standings(group, result.title(number, group_number), clocks)
        if played.runners_up:
            title = f"Round {number}, runners-up, by points a game"
            tables.print_standings(played.runners_up, title, clocks, crosstable=False)
        if not played.is_final:
            print(f"Going on: {', '.join(played.advancing)}\n")
    if result.withdrawn:
        print(f"Withdrawn: {', '.join(result.withdrawn)}")
    print(f"Champion: {result.champion}\nSeed {result.seed}; the games are in {results}")
