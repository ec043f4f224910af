"""Bringing the settings of an older results file up to date, once, as an event opens it.

Lines are never rewritten, so this works on what was read. The rest of the arena sees only today's
form of the settings.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..players.names import PlayerName
from ..records.resultsfile import as_stored, entry_key
from .entrant import BuiltIn, Entrant


@dataclass
class Upgrade:
    """`settings` take the place of the stored ones.

    The file does not tell whether the code of the `unrecorded` entrants has changed since.
    """

    settings: dict[str, Any] = field(default_factory=dict)
    unrecorded: list[str] = field(default_factory=list)


def upgrade(
    stored: Mapping[str, Any], today: Mapping[str, Any], entrants: Sequence[Entrant]
) -> Upgrade:
    """An old entry that fits its entrant becomes `today`'s. Any other then counts as changed."""
    found = Upgrade()
    for entrant in entrants:
        key = entry_key(entrant.name)
        if _fits_version_2(stored.get(key), entrant):
            found.settings[key] = today[key]
            if not isinstance(entrant.kind, BuiltIn) or entrant.kind.player == PlayerName.ENGINE:
                found.unrecorded.append(entrant.name)
    # Version 1 has a tournament's clock only in each entry.
    if "clock" in today and "clock" not in stored:
        entries = (entry_key(entrant.name) for entrant in entrants)
        if any(key in found.settings or stored.get(key) == today[key] for key in entries):
            found.settings["clock"] = today["clock"]
    # Versions 1 and 2 do not say so, but their entrants were checked before game 1.
    if stored["version"] < 3 and isinstance(names := stored.get("entrants"), list):
        found.settings["checked"] = stored.get("checked") or dict.fromkeys(map(str, names))
    return found


def _fits_version_2(stored: object, entrant: Entrant) -> bool:
    """Versions 1 and 2 spell an entry out. Then the book was off unless asked for."""
    entry = as_stored(entrant.settings())
    if isinstance(entrant.kind, BuiltIn) and entrant.kind.settings.book:
        return stored in (entry, entry | {"player": entry["player"] | {"book": True}})
    return stored == entry
