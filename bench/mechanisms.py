"""What each mechanism of the solver is worth, in nodes, on fresh positions that are not quick.

`worth` turns each off in turn. `tune` fits the numbers for first proofs, and `tune_distances` those
for exact distances. Both print them as they go.
"""

import math
import random
from collections.abc import Iterator
from functools import cache
from typing import Any

from fastsearch import FOUR, Limits, Position
from fastsearch.engine.kernel.abi.prover_parameters import (
    BoundedParameters,
    DrawParameters,
)
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.parameters import Parameters
from fastsearch.engine.runtime.workers import Workers
from fastsearch.engine.search.analysis import Analyser
from fastsearch.engine.search.knowledge import Knowledge
from fastsearch.engine.search.solver import solve_position

from .fresh import fresh_positions
from .parts import chosen

_COUNTS = {"wins": 80, "draws": 40, "distances": 30, "analyses": 20}
_LEAST_NODES, _MOST_NODES = 100_000, 12_000_000
_RATE = 0.025
# The numbers that are fitted, and the factor by which a trial changes each.
_STEPS = {
    **dict.fromkeys(("move_cost", "work_cost", "patience", *DrawParameters._fields), 1.25),
    **dict.fromkeys(("attack_doubling", "least_attack_price", "most_attack_price"), 1.4),
    **dict.fromkeys(("defence_power", "most_doubt", "slope", "hint"), 1.4),
    **dict.fromkeys(("usual_defence", "trusted_below", "free_doublings"), 1.12),
    **dict.fromkeys(("usual_attack", "hopeful_doubling", "replies_cost"), 1.04),
}
_DISTANCE_STEPS = {
    **{name: 1.3 for name in BoundedParameters._fields if name != "long_from"},
    **dict.fromkeys(("shortening_price", "shortening_nodes", "length_growth"), 1.5),
    "per_move": 1.15,
}
_NEVER = 1e12
_OFF: dict[str, dict[str, Any]] = {
    "The search for deep wins": {"deep_wins": False},
    "Trying recent steps on new positions": {"reach": 0},
    "The bounded prover at the end of a deep line": {"sight": 2},
    "A cost for each move of an attack": {"move_cost": 0, "replies_cost": 1},
    "A cost for the work that an attack has taken": {"work_cost": 0},
    "Patience with the easiest attack": {"patience": 0},
    "Hints from the draw prover": {"hint": 0},
    "Pricing deep wins by their difficulty": {"attack_doubling": _NEVER},
    "Pricing them by the defence's difficulty": {"defence_power": 0},
    "A head start for the bounded prover": {"head_start": 0},
    "The search for shorter deep wins": {"shortened_from": 99},
    "The draw prover in a long search": {"long_from": 99},
    "Sharing proofs in an analysis": {"shared_proofs": False},
}


def changed(parameters: Parameters, changes: dict[str, Any]) -> Parameters:
    def within(group: Any) -> Any:
        return group._replace(**{n: value for n, value in changes.items() if n in group._fields})

    groups = {name: within(getattr(parameters, name)) for name in ("bounded", "deep", "draw")}
    changed_parameters: Parameters = within(parameters)._replace(**groups)
    return changed_parameters


def _run(workers: Workers, position: Position, job: str, nodes: int) -> tuple[int, int | None]:
    """The nodes that it takes, and the length of a win or loss."""
    workers.clear()
    workers.begin(FOUR, Budget.start(Limits(nodes=nodes)))
    knowledge = Knowledge(workers, book=False)
    if job == "analyses":
        *_, analysis = Analyser(workers, knowledge, position, None, weak=True)
        return workers.nodes, analysis.value.moves
    solution = solve_position(workers, knowledge, position, 99, job != "distances", None)
    return workers.nodes, solution.value.moves


@cache
def _positions(job: str) -> list[Position]:
    """Those that the usual parameters finish, but not at once."""
    workers, found = Workers(FOUR, 32), list[Position]()
    for position in fresh_positions(random.Random(job)):
        if len(found) == _COUNTS[job]:
            break
        if position.stones > 3 and (job != "analyses" or 5 < position.stones < 10):
            nodes, moves = _run(workers, position, job, _MOST_NODES // 2)
            fits = job == "analyses" or (job == "draws") == (moves is None)
            found += [position] * (fits and _LEAST_NODES < nodes < _MOST_NODES // 2)
    return found


def _nodes(parameters: Parameters, jobs: list[str]) -> Iterator[int]:
    workers = Workers(FOUR, 32, parameters=parameters)
    for job in jobs:
        yield sum(_run(workers, position, job, _MOST_NODES)[0] for position in _positions(job))


def worth() -> None:
    jobs = list(_COUNTS)
    usual = list(_nodes(Parameters(), jobs))
    print(f"| Nodes without | {' | '.join(job.title() for job in jobs)} |\n|{' --- |' * 5}")
    for name, changes in _OFF.items():
        without = _nodes(changed(Parameters(), changes), jobs)
        ratios = (f"{nodes / whole:.2f}x" for nodes, whole in zip(without, usual, strict=True))
        print(f"| {name} | {' | '.join(ratios)} |", flush=True)


def tune() -> None:
    _fit("wins", _STEPS, trials=5000)


def tune_distances() -> None:
    _fit("distances", _DISTANCE_STEPS, trials=400)


def _fit(job: str, steps: dict[str, float], trials: int) -> None:
    """Each hard position is solved with a random change to every number, and with its opposite."""
    usual, chance = Parameters(), random.Random()
    start = usual._asdict() | usual.bounded._asdict() | usual.deep._asdict() | usual.draw._asdict()
    workers, shifts = Workers(FOUR, 32), dict.fromkeys(steps, 0.0)

    def numbers(signs: dict[str, int]) -> dict[str, float]:
        found = {n: start[n] * step ** (shifts[n] + signs.get(n, 0)) for n, step in steps.items()}
        return {n: round(x) if type(start[n]) is int else round(x, 3) for n, x in found.items()}

    def solve(position: Position, signs: dict[str, int]) -> tuple[int, int | None]:
        workers.parameters = changed(usual, numbers(signs))
        return _run(workers, position, job, _MOST_NODES)

    positions, tried = (p for p in fresh_positions(chance) if p.stones > 3), 0
    while tried < trials:
        position, signs = next(positions), {name: chance.choice((1, -1)) for name in shifts}
        if job == "distances" and not _run(workers, position, "wins", _LEAST_NODES)[1]:
            continue
        nodes, moves = solve(position, signs)
        if _LEAST_NODES // (3 if moves else 1) < nodes:
            opposite = solve(position, {name: -sign for name, sign in signs.items()})[0]
            # Hard positions count for more, and so do wins, which are rarer.
            weight = (nodes * opposite / 1e12) ** 0.15 * (3 if moves else 1)
            worse = weight * max(-1, min(math.log(nodes / opposite), 1))
            for name, sign in signs.items():
                shifts[name] -= _RATE * (1 - tried / trials) * sign * worse
            tried += 1
            if tried % (trials // 10) == 0:
                print(f"{tried / trials:.0%}:", numbers({}), flush=True)


if __name__ == "__main__":
    for part in chosen(worth, tune, tune_distances):
        part()
