"""Bringing the settings of an older results file up to date, once, as an event opens it.

Lines are never rewritten, so this works on what was read. The rest of the arena sees only today's
form of the settings.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...players.names import PlayerName
from ...records.resultsfile import entry_key
from ..entrant import BuiltIn, Entrant
from .entries import old_fingerprint, spelled_out


@dataclass
class Upgrade:
    """`settings` take the place of the stored ones.

    The entries of `programs` are to be saved, since their code may change from now on. For those
    that are `unrecorded`, the file does not tell whether it has changed already.
    """

    settings: dict[str, Any] = field(default_factory=dict)
    programs: list[str] = field(default_factory=list)
    unrecorded: list[str] = field(default_factory=list)


def upgrade(
    stored: Mapping[str, Any], today: Mapping[str, Any], entrants: Sequence[Entrant]
) -> Upgrade:
    """An old entry that fits its entrant becomes `today`'s. Any other then counts as changed."""
    found = Upgrade()
    for entrant in entrants:
        key = entry_key(entrant.name)
        entry = stored.get(key)
        if isinstance(entry, dict) and entry != today[key] and _fits(entry, entrant):
            found.settings[key] = today[key]
            if _has_code(entrant):
                found.programs.append(entrant.name)
    found.unrecorded = [n for n in found.programs if "fingerprint" not in stored[entry_key(n)]]
    # Version 1 has a tournament's clock only in each entry.
    if "clock" in today and "clock" not in stored:
        entries = (entry_key(entrant.name) for entrant in entrants)
        if any(key in found.settings or stored.get(key) == today[key] for key in entries):
            found.settings["clock"] = today["clock"]
    # Versions 1 and 2 do not say so, but their entrants were checked before game 1.
    if stored["version"] < 3 and isinstance(names := stored.get("entrants"), list):
        found.settings["checked"] = stored.get("checked") or dict.fromkeys(map(str, names))
    return found


def _has_code(entrant: Entrant) -> bool:
    """Of the built-in players, only the engine has changed between releases."""
    return not isinstance(entrant.kind, BuiltIn) or entrant.kind.player == PlayerName.ENGINE


def _fits(stored: dict[str, Any], entrant: Entrant) -> bool:
    if "fingerprint" in stored:
        return bool(stored["fingerprint"] == old_fingerprint(entrant))
    entry = spelled_out(entrant)
    if isinstance(entrant.kind, BuiltIn) and entrant.kind.settings.book:
        return stored in (entry, entry | {"player": entry["player"] | {"book": True}})
    return stored == entry
