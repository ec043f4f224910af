"""Reading a tournament's TOML file. Every mistake is named before a game starts."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from ..core.errors import FastsearchError, blame, quoted
from ..core.rules import Rules
from ..core.values import Limits
from ..engine.settings import DEFAULT_HASH_MB, EngineSettings
from ..players.names import PlayerName
from ..programs.belongings import neighbours_of
from ..programs.bot import Script
from ..programs.command import MEMORY_MB, Command, Neighbours, Rights
from ..programs.console.dialogue import KEYS, Dialogue, Question
from ..programs.program import GRACE, START_SECONDS
from ..system.textfile import read_text
from .entrant import BuiltIn, Conditions, Console, Described, Entrant, Ugi, move_limits
from .openings import LEVEL, load_openings
from .tournament import ROUND_ROBIN, Tournament

VERSION = 1
MAX_NAME = 60
MAX_KEY_PARTS = 32
# The TOML parser's time and memory grow with the square of a key's parts.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}"""
)
_EMOJI_JOINER = "\u200d"

Keys = dict[str, Any]
# A key's type, and the words for it in an error.
_TEXT, _WHOLE, _SWITCH = (str, "text in quotes"), (int, "a whole number"), (bool, "true or false")
_SECONDS = Annotated[float, Meta(ge=0, le=86_400)], "a number of seconds from 0 to 86400"
_COMMAND = str | list[str | int | float], "text in quotes, or a list of words"
_ANSWER = str | int | float, "text in quotes"
_VARIABLES = list[Annotated[str, Meta(pattern=r"^[\w()]+(=[^\0]*)?\Z")]]
_LIMITS: Keys = {"time": (float, "a number"), "depth": _WHOLE, "nodes": _WHOLE, "grace": _SECONDS}
_EVENT: Keys = _LIMITS | {
    **dict.fromkeys(("version", "games", "seed"), _WHOLE),
    **dict.fromkeys(("format", "rules", "openings", "slow"), _TEXT),
    "entrant": (list, "written [[entrant]]"),
}
_PROCESS: Keys = {
    "startup": _SECONDS,
    "folder": (Annotated[str, Meta(pattern=r"^[^\0]+\Z")], "a folder's name in quotes"),
    "env": (_VARIABLES, 'a list such as ["NAME", "NAME=value"]'),
    "memory": (Annotated[int, Meta(ge=64, le=2**24)], f"a number of MB from 64 to {2**24}"),
    "contain": _SWITCH,
}
_BUILT_IN: Keys = {"threads": _WHOLE, "hash": _WHOLE, "book": _SWITCH, "gaps": _SWITCH}
_SPOKEN: Keys = dict.fromkeys(("prompt", "move", "typing"), _TEXT)
_KINDS: dict[str, Keys] = {
    "player": {"player": _TEXT, **_BUILT_IN},
    "ugi": {"ugi": _COMMAND, "options": (dict[str, str | int | float | bool], "a table of values")},
    "command": {"command": _COMMAND, "questions": (list, "a list"), **_SPOKEN},
}
_COMMON: Keys = {"name": _TEXT, **_LIMITS, **_PROCESS}
_QUESTION: Keys = {"ask": _TEXT, **dict.fromkeys(("answer", "first", "second"), _ANSWER)}


def load_tournament(
    path: str | os.PathLike[str],
    notify: Callable[[str], None] | None = None,
    missing_ok: bool = False,
) -> Tournament:
    """Commands and the opening file are found from the folder of the tournament file.

    With `missing_ok`, an entrant whose program is not there is left for a check to find.
    """
    with _open(path) as table:
        conditions = _conditions(table)
        if openings := table.get("openings"):
            file = str(_file(path).parent / os.path.expanduser(openings))
            openings = LEVEL if openings == LEVEL and not os.path.exists(file) else file
            starts = load_openings(openings, conditions.rules, notify)
            conditions = replace(conditions, openings=starts)
        style = "-".join(table.get("format", ROUND_ROBIN).lower().replace("_", " ").split())
        entrants = _entrants(table, path, missing_ok)
        return Tournament(entrants, conditions, style, table.get("games", 2), table.get("slow"))


