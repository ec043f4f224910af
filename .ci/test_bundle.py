"""Makes a bundle, and uses it as in a lab. It takes a while, so a plain `pytest` leaves it out.

It has only the main game, unless BUNDLE in the environment names a whole one that is already made.
Where bubblewrap is installed, it runs read-only, as nobody, and sees neither a network nor Python.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fastsearch import Position
from fastsearch.engine.prebuilt import ALL_RULES
from fastsearch_cli.bundle.packing import FILES, PROGRAM
from fastsearch_cli.main import run

pytestmark = pytest.mark.timeout(1200)
QEMU = shutil.which("qemu-x86_64") if platform.machine() == "x86_64" else None
# The C library, and zlib for PyInstaller's starter. Every Linux has them.
SYSTEM = "ld-linux*", *(f"lib{name}.so*" for name in ("c", "m", "dl", "pthread", "util", "rt", "z"))
DRAW = "search e6 e4 d5 --no-book --threads 1 --json"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if made := os.environ.get("BUNDLE"):
        return Path(made).absolute()
    folder = tmp_path_factory.mktemp("bundle") / "Zoë's stick"
    assert run(["bundle", "--out", str(folder), "--main-game"]) == 0
    return folder


def walls(folder):
    if not shutil.which("bwrap"):
        return []
    command = [shutil.which("bwrap"), "--unshare-all", "--uid", "65534", "--proc", "/proc"]
    systems = Path("/lib64"), Path("/lib"), *Path("/lib").glob("*-linux-gnu")
    for path in folder, *(file for each in systems for name in SYSTEM for file in each.glob(name)):
        command += ["--ro-bind", str(path), str(path)]
    return [*command, "--dev", "/dev", "--remount-ro", "/"]


@pytest.fixture
def lab(folder):
    def printed(words, typed="", **variables):
        windows = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        command = [*walls(folder), folder / PROGRAM, *words.split()]
        return output_of(command, typed, windows | variables)

    return printed


def output_of(command, typed="", environment=None):
    done = subprocess.run(command, input=typed, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def searched(printed):
    return [json.loads(line) | {"seconds": 0} for line in printed.splitlines()]


def installed(words, capsys):
    assert run(words.split()) == 0
    return searched(capsys.readouterr().out)


def test_it_fits_on_any_stick(folder):
    files = [file for file in folder.rglob("*") if not file.is_symlink()]
    assert sum(file.stat().st_size for file in files) <= 60e6
    assert sys.platform == "darwin" or len(files) == len(list(folder.rglob("*")))


def test_with_no_arguments_it_plays_the_dialogue(lab):
    cells = [str(move) for move in Position().legal_moves()]
    printed = lab("", "\n".join(["0.2", "n", "hint", "why", "analyze", *cells, ""]))
    assert "How long should the computer think" in printed
    assert "Computer wins!" in printed


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_it_plays_at_a_terminal_without_a_home(folder):
    import pexpect

    program, *words = *walls(folder), str(folder / PROGRAM), "--time", "0.1", "--first", "human"
    with pexpect.spawn(program, words, env={"TERM": "xterm"}, timeout=120) as terminal:
        for typed in "e5", "analyze", "quit":
            terminal.expect("Choose your next move")
            terminal.sendline(typed)
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0


def test_it_speaks_ugi_with_the_book_and_threads(folder):
    command = [*walls(folder), folder / PROGRAM, "ugi", "--threads", "2"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as engine:

        def go(position):
            print(f"position {position}\ngo nodes 3000000", file=engine.stdin, flush=True)
            lines = [engine.stdout.readline()]
            while lines[-1].startswith("info"):
                lines.append(engine.stdout.readline())
            assert lines[-1].startswith("bestmove")
            return "".join(lines)

        assert "from the book: win in 7" in go("startpos")
        assert "score mate -" in go("startpos moves e5 d5 e4")
    assert engine.returncode == 0


def test_it_reviews_a_game_and_measures_itself(lab):
    assert "e3" in lab("review -", "e5 d5 e4 e3 d4 c4 f4 g4")
    assert "Plies a second" in lab("bench --depth 3")


@pytest.mark.parametrize("cpu", ["", "generic"])
@pytest.mark.parametrize("words", [DRAW, "search a1 --no-book --nodes 300000 --json"])
def test_it_searches_the_same_nodes_as_the_installed_engine(lab, capsys, words, cpu):
    assert searched(lab(words, FASTSEARCH_CPU=cpu)) == installed(words, capsys)


@pytest.mark.skipif("BUNDLE" not in os.environ, reason="needs a whole bundle")
@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_it_has_all_rules_for_every_processor(lab, rules):
    words = f"search b1 g7 --rules {rules} --no-book --nodes 200000 --json"
    assert searched(lab(words)) == searched(lab(words, FASTSEARCH_CPU="generic")) != []


@pytest.mark.skipif(not QEMU, reason="needs qemu-user on x86-64")
@pytest.mark.parametrize(
    ("model", "build"),
    [("core2duo", "generic"), ("SandyBridge", "x86-64-v2"), ("Haswell", "x86-64-v3")],
)
def test_each_processor_gets_the_best_code_that_it_can_run(folder, capsys, model, build):
    # Without these PyInstaller's starter would start itself again, outside the emulator.
    restarted = {
        "_PYI_PARENT_PROCESS_LEVEL": "-1",
        "_PYI_ARCHIVE_FILE": str(folder / PROGRAM),
        "LD_LIBRARY_PATH": str(folder / FILES),
    }
    command = [QEMU, "-strace", "-cpu", model, folder / PROGRAM, *DRAW.split()]
    done = subprocess.run(command, env=restarted, capture_output=True, text=True, errors="replace")
    assert f"/{build}/DrawKernel" in done.stderr
    assert searched(done.stdout) == installed(DRAW, capsys)
