"""An entrant as releases before 0.2.0 recorded it. Stored files fix every detail of this."""

import hashlib
import inspect
import json
import os
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from ...programs.bot import Script
from ...records.resultsfile import as_stored
from ..entrant import BuiltIn, Console, Entrant, Ugi
from .files import program_digest


def spelled_out(entrant: Entrant) -> dict[str, Any]:
    """Its entry in versions 1 and 2 of a results file, where the book was off unless asked for."""
    kind = entrant.kind
    player: Any = type(kind).__qualname__
    if isinstance(kind, BuiltIn):
        player = {
            "player": kind.player,
            "threads": kind.settings.threads,
            "hash_mb": kind.settings.hash_mb,
            "book": False,
            "gaps": kind.gaps,
        }
    elif isinstance(kind, Script):
        player = {"path": os.path.basename(kind.path), "name": kind.name}
    elif isinstance(kind, Ugi):
        player = {"command": {"words": kind.command.words, "folder": ""}, "options": kind.options}
    elif isinstance(kind, Console):
        keys = {key: getattr(kind.dialogue, key) for key in ("questions", "prompt", "move")}
        if kind.dialogue.typing != "e5":
            keys["typing"] = kind.dialogue.typing
        player = {"command": {"words": kind.command.words, "folder": ""}, "dialogue": keys}
    return as_stored({"player": player, "limits": entrant.limits, "grace": entrant.grace})


def old_fingerprint(entrant: Entrant) -> str:
    """Its fingerprint in 0.1.0."""
    kind, facts = entrant.kind, [*spelled_out(entrant).values()]
    if isinstance(kind, Ugi | Console | Script):
        rights = kind.command.rights
        limits = {key: getattr(rights, key) for key in ("contained", "memory_mb", "variables")}
        facts += [entrant.written.get("folder"), entrant.written.get("player"), entrant.startup]
        facts += [limits | {"read_only": ()}, program_digest(kind.command)]
        if isinstance(kind, Console):
            facts += sorted(kind.unknown)
    elif isinstance(kind, BuiltIn):
        facts.append(kind.settings.book)
    else:
        with suppress(OSError, TypeError):
            facts.append(inspect.getsource(type(kind)))
    text = ascii(json.loads(json.dumps(facts, default=asdict), parse_int=float))
    return hashlib.sha256(text.encode()).hexdigest()[:16]
