"""Fits the weights that order moves, one at a time, and prints each set that saves nodes.

python -m bench.ordering [search|attack|defence|draws ...]

They are constants in the machine code, so every trial compiles a copy of the package that has
its own `kernel/abi/move_weights.py`.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import fastsearch
from fastsearch import FOUR, Engine, Limits, Position
from fastsearch.engine.kernel.abi import move_weights
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.workers import Workers
from fastsearch.engine.search.deepening import Deepening

from .openings import level_openings

_CALLS = "search", "attack", "defence", "draws"
_POSITIONS, _DEPTH, _MOST_NODES = 150, 8, 1_000_000
_STEP, _LEAST_GAIN = 0.3, 0.02  # a smaller gain is chance


def _nodes(call: str, position: Position) -> int:
    if call != "search":
        return Engine(hash_mb=8, book=False).solve(position, Limits(nodes=_MOST_NODES)).nodes
    workers = Workers(FOUR, 8)
    workers.begin(FOUR, Budget.start(Limits()))
    search = Deepening(workers, position, position.empty)
    while search.depth < _DEPTH and not search.value.proven:
        search.deepen()
    return workers.nodes


def measure(call: str) -> None:
    """Runs in the copy."""
    print(statistics.geometric_mean(1 + _nodes(call, Position.parse(line)) for line in sys.stdin))


def _positions(call: str) -> str:
    """A random move more usually loses, and a few good ones leave an easier draw."""
    chance, positions = random.Random(1), level_openings(_POSITIONS, seed=2)
    engine = Engine(hash_mb=8, seed=1, book=False)
    for _ in range(6 if call == "draws" else 0):
        positions = [p.play(engine.choose(p, Limits(nodes=20_000))) for p in positions]
        positions = [position for position in positions if not position.is_over]
    if call in ("attack", "defence"):
        positions = [p.play(chance.choice(p.legal_moves())) for p in positions]
    return "".join(f"{position}\n" for position in positions)


def fit(call: str, folder: Path) -> None:
    shutil.copytree(Path(fastsearch.__file__).parent, folder / "fastsearch")
    (folder / "bench").symlink_to(Path(__file__).parent)
    file, positions = folder / "fastsearch/engine/kernel/abi/move_weights.py", _positions(call)
    shipped = file.read_text()

    def cost(weights: dict[str, int]) -> float:
        file.write_text(f"{shipped}{call.upper()} = MoveWeights(**{weights})\n")
        command = [sys.executable, "-Bc", f"import bench.ordering as o; o.measure({call!r})"]
        environment = os.environ | {"FASTSEARCH_CACHE": str(folder / "cache")}
        return float(
            subprocess.check_output(command, input=positions.encode(), cwd=folder, env=environment)
        )

    best = getattr(move_weights, call.upper())._asdict()
    least, improved = cost(best), True
    print(f"{call}: {best} takes {least:,.0f} nodes", flush=True)
    while improved:
        improved = False
        for name in move_weights.MoveWeights._fields:
            step = max(round(_STEP * best[name]), 1)
            for weight in best[name] + step, max(best[name] - step, 0):
                if (nodes := cost(best | {name: weight})) < (1 - _LEAST_GAIN) * least:
                    best, least, improved = best | {name: weight}, nodes, True
                    print(f"{call}: {best} takes {least:,.0f} nodes", flush=True)
                    break


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]).difference(_CALLS):
        sys.exit(f"there is no {unknown.pop()}: choose from {', '.join(_CALLS)}")
    for wanted in sys.argv[1:] or _CALLS:
        with tempfile.TemporaryDirectory() as scratch:
            fit(wanted, Path(scratch))
