"""What each mechanism of the solver is worth, in nodes, on fresh positions that are not quick.

`worth` turns each off in turn. `tune` varies each parameter, and prints those that do better.
"""

import random
from collections.abc import Iterator
from functools import cache
from typing import Any

from fastsearch import FOUR, Limits, Position
from fastsearch.runtime.budget import Budget
from fastsearch.runtime.parameters import DeepParameters, Parameters
from fastsearch.runtime.workers import Workers
from fastsearch.search.analysis import Analyser
from fastsearch.search.knowledge import Knowledge
from fastsearch.search.solver import solve_position

from .fresh import fresh_positions
from .parts import chosen

_COUNTS = {"wins": 80, "draws": 40, "distances": 30, "analyses": 20}
_LEAST_NODES, _MOST_NODES = 100_000, 12_000_000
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
    "Shortening a win at a narrow breadth": {"shortening_prices": (_NEVER, _NEVER, 1)},
    "Sharing proofs in an analysis": {"shared_proofs": False},
}


def changed(parameters: Parameters, changes: dict[str, Any]) -> Parameters:
    deep = {name: value for name, value in changes.items() if name in DeepParameters._fields}
    others = {name: value for name, value in changes.items() if name not in deep}
    return parameters._replace(deep=parameters.deep._replace(**deep), **others)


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
    best, jobs = Parameters(), ["wins", "draws"]
    usual = list(_nodes(best, jobs))
    least = float(len(jobs))
    for name, value in (best.deep._asdict() | best._asdict()).items():
        for factor in (1.3, 0.75) if type(value) in (int, float) else ():
            trial = changed(best, {name: (number := type(value)(factor * value))})
            if (
                share := sum(n / whole for n, whole in zip(_nodes(trial, jobs), usual, strict=True))
            ) < 0.98 * least:
                best, least = trial, share
                print(f"{name} = {number}: {share / len(jobs):.0%} of the nodes", flush=True)
                break


if __name__ == "__main__":
    for part in chosen(worth, tune):
        part()