def load_conditions(path: str | os.PathLike[str]) -> Conditions:
    """The event's, but for its openings."""
    with _open(path) as table:
        return _conditions(table)


def load_time(path: str | os.PathLike[str]) -> float | None:
    """The event's seconds for a move, if the file gives them."""
    with _open(path) as table:
        return (_limits(table) or Limits()).time


def load_entrants(path: str | os.PathLike[str], missing_ok: bool = False) -> tuple[Entrant, ...]:
    with _open(path) as table:
        return _entrants(table, path, missing_ok)


def load_entrant(path: str | os.PathLike[str], name: str) -> Entrant:
    entrants = {entrant.name: entrant for entrant in load_entrants(path)}
    if name not in entrants:
        known = ", ".join(entrants)
        raise FastsearchError(f"{path}: no entrant is named {quoted(name)}: use {known}")
    return entrants[name]


def parse_toml(text: str) -> Keys:
    text = text.replace("\xa0", " ")  # as pasted from a web page
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise FastsearchError(f"line {line}: a key is nested over {MAX_KEY_PARTS} deep")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "; text with a backslash goes in 'single quotes'" if "\\" in text else ""
        raise FastsearchError(f"not valid TOML: {error}{hint}") from None


@contextmanager
def _open(path: str | os.PathLike[str]) -> Iterator[Keys]:
    text = read_text(path)
    with blame(os.fspath(path)):
        table = parse_toml(text)
        if (version := table.get("version", VERSION)) != VERSION:
            raise FastsearchError(
                f"version {version!r} is unknown: this fastsearch reads {VERSION}"
            )
        _check(table, _EVENT)
        yield table


