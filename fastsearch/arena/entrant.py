"""Who plays, and under what conditions: plain data, which can be sent to another machine."""

import hashlib
import inspect
import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

from ..core.errors import FastsearchError
from ..core.player import Player
from ..core.position import Position
from ..core.rules import FOUR, Rules
from ..core.values import Limits
from ..engine.settings import DEFAULT_SETTINGS, EngineSettings
from ..players.registry import make_player
from ..programs.bot import Script, ScriptPlayer
from ..programs.command import Command
from ..programs.console.dialogue import Dialogue
from ..programs.console.player import ConsolePlayer
from ..programs.identity import program_digest
from ..programs.program import GRACE, START_SECONDS, allowance
from ..programs.ugi import UgiPlayer


@dataclass(frozen=True)
class BuiltIn:
    player: str
    settings: EngineSettings = DEFAULT_SETTINGS
    gaps: bool = False


@dataclass(frozen=True)
class Ugi:
    command: Command
    options: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Console:
    """The keys of `dialogue` that `unknown` names are yet to be worked out.

    `obstacle` is what kept that from succeeding, if it was tried.
    """

    command: Command
    dialogue: Dialogue = field(default_factory=Dialogue)
    unknown: frozenset[str] = frozenset()
    obstacle: str | None = None


Described = BuiltIn | Ugi | Console | Script


@dataclass(frozen=True)
class Entrant:
    """A named player. Its own `limits` and `grace`, where given, replace the event's.

    `written` holds its keys as a tournament file has them.
    """

    name: str
    kind: Described | Player
    limits: Limits | None = None
    grace: float | None = None
    startup: float = START_SECONDS
    written: Mapping[str, object] = field(default_factory=dict, compare=False)

    @property
    def move_limits(self) -> Limits:
        return self.limits or Limits(time=1.0)

    @property
    def move_grace(self) -> float:
        return GRACE if self.grace is None else self.grace

    @property
    def allowance(self) -> float:
        """The seconds after which a move forfeits the game."""
        return allowance(self.move_limits, self.move_grace)

    def create(self, rules: Rules, seed: int | None = None) -> Player:
        kind, grace = self.kind, self.move_grace
        match kind:
            case BuiltIn(name, settings, gaps):
                return make_player(name, rules, settings, seed=seed, gaps=gaps)
            case Ugi(command, options):
                return UgiPlayer(command, dict(options), grace, self.startup)
            case Console(command, dialogue, unknown):
                return ConsolePlayer(command, dialogue, grace, self.startup, unknown)
            case Script():
                return ScriptPlayer(kind, grace, self.startup)
        return kind

    def fingerprint(self) -> str:
        """Changes with its entry and its code, and not with its name or when its folder moves."""
        facts = [self._description(), self.limits, self.grace]
        if isinstance(self.kind, Ugi | Console | Script):
            command = self.kind.command
            facts += [self.written.get("folder"), self.written.get("player"), self.startup]
            facts += [replace(command.rights, neighbours=None), program_digest(command)]
        # Through JSON, so that 1 and 1.0 are the same time.
        text = ascii(json.loads(json.dumps(facts, default=asdict), parse_int=float))
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def _description(self) -> object:
        """What kind of player it is. Results are stored under this, so a change withdraws them."""
        match self.kind:
            case BuiltIn(name, settings, gaps):
                return name, settings.threads, settings.hash_mb, settings.book, gaps
            case Script(path, name):
                return os.path.basename(path), name
            case Ugi(command, options):
                return command.words, options
            case Console(command, dialogue, unknown):
                return command.words, dialogue, sorted(unknown)
        try:
            return inspect.getsource(type(self.kind))
        except (OSError, TypeError):  # as for a class that was typed at the prompt
            return type(self.kind).__qualname__


@dataclass(frozen=True)
class Conditions:
    """What all games of an event share. Without a `seed`, a random one is taken and reported."""

    rules: Rules = FOUR
    limits: Limits = field(default=Limits(time=1.0))
    grace: float = GRACE
    openings: tuple[Position, ...] = ()
    seed: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.grace < math.inf:
            raise FastsearchError(f"the grace must be 0 or more seconds, not {self.grace}")
        for opening in self.openings:
            opening.require_unfinished()
            if opening.rules != self.rules:
                raise FastsearchError(f"the opening {opening} is not for the rules {self.rules}")

    def admit(self, entrant: Entrant) -> Entrant:
        """`entrant`, with the event's limits and grace where it has none of its own."""
        if isinstance(entrant.kind, Console) and any(each.stones for each in self.openings):
            raise FastsearchError(
                f"{entrant.name} is a console program, so it cannot start from an opening"
            )
        grace = self.grace if entrant.grace is None else entrant.grace
        return replace(entrant, limits=entrant.limits or self.limits, grace=grace)


@dataclass(frozen=True)
class ScheduledGame:
    """`earlier` holds finished games of the same two on the same sides, for the engine to learn."""

    number: int
    first: Entrant
    second: Entrant
    opening: Position
    seed: int
    earlier: tuple[Position, ...] = ()


def move_limits(time: float | None, depth: int | None, nodes: int | None) -> Limits | None:
    """The limits on a move, or None if none is given."""
    for name, limit in {"time": time, "depth": depth, "nodes": nodes}.items():
        if limit is not None and not 0 < limit < 1e15:
            raise FastsearchError(f"{name} must be above 0 and below 10^15, not {limit}")
    return None if time is depth is nodes is None else Limits(time, depth, nodes)
