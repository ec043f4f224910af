"""What a picture adds to `fastsearch analyze`: `python -m bench.pictures`."""

import subprocess
import sys
import tempfile
import time

RUNS = 5
ANALYZE = ("analyze", "e5 d5 e4 e3", "--nodes", "1000")


def least_seconds(folder: str, *options: str) -> float:
    """The least is the run that others disturbed least, and that had nothing to compile."""
    command = [sys.executable, "-m", "fastsearch_cli", *ANALYZE, *options]
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain = least_seconds(folder)
        print(f"no picture  {plain:.2f} s")
        for name in "board.svg", "board.png":
            seconds = least_seconds(folder, "--image", name)
            print(f"{name}   {seconds:.2f} s, {seconds / plain:.2f} times as long")


if __name__ == "__main__":
    main()
