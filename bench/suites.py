"""The position files, and the C baseline that speed is measured against."""

import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from fastsearch import Position, Result, Value

_HERE = Path(__file__).parent
_RESULTS = {"W": Result.WIN, "L": Result.LOSS, "D": Result.DRAW, "?": Result.UNKNOWN}
NO_COMPILER = "there is no C compiler, so the comparison with solver.c is skipped"


class Case(NamedTuple):
    position: Position
    known: Value

    def check(self, value: Value) -> None:
        """A measurement of wrong answers is worthless, so it aborts."""
        known = self.known
        if known.proven and value.proven:
            sooner = known.moves and value.moves and value.moves < known.moves
            later = known.moves and value.exact and value.moves != known.moves
            if value.result is not known.result or sooner or later:
                raise AssertionError(f"{self.position}: found {value}, but it is a {known}")


class BaselineRun(NamedTuple):
    values: list[Value]
    nodes: int
    seconds: float


def read_suite(name: str) -> list[Case]:
    lines = (_HERE / "positions" / f"{name}.txt").read_text().splitlines()
    pairs = (line.split(";") for line in lines if not line.startswith("#"))
    return [Case(Position.parse(moves), _value(text)) for moves, text, *_ in pairs]


def split_wins() -> tuple[list[Case], list[Case]]:
    """The cases of wins.txt that release 896dc2d decided, and those that it left `open`."""
    lines = (_HERE / "positions" / "wins.txt").read_text().splitlines()
    opened = {Position.parse(line.split(";")[0]) for line in lines if line.endswith("open")}
    cases = read_suite("wins")
    decided = [case for case in cases if case.position not in opened]
    return decided, [case for case in cases if case.position in opened]


def build_baseline(folder: Path) -> Path | None:
    """The compiled solver.c, or None without a compiler."""
    if not (compiler := shutil.which("cc")):
        return None
    program, source = folder / "solver", _HERE / "baseline" / "solver.c"
    subprocess.run([compiler, "-O3", "-march=native", "-o", program, source], check=True)
    return program


def run_baseline(program: Path, cases: list[Case]) -> BaselineRun:
    """Its own timing, which leaves out start-up as ours does."""
    positions = "".join(f"{case.position}\n" for case in cases)
    output = subprocess.run([program], input=positions, capture_output=True, text=True, check=True)
    answers = [line.split("|") for line in output.stdout.splitlines()]
    costs = [cost.split() for _, cost in answers]
    values = [_value(text) for text, _ in answers]
    return BaselineRun(values, sum(int(c[0]) for c in costs), sum(float(c[2]) for c in costs))


def _value(text: str) -> Value:
    letter, *moves = text.split()
    return Value(_RESULTS[letter], int(moves[0]) if moves else None, bool(moves) or letter == "D")
