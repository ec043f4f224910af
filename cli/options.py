"""The options that commands share, and the engine that they describe."""

import math
import unicodedata
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer

from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.rules import Rules
from fastsearch.engine.settings import DEFAULT_HASH_MB as DEFAULT_HASH_MB
from fastsearch.engine.settings import EngineSettings, machine_threads

T = TypeVar("T")


def parse_seconds(text: str, most: float = math.inf) -> float:
    """Read a time above 0 and at most `most`: `5`, `0.5`, `0,5` or `5s`."""
    number = unicodedata.normalize("NFKC", text).strip().lower().removesuffix("s")
    try:
        seconds = float(number.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not (0 < seconds <= most and math.isfinite(seconds)):
        limit = f" and at most {most:g}" if math.isfinite(most) else ""
        raise FastsearchError(f"{quoted(text.strip())} is not a number of seconds above 0{limit}")
    return seconds


def parser(parse: Callable[[str], T]) -> Callable[[Any], T]:
    """`parse` as a Typer parser, which is also given defaults and must keep the error's words."""

    def convert(value: Any) -> T:
        try:
            return parse(str(value))
        except FastsearchError as error:
            raise typer.BadParameter(str(error)) from None

    return convert


_RULES = typer.Option(
    "--rules",
    parser=parser(Rules.parse),
    metavar="RULES",
    help="four, three, or ROWSxCOLUMNS:K with a final d for diagonals.",
    autocompletion=lambda: ["four", "three"],
)
_TIME = typer.Option(
    "--time", parser=parser(parse_seconds), metavar="SECONDS", help="Time for each search."
)
RulesOption = Annotated[Rules, _RULES]
OptionalRulesOption = Annotated[Rules | None, _RULES]
TimeOption = Annotated[float, _TIME]
OptionalTimeOption = Annotated[float | None, _TIME]
ThreadsOption = Annotated[
    int | None, typer.Option("--threads", min=1, metavar="N", help="Search threads.")
]
HashOption = Annotated[
    int, typer.Option("--hash", min=1, metavar="MB", help="Size of the transposition table.")
]
SeedOption = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="Repeat the same random choices.")
]
NoBookOption = Annotated[bool, typer.Option("--no-book", help="Leave the opening book shut.")]
GapsOption = Annotated[
    bool, typer.Option("--gaps", help="The classic players count X - X as an open two.")
]
MovesOption = Annotated[
    str | None, typer.Option("--moves", metavar="POSITION", help="Start from this position.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def engine_settings(
    threads: int | None, hash_mb: int = DEFAULT_HASH_MB, no_book: bool = False
) -> EngineSettings:
    """What these options ask for; every core unless `threads` says otherwise."""
    return EngineSettings(hash_mb, threads or machine_threads(), book=not no_book)


def engine_flags(settings: EngineSettings) -> list[str]:
    """The options that give these settings again."""
    flags = []
    if settings.threads != machine_threads():
        flags.append(f"--threads={settings.threads}")
    if settings.hash_mb != DEFAULT_HASH_MB:
        flags.append(f"--hash={settings.hash_mb}")
    if not settings.book:
        flags.append("--no-book")
    return flags
