"""Making the built-in players. Imports come late, so that naming a player costs nothing."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..core.player import Player
from ..core.rules import FOUR, Rules
from ..engine.settings import DEFAULT_SETTINGS, EngineSettings
from .names import PlayerName
from .random import RandomPlayer

if TYPE_CHECKING:
    from ..engine.engine import Engine


def compile_players(names: Iterable[str], rules: Rules) -> None:
    """Load what these built-in players need, ahead of any clock and of any worker process."""
    from ..engine.kernel.abi.units import ALPHA_BETA_UNITS, BoardKernel
    from ..engine.kernel.loader import engine_units, load_units

    units = []
    for name in map(PlayerName.parse, names):
        if name.uses_engine:
            units += engine_units(rules)
        elif name.level:
            units += ALPHA_BETA_UNITS
        elif name in (PlayerName.ADVANCED, PlayerName.MASTER):
            units.append(BoardKernel)
    load_units(dict.fromkeys(units, 0), rules)


def make_player(
    name: str,
    rules: Rules = FOUR,
    settings: EngineSettings = DEFAULT_SETTINGS,
    *,
    seed: int | None = None,
    gaps: bool = False,
    engine: "Engine | None" = None,
) -> Player:
    """A built-in player, compiled and ready to move.

    One that uses an engine takes `engine`, or else starts one with `settings`.
    """
    name = PlayerName.parse(name)
    if name is PlayerName.RANDOM:
        return RandomPlayer(seed)
    if name.uses_engine:
        from .perfect import PerfectPlayer

        engine = engine or settings.start(rules, seed)
        return PerfectPlayer(engine, seed) if name is PlayerName.PERFECT else engine

    compile_players([name], rules)
    if name.level:
        from .levels import LevelPlayer

        return LevelPlayer(name.level, rules, seed)

    from .classic import Advanced, Beginner, Master

    if name is PlayerName.BEGINNER:
        return Beginner(gaps=gaps)
    return (Advanced if name is PlayerName.ADVANCED else Master)(gaps=gaps, seed=seed)
