"""The time that `collect` and `grade` take for a class of thirty, at their defaults.

The programs are the tests' mock. They sleep where a student's would search, or with `--busy` they
compute. As in real classes, nearly half of them think for a fixed 5 s and the others for the time
given.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOCK = Path(__file__).parent.parent / "tests" / "classroom" / "submission.py"
DIALOGUES = ("standard", "menu", "numbers", "apart")
STUDENTS, FIXED = 30, 13


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--busy", action="store_true", help="keep a core busy while thinking")
    busy = ["busy"] if parser.parse_args().busy else []
    with tempfile.TemporaryDirectory() as temporary:
        for number in range(STUDENTS):
            (folder := Path(temporary, "in", f"student {number}")).mkdir(parents=True)
            pace = "thinks-long" if number * FIXED % STUDENTS < FIXED else "thinks"
            switches = [DIALOGUES[number % len(DIALOGUES)], pace, *busy]
            shutil.copy(MOCK, folder / "game.py")
            (folder / "main.py").write_text(
                f"import sys\nsys.argv += {switches}\nimport game\nexit()"
            )
        for command in (["collect", "in"], ["grade", "class.toml"]):
            started = time.monotonic()
            subprocess.run(
                [sys.executable, "-m", "fastsearch_cli", *command], cwd=temporary, check=True
            )
            print(f"{command[0]}: {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
