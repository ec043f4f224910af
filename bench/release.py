"""This checkout beside a release from git, by turns in one run. Only `longest` uses the book.

python -m bench.release [wins|distances|longest|frontier|reach|speed|startup ...]
"""

import io
import json
import os
import random
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fastsearch import Position, Result, Value

from .fresh import fresh_positions
from .parts import chosen
from .suites import Case, read_suite

RELEASE = "d700e06"
_CHECKOUT = Path(__file__).parents[1]


class Answer(NamedTuple):
    value: Value
    seconds: float


class Version:
    """The program at a commit, or with None as it is in the checkout, in a process of its own."""

    def __init__(self, commit: str | None, stack: ExitStack) -> None:
        self.name = commit or "checkout"
        self._folder = folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        source = folder / "source" if commit else _CHECKOUT
        if commit:
            archive = subprocess.check_output(["git", "archive", commit], cwd=_CHECKOUT)
            tarfile.open(fileobj=io.BytesIO(archive)).extractall(source, filter="data")  # noqa: SIM115
        (folder / "fastsearch").symlink_to(source / "fastsearch")
        (folder / "fastsearch_cli").symlink_to(source / "cli")
        self._environment = {**os.environ, "PYTHONPATH": str(folder)}
        # As after an install, a warm start should find Python's own compiled files.
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.forget_compiled_code()
        worker = [sys.executable, str(_CHECKOUT / "bench" / "remote.py")]
        pipe = subprocess.PIPE
        self._worker = stack.enter_context(
            subprocess.Popen(worker, stdin=pipe, stdout=pipe, text=True, env=self._environment)
        )
        self.ask(Position(), "weak")

    def forget_compiled_code(self) -> None:
        self._environment["FASTSEARCH_CACHE"] = tempfile.mkdtemp(dir=self._folder)

    def ask(
        self,
        position: Position,
        job: str,
        seconds: float | None = None,
        threads: int = 1,
        nodes: int | None = None,
        book: bool = False,
    ) -> Answer:
        """The `job` is `weak`, `exact`, or `moves`, which has a value only if every move has."""
        assert self._worker.stdin and self._worker.stdout
        request = json.dumps([str(position), job, seconds, nodes, threads, book])
        print(request, file=self._worker.stdin, flush=True)
        result, moves, exact, taken = json.loads(self._worker.stdout.readline())
        return Answer(Value(Result(result), moves, exact), taken)

    def solve(self, case: Case, job: str, seconds: float | None = None, threads: int = 1) -> Answer:
        answer = self.ask(case.position, job, seconds, threads)
        case.check(answer.value)
        return answer

    def run(self, *arguments: str) -> tuple[bytes, float]:
        """A command's output, and its seconds from start to exit."""
        command, began = [sys.executable, "-m", "fastsearch_cli", *arguments], time.perf_counter()
        output = subprocess.check_output(
            command, input=b"", stderr=subprocess.DEVNULL, cwd=self._folder, env=self._environment
        )
        return output, time.perf_counter() - began


def _compare(name: str, pairs: list[list[float]], unit: str = "s") -> None:
    """Each pair is a figure of the checkout and of the release."""
    ours, theirs = (statistics.median(column) for column in zip(*pairs, strict=True))
    ratio = statistics.median(new / old for new, old in pairs)
    print(f"{name}: {ours:.4g} {unit} against {theirs:.4g}; median ratio {ratio:.3f}", flush=True)


def frontier(*versions: Version) -> None:
    cases = [case for case in read_suite("frontier") if case.known.proven]
    times = {case: [version.solve(case, "weak").seconds for version in versions] for case in cases}
    draws = [case for case in cases if case.known.result is Result.DRAW]
    others = [case for case in cases if case not in draws]
    for name, some in ("decided", cases), ("draws", draws), ("wins and losses", others):
        ours, theirs = (sum(times[case][index] for case in some) for index in range(2))
        print(f"{len(some)} {name}: {ours:.1f} s against {theirs:.1f}, {theirs / ours:.1f}x")


