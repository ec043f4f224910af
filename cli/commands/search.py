"""`fastsearch search`: the engine thinking, one line for each depth."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from fastsearch.core.position import Position
from fastsearch.core.values import Info, Limits

from .. import options, searching
from ..arguments import GameArgument, read_position
from ..display.labels import STYLES, estimated_json
from ..display.terminal import paint

_ROW = "{:>5}  {:>8}  {:>14}  {:>7}  {:<8}  {}  {}"
_VALUE_WIDTH = len("loss in at most 10")


class Basis(StrEnum):
    """What a value rests on."""

    ESTIMATE = "estimate"
    PROOF = "proof"
    BOOK = "book"


def search(
    words: GameArgument = None,
    time: options.OptionalTimeOption = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="PLIES", help="Stop after this depth.")
    ] = None,
    nodes: searching.NodeLimitOption = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Alpha-beta alone, without the book and the solver.")
    ] = False,
    no_book: options.NoBookOption = False,
    as_json: options.JsonOption = False,
    rules: options.OptionalRulesOption = None,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
) -> None:
    """Watch a deep search, one line for each depth.

    The value is for the side to move. Without a limit, the search goes on until the value is exact,
    or until Ctrl-C. It uses every core, or one with --depth or --nodes, so that it repeats exactly.

    \b
    Examples:
      fastsearch search c4 e5 e4
      fastsearch search b4 d5 --plain --time 5
      fastsearch search --no-book --json
    """
    position, limits = read_position(words, rules), Limits(time, depth, nodes)
    threads = searching.search_threads(threads, nodes or depth)
    engine = options.engine_settings(threads, hash_mb, no_book).start(position.rules)
    with searching.stopped_by_ctrl_c() as stop:
        if not as_json:
            print(_heading(position, threads), flush=True)
        for info in engine.search_deeply(position, limits, stop, plain=plain):
            print(_as_json(info) if as_json else _as_row(info), flush=True)
        if not as_json:
            print(f"\n{_conclusion(position, info)}")


def _basis(info: Info) -> Basis:
    if info.from_book:
        return Basis.BOOK
    return Basis.PROOF if info.value.proven else Basis.ESTIMATE


def _heading(position: Position, threads: int) -> str:
    value = "Value".ljust(_VALUE_WIDTH)
    columns = _ROW.format("Depth", "Seconds", "Nodes", "Nodes/s", "Basis", value, "Line")
    team = "one thread" if threads == 1 else f"{threads} threads"
    return f"{position.turn.letter()} to move, on {team}.\n\n{paint(columns, bold=True)}"


def _as_row(info: Info) -> str:
    value = info.value
    words = str(value) if value.proven else f"{value.estimate:+d}"
    return _ROW.format(
        info.depth,
        f"{info.seconds:.3f}",
        f"{info.nodes:,}",
        f"{info.nodes / max(info.seconds, 1e-6) / 1e6:.1f}M",
        _basis(info),
        paint(words.ljust(_VALUE_WIDTH), fg=STYLES[value.result]),
        " ".join(map(str, info.line)),
    )


def _as_json(info: Info) -> str:
    return json.dumps(
        {
            "depth": info.depth,
            **estimated_json(info.value),
            "basis": _basis(info),
            "line": list(map(str, info.line)),
            "nodes": info.nodes,
            "seconds": round(info.seconds, 6),
        }
    )


def _conclusion(position: Position, info: Info) -> str:
    value, best = info.value, f"Best move: {info.best}."
    if not value.proven:
        return f"{best} Nothing is proven, and the estimate is {value.estimate:+d}."
    outcome = f"a {value} for {position.turn.letter()}" if value.moves else "a draw"
    if info.from_book:
        return f"{best} The book has it as {outcome}. To search for yourself, add --no-book."
    return f"{best} It is proven to be {outcome}."
