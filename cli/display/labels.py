"""How a value is shown: as JSON, and short enough for a cell."""

from fastsearch.core.position import Position
from fastsearch.core.values import Result, Solution, Value

STYLES = {Result.WIN: "green", Result.LOSS: "red", Result.DRAW: "yellow", Result.UNKNOWN: None}
_OFF_THE_SCALE = 1000  # a search that is cut short marks a move with such a score


def estimate(value: Value) -> int | None:
    """The estimate of an unproven value, where the search came to one."""
    return None if value.proven or abs(value.estimate) >= _OFF_THE_SCALE else value.estimate


def long_value(value: Value) -> str:
    """`win in 5`, `draw`, `unproven, estimate +35` or just `unproven`."""
    return str(value) if value.proven or estimate(value) is not None else "unproven"


def value_json(value: Value) -> dict[str, object]:
    return {"result": value.result, "in": value.moves, "exact": value.exact}


def solution_json(position: Position, solution: Solution) -> dict[str, object]:
    return {
        "position": str(position),
        **value_json(solution.value),
        "best": None if solution.best is None else str(solution.best),
        "nodes": solution.nodes,
        "seconds": round(solution.seconds, 6),
    }


def estimated_json(value: Value) -> dict[str, object]:
    return {**value_json(value), "estimate": estimate(value)}


def short_value(value: Value) -> str:
    """`W5`, `L<=8`, `D`, or `~+35` for an estimate."""
    return value.mark.text.replace("≤", "<=").replace("≈", "~").replace("?", "~?")
