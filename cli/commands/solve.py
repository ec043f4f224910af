"""`fastsearch solve`: the proven value of positions."""

import json
from collections.abc import Callable
from functools import partial

from fastsearch.core.errors import FastsearchError
from fastsearch.core.position import Position
from fastsearch.core.values import Limits, Solution
from fastsearch.engine.bulk import SearchSettings
from fastsearch.engine.settings import EngineSettings

from .. import options, searching
from ..arguments import GameArgument, notify, read_position
from ..display.labels import solution_json
from ..display.progress import progress_bar

_QUIET_SECONDS = 2.0


def solve(
    words: GameArgument = None,
    file: searching.FileOption = None,
    time: options.OptionalTimeOption = None,
    nodes: searching.NodeLimitOption = None,
    weak: searching.WeakOption = False,
    no_book: options.NoBookOption = False,
    as_json: options.JsonOption = False,
    rules: options.OptionalRulesOption = None,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
) -> None:
    """Prove who wins a position, and how fast.

    The value is for the side to move. Without a limit, the search goes on until it has a proof.
    Ctrl-C ends it with what is known.

    \b
    Examples:
      fastsearch solve e5 d5 e4 e3
      fastsearch solve --weak --rules 5x5:4d
      fastsearch solve --file positions.txt --time 1 --json
    """
    settings = SearchSettings(
        Limits(time=time, nodes=nodes), weak, EngineSettings(hash_mb, book=not no_book)
    )
    describe = _as_json if as_json else _as_text
    if file is not None:
        if words:
            raise FastsearchError("give a position or --file, not both")
        search = settings.solve if time or nodes else partial(_solve_aloud, settings)
        return searching.answer_file(file, rules, search, describe, threads, nodes)
    position = read_position(words, rules)
    engine = settings.engine(position.rules, searching.search_threads(threads, nodes))
    with searching.stopped_by_ctrl_c() as stop:
        with progress_bar("Solving", "nodes") as advance:
            report = _reporter("", "Ctrl-C stops with what is known")

            def progress(solution: Solution) -> None:
                advance(solution.nodes)
                if time is None:
                    report(solution)

            solution = engine.solve(
                position, settings.limits, weak=weak, stop=stop, progress=progress
            )
        print(describe(position, solution))


def _solve_aloud(settings: SearchSettings, position: Position, threads: int = 1) -> Solution:
    """With no limit, one position can hold up all the answers after it."""
    advice = "--time limits each position" + ("" if settings.weak else ", and --weak is quicker")
    engine, report = settings.engine(position.rules, threads), _reporter(f"{position}: ", advice)
    return engine.solve(position, settings.limits, weak=settings.weak, progress=report)


def _reporter(subject: str, advice: str) -> Callable[[Solution], None]:
    """A long search says what it knows whenever that grows, or its time has doubled."""
    due, told = _QUIET_SECONDS, ""

    def report(solution: Solution) -> None:
        nonlocal due, told
        if solution.seconds >= due or told not in ("", _known(solution)):
            ending = "" if told else f"; {advice}"
            due, told = 2 * solution.seconds, _known(solution)
            notify(f"{subject}so far {told} ({_effort(solution)}){ending}")

    return report


def _known(solution: Solution) -> str:
    return f"{solution.value}, best {solution.best}" if solution.value.proven else "unknown"


def _effort(solution: Solution) -> str:
    return f"{solution.nodes:,} nodes, {solution.seconds:.3f} s"


def _as_text(position: Position, solution: Solution) -> str:
    return f"{position} ; {position.turn} to move: {_known(solution)} ({_effort(solution)})"


def _as_json(position: Position, solution: Solution) -> str:
    return json.dumps(solution_json(position, solution))