def wins(*versions: Version) -> None:
    cases = read_suite("wins")
    pairs = [[version.solve(case, "weak").seconds for version in versions] for case in cases]
    new, old = map(sum, zip(*pairs, strict=True))
    usual = statistics.median(old / new for new, old in pairs)
    print(
        f"{len(cases)} wins: {new:.1f} s against {old:.1f}, {old / new:.2f}x; median {usual:.2f}x"
    )


def distances(*versions: Version) -> None:
    """How many hard wins get their exact distance within 25 million nodes."""
    cases, exact, seconds = read_suite("wins"), [0, 0], [0.0, 0.0]
    for case in cases:
        answers = [each.ask(case.position, "exact", nodes=25_000_000) for each in versions]
        for index, answer in enumerate(answers):
            case.check(answer.value)
            if answer.value.exact:
                Case(case.position, answer.value).check(answers[1 - index].value)
            exact[index] += answer.value.exact
            seconds[index] += answer.seconds
    print(
        f"exact, of {len(cases)}: {exact[0]} in {seconds[0]:.0f} s, "
        f"against {exact[1]} in {seconds[1]:.0f} s"
    )


def longest(*versions: Version) -> None:
    """An opening whose win takes 13 moves. The book knows the win, but not its distance."""
    new, old = (each.ask(Position.parse("a4 g2"), "exact", book=True) for each in versions)
    assert new.value == old.value
    ratio = old.seconds / new.seconds
    print(f"a4 g2, {new.value}: {new.seconds:.2f} s against {old.seconds:.1f}, {ratio:.0f}x")


def reach(*versions: Version) -> None:
    """How many hard positions are decided in a given time, on two threads."""
    chance, cells = random.Random(1), Position().legal_moves()
    unknown = [case.position for case in read_suite("frontier") if not case.known.proven]
    threes = [Position.parse(" ".join(map(str, chance.sample(cells, 3)))) for _ in range(100)]
    early = (p for p in fresh_positions(random.Random(2)) if 4 <= p.stones <= 8)
    for name, positions, job, seconds in (
        ("? positions of frontier.txt", unknown, "weak", 5),
        ("random positions of three stones", threes, "weak", 5),
        ("positions of 4 to 8 stones, every move", list(islice(early, 0, 240, 4)), "moves", 1),
    ):
        rows = [[each.ask(p, job, seconds, 2).value.proven for each in versions] for p in positions]
        ours, theirs = map(sum, zip(*rows, strict=True))
        print(f"{len(rows)} {name}, in {seconds} s: {ours} against {theirs}", flush=True)


def speed(*versions: Version) -> None:
    def millions(version: Version) -> float:
        return float(
            json.loads(version.run("bench", "--json", "--no-solver", "--nodes", "5000000")[0])[
                "nodes_per_second"
            ]
            / 1e6
        )

    _compare("alpha-beta", [list(map(millions, versions)) for _ in range(5)], "million a second")
    for name in "quick", "deep":
        cases = read_suite(name)
        rounds = [
            [sum(version.solve(case, "exact").seconds for case in cases) for version in versions]
            for _ in range(5)
        ]
        _compare(f"{name}.txt, exact", rounds)


def startup(*versions: Version) -> None:
    def first_move(version: Version, cold: bool) -> float:
        if cold:
            version.forget_compiled_code()
        return version.run("play", "--first", "computer", "--time", "0.01")[1]

    _compare("first run", [[first_move(each, True) for each in versions] for _ in range(2)])
    _compare("warm start", [[first_move(each, False) for each in versions] for _ in range(15)])


if __name__ == "__main__":
    parts = chosen(wins, distances, longest, frontier, reach, speed, startup)
    with ExitStack() as stack:
        pair = Version(None, stack), Version(RELEASE, stack)
        for part in parts:
            part(*pair)
