"""A bundle beside the installed program: `python -m bench.lab FOLDER`."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

_STARTS = 5


def first_move_seconds(program: list[str]) -> float:
    """From the start of the process to the move on the screen."""
    began, command = time.perf_counter(), [*program, "--time", "5", "--first", "computer"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        next(line for line in process.stdout if b"move is" in line)
        return time.perf_counter() - began


def measure(program: list[str], cpu: str) -> None:
    command = [*program, "bench", "--json", "--depth", "1", "--solver", "--threads", "1"]
    printed = subprocess.check_output(command, env=os.environ | {"FASTSEARCH_CPU": cpu})
    report = json.loads(printed)
    print(
        f"  {report['instructions']}: {report['plies_per_second']} plies a second, "
        f"solver {report['solver'][0]['seconds']:.2f} s{', too busy' if report['busy'] else ''}"
    )


def main() -> None:
    folder = Path(sys.argv[1]).absolute()
    installed, bundled = [sys.executable, "-m", "fastsearch_cli"], [str(folder / "fastsearch")]
    for name, program in ("installed", installed), ("bundle", bundled):
        seconds = statistics.median(first_move_seconds(program) for _ in range(_STARTS))
        print(f"{name}: first move after {seconds:.2f} s")
        measure(program, "")
    measure(bundled, "generic")
    print(f"{sum(file.lstat().st_size for file in folder.rglob('*')) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
