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

_EACH, _LEAST_NODES, _MOST_NODES = 40, 100_000, 8_000_000
_NEVER = 1e12
_OFF: dict[str, dict[str, Any]] = {
    "The search for deep wins": {"deep_wins": False},
    "Trying recent steps on new positions": {"reach": 0},
    "The bounded prover at the end of a deep line": {"sight": 2},
    "A cost for each move of an attack": {"move_cost": 0, "replies_cost": 1},
    "A cost for the work that an attack has taken": {"work_cost": 0},
    "Patience with the easiest attack": {"patience": 0},
    "Pricing deep wins by their difficulty": {"attack_doubling": _NEVER},
    "Pricing them by the defence's difficulty": {"defence_power": 0},
    "A head start for the bounded prover": {"head_start": 0},
    "One quick call before the provers": {"quick_nodes": 0},
    "The bounded prover beside the deep one": {"outdone_prices": (_NEVER,) * 3},
    "Shortening a win at a narrow breadth": {"shortening_prices": (_NEVER, _NEVER, 1)},
    "Ruling out short wins early": {"short_win": 0},
    "Sharing proofs in an analysis": {"shared_proofs": False},
}


def changed(parameters: Parameters, changes: dict[str, Any]) -> Parameters:
    deep = {name: value for name, value in changes.items() if name in DeepParameters._fields}
    others = {name: value for name, value in changes.items() if name not in deep}
    return parameters._replace(deep=parameters.deep._replace(**deep), **others)


def _run(workers: Workers, position: Position, job: str) -> tuple[int, int | None]:
    """The nodes that it takes, and the length of a win or loss."""
    workers.clear()
    workers.begin(FOUR, Budget.start(Limits(nodes=_MOST_NODES)))
    knowledge = Knowledge(workers, book=False)
    if job == "analyses":
        *_, analysis = Analyser(workers, knowledge, position, None, weak=True)
        return workers.nodes, analysis.value.moves
    solution = solve_position(workers, knowledge, position, 99, job != "distances", None)
    return workers.nodes, solution.value.moves


@cache
def _jobs() -> dict[str, list[Position]]:
    workers = Workers(FOUR, 32)
    jobs: dict[str, list[Position]] = {"wins": [], "draws": [], "distances": [], "analyses": []}
    positions = (position for position in fresh_positions(random.Random(1)) if position.stones > 3)
    while any(len(listed) < _EACH for listed in jobs.values()):
        nodes, moves = _run(workers, position := next(positions), "wins")
        if _LEAST_NODES < nodes < _MOST_NODES:
            jobs["wins" if moves else "draws"].append(position)
        elif nodes < _LEAST_NODES and position.stones > 9:
            jobs["analyses"].append(position)
        elif nodes < _LEAST_NODES and 6 < (moves or 0) < 10:
            jobs["distances"].append(position)
    return {
        job: listed[: _EACH // (1 if job in ("wins", "draws") else 4)]
        for job, listed in jobs.items()
    }


def _nodes(parameters: Parameters, jobs: list[str]) -> Iterator[int]:
    workers = Workers(FOUR, 32, parameters=parameters)
    return (sum(_run(workers, position, job)[0] for position in _jobs()[job]) for job in jobs)


def worth() -> None:
    jobs = list(_jobs())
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
