"""A compiled search engine and exact solver for k-in-a-row games.

    >>> from fastsearch import solve
    >>> print(solve("e5 d5 e4 e3").value)
    win in 5

Compiled code loads with the first `Engine`, never on import.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .core.errors import FastsearchError, GameOverError, IllegalMoveError, MalformedMoveError
from .core.move import Move
from .core.player import Player
from .core.position import Position, Side, as_position
from .core.rules import FOUR, THREE, Rules
from .core.values import Analysis, Info, Limits, Result, Solution, Value

if TYPE_CHECKING:
    from .arena import play_match
    from .coach.explain import Explanation
    from .coach.judging import ReviewedMove
    from .coach.shortcuts import explain, review_game
    from .engine.certify.writing import prove
    from .engine.engine import Engine
    from .engine.runtime.budget import Stop
    from .proofs.verifying import verify
    from .records.gamefile import load_game, save_game
    from .records.record import Record
    from .research.accuracy import Accuracy, policy_accuracy
    from .research.dataset import Dataset, load_dataset
    from .research.generation import make_dataset, write_dataset
    from .research.labelling import label_planes
    from .research.planes import from_planes, to_planes

__version__ = "0.2.0"
__all__ = [
    "FOUR",
    "THREE",
    "Accuracy",
    "Analysis",
    "Dataset",
    "Engine",
    "Explanation",
    "FastsearchError",
    "GameOverError",
    "IllegalMoveError",
    "Info",
    "Limits",
    "MalformedMoveError",
    "Move",
    "Player",
    "Position",
    "Record",
    "Result",
    "ReviewedMove",
    "Rules",
    "Side",
    "Solution",
    "Stop",
    "Value",
    "explain",
    "from_planes",
    "label_planes",
    "load_dataset",
    "load_game",
    "make_dataset",
    "play_match",
    "policy_accuracy",
    "prove",
    "review_game",
    "save_game",
    "solve",
    "to_planes",
    "verify",
    "write_dataset",
]  # fmt: skip
_TEN_SECONDS = Limits(time=10)
_HOMES = {
    "Engine": ".engine.engine",
    "Explanation": ".coach.explain",
    "Record": ".records.record",
    "ReviewedMove": ".coach.judging",
    "Stop": ".engine.runtime.budget",
    "play_match": ".arena",
    "prove": ".engine.certify.writing",
    "verify": ".proofs.verifying",
    **dict.fromkeys(["explain", "review_game"], ".coach.shortcuts"),
    **dict.fromkeys(["load_game", "save_game"], ".records.gamefile"),
    **dict.fromkeys(["Accuracy", "policy_accuracy"], ".research.accuracy"),
    **dict.fromkeys(["Dataset", "load_dataset"], ".research.dataset"),
    **dict.fromkeys(["make_dataset", "write_dataset"], ".research.generation"),
    **dict.fromkeys(["from_planes", "to_planes"], ".research.planes"),
    "label_planes": ".research.labelling",
}


def solve(
    position: Position | str,
    limits: Limits | None = None,
    *,
    weak: bool = False,
    rules: Rules | str | None = None,
) -> Solution:
    """The proven value of a position, or an unknown one once `limits` (10 s by default) run out.

    `weak` stops at the first proof, which need not be the fastest win. It uses the opening book,
    as the command does. `rules` are those of a position given as text.
    """
    from .engine.spares import spare_engine

    position = as_position(position, rules)
    with spare_engine(position.rules) as engine:
        return engine.solve(position, limits or _TEN_SECONDS, weak=weak)


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