def _file(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


def _check(table: object, keys: Keys) -> None:
    if not isinstance(table, dict):
        raise FastsearchError(f"expected a table with the keys {', '.join(keys)}")
    for key, value in table.items():
        if key not in keys:
            if key in _EVENT and "name" in keys:
                raise FastsearchError(f"{key} belongs above the first [[entrant]]")
            close = difflib.get_close_matches(key.lower(), keys, 1)
            hint = f"did you mean {close[0]}?" if close else f"use {', '.join(keys)}"
            raise FastsearchError(f"unknown key {quoted(key)}: {hint}")
        try:
            msgspec.convert(value, keys[key][0])
        except msgspec.ValidationError:
            wanted = keys[key][1]
            raise FastsearchError(f"{key} must be {wanted}, not {quoted(str(value))}") from None


def _conditions(table: Keys) -> Conditions:
    rules, limits = Rules.parse(table.get("rules", "four")), _limits(table) or Limits(time=1.0)
    return Conditions(rules, limits, table.get("grace", GRACE), seed=table.get("seed"))


def _limits(table: Keys) -> Limits | None:
    return move_limits(table.get("time"), table.get("depth"), table.get("nodes"))


def _entrants(table: Keys, path: str | os.PathLike[str], missing_ok: bool) -> tuple[Entrant, ...]:
    entrants = []
    for number, entry in enumerate(table.get("entrant", []), 1):
        name = entry.get("name") if isinstance(entry, dict) else None
        with blame(f"entrant {number}" + (f" ({quoted(str(name))})" if name else "")):
            entrants.append(_entrant(entry, _file(path), missing_ok))
    return _with_rivals(entrants, _file(path))


def _with_rivals(entrants: list[Entrant], file: Path) -> tuple[Entrant, ...]:
    """Tell each program's walls where the others are."""
    kinds = {
        n: e.kind for n, e in enumerate(entrants) if isinstance(e.kind, Ugi | Console | Script)
    }
    around = neighbours_of([kind.command for kind in kinds.values()], file)
    for (number, kind), neighbours in zip(kinds.items(), around, strict=True):
        rights = replace(kind.command.rights, neighbours=neighbours)
        if isinstance(kind, Script):
            kind = replace(kind, rights=rights)
        else:
            kind = replace(kind, command=replace(kind.command, rights=rights))
        entrants[number] = replace(entrants[number], kind=kind)
    return tuple(entrants)


def _entrant(entry: Keys, file: Path, missing_ok: bool) -> Entrant:
    _check(entry, _COMMON | {key: each for keys in _KINDS.values() for key, each in keys.items()})
    if len(kinds := [kind for kind in _KINDS if kind in entry]) != 1:
        raise FastsearchError("give exactly one of player, ugi and command")
    _refuse(entry, entry.keys() - _COMMON - _KINDS[kinds[0]].keys(), kinds[0])
    name = str(entry.get("name", entry.get("player", ""))).strip()
    if not (0 < len(name) <= MAX_NAME and name.replace(_EMOJI_JOINER, "").isprintable()):
        raise FastsearchError(f"it needs a name of 1 to {MAX_NAME} printable characters")
    own = entry.get("folder", ".")
    folder = os.path.abspath(file.parent / os.path.expanduser(own))
    if not (missing_ok or os.path.isdir(folder)):
        raise FastsearchError(f"the folder {quoted(own, 200)} is not found")
    rights = Rights(
        entry.get("contain", True),
        entry.get("memory", MEMORY_MB),
        tuple(entry.get("env", ())),
        Neighbours(str(file)),
    )
    kind, startup = _kind(entry, folder, rights, missing_ok), entry.get("startup", START_SECONDS)
    return Entrant(name, kind, _limits(entry), entry.get("grace"), startup, entry)


def _kind(entry: Keys, folder: str, rights: Rights, missing_ok: bool) -> Described:
    if "player" in entry:
        if script := Script.parse(entry["player"], folder, missing_ok):
            _refuse(entry, _BUILT_IN, "a bot in Python")
            return replace(script, folder=folder if "folder" in entry else None, rights=rights)
        _refuse(entry, _PROCESS.keys() - {"startup"}, "a built-in player")
        given = {key: entry[key] for key in ("threads", "book") if key in entry}
        settings = EngineSettings(entry.get("hash", DEFAULT_HASH_MB), **given)
        return BuiltIn(PlayerName.parse(entry["player"]), settings, entry.get("gaps", False))
    words = entry["ugi" if "ugi" in entry else "command"]
    words = words if isinstance(words, str) else list(map(_line, words))
    command = replace(
        Command.parse(words, folder, missing_ok), rights=rights, alone="folder" in entry
    )
    if "ugi" in entry:
        options = entry.get("options", {}).items()
        return Ugi(command, tuple((_line(name), _line(value)) for name, value in options))
    dialogue = {key: entry[key] for key in _SPOKEN if key in entry}
    if "questions" in entry:
        dialogue["questions"] = tuple(map(_question, entry["questions"]))
    # An entry that describes all of its dialogue is taken at its word.
    unknown = KEYS - dialogue.keys() if KEYS - dialogue.keys() - {"typing"} else frozenset()
    return Console(command, Dialogue(**dialogue), frozenset(unknown))


def _refuse(entry: Keys, keys: Iterable[str], kind: str) -> None:
    if strays := entry.keys() & keys:
        raise FastsearchError(f"{min(strays)} does not go with {kind}")


def _question(entry: Keys) -> Question:
    with blame("questions"):
        _check(entry, _QUESTION)
        if entry.keys() not in ({"ask", "answer"}, {"ask", "first", "second"}):
            raise FastsearchError("each needs ask, and either answer or both first and second")
        answers = (_line(entry.get(side, entry.get("answer"))) for side in ("first", "second"))
        return Question(entry["ask"], *answers)


def _line(value: object) -> str:
    """A value as it is typed to a program."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if not text.isprintable():
        raise FastsearchError(f"{quoted(text)} must be one line of text")
    return text
